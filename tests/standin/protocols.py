"""Translation of the other protocols to a chat completion. Fields that the guide does not name are passed over."""

import re

from tests.standin.server import Request

GEMINI_PATH = re.compile(r"/models/(.+):(generateContent|streamGenerateContent)$")


def protocol_of(path: str) -> str | None:
    """The text protocol that a path ends in, whatever its prefix."""
    endings = {"/chat/completions": "chat", "/responses": "responses", "/messages": "messages"}
    if GEMINI_PATH.search(path):
        return "gemini"
    return next((protocol for ending, protocol in endings.items() if path.endswith(ending)), None)


def as_chat(request: Request) -> dict:
    protocol = protocol_of(request.path)
    if protocol == "chat":
        return request.body
    chat = {"responses": _responses, "messages": _messages, "gemini": _gemini}[protocol](request)
    return {name: value for name, value in chat.items() if value is not None}


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


def _responses(request):
    body = request.body
    items, form = body.get("input", []), (body.get("text") or {}).get("format") or {"type": "text"}
    items = [{"role": "user", "content": items}] if isinstance(items, str) else items
    return _pick(body, "model", "stream", "temperature", "top_p", "tools", "tool_choice") | {
        "messages": _conversation(body.get("instructions"), items),
        "max_tokens": body.get("max_output_tokens"),
        "reasoning_effort": (body.get("reasoning") or {}).get("effort"),
        "response_format": None if form["type"] == "text" else _json_format(form.get("schema")),
    }


def _messages(request):
    body = request.body
    choice = body.get("tool_choice") or {}
    return _pick(body, "model", "stream", "max_tokens", "temperature", "top_p", "top_k", "tools") | {
        "messages": _conversation(body.get("system"), body.get("messages", [])),
        "stop": body.get("stop_sequences"),
        "tool_choice": _tool_choice(choice.get("type")),
        "parallel_tool_calls": False if choice.get("disable_parallel_tool_use") else None,
    }


def _gemini(request):
    body = request.body
    model, method = GEMINI_PATH.search(request.path).groups()
    config = {snake_case(name): value for name, value in body.get("generationConfig", {}).items()}
    turns = [
        {"role": "assistant" if turn.get("role") == "model" else "user", "content": turn["parts"]}
        for turn in body.get("contents", [])
    ]
    wants_json = config.get("response_mime_type") == "application/json" or "response_schema" in config
    return _pick(config, "temperature", "top_p", "top_k", "frequency_penalty", "presence_penalty") | {
        "model": model,
        "stream": method == "streamGenerateContent",
        "messages": _conversation(body.get("systemInstruction", {}).get("parts"), turns),
        "max_tokens": config.get("max_output_tokens"),
        "stop": config.get("stop_sequences"),
        "response_format": _json_format(config.get("response_schema")) if wants_json else None,
        "tools": body.get("tools"),
        "tool_choice": _tool_choice(body.get("toolConfig", {}).get("functionCallingConfig", {}).get("mode")),
    }


def _pick(source, *names):
    return {name: source.get(name) for name in names}


def _json_format(schema):
    return {"type": "json_schema", "json_schema": {"schema": schema}} if schema else {"type": "json_object"}


def _tool_choice(mode):
    return mode and {"any": "required", "tool": {"type": "function"}}.get(mode.lower(), mode.lower())


def _conversation(system, turns):
    turns = [{"role": "system", "content": system}, *turns] if system else turns
    return [{"role": turn.get("role", "tool"), "content": _content(turn.get("content"))} for turn in turns]


def _content(content):
    if not isinstance(content, list):
        return content
    image, text = {"type": "image_url", "image_url": {"url": "data:"}}, {"type": "text", "text": ""}
    return [image if part.get("type") in ("image", "input_image") or "inlineData" in part else text for part in content]
