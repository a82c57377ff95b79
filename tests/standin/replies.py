"""Successful replies in each protocol, whole or streamed."""

import json

TEXT = "Hello there."
CHAT_USAGE = {"prompt_tokens": 3, "completion_tokens": 2, "total_tokens": 5}
USAGE = {"input_tokens": 3, "output_tokens": 2, "total_tokens": 5}


def reply_to(protocol: str, chat: dict, *, keep_alive: bool = False, always_a_choice: bool = False) -> dict | str:
    form = chat.get("response_format") or {"type": "text"}
    text = TEXT if form["type"] == "text" else _example(form.get("json_schema", {}).get("schema", {}))
    build = {"chat": _chat, "responses": _responses, "messages": _messages, "gemini": _gemini}[protocol]
    whole, events = build(chat, text)
    if not chat.get("stream"):
        return whole
    # The guide describes keep-alive comments for chat streams only.
    lines = [": keep-alive"] if keep_alive and protocol == "chat" else []
    for event in events:
        if always_a_choice and event.get("choices") == []:
            event["choices"] = [{"index": 0, "delta": {"content": ""}}]
        name = f"event: {event['type']}\n" if "type" in event else ""
        lines.append(f"{name}data: {json.dumps(event)}")
    if protocol == "chat":
        lines.append("data: [DONE]")
    return "".join(f"{line}\n\n" for line in lines)


def _example(schema):
    """JSON for a flat object of strings."""
    return json.dumps(dict.fromkeys(schema.get("properties", ["city"]), TEXT))


def _chat(chat, text):
    head = {"id": "chatcmpl-req_1", "created": 1, "model": chat["model"]}
    message, reason = {"role": "assistant", "content": text}, "stop"
    if chat.get("tools") and chat.get("tool_choice") != "none" and chat["messages"][-1]["role"] == "user":
        tool = chat["tools"][0]["function"]
        function = {"name": tool["name"], "arguments": _example(tool.get("parameters", {}))}
        calls = [{"index": 0, "id": "call_1", "type": "function", "function": function}]
        message, reason = {"role": "assistant", "content": None, "tool_calls": calls}, "tool_calls"
    choices = [{"index": 0, "message": message, "finish_reason": reason}]
    chunks = [
        {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]},
    ]
    if (chat.get("stream_options") or {}).get("include_usage"):
        chunks = [*(chunk | {"usage": None} for chunk in chunks), {"choices": [], "usage": CHAT_USAGE}]
    whole = head | {"object": "chat.completion", "choices": choices, "usage": CHAT_USAGE}
    return whole, [head | {"object": "chat.completion.chunk"} | chunk for chunk in chunks]


def _responses(chat, text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    output = [{"id": "msg_1", "type": "message", "role": "assistant", "status": "completed", "content": content}]
    head = {"id": "resp_1", "object": "response", "created_at": 1, "model": chat["model"]}
    whole = head | {"status": "completed", "output": output, "usage": USAGE}
    return whole, [
        {"type": "response.created", "response": head | {"status": "in_progress", "output": []}},
        {"type": "response.output_text.delta", "output_index": 0, "content_index": 0, "delta": text},
        {"type": "response.completed", "response": whole},
    ]


def _messages(chat, text):
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": chat["model"], "usage": USAGE}
    return head | {"content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}, [
        {"type": "message_start", "message": head | {"content": []}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": USAGE},
        {"type": "message_stop"},
    ]


def _gemini(chat, text):
    whole = {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}]}
    return whole, [whole]
