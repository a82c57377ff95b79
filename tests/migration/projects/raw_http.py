"""Requests written by hand."""

from tests.migration.project import Project

PROJECTS = [
    Project(
        "requests-dumps",
        """
        import json
        import os

        import requests

        response = requests.post(
            url="https://openrouter.ai/api/v1/chat/completions",
            headers={"Authorization": f"Bearer {os.environ['OPENROUTER_API_KEY']}", "X-Title": "Notes"},
            data=json.dumps({"model": "x-ai/grok-4.7", "messages": [{"role": "user", "content": "Hi"}]}),
        )
        print(response.json()["choices"][0]["message"]["content"])
        """,
        models="xai/grok-4.7/chat",
    ),
    Project(
        "requests-mutated-payload",
        """
        import os

        import requests

        URL = "https://openrouter.ai/api/v1/chat/completions"
        HEADERS = {"Authorization": "Bearer " + os.environ["OPENROUTER_API_KEY"]}


        def post(payload):
            response = requests.post(URL, headers=HEADERS, json=payload, timeout=60)
            response.raise_for_status()
            return response.json()["choices"][0]["message"]["content"]


        body = {"model": "z-ai/glm-5.3", "messages": [{"role": "user", "content": "Hi"}]}
        body["provider"] = {"sort": "throughput"}
        body.setdefault("max_tokens", 256)
        body.update({"transforms": ["middle-out"], "temperature": 0.5})
        print(post(body))
        """,
        models="zai/glm-5.3/chat",
        sends={"max_tokens": 256, "temperature": 0.5},
    ),
    Project(
        "requests-event-loop",
        """
        import json
        import os

        import requests

        key = os.environ["OPENAI_API_KEY"]
        response = requests.post(
            "https://api.openai.com/v1/chat/completions",
            headers={"Authorization": f"Bearer {key}"},
            json={"model": "gpt-4o", "messages": [{"role": "user", "content": "Hi"}], "stream": True},
            stream=True,
        )
        for line in response.iter_lines(decode_unicode=True):
            if not line or line == "data: [DONE]":
                continue
            event = json.loads(line.removeprefix("data: "))
            print(event["choices"][0]["delta"].get("content", ""))
        """,
        models="deepseek/v4-pro/chat",
        flags="--model deepseek/v4-pro/chat",
    ),
    Project(
        "httpx-base-url",
        """
        import os

        import httpx

        token = os.environ["OPENROUTER_API_KEY"]
        headers = {"Authorization": f"Bearer {token}"}
        with httpx.Client(base_url="https://openrouter.ai/api/v1", headers=headers) as http:
            payload = {"model": "moonshotai/kimi-k3", "messages": [{"role": "user", "content": "Hi"}]}
            print(http.post("/chat/completions", json=payload).json()["choices"][0]["message"]["content"])
        """,
        models="moonshot/kimi-k3/chat",
    ),
    Project(
        "httpx-anthropic",
        """
        import os

        import httpx

        response = httpx.post(
            "https://api.anthropic.com/v1/messages",
            headers={"x-api-key": os.environ["ANTHROPIC_API_KEY"], "anthropic-version": "2023-06-01"},
            json={"model": "claude-sonnet-4-5", "max_tokens": 64, "messages": [{"role": "user", "content": "Hi"}]},
        )
        print(response.json()["content"][0]["text"])
        """,
        models="anthropic/claude-sonnet-4.5/chat",
    ),
    Project(
        "aiohttp",
        """
        import asyncio
        import os

        import aiohttp

        API = "https://openrouter.ai/api/v1"
        KEY = os.getenv("OPENROUTER_API_KEY")


        async def ask(question):
            headers = {"Authorization": f"Bearer {KEY}"}
            payload = {"model": "deepseek/deepseek-v4-pro", "messages": [{"role": "user", "content": question}]}
            async with aiohttp.ClientSession() as session:
                async with session.post(f"{API}/chat/completions", headers=headers, json=payload) as response:
                    return (await response.json())["choices"][0]["message"]["content"]


        print(asyncio.run(ask("Hi")))
        """,
        models="deepseek/v4-pro/chat",
    ),
]
