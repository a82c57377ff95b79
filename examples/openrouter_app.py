"""A working OpenRouter program. Try `spicy-lsp migrate examples/openrouter_app.py`."""

import os

from openai import OpenAI

MODEL = "deepseek/deepseek-v4-pro"

api_key = os.getenv("OPENROUTER_API_KEY")
if not api_key:
    raise SystemExit("Set OPENROUTER_API_KEY first")
client = OpenAI(base_url="https://openrouter.ai/api/v1", api_key=api_key)


def ask(question):
    reply = client.chat.completions.create(
        model=MODEL,
        messages=[{"role": "user", "content": question}],
        max_tokens=2000,
        extra_body={"reasoning": {"effort": "low"}, "provider": {"sort": "price"}},
    )
    return reply.choices[0].message.content
