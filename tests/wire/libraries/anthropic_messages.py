from tests.wire.batch import HOST, KEY
from tests.wire.probes import FORCED, FUNCTION, IMAGE, MODEL, TOOL, USER, keywords, sweep

# With a timeout of its own, the SDK sends a large cap without streaming.
PRELUDE = f"""from anthropic import Anthropic

client = Anthropic(base_url="{HOST}", api_key={KEY}, timeout=30)
"""
NOT_KEYWORDS = ("temperature", "top_p", "top_k")
SOURCE = {"type": "base64", "media_type": "image/png", "data": "AAAA"}
PICTURE = [{"role": "user", "content": [{"type": "image", "source": SOURCE}]}]


def spell(model, fields):
    request = {"model": model}
    for name, value in fields.items():
        match name:
            case "messages" if value in ([USER], IMAGE):
                request[name] = PICTURE if value == IMAGE else value
            case "stop" if value and isinstance(value, list):
                request["stop_sequences"] = value
            case "tools" if value == [TOOL]:
                request[name] = [{"name": "lookup", "input_schema": FUNCTION["parameters"]}]
            case "tool_choice" if value == FORCED:
                request[name] = {"type": "tool", "name": "lookup"}
            case "tool_choice":
                request[name] = {"type": "any" if value == "required" else value}
            case "parallel_tool_calls" if value is False:
                request["tool_choice"] = {"type": "auto", "disable_parallel_tool_use": True}
            case "max_tokens" | "temperature" | "top_p" | "top_k":
                request[name] = value
            case _:
                return None
    return f"client.messages.create({keywords(request, NOT_KEYWORDS)})"


def cases():
    yield from sweep(spell)
    for model in ("anthropic/claude-sonnet-4.5/chat", "xai/grok-4.7/chat"):
        plain = f"model={model!r}, messages={[USER]}"
        yield f"client.messages.create({plain})"
        for extra in ("system='Be brief.'", "temperature=0.5", "top_p=0.5", "top_k=5", "stop=['a']"):
            yield f"client.messages.create({plain}, max_tokens=64, {extra})"
        yield f"client.beta.messages.create({plain}, max_tokens=64, stop_sequences=['a'])"
        yield f"with client.messages.stream({plain}, max_tokens=100000) as stream:\n    stream.until_done()"
    for path, cap in (("", 21333), ("", 21334), ("/", 64), ("/v1", 64), ("/v1/messages", 64), ("/api", 64)):
        call = spell(MODEL, {"messages": [USER], "max_tokens": cap})
        yield f"client = Anthropic(base_url={HOST + path!r}, api_key={KEY})\n{call}"
