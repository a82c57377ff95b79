from tests.wire.batch import HOST, KEY
from tests.wire.probes import MODEL, USER, keywords, sweep

PRELUDE = "import litellm\n\nlitellm.suppress_debug_info = True\n"
PREFIXES = ("", "custom_openai/", "hosted_vllm/", "openrouter/", "spicyapi/")


def call(model, fields, path="/v1"):
    return f"litellm.completion(model={model!r}, api_base={HOST + path!r}, api_key={KEY}, {keywords(fields)})"


def spell(model, fields):
    return call(f"openai/{model}", fields)


def cases():
    yield from sweep(spell, every=5)
    plain = {"messages": [USER], "max_tokens": 64}
    for model in (MODEL, "deepseek/v4-pro/chat", "xai/grok-4.7/chat", "anthropic/claude-opus-5/chat"):
        yield from (call(prefix + model, plain) for prefix in PREFIXES)
        yield call(model, plain | {"custom_llm_provider": "openai"})
    yield from (call(f"openai/{MODEL}", plain, path) for path in ("", "/v1/", "/v1/chat/completions"))
