from tests.standin.catalog import SCHEMAS
from tests.wire.batch import ANSWER, HOST, KEY
from tests.wire.libraries.openai_chat import NOT_KEYWORDS
from tests.wire.probes import USER, keywords, sweep

PRELUDE = f"""import instructor
from openai import OpenAI
{ANSWER}
client = instructor.from_openai(OpenAI(base_url="{HOST}/v1", api_key={KEY}))
json_client = instructor.from_openai(OpenAI(base_url="{HOST}/v1", api_key={KEY}), mode=instructor.Mode.JSON)
"""


def spell(model, fields, client="client"):
    if "tools" in fields or fields["messages"] != [USER]:
        return None  # instructor writes the tools itself, and rewrites messages.
    arguments = keywords({"model": model, "max_retries": 1} | fields, NOT_KEYWORDS)
    return f"{client}.chat.completions.create(response_model=Answer, {arguments})"


def cases():
    yield from sweep(spell, every=5)
    yield from (spell(model, {"messages": [USER], "max_tokens": 64}, "json_client") for model in SCHEMAS)
