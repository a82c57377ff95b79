"""The SDKs of Anthropic and Google, and their OpenAI-compatible hosts."""

from tests.migration.project import Project

PROJECTS = [
    Project(
        "anthropic",
        """
        import anthropic

        client = anthropic.Anthropic()
        message = client.messages.create(
            model="claude-sonnet-4-5-20250929",
            max_tokens=1024,
            system="Be brief.",
            messages=[{"role": "user", "content": "Hi"}],
            stop_sequences=["END"],
        )
        print(message.content[0].text)
        """,
        models="anthropic/claude-sonnet-4.5/chat",
        sends={"max_tokens": 1024, "stop": ["END"]},
    ),
    Project(
        "anthropic-async-stream",
        """
        import asyncio
        import os

        from anthropic import AsyncAnthropic

        MODEL = "claude-opus-4-6"


        async def main(question):
            client = AsyncAnthropic(api_key=os.environ.get("ANTHROPIC_API_KEY"))
            async with client.messages.stream(
                model=MODEL,
                max_tokens=500,
                messages=[{"role": "user", "content": question}],
            ) as stream:
                async for text in stream.text_stream:
                    print(text)


        asyncio.run(main("Hi"))
        """,
        models="anthropic/claude-opus-4.6/chat",
    ),
    Project(
        "genai",
        """
        from google import genai

        client = genai.Client()
        print(client.models.generate_content(model="gemini-2.5-flash", contents="Hi").text)
        """,
        models="google/gemini-2.5-flash/chat",
    ),
    Project(
        "genai-options-and-stream",
        """
        import os

        from google import genai
        from google.genai import types

        client = genai.Client(api_key=os.environ["GEMINI_API_KEY"], http_options=types.HttpOptions(timeout=30_000))
        config = types.GenerateContentConfig(system_instruction="Be brief.", temperature=0.2, max_output_tokens=99)
        for chunk in client.models.generate_content_stream(model="gemini-2.5-flash", contents="Hi", config=config):
            print(chunk.text)
        """,
        models="google/gemini-2.5-flash/chat",
        sends={"temperature": 0.2, "max_tokens": 99},
    ),
    Project(
        "genai-with-embeddings",
        """
        from google import genai

        client = genai.Client()
        reply = client.models.generate_content(model="gemini-2.5-flash", contents="Hi")
        print(client.models.embed_content(model="gemini-embedding-001", contents=reply.text).embeddings[0].values)
        """,
        models="google/gemini-2.5-flash/chat",
    ),
    Project(
        "google-through-openai",
        """
        import os

        from openai import OpenAI

        client = OpenAI(
            api_key=os.environ["GEMINI_API_KEY"],
            base_url="https://generativelanguage.googleapis.com/v1beta/openai/",
        )
        reply = client.chat.completions.create(
            model="gemini-2.5-flash",
            messages=[{"role": "user", "content": "Hi"}],
        )
        print(reply.choices[0].message.content)
        """,
        models="google/gemini-2.5-flash/chat",
    ),
]
