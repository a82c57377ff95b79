"""Calls that look right, and that SpicyAPI would refuse or change. Try `spicy-lsp check examples`."""

import os

from openai import OpenAI

client = OpenAI(base_url="https://api.spicyapi.ai/v1", api_key=os.environ["SPICY_API_KEY"])
MODEL = "anthropic/claude-sonnet-5/chat"


def summarise(text):
    return client.chat.completions.create(
        model="x-ai/grok-4.7",
        messages=[{"role": "user", "content": f"Summarise: {text}"}],
        max_tokens=500,
    )


def classify(text):
    return client.chat.completions.create(
        model=MODEL,
        messages=[{"role": "user", "content": f"Classify: {text}"}],
        max_tokens=10,
        temperature=0,
        seed=7,
    )


def narrate(topic):
    stream = client.chat.completions.create(
        model="deepseek/v4-pro/chat",
        messages=[{"role": "user", "content": f"Tell a story about {topic}"}],
        stream=True,
        stream_options={"include_usage": True},
    )
    for chunk in stream:
        print(chunk.choices[0].delta.content or "", end="")
        if chunk.usage:
            print(f"\n{chunk.usage.total_tokens} tokens")
