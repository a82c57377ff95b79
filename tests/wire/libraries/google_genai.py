from tests.wire.batch import ANSWER, HOST, KEY
from tests.wire.probes import FORCED, FUNCTION, IMAGE, MODEL, TOOL, USER, keywords, sweep

PRELUDE = f"""from google import genai
from google.genai import types
{ANSWER}
client = genai.Client(api_key={KEY}, http_options={{"base_url": "{HOST}", "api_version": "v1beta"}})
"""
PICTURE = [{"role": "user", "parts": [{"inline_data": {"mime_type": "image/png", "data": b"PNG"}}]}]
MODES = {"auto": "AUTO", "none": "NONE", "required": "ANY"}
BASES = (("", None), ("", "v1"), ("/", "v1beta"), ("/v1", "v1beta"), ("/v1beta", None), ("/v1beta", ""))


def spell(model, fields):
    config = {}
    for name, value in fields.items():
        match name:
            case "messages" if value in ([USER], IMAGE):
                contents = PICTURE if value == IMAGE else "Hi"
            case _ if type(value) in (str, bool) and name != "tool_choice":
                return None  # The SDK would coerce it to a number.
            case "max_tokens":
                config["max_output_tokens"] = value
            case "stop" if value:
                config["stop_sequences"] = value
            case "response_format":
                config["response_mime_type"] = "application/json"
            case "tools" if value == [TOOL]:
                config[name] = [{"function_declarations": [FUNCTION]}]
            case "tool_choice" if value != FORCED:
                config["tool_config"] = {"function_calling_config": {"mode": MODES[value]}}
            case "temperature" | "top_p" | "top_k" | "frequency_penalty" | "presence_penalty":
                config[name] = value
            case _:
                return None
    # Half of the models get the class, and half the dict.
    written = f"types.GenerateContentConfig({keywords(config)})" if len(model) % 2 else config
    return f"client.models.generate_content(model={model!r}, contents={contents!r}, config={written})"


def cases():
    yield from sweep(spell)
    for model in (MODEL, "anthropic/claude-opus-5/chat"):
        plain = f"model={model!r}, contents='Hi'"
        for extra in (
            "temperature=0.5",
            "config={'topK': 5, 'topP': 0, 'maxOutputTokens': 64}",
            "config={'system_instruction': 'Be brief.', 'temperature': None}",
            "config={'response_mime_type': 'application/json', 'response_schema': Answer}",
        ):
            yield f"client.models.generate_content({plain}, {extra})"
        yield f"list(client.models.generate_content_stream({plain}, config={{'temperature': 3}}))"
        yield spell(f"models/{model}", {"messages": [USER]})
    for path, version in BASES:
        options = keywords({"base_url": HOST + path} | ({} if version is None else {"api_version": version}))
        call = spell(MODEL, {"messages": [USER]})
        yield f"client = genai.Client(api_key={KEY}, http_options=types.HttpOptions({options}))\n{call}"
