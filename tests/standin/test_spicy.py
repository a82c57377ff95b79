"""The stand-in against the statements of the guide."""

import json

import pytest

from tests.standin.server import Request
from tests.standin.spicy import ADJUSTED, IGNORED, KEY, answer

SONNET, FLASH = "anthropic/claude-sonnet-4.5/chat", "deepseek/v4-flash/chat"
GROK, GLM = "xai/grok-4.7/chat", "zai/glm-5.3/chat"
IMAGE = [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:"}}]}]


def post(model, fields, path="/v1/chat/completions", key=KEY):
    body = {"model": model, "messages": [{"role": "user", "content": "Hi"}], "input": "Hi"}
    del body["messages" if path.endswith("responses") else "input"]
    return answer(Request("POST", path, key, body | fields))


@pytest.mark.parametrize(
    ("model", "fields", "ignored", "adjusted"),
    [
        (FLASH, {"user": "u", "store": False, "max_completion_tokens": 65536}, None, None),
        (FLASH, {"frequency_penalty": 1, "presence_penalty": 1}, "frequency_penalty, presence_penalty", None),
        (FLASH, {"n": 1, "stop": []}, "n, stop", None),
        (GROK, {"stop": ["a"], "reasoning": {"max_tokens": 9}}, "stop, reasoning", None),
        (SONNET, {"reasoning_effort": "low", "top_p": 0}, "reasoning_effort", "top_p=0.01"),
        (GLM, {"reasoning_effort": "medium", "temperature": 2}, None, "reasoning_effort=low, temperature=1"),
        (GLM, {"stop": ["a", "b"]}, None, 'stop=["a"]'),
        (FLASH, {"reasoning": {"enabled": False}}, None, "reasoning_effort=none"),
    ],
)
def test_headers(model, fields, ignored, adjusted):
    reply = post(model, fields)
    assert (reply.status, reply.headers.get(IGNORED), reply.headers.get(ADJUSTED)) == (200, ignored, adjusted)


@pytest.mark.parametrize(
    ("request_", "status", "code", "param"),
    [
        ((FLASH, {"logprobs": True}), 400, "unsupported_parameter", "logprobs"),
        ((FLASH, {"n": 2}), 400, "unsupported_parameter", "n"),
        ((FLASH, {"messages": IMAGE}), 400, "unsupported_parameter", "messages.0.content.0"),
        ((FLASH, {"max_tokens": 65537}), 400, "invalid_request", "max_tokens"),
        (("gpt-4o", {}), 404, "model_not_found", "model"),
        (("vidu/q3/image-to-video", {}), 400, "invalid_request", "model"),
        ((FLASH, {}, "/v1/embeddings"), 404, "not_found", None),
        ((FLASH, {}, "/v1/v1/messages"), 404, "not_found", None),
        ((FLASH, {}, "/v1/chat/completions", "another-key"), 401, "invalid_api_key", None),
        ((FLASH, {}, "/v1/messages"), 400, "invalid_request", "max_tokens"),
        ((GROK, {"max_tokens": 9, "stop_sequences": ["a"]}, "/v1/messages"), 400, "unsupported_parameter", "stop"),
        ((GROK, {"previous_response_id": "r"}, "/v1/responses"), 400, "unsupported_parameter", "previous_response_id"),
    ],
)
def test_refusals(request_, status, code, param):
    reply = post(*request_)
    assert (reply.status, reply.content["error"]["code"], reply.content["error"]["param"]) == (status, code, param)


@pytest.mark.parametrize("include_usage", [False, True])
def test_stream(include_usage):
    reply = post(FLASH, {"stream": True, "stream_options": {"include_usage": include_usage}})
    first, *events, last = reply.content.strip().split("\n\n")
    chunks = [json.loads(event.removeprefix("data: ")) for event in events]
    assert (first, last) == (": keep-alive", "data: [DONE]")
    assert all(("usage" in chunk) == include_usage for chunk in chunks)
    assert (chunks[-1]["choices"] == []) == include_usage
