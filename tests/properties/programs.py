"""A small project in many idioms, and random edits of it."""

import ast
import re
from pathlib import Path

from tests.server.texts import CLIENT, GROK, SONNET

EXAMPLES = {path.name: path.read_text() for path in sorted((Path(__file__).parents[2] / "examples").glob("*.py"))}
PROJECT = {
    "config.py": f'''\
import os

URL = "https://api.spicyapi.ai/v1"
MODEL = "{SONNET}"
OTHER = os.getenv("OTHER", "{GROK}")
OPTIONS = {{"temperature": 0, "max_tokens": 100}}


def pick(fast):
    if fast:
        return OTHER
    return MODEL


class Base:
    model = "x-ai/grok-4.7"

    def options(self):
        return {{"seed": 1}}
''',
    "llm.py": """\
from openai import OpenAI
import config
from config import *

client = OpenAI(base_url=URL, api_key=os.environ["SPICY_API_KEY"])


def ask(messages, model=config.MODEL, **more):
    return client.chat.completions.create(model=model, messages=messages, **more)


class Bot(Base):
    def __init__(self, model):
        self.client = client
        self.chosen = model

    @property
    def cap(self):
        return 999999

    def reply(self):
        return self.client.chat.completions.create(model=self.model, messages=m, **self.options())

    def again(self):
        body = {"model": self.chosen, "messages": m}
        body["max_tokens"] = self.cap
        return self.client.chat.completions.create(**body)
""",
    "app.py": f'''\
"""Crème 🌶 brûlée."""
{CLIENT}from config import MODEL, OPTIONS, pick
from llm import Bot, ask

label = "🌶é"; first = client.chat.completions.create(model=MODEL, messages=m, **OPTIONS)
bot = Bot("{GROK}")


def narrate(fast):
    stream = client.chat.completions.create(
        model=pick(fast),
        messages=[{{"role": "user", "content": "\u2028🌶"}}],
        stream=True,
        stream_options={{"include_usage": True}},
        seed=1,
    )
    for chunk in stream:
        print(chunk.choices[0].delta.content)

\f
def main():
    reply = ask(m, model="gpt-4o")
    print(reply.system_fingerprint)
    ask(m, temperature=0)
    client.embeddings.create(model=MODEL, input="")
''',
}
_SWAPS = [
    [SONNET, GROK, "x-ai/grok-4.7", "gpt-4o"],
    ["https://api.spicyapi.ai/v1", "https://openrouter.ai/api/v1", "https://api.spicyapi.ai"],
    ["MODEL", "OTHER", "URL", "OPTIONS"],
    ["temperature", "seed", "max_tokens", "top_p"],
    ["ask", "pick", "options", "narrate", "reply", "cap", "again"],
    ["model", "chosen", "client", "fast", "body"],
    ["Base", "Bot", "OpenAI"],
    ["config", "llm", "openai"],
    ["create", "parse", "make"],
    ["True", "False"],
    ["SPICY_API_KEY", "OPENAI_API_KEY"],
]
_LINES = [
    "",
    "pass",
    "return",
    "# 🌶 \u2028\x85\v",
    "# spicy: ignore-file[missing-max-tokens]",
    'MODEL = "gpt-4o"',
    f'model = "{SONNET}"',
    f'self.model = "{GROK}"',
    f'config.MODEL = "{GROK}"',
    f'Bot.model = "{SONNET}"',
    "global MODEL, client",
    "del MODEL",
    "client = OpenAI()",
    'client.base_url = "https://example.invalid"',
    'os.environ["OPENAI_BASE_URL"] = "https://api.spicyapi.ai/v1"',
    'OPTIONS["seed"] = 1',
    "OPTIONS.clear()",
    "tweak(OPTIONS)",
    'body.pop("max_tokens")',
    'ask(m, "x-ai/grok-4.7", seed=2)',
    "register(ask)",
    'Bot("gpt-4o").again()',
    "from config import *",
    "from config import OTHER as MODEL",
    "from llm import client",
    "import litellm",
    'litellm.completion(model="gpt-4o", messages=m)',
    "send = client.chat.completions.create",
    "send(model=MODEL, messages=m, seed=1)",
    "client.chat.completions.create(model=MODEL, messages=m)",
    'def pick(fast): return "gpt-4o"',
    "def options(self): return {}",
    f'class Sub(Bot): model = "{SONNET}"',
    "@cache",
    "if fast: raise ValueError",
]
_HEADERS = ["if fast:", "def wrapped():", "class Outer:", "for MODEL in models:", "while True:"]
_ENDINGS = ["  # spicy: ignore", "  # spicy: ignore[unknown-model]", "  # é", " ", "\r"]
NOISE = ["🌶", "é", "\f", "\u2028", "\x1c", "\r\n", "\r", "\n", "\\\n", " ", "\t", "#", "x", "(", ")", "]", '"', '"""']
HALF_TYPED = 'reply = client.chat.completions.create(model="xai/gr", messages=[{"role": \'user\'}], seed=(1))'


def sound_edit(random, text):
    """The start, end and new text of an edit that often leaves valid code."""
    lines = list(re.finditer(r"([ ]*)([^\r\n]*)(\r\n|\r|\n)", text))
    if not lines:
        return 0, 0, "\n"
    index = random.randrange(len(lines))
    line, last = lines[index], lines[min(len(lines) - 1, index + random.choice([0, 0, 0, 1, 4]))]
    block, indent = text[line.start() : last.end()], random.choice([line[1], line[1], line[1], "", "    "])
    group = random.choice(_SWAPS)
    words = list(re.finditer("|".join(rf"\b{re.escape(word)}\b" for word in group), text)) or [line]
    swap = (*random.choice(words).span(), random.choice(group))
    insertion = (line.start(), line.start(), f"{indent}{random.choice(_LINES)}\n")
    return random.choice(
        [
            *[swap, insertion] * 4,
            (len(text), len(text), f"{indent}{random.choice(_LINES)}\n"),
            (line.start(), last.end(), ""),
            (line.start(), line.start(), block),
            (line.start(), line.start(), "# "),
            (line.start(), line.end(1), indent),
            (line.start(), last.end(), f"{line[1]}{random.choice(_HEADERS)}\n" + re.sub(r"(?m)^(?=.)", "    ", block)),
            (line.end(2), line.end(2), random.choice(_ENDINGS)),
        ]
    )


def wild_edit(random, text):
    start = random.randint(0, len(text))
    end = min(len(text), start + random.choice([0, 0, 0, 1, 30]))
    return start, end, random.choice([*NOISE, "", HALF_TYPED[: random.randrange(len(HALF_TYPED))]])


def is_valid(text):
    try:
        ast.parse(text)
    except SyntaxError:
        return False
    return True
