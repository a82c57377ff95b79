import pytest

START = 'stream = client.chat.completions.create(model="xai/grok-4.7/chat", messages=m, max_tokens=9, stream=True'
WITH_USAGE = START + ', stream_options={"include_usage": True})\n'
RAW = """import json, requests
body = {"model": "xai/grok-4.7/chat", "messages": m, "max_tokens": 9, "stream": True}
reply = requests.post("https://api.spicyapi.ai/v1/chat/completions", json=body, stream=True)
for line in reply.iter_lines():
"""


@pytest.mark.parametrize(
    ("loop", "fix"),
    [
        (
            "for chunk in stream:\n    print(«chunk.choices[0]».delta)",
            {"    print": "    if not chunk.choices:\n        continue\n    print"},
        ),
        (
            "for chunk in stream:\n    d = «chunk.choices[0]».delta  # text\n    print(d)\n    total = chunk.usage",
            {"    d = ": "    if chunk.choices:\n        d = ", "    print": "        print"},
        ),
        (
            "for c in stream:\n    if «c.choices[0]».delta:\n        show()\n    elif c.usage:\n        pass",
            {"if c.choices[0]": "if c.choices and c.choices[0]"},
        ),
        ('text = "".join(«c.choices[0]».delta.content for c in stream)', {"in stream": "in stream if c.choices"}),
    ],
    ids=["skip", "wrap", "test", "generator"],
)
def test_the_guard_keeps_the_usage_reachable(rule, loop, fix):
    rule.finds("unguarded-usage-chunk", WITH_USAGE + loop, fix=fix, safe=True)


@pytest.mark.parametrize(
    "body",
    [
        "if c.choices:\n        print(c.choices[0])",
        "if not c.choices:\n        continue\n    print(c.choices[0])",
        "if len(c.choices) > 0 and c.choices[0].delta:\n        pass",
        "if c.usage:\n        break\n    print(c.choices[0])",
        "try:\n        print(c.choices[0])\n    except IndexError:\n        pass",
        "for choice in c.choices:\n        print(choice)",
    ],
)
def test_guarded_loops(rule, body):
    rule.is_silent(f"{WITH_USAGE}for c in stream:\n    {body}")


def test_without_usage_every_chunk_has_a_choice(rule):
    rule.is_silent(START + ")\nfor c in stream:\n    print(c.choices[0])")


def test_usage_must_be_asked_for(rule):
    rule.finds(
        "usage-not-requested", START + ")\nfor c in stream:\n    print(c.choices[0])\n    print(«c.usage»)", safe=False
    )


@pytest.mark.parametrize(
    ("read", "fix"),
    [
        ("reply.«system_fingerprint»", False),
        ("reply.usage.«cost»", False),
        ("reply.choices[0].«logprobs»", False),
        (
            "reply.choices[0].message.«reasoning»",
            {"reply.choices[0].message.reasoning": 'getattr(reply.choices[0].message, "reasoning_content", None)'},
        ),
    ],
)
def test_what_the_reply_lacks(rule, read, fix):
    call = 'reply = client.chat.completions.create(model="xai/grok-4.7/chat", messages=m, max_tokens=9)'
    rule.finds("absent-response-field", f"{call}\nprint({read}, other.system_fingerprint)", fix=fix)


def test_keep_alive_lines(rule):
    rule.finds("unskipped-keep-alive", RAW + "    if line:\n        print(«json.loads»(line[6:]))", safe=True)
    rule.is_silent(RAW + '    if line.startswith(b"data: "):\n        print(json.loads(line[6:]))')
