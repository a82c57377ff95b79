"""Chat fields at and beyond their bounds, for each library to spell in its own way.

What the guide leaves open is not probed: `null` for a field that could be taken or ignored, a wrong type in an
ignored field, both names of the cap at once, and a `reasoning` object that is partly adjusted and partly ignored.
"""

from collections.abc import Callable, Iterator

from tests.standin.catalog import SCHEMAS
from tests.standin.fields import EFFORTS

MODEL = "google/gemini-2.5-flash/chat"
BAD_MODELS = (
    *("gpt-4o", "claude-sonnet-4-5-20250929", "x-ai/grok-4.7", "xai/grok-4.7", "deepseek/deepseek-v4-pro"),
    *("z-ai/glm-5.3:free", "xai/grok-4.7/chat:free", "openai/gpt-4o/chat", "xai/grok-99/chat"),
    *("vidu/q3/image-to-video", "spicyapi/object-eraser-v1/edit", "xai/grok-tts/text-to-speech"),
)
USER = {"role": "user", "content": "Hi"}
FUNCTION = {"name": "lookup", "parameters": {"type": "object", "properties": {"city": {"type": "string"}}}}
TOOL = {"type": "function", "function": FUNCTION}
FORCED = {"type": "function", "function": {"name": "lookup"}}
PNG = "data:image/png;base64,AAAA"


def with_part(kind: str, value: object) -> list[dict]:
    return [{"role": "user", "content": [{"type": "text", "text": "What is this?"}, {"type": kind, kind: value}]}]


IMAGE = with_part("image_url", {"url": PNG})

# The fate of these depends on the model.
BY_MODEL = {
    "temperature": [-0.5, 0, 1, 1.5, 2, 2.5],
    "top_p": [0, 0.01, 1, 1.5],
    "top_k": [0, 1, 500, 501],
    "stop": ["END", ["a"], ["a", "b"], list("abcd"), list("abcde"), [""], ["x" * 32], ["x" * 33]],
    "reasoning_effort": [*EFFORTS, "extreme"],
    "reasoning": [{"effort": "high"}, {"effort": "minimal"}, {"enabled": False}],
    "seed": [7],
    "response_format": [{"type": "json_object"}],
    "messages": [
        IMAGE,
        [USER | {"name": "ada"}],
        with_part("image_url", {"url": PNG, "detail": "original"}),
        with_part("video_url", {"url": "data:video/mp4;base64,AAAA"}),
        with_part("audio_url", {"url": "data:audio/wav;base64,AAAA"}),
        with_part("input_audio", {"data": "AAAA", "format": "wav"}),
    ],
}
# These meet much the same fate everywhere, so each is tried on a few models.
ANYWHERE = {
    **{name: [0.5] for name in ("min_p", "top_a", "frequency_penalty", "presence_penalty", "repetition_penalty")},
    "n": [1, 2],
    "stop": ["", []],
    "seed": ["7"],
    "max_tokens": [-1, 0, 1, 1.5, "64", True],
    "reasoning": [{"max_tokens": 2000}, {"exclude": True}],
    "response_format": ["json"],
    "parallel_tool_calls": ["no"],
    "user": ["ada"],
    "metadata": [{"team": "search"}],
    "store": [False],
    "logprobs": [True, False, None],
    "top_logprobs": [2],
    "logit_bias": [{"50256": -100}],
    "service_tier": ["auto"],
    "verbosity": ["low"],
    "functions": [[FUNCTION]],
    "provider": [{"sort": "price"}],
    "transforms": [["middle-out"]],
    "route": ["fallback"],
    "models": [["z-ai/glm-5.3"]],
    "plugins": [[{"id": "web"}]],
    "usage": [{"include": True}],
    "include_reasoning": [True],
    "tools": [[TOOL], [TOOL] * 128, [TOOL] * 129],
    "messages": [
        *([{"role": role, "content": "Hi"}, USER] for role in ("system", "developer", "assistant", "function", "bot")),
        *([{"role": role, "content": "Hi", "reasoning_content": "Hm"}, USER] for role in ("assistant", "user")),
        *([USER | {key: "x"}] for key in ("cache_control", "refusal", "reasoning")),
        *([USER] * count for count in (0, 256, 257)),
        [USER, {"role": "assistant", "content": None}, {"role": "tool", "tool_call_id": "call_1", "content": "9"}],
        [{"content": "Hi"}],
        [{"role": "user", "content": 7}],
        with_part("file", {"file_id": "file_1"}),
        with_part("image_url", PNG),
        with_part("input_audio", {"data": "AAAA", "format": "flac"}),
    ],
}


def sweep(spell: Callable[[str, dict], str | None], every: int = 1) -> Iterator[str]:
    """Spell the probes for all models, or each for one model in `every`. `spell` gives None for what it cannot say."""
    for index, (model, schema) in enumerate(SCHEMAS.items()):
        for probes, step in ((_by_model(schema["properties"]), every), (_each(ANYWHERE), 8)):
            for number, probe in enumerate(probes):
                cap = {} if "max_completion_tokens" in probe else {"max_tokens": 64}
                if (index + number) % step == 0 and (source := spell(model, {"messages": [USER]} | cap | probe)):
                    yield source
    for model in BAD_MODELS:
        yield spell(model, {"messages": [USER], "max_tokens": 64})


def keywords(fields: dict, extra_body: tuple[str, ...] = ()) -> str:
    """Keyword arguments, with the named fields under `extra_body`."""
    extra = {name: value for name, value in fields.items() if name in extra_body}
    direct = {name: value for name, value in fields.items() if name not in extra}
    return ", ".join(f"{name}={value!r}" for name, value in (direct | ({"extra_body": extra} if extra else {})).items())


def _each(table):
    return [{name: value} for name, values in table.items() for value in values]


def _by_model(listed):
    caps = [listed["max_tokens"]["maximum"] + excess for excess in (0, 1)]
    with_tools = _each({"tool_choice": ["auto", "none", "required", FORCED], "parallel_tool_calls": [False]})
    return [
        *_each(BY_MODEL | {"max_tokens": caps, "max_completion_tokens": caps}),
        *({"tools": [TOOL]} | probe for probe in with_tools),
        {"temperature": 3, "top_p": 0, "presence_penalty": 1, "reasoning_effort": "xhigh"},
        *([{"temperature": "0.5"}] if "temperature" in listed else []),
    ]
