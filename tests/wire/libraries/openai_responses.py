from tests.wire.batch import HOST, KEY
from tests.wire.libraries.openai_chat import BASE_PATHS
from tests.wire.libraries.openai_chat import PRELUDE as PRELUDE
from tests.wire.probes import FORCED, FUNCTION, IMAGE, MODEL, PNG, TOOL, USER, keywords, sweep

PICTURE = [{"role": "user", "content": [{"type": "input_image", "image_url": PNG}]}]
EXTRAS = (
    *("instructions='Be brief.'", "previous_response_id='resp_1'", "max_tokens=64", "seed=7", "stop=['a']"),
    *(f"messages={[USER]}", "response_format={'type': 'json_object'}", "reasoning_effort='low'"),
)


def spell(model, fields):
    request = {"model": model}
    for name, value in fields.items():
        match name:
            case "messages" if value in ([USER], IMAGE):
                request["input"] = PICTURE if value == IMAGE else "Hi"
            case "max_tokens":
                request["max_output_tokens"] = value
            case "reasoning_effort":
                request["reasoning"] = {"effort": value}
            case "response_format" if isinstance(value, dict):
                request["text"] = {"format": value}
            case "tools" if value == [TOOL]:
                request[name] = [{"type": "function", **FUNCTION}]
            case "tool_choice" if value == FORCED:
                request[name] = {"type": "function", "name": "lookup"}
            case "temperature" | "top_p" | "tool_choice":
                request[name] = value
            case _:
                return None
    return f"client.responses.create({keywords(request)})"


def cases():
    yield from sweep(spell)
    for model in (MODEL, "anthropic/claude-opus-5/chat"):
        plain = f"model={model!r}, input='Hi'"
        yield from (f"client.responses.create({plain}, {extra})" for extra in EXTRAS)
        yield f"client.responses.parse({plain}, text_format=Answer)"
        yield f"list(client.responses.create({plain}, stream=True, temperature=3))"
    for path in BASE_PATHS:
        yield f"client = OpenAI(base_url={HOST + path!r}, api_key={KEY})\n{spell(MODEL, {'messages': [USER]})}"
