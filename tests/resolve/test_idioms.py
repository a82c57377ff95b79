"""Each program ends in a line that says what its calls reach: `=> service model model; service model`."""

import pytest

from tests.programs import SPICY, checked, split

ROUTER = "https://openrouter.ai/api/v1"
PROGRAMS = {
    "import spellings": """
        import openai as o
        from openai import AsyncOpenAI as Client
        o.OpenAI().chat.completions.create(model="a")
        async def f():
            async with Client(base_url="ROUTER") as c:
                await c.with_options(timeout=1).chat.completions.with_raw_response.create(model="b")
        => openai a; openrouter b""",
    "reassignment and scope": """
        from openai import OpenAI
        c, m = OpenAI(), "a"
        c = OpenAI(base_url="ROUTER")
        def f():
            m = "b"
            c.chat.completions.create(model=m)
        c.chat.completions.create(model=m)
        => openrouter b; openrouter a""",
    "built strings": """
        from openai import OpenAI
        HOST, NAME = "api.spicyapi.ai", "grok"
        c = OpenAI(base_url=f"https://{HOST}" + "/v1")
        c.responses.create(model="x/{}-%s".format(NAME) % 4)
        => spicyapi x/grok-4""",
    "look-alike clients": """
        from groq import Groq
        from openai import AzureOpenAI
        Groq().chat.completions.create(model="a")
        AzureOpenAI().chat.completions.create(model="b")
        => other a; other b""",
    "one test picks client and model": """
        import os, openai
        if os.getenv("PROVIDER", "router") == "router":
            c, m = openai.OpenAI(base_url="ROUTER"), "a"
        else:
            c, m = openai.OpenAI(), "b"
        c.chat.completions.create(model=m)
        => openai b; openrouter a""",
    "create passed uncalled": """
        import asyncio, functools, openai
        c = openai.OpenAI()
        asyncio.to_thread(c.chat.completions.create, model="a")
        retry(c.chat.completions.create, model="b", tries=3)
        ask = functools.partial(c.chat.completions.create, model="c")
        ask(messages=m)
        send = c.chat.completions.create
        send(model="d")
        => openai a; openai b; openai c; openai d""",
    "a factory returns a pair": """
        import openai
        def make(name):
            if name.startswith("gpt"):
                return openai.OpenAI(), name
            return openai.OpenAI(base_url="ROUTER"), "x/" + name
        c, m = make("grok")
        c.chat.completions.create(model=m)
        => openrouter x/grok""",
    "url set later, from another file": """
        import openai
        from pkg import URL
        c = openai.OpenAI()
        c.base_url = URL
        c.chat.completions.create(model="a")
        openai.api_base = URL
        openai.ChatCompletion.create(model="b")
        --- src/pkg/__init__.py
        from .config import *
        --- src/pkg/config.py
        HOST = "openrouter.ai"
        URL = f"https://{HOST}/api/v1"
        => openrouter a; openrouter b""",
    "a post helper with callers": """
        import httpx, json
        def post(url, payload):
            return httpx.post(url + "/chat/completions", content=json.dumps(payload))
        post("ROUTER", {"model": "a"} | {"n": 1})
        post("SPICY", dict(model="b"))
        => openrouter a; spicyapi b""",
    "sessions": """
        import aiohttp, httpx
        httpx.Client(base_url="ROUTER").post("/chat/completions", json={"model": "a"})
        httpx.post("https://example.org/orders", json={"model": "a car"})
        async def f():
            async with aiohttp.ClientSession() as s:
                s.post("http://localhost:11434/api/generate", json={"model": "b"})
        => openrouter a; other b""",
    "defaults one hop away": """
        import argparse, dataclasses, enum, openai
        from pydantic_settings import BaseSettings
        class Settings(BaseSettings):
            model: str = "unused"
        @dataclasses.dataclass
        class Config:
            model: str = "b"
        class Name(enum.Enum):
            FAST = "c"
        parser = argparse.ArgumentParser()
        parser.add_argument("-m", "--model", default="d")
        for m in (Settings().model, Config().model, Name.FAST.value, parser.parse_args().model, {"x": "e"}["x"]):
            openai.chat.completions.create(model=m)
        --- .env
        MODEL=a
        => openai a b c d e""",
    "inheritance and properties": """
        import openai
        class Base:
            url = None
            def __init__(self, model="a"):
                self.model = model
            @property
            def client(self):
                return openai.OpenAI(base_url=self.url)
            def ask(self):
                self.client.chat.completions.create(model=self.model)
        Base()
        --- router.py
        from main import Base as Parent
        class Router(Parent):
            url = "ROUTER"
            def __init__(self):
                super().__init__("b")
        Router()
        => openai a; openrouter b""",
    "a config object filled in by its owner": """
        import openai
        class Config:
            def __init__(self, model=None):
                self.model = model
        class Other(Config):
            def __init__(self):
                super().__init__("never")
        Other()
        class Bot:
            def __init__(self, config: Config):
                self.config = config
                if not self.config.model:
                    self.config.model = "a"
            def ask(self):
                openai.chat.completions.create(model=self.config.model)
        => openai a""",
    "a class from a registry": """
        import openai
        class Base:
            model = "a"
            def ask(self):
                openai.chat.completions.create(model=self.model)
        class Child(Base):
            model = "b"
        KINDS = {"base": Base, "child": Child}
        => openai a b""",
    "an annotated client": """
        from openai import OpenAI
        def ask(client: OpenAI, model="a"):
            client.chat.completions.create(model=model)
        => unknown a""",
    "urls from outside": """
        import os, openai
        openai.OpenAI(base_url=os.getenv("URL")).chat.completions.create(model="a")
        openai.OpenAI(base_url=os.environ["OPENROUTER_URL"]).chat.completions.create(model="b")
        openai.OpenAI(base_url=url).chat.completions.create(model="x/y/chat")
        => unknown a; openrouter b; spicyapi x/y/chat""",
    "other libraries": """
        import instructor, litellm, openai
        import google.generativeai as old
        from google import genai
        from langchain.chat_models import ChatOpenAI
        litellm.completion(model="openrouter/x/a")
        instructor.from_openai(openai.OpenAI()).chat.completions.create(model="b", response_model=R)
        old.GenerativeModel("c").generate_content(p)
        genai.Client().aio.models.generate_content(model="models/d", contents=p)
        ChatOpenAI(model_name="e", openai_api_base="ROUTER")
        => openrouter x/a; openai b; google c; google d; openrouter e""",
    "a click command started by name": """
        import click, openai
        @click.command()
        @click.option("--model", default="a")
        def main(model):
            openai.chat.completions.create(model=model)
        main()
        => openai a""",
    "cycles end": """
        import openai
        from other import A
        def name():
            return name() or A
        B = A
        openai.chat.completions.create(model=name())
        --- other.py
        from main import B
        A = B
        => openai""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_calls_reach(name, tmp_path, caplog):
    program, _, expected = PROGRAMS[name].replace('"ROUTER', f'"{ROUTER}').replace("SPICY", SPICY).partition("=> ")
    sites = checked(tmp_path, split(program)).all_sites()
    reached = [" ".join((record.service, *record.models)) for site in sites for record in sorted(site.records)]
    assert "; ".join(reached) == expected
    assert not caplog.records
