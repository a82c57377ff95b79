from tests.standin.catalog import SCHEMAS
from tests.wire.batch import ANSWER, HOST, KEY
from tests.wire.libraries.openai_chat import BASE_PATHS, NOT_KEYWORDS
from tests.wire.probes import MODEL, TOOL, USER, keywords, sweep

PRELUDE = f"from langchain_openai import ChatOpenAI\n{ANSWER}"
OWN_FIELDS = (
    *("temperature", "top_p", "frequency_penalty", "presence_penalty", "seed", "n", "stop", "reasoning_effort"),
    *("max_tokens", "max_completion_tokens", "logprobs", "top_logprobs"),
)
EXTRAS = (
    *("top_k=5", "model_kwargs={'top_k': 5}", "model_kwargs={'response_format': {'type': 'json_object'}}"),
    *("temperature=None, logprobs=None", "tags=['a'], timeout=5", "streaming=True, stream_usage=True"),
    *("reasoning={'effort': 'max'}", "use_responses_api=True, temperature=3"),
)


def chat_model(model, arguments="max_tokens=64", path="/v1"):
    return f"ChatOpenAI(model={model!r}, base_url={HOST + path!r}, api_key={KEY}, {arguments})"


def spell(model, fields):
    fields = dict(fields)
    coerced = any(type(fields.get(name)) in (str, bool) for name in ("temperature", "max_tokens", "seed"))
    if fields.pop("messages") != [USER] or coerced:
        return None
    if fields.get("tools") == [TOOL]:
        del fields["tools"], fields["max_tokens"]
        return f"{chat_model(model)}.bind_tools({[TOOL]}, {keywords(fields)}).invoke('Hi')"
    if fields.keys() - {*OWN_FIELDS, *NOT_KEYWORDS}:
        return None
    return f"{chat_model(model, keywords(fields, NOT_KEYWORDS))}.invoke('Hi')"


def cases():
    yield from sweep(spell, every=3)
    for model in SCHEMAS:
        for method in ("", ", method='json_mode'", ", method='function_calling'"):
            yield f"{chat_model(model)}.with_structured_output(Answer{method}).invoke('Hi')"
    for model in (MODEL, "anthropic/claude-opus-5/chat"):
        yield from (f"{chat_model(model, extra)}.invoke('Hi')" for extra in EXTRAS)
        yield f"{chat_model(model)}.invoke('Hi', seed=7)"
    yield from (f"{chat_model(MODEL, path=path)}.invoke('Hi')" for path in BASE_PATHS)
    yield f"ChatOpenAI(base_url='{HOST}/v1', api_key={KEY}).invoke('Hi')"
