"""The URL, key and model are written away from the call."""

from tests.migration.project import Project

PROJECTS = [
    Project(
        "config-module",
        {
            "config.py": """
            import os

            # Where the model runs
            BASE_URL = "https://openrouter.ai/api/v1"
            API_KEY = os.environ["OPENROUTER_API_KEY"]
            MODEL = "x-ai/grok-4.7"  # good at jokes
            """,
            "llm.py": """
            from openai import OpenAI

            import config

            client = OpenAI(base_url=config.BASE_URL, api_key=config.API_KEY)
            """,
            "main.py": """
            from config import MODEL
            from llm import client

            print(
                client.chat.completions.create(model=MODEL, messages=[{"role": "user", "content": "Hi"}])
                .choices[0]
                .message.content,
            )
            """,
        },
        models="xai/grok-4.7/chat",
    ),
    Project(
        "src-layout-factory",
        {
            "src/bot/__init__.py": """
            from .chat import ask

            __all__ = ["ask"]
            """,
            "src/bot/clients.py": """
            from functools import lru_cache

            from openai import OpenAI


            @lru_cache
            def get_client() -> OpenAI:
                return OpenAI()
            """,
            "src/bot/chat.py": """
            from .clients import get_client


            def ask(question, model="gpt-4o-mini"):
                reply = get_client().chat.completions.create(
                    model=model,
                    messages=[{"role": "user", "content": question}],
                )
                return reply.choices[0].message.content
            """,
            "main.py": """
            from bot import ask

            print(ask("Hi"))
            """,
        },
        models="google/gemini-2.5-flash/chat",
        flags="--model google/gemini-2.5-flash/chat",
    ),
    Project(
        "factory-returns-a-pair",
        """
        import os

        from openai import OpenAI


        def connect():
            client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
            return client, "deepseek/deepseek-v4-pro"


        client, model = connect()
        print(
            client.chat.completions.create(model=model, messages=[{"role": "user", "content": "Hi"}])
            .choices[0]
            .message.content,
        )
        """,
        models="deepseek/v4-pro/chat",
    ),
    Project(
        "attributes-and-inheritance",
        {
            "agent.py": """
            import os

            from openai import OpenAI


            class Agent:
                def __init__(self, model="moonshotai/kimi-k3"):
                    self.client = OpenAI(
                        base_url="https://openrouter.ai/api/v1",
                        api_key=os.environ["OPENROUTER_API_KEY"],
                    )
                    self.model = model

                def ask(self, question):
                    reply = self.client.chat.completions.create(
                        model=self.model,
                        messages=[{"role": "user", "content": question}],
                    )
                    return reply.choices[0].message.content
            """,
            "main.py": """
            from agent import Agent


            class Critic(Agent):
                def review(self, text):
                    return self.ask(f"Review: {text}")


            print(Agent().ask("Hi"), Critic(model="z-ai/glm-5.3").review("A poem"))
            """,
        },
        models="moonshot/kimi-k3/chat zai/glm-5.3/chat",
    ),
    Project(
        "settings-dataclass",
        {
            "settings.py": """
            import os
            from dataclasses import dataclass


            @dataclass(frozen=True)
            class Settings:
                base_url: str = "https://openrouter.ai/api/v1"
                api_key: str = os.getenv("OPENROUTER_API_KEY", "")
                model: str = "google/gemini-2.5-flash"


            settings = Settings()
            """,
            "main.py": """
            from openai import OpenAI

            from settings import settings

            client = OpenAI(base_url=settings.base_url, api_key=settings.api_key)
            reply = client.chat.completions.create(model=settings.model, messages=[{"role": "user", "content": "Hi"}])
            print(reply.choices[0].message.content)
            """,
        },
        models="google/gemini-2.5-flash/chat",
    ),
    Project(
        "argparse-default",
        """
        import argparse

        from openai import OpenAI

        parser = argparse.ArgumentParser()
        parser.add_argument("--model", default="gpt-4o")
        args = parser.parse_args()
        reply = OpenAI().chat.completions.create(model=args.model, messages=[{"role": "user", "content": "Hi"}])
        print(reply.choices[0].message.content)
        """,
        models="xai/grok-4.7/chat",
        flags="--model xai/grok-4.7/chat",
        may_leave_work=True,
    ),
    Project(
        "getenv-defaults",
        """
        import os

        from openai import OpenAI

        URL = os.getenv("LLM_URL", "https://openrouter.ai/api/v1")
        MODEL = os.getenv("LLM_MODEL", "z-ai/glm-5.3")

        client = OpenAI(base_url=URL, api_key=os.getenv("OPENROUTER_API_KEY"))
        print(
            client.chat.completions.create(model=MODEL, messages=[{"role": "user", "content": "Hi"}])
            .choices[0]
            .message.content,
        )
        """,
        models="zai/glm-5.3/chat",
        mentions=("LLM_URL",),
        may_leave_work=True,
    ),
    Project(
        "url-in-dotenv",
        {
            ".env": """
            LLM_URL=https://openrouter.ai/api/v1
            LLM_KEY=sk-or-v1-made-up
            """,
            "main.py": """
            import os

            from dotenv import load_dotenv
            from openai import OpenAI

            load_dotenv(".env")
            client = OpenAI(base_url=os.environ["LLM_URL"], api_key=os.environ["LLM_KEY"])
            reply = client.chat.completions.create(model="x-ai/grok-4.7", messages=[{"role": "user", "content": "Hi"}])
            print(reply.choices[0].message.content)
            """,
        },
        models="xai/grok-4.7/chat",
        mentions=("LLM_URL",),
        may_leave_work=True,
    ),
    Project(
        "model-in-dotenv",
        {
            ".env": """
            LLM_MODEL=x-ai/grok-4.7
            """,
            "main.py": """
            import os

            from dotenv import load_dotenv
            from openai import OpenAI

            load_dotenv(".env")
            client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
            reply = client.chat.completions.create(
                model=os.environ["LLM_MODEL"],
                messages=[{"role": "user", "content": "Hi"}],
            )
            print(reply.choices[0].message.content)
            """,
        },
        models="xai/grok-4.7/chat",
        mentions=("LLM_MODEL", "xai/grok-4.7/chat"),
        then_set={"LLM_MODEL": "xai/grok-4.7/chat"},
        may_leave_work=True,
    ),
    Project(
        "client-as-a-parameter",
        {
            "tasks.py": """
            from openai import OpenAI


            def translate(client: OpenAI, question: str):
                reply = client.chat.completions.create(model="gpt-4o", messages=[{"role": "user", "content": question}])
                return reply.choices[0].message.content
            """,
            "main.py": """
            from openai import OpenAI

            from tasks import translate

            print(translate(OpenAI(), "Bonjour"))
            """,
        },
        models="deepseek/v4-pro/chat",
        flags="--model deepseek/v4-pro/chat",
    ),
    Project(
        "create-passed-uncalled",
        """
        import asyncio

        from openai import OpenAI

        client = OpenAI()


        async def ask(question):
            reply = await asyncio.to_thread(
                client.chat.completions.create,
                model="gpt-4o",
                messages=[{"role": "user", "content": question}],
            )
            return reply.choices[0].message.content


        print(asyncio.run(ask("Hi")))
        """,
        models="zai/glm-5.3/chat",
        flags="--model zai/glm-5.3/chat",
    ),
    Project(
        "dict-of-aliases",
        """
        import os

        from openai import OpenAI

        MODELS = {"fast": "google/gemini-2.5-flash", "smart": "anthropic/claude-sonnet-4.5"}
        client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])


        def ask(tier):
            return client.chat.completions.create(model=MODELS[tier], messages=[{"role": "user", "content": "Hi"}])


        print(ask("fast").choices[0].message.content, ask("smart").choices[0].message.content)
        """,
        models="google/gemini-2.5-flash/chat anthropic/claude-sonnet-4.5/chat",
    ),
]
