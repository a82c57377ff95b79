from tests.standin.network import HOSTS
from tests.wire.batch import ANSWER, HOST, KEY
from tests.wire.probes import MODEL, USER, keywords, sweep

PRELUDE = f"""import asyncio
from openai import NOT_GIVEN, AsyncOpenAI, OpenAI, omit
{ANSWER}
client = OpenAI(base_url="{HOST}/v1", api_key={KEY})
"""
NOT_KEYWORDS = (
    *("top_k", "min_p", "top_a", "repetition_penalty", "reasoning", "provider", "transforms", "route", "models"),
    *("plugins", "usage", "include_reasoning"),
)
BASE_PATHS = ("", "/", "/v1", "/v1/", "/api/v1", "/v1/v1", "/v1/chat/completions")
ENDPOINTS = (
    'embeddings.create(model="text-embedding-3-small", input="Hi")',
    f'completions.create(model="{MODEL}", prompt="Hi")',
    'images.generate(prompt="A cat")',
    'audio.speech.create(model="tts-1", voice="alloy", input="Hi")',
    'audio.transcriptions.create(model="whisper-1", file=b"RIFF")',
    'moderations.create(input="Hi")',
    'files.create(file=b"{}", purpose="batch")',
    "batches.list()",
    "fine_tuning.jobs.list()",
    "models.list()",
)
FORMS = (
    "client.chat.completions.with_raw_response.create({})",
    "client.with_options(timeout=5).chat.completions.create({})",
    "client.beta.chat.completions.create({})",
    "client.chat.completions.parse({}, response_format=Answer)",
    "list(client.chat.completions.create({}, stream=True, stream_options={{'include_usage': True}}))",
    "with client.chat.completions.stream({}) as stream:\n    stream.until_done()",
    "fields = dict({})\nclient.chat.completions.create(**fields)",
    f"async def ask():\n    async with AsyncOpenAI(base_url='{HOST}/v1', api_key={KEY}) as own:\n"
    "        await own.chat.completions.create({})\nasyncio.run(ask())",
)
EXTRAS = (
    *(f"{name}=1" for name in ("top_k", "min_p", "repetition_penalty", "max_output_tokens", "temprature")),
    "reasoning={'effort': 'low'}",
    "provider={'sort': 'price'}",
    "logprobs=NOT_GIVEN",
    "logprobs=omit",
    "logprobs=True, extra_body={'logprobs': omit}",
    "temperature=9, extra_body={'temperature': 0.5}",
    "temperature=0.5, extra_body={'temperature': 9}",
    "extra_body={'model': 'gpt-4o'}",
    "extra_body={'logprobs': True}",
    "extra_headers={'HTTP-Referer': 'app', 'X-Title': 'App'}, timeout=5",
)


def spell(model, fields):
    return f"client.chat.completions.create(model={model!r}, {keywords(fields, NOT_KEYWORDS)})"


def cases():
    yield from sweep(spell)
    yield from (f"client.{endpoint}" for endpoint in ENDPOINTS)
    for model in (MODEL, "anthropic/claude-sonnet-4.5/chat", "deepseek/v4-pro/chat"):
        plain = f"model={model!r}, messages={[USER]}"
        yield f"client.chat.completions.create({plain})"
        for extra in EXTRAS:
            yield f"client.chat.completions.create({plain}, max_tokens=64, {extra})"
        for form in FORMS:
            yield from (form.format(f"{plain}, {extra}") for extra in ("temperature=1.5", "seed=7"))
    for url in (*(HOST + path for path in BASE_PATHS), HOSTS["openai"] + "/v1", HOSTS["openrouter"] + "/api/v1"):
        yield f"client = OpenAI(base_url={url!r}, api_key={KEY})\n{spell(MODEL, {'messages': [USER]})}"
