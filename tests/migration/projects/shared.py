"""Part of the project has to stay where it is."""

from tests.migration.project import Project

PROJECTS = [
    Project(
        "chat-and-embeddings",
        """
        from openai import OpenAI

        client = OpenAI()
        print(client.embeddings.create(model="text-embedding-3-small", input="Hi").data[0].embedding)
        print(
            client.chat.completions.create(model="gpt-4o", messages=[{"role": "user", "content": "Hi"}])
            .choices[0]
            .message.content
        )
        """,
        models="xai/grok-4.7/chat",
        flags="--model xai/grok-4.7/chat",
    ),
    Project(
        "voice-assistant",
        """
        import os

        from openai import OpenAI


        class Assistant:
            def __init__(self):
                self.client = OpenAI(api_key=os.environ["OPENAI_API_KEY"], timeout=30)

            def answer(self, sound):
                question = self.client.audio.transcriptions.create(model="whisper-1", file=sound).text
                reply = self.client.chat.completions.create(
                    model="gpt-4o",
                    messages=[{"role": "user", "content": question}],
                )
                text = reply.choices[0].message.content
                self.client.audio.speech.create(model="tts-1", voice="alloy", input=text)
                return text


        print(Assistant().answer(b"RIFF"))
        """,
        models="google/gemini-2.5-flash/chat",
        flags="--model google/gemini-2.5-flash/chat",
    ),
    Project(
        "split-across-files",
        {
            "llm.py": """
            from openai import OpenAI

            client = OpenAI()
            """,
            "art.py": """
            from llm import client


            def draw(prompt):
                client.files.create(file=b"sketch", purpose="vision")
                return client.images.generate(model="gpt-image-1", prompt=prompt).data[0].b64_json
            """,
            "main.py": """
            from art import draw
            from llm import client

            reply = client.chat.completions.create(model="gpt-4o", messages=[{"role": "user", "content": "Hi"}])
            print(draw(reply.choices[0].message.content))
            """,
        },
        models="zai/glm-5.3/chat",
        flags="--model zai/glm-5.3/chat",
    ),
    Project(
        "url-and-key-shared-with-embeddings",
        """
        import os

        import requests
        from openai import OpenAI

        BASE_URL = "https://openrouter.ai/api/v1"
        API_KEY = os.environ["OPENROUTER_API_KEY"]

        client = OpenAI(base_url=BASE_URL, api_key=API_KEY)
        reply = client.chat.completions.create(model="x-ai/grok-4.7", messages=[{"role": "user", "content": "Hi"}])
        vectors = requests.post(
            f"{BASE_URL}/embeddings",
            headers={"Authorization": f"Bearer {API_KEY}"},
            json={"model": "openai/text-embedding-3-small", "input": reply.choices[0].message.content},
        )
        print(vectors.json()["data"])
        """,
        models="xai/grok-4.7/chat",
    ),
    Project(
        "model-shared-with-another-service",
        """
        import os

        from openai import OpenAI

        MODEL = "moonshotai/kimi-k3"

        router = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=os.environ["OPENROUTER_API_KEY"])
        groq = OpenAI(base_url="https://api.groq.com/openai/v1", api_key=os.environ["GROQ_API_KEY"])
        first = router.chat.completions.create(model=MODEL, messages=[{"role": "user", "content": "Hi"}])
        second = groq.chat.completions.create(model=MODEL, messages=[{"role": "user", "content": "Hi"}])
        print(first.choices[0].message.content, second.choices[0].message.content)
        """,
        models="moonshot/kimi-k3/chat",
    ),
    Project(
        "hard-coded-key-still-needed",
        """
        from openai import OpenAI

        KEY = "sk-proj-made-up-for-this-test"

        writer = OpenAI(api_key=KEY)
        moderator = OpenAI(api_key=KEY)
        reply = writer.chat.completions.create(model="gpt-4o", messages=[{"role": "user", "content": "Hi"}])
        print(moderator.moderations.create(input=reply.choices[0].message.content).results[0].flagged)
        """,
        models="deepseek/v4-pro/chat",
        flags="--model deepseek/v4-pro/chat",
    ),
]
