import pytest

from tests.programs import SPICY

CALL = 'client.chat.completions.create(model="xai/grok-4.7/chat", messages=m, max_tokens=9)'
KEY = 'api_key=os.environ["SPICY_API_KEY"]'


def program(arguments, call=CALL, before=""):
    return f"import os\n\nfrom openai import OpenAI\n\n{before}client = OpenAI({arguments})\n{call}"


@pytest.mark.parametrize(
    "url", ["https://api.spicyapi.ai", f"{SPICY}/chat/completions", "https://api.spicyapi.ai/api/v1"]
)
def test_a_wrong_path_is_mended_safely(rule, url):
    rule.finds("wrong-base-url", program(f'base_url=«"{url}"», {KEY}'), fix={url: SPICY}, safe=True)


def test_anthropic_adds_its_own_version(rule):
    source = f"""
        from anthropic import Anthropic
        client = Anthropic(base_url=«"{SPICY}"», api_key=k)
        client.messages.create(model="xai/grok-4.7/chat", messages=m, max_tokens=9)
    """
    rule.finds("wrong-base-url", source, fix={"/v1": ""}, says="/v1/v1/messages")


def test_the_modules_url_needs_its_slash(rule):
    source = f'import openai\nopenai.api_key = k\nopenai.base_url = «"{SPICY}"»\n{CALL.replace("client", "openai")}'
    rule.finds("wrong-base-url", source, fix={"/v1": "/v1/"})


def test_host_and_key_change_together(rule):
    source = program('base_url=«"https://openrouter.ai/api/v1"», api_key=os.environ["OPENROUTER_API_KEY"]')
    rule.finds("wrong-base-url", source, fix={"https://openrouter.ai/api/v1": SPICY, "OPENROUTER": "SPICY"}, safe=False)


def test_a_host_that_other_calls_need_is_not_changed(rule):
    calls = CALL + '\nclient.chat.completions.create(model="openai/gpt-4o", messages=m)'
    rule.finds("wrong-base-url", program('base_url=«"https://openrouter.ai/api/v1"», api_key=k', calls), fix=False)


def test_the_sdks_default_key_would_be_sent(rule):
    source = f'"""Doc."""\n\nfrom openai import OpenAI\n\nclient = «OpenAI»(base_url="{SPICY}")\n{CALL}'
    rule.finds("foreign-api-key", source, fix={"from openai": "import os\n\nfrom openai", '/v1")': f'/v1", {KEY})'})


def test_a_named_foreign_key(rule):
    source = program(f'base_url="{SPICY}", api_key=«os.getenv("OPENAI_API_KEY")»')
    rule.finds("foreign-api-key", source, fix={'api_key=os.getenv("OPENAI_API_KEY")': KEY}, safe=False)


def test_the_spicy_key_with_no_url(rule):
    source = program('api_key=«os.environ["SPICY_API_KEY"]»')
    rule.finds("foreign-api-key", source, fix={KEY: f'{KEY}, base_url="{SPICY}"'})


def test_a_url_from_outside_is_trusted_with_either_key(rule):
    rule.is_silent(program(f'base_url=os.getenv("URL"), {KEY}'))
    rule.is_silent(program(f'base_url=os.getenv("URL", "{SPICY}"), api_key=os.getenv("OPENAI_API_KEY")'))
    rule.is_silent(
        "import os, openai\ndef ask(url=None):\n"
        f'    client = openai.OpenAI(base_url=url or os.getenv("URL"), {KEY})\n    {CALL}'
    )


@pytest.mark.parametrize(
    "method", ["embeddings.«create»", "images.«generate»", "audio.speech.«create»", "files.«create»"]
)
def test_absent_endpoints(rule, method):
    rule.finds("unsupported-endpoint", f"client.{method}(model=name)", fix=False, says="404")


def test_an_idempotency_key_belongs_to_one_call(rule):
    source = program(f'base_url="{SPICY}", {KEY}, default_headers={{«"Idempotency-Key"»: job}}')
    rule.finds("shared-idempotency-key", source, fix=False)
    rule.is_silent(CALL.replace("=9", '=9, extra_headers={"Idempotency-Key": job}'))


def test_the_model_list(rule):
    rule.finds(
        "unfiltered-model-list", "client.models.«list»()", fix={"list()": 'list(extra_query={"modality": "text"})'}
    )


def test_a_process_wide_url(rule):
    rule.finds("process-wide-base-url", program(KEY, before=f'os.environ[«"OPENAI_BASE_URL"»] = "{SPICY}"\n'))


@pytest.mark.parametrize("arguments", ["", 'base_url="https://openrouter.ai/api/v1", api_key=k'])
def test_another_services_client_gets_one_hint_and_nothing_else(rule, arguments):
    calls = 'client.chat.completions.create(model="gpt-4o", messages=m, logprobs=True, top_k=1)\n' * 2
    source = program(arguments, calls + "client.embeddings.create(model=e)").replace("= OpenAI", "= «OpenAI»")
    rule.finds("can-migrate", source, severity="hint")


def test_settings_name_a_proxy_or_assume_the_service(rule):
    bad = CALL.replace('"xai/grok-4.7/chat"', '«"gpt-4o"»')
    rule.is_silent(program('base_url="http://proxy:8/x"', CALL.replace("xai/grok-4.7/chat", "gpt-4o")))
    rule.finds("unknown-model", program('base_url="http://proxy:8/x"', bad) + '\n--- spicy-lsp.toml\nhosts = ["proxy"]')
    rule.finds("unknown-model", program("base_url=url", bad) + '\n--- spicy-lsp.toml\nassume-spicyapi = ["m*.py"]')
