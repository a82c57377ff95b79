"""The OpenAI SDK pointed at OpenRouter."""

from tests.migration.project import Project

PROJECTS = [
    Project(
        "twins",
        """
        import os

        from openai import OpenAI

        client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
        for model in ("x-ai/grok-4.7", "deepseek/deepseek-v4-pro", "moonshotai/kimi-k3"):
            reply = client.chat.completions.create(model=model, messages=[{"role": "user", "content": "Hi"}])
            print(reply.choices[0].message.content)
        """,
        models="xai/grok-4.7/chat deepseek/v4-pro/chat moonshot/kimi-k3/chat",
    ),
    Project(
        "routing-fields",
        """
        import os

        from openai import OpenAI

        client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
        reply = client.chat.completions.create(
            model="z-ai/glm-5.3",
            messages=[{"role": "user", "content": "Hi"}],
            extra_headers={"X-Title": "Notes"},
            extra_body={
                "provider": {"sort": "price"},
                "transforms": ["middle-out"],
                "route": "fallback",
                "usage": {"include": True},
            },
        )
        print(reply.choices[0].message.content)
        """,
        models="zai/glm-5.3/chat",
        mentions=("provider", "transforms", "route", "usage"),
    ),
    Project(
        "reasoning-object",
        """
        import os

        from openai import OpenAI

        client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
        reply = client.chat.completions.create(
            model="x-ai/grok-4.7",
            messages=[{"role": "user", "content": "Hi"}],
            extra_body={"reasoning": {"effort": "high"}, "include_reasoning": True},
        )
        print(reply.choices[0].message.content)
        """,
        models="xai/grok-4.7/chat",
        sends={"reasoning_effort": "high", "reasoning": None},
    ),
    Project(
        "top-k-survives",
        """
        import os

        from openai import OpenAI

        client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
        reply = client.chat.completions.create(
            model="anthropic/claude-sonnet-4.5",
            messages=[{"role": "user", "content": "Hi"}],
            temperature=0.3,
            extra_body={"provider": {"order": ["Anthropic"]}, "top_k": 40},
        )
        print(reply.choices[0].message.content)
        """,
        models="anthropic/claude-sonnet-4.5/chat",
        sends={"temperature": 0.3, "top_k": 40},
    ),
    Project(
        "free-model-and-inline-key",
        """
        from openai import OpenAI

        client = OpenAI(
            base_url="https://openrouter.ai/api/v1",
            api_key="sk-or-v1-made-up-for-this-test",
        )
        reply = client.chat.completions.create(
            model="z-ai/glm-5.3:free",
            messages=[{"role": "user", "content": "Hi"}],
        )
        print(reply.choices[0].message.content)
        """,
        models="zai/glm-5.3/chat",
        flags="--map z-ai/glm-5.3:free=zai/glm-5.3/chat",
        mentions=("paid",),
        secret="made-up-for-this-test",
    ),
    Project(
        "plugins-dropped",
        """
        import os

        from openai import OpenAI

        client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
        reply = client.chat.completions.create(
            model="moonshotai/kimi-k3",
            messages=[{"role": "user", "content": "Hi"}],
            extra_body={"plugins": [{"id": "web"}]},
        )
        print(reply.choices[0].message.content)
        """,
        models="moonshot/kimi-k3/chat",
        flags="--drop plugins",
    ),
    Project(
        "unguarded-stream",
        """
        import os

        from openai import OpenAI

        client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
        stream = client.chat.completions.create(
            model="deepseek/deepseek-v4-pro",
            messages=[{"role": "user", "content": "Hi"}],
            stream=True,
            stream_options={"include_usage": True},
        )
        tokens = 0
        for chunk in stream:
            print(chunk.choices[0].delta.content or "", end="")
            if chunk.usage:
                tokens = chunk.usage.total_tokens
        print(tokens)
        """,
        models="deepseek/v4-pro/chat",
    ),
    Project(
        "module-level-url",
        """
        import os

        import openai

        openai.base_url = "https://openrouter.ai/api/v1/"
        openai.api_key = os.environ["OPENROUTER_API_KEY"]

        reply = openai.chat.completions.create(model="x-ai/grok-4.7", messages=[{"role": "user", "content": "Hi"}])
        print(reply.choices[0].message.content)
        """,
        models="xai/grok-4.7/chat",
    ),
    Project(
        "mutated-keywords",
        """
        import os

        from openai import OpenAI

        client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])


        def ask(question, as_json=False):
            options = {"model": "z-ai/glm-5.3", "messages": [{"role": "user", "content": question}]}
            options.update(max_tokens=300)
            options["extra_body"] = {"transforms": ["middle-out"]}
            if as_json:
                options["response_format"] = {"type": "json_object"}
            return client.chat.completions.create(**options).choices[0].message.content


        print(ask("Hi"), ask("List a city", as_json=True))
        """,
        models="zai/glm-5.3/chat",
        sends={"max_tokens": 300},
    ),
]
