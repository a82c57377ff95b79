"""A fix keeps what varies, and is not called safe where other code can notice it."""

import re

import pytest

from spicy_lsp.workspace.fixing import Fixer
from tests.programs import checked


@pytest.mark.parametrize(
    "after", ['print(p["top_p"])', 'del p["top_p"]', 'p.get("top_p")'], ids=["read", "deleted", "looked-up"]
)
def test_a_key_that_is_looked_up_is_not_removed_safely(rule, after):
    program = f'p = {{«"top_p"»: 1}}\n$CREATE(model=$DEEPSEEK, $CAPPED, **p)\n{after}'
    rule.finds("ignored-parameter", program, safe=False)


def test_a_value_that_is_ignored_is_kept_for_other_callers(rule):
    rule.is_silent("def ask(n=1):\n    $CREATE(model=$GROK, $CAPPED, n=n)")
    rule.finds("ignored-parameter", "def ask(n):\n    $CREATE(model=$GROK, $CAPPED, «n»=n)\nask(1)", safe=False)


def test_a_setting_stays_a_setting(rule):
    program = '$CREATE(model=$SONNET, $CAPPED, temperature=float(os.getenv("T", «"1.5"»)))'
    rule.finds("adjusted-parameter", program, fix={'"1.5"': '"1"'}, safe=True)


def test_text_from_the_environment_is_converted(rule):
    program = '$CREATE(model=$SONNET, messages=m, max_tokens=os.getenv("N", «"100"»))'
    rule.finds("invalid-value", program, fix={'os.getenv("N", "100")': 'int(os.getenv("N", "100"))'})


def test_a_sum_with_other_results_is_left_whole(rule):
    program = "for step in (0, 1):\n    $CREATE(model=$SONNET, $CAPPED, temperature=«0.5 + step»)"
    rule.finds("adjusted-parameter", program, fix=False)


def test_only_the_varying_part_of_a_model_is_respelled(rule):
    program = 'name = os.getenv("M", "grok-4.7")\n$CREATE(model=«f"xai/{name}"», $CAPPED)'
    rule.finds("unknown-model", program, fix={'"grok-4.7"': '"grok-4.7/chat"'})


def test_an_effort_that_varies_is_kept(rule):
    program = (
        'def ask(level="low"):\n    $CREATE(model=$SONNET, $CAPPED, extra_body={«"reasoning"»: {"effort": level}})'
    )
    rule.finds("adjusted-parameter", program, fix={'"reasoning": {"effort": level}': '"reasoning_effort": level'})


def test_a_cap_of_none_is_replaced(rule):
    program = "client.chat.completions.«create»(model=$GROK, messages=m, max_tokens=None)"
    rule.finds("missing-max-tokens", program, fix={"None": "4096"}, safe=True)


def test_a_cap_beside_kwargs_could_be_given_twice(rule):
    program = "def ask(**more):\n    client.chat.completions.«create»(model=$GROK, messages=m, **more)\nask()"
    rule.finds("missing-max-tokens", program, safe=False)


def test_a_prompt_is_never_removed(rule):
    rule.finds("not-an-sdk-argument", '$CREATE(model=$GROK, $CAPPED, «system»="Be brief.")', fix=False)


def test_a_misspelled_keyword_is_only_a_guess(rule):
    program = "$CREATE(model=$GROK, $CAPPED, «temprature»=1)"
    rule.finds("not-an-sdk-argument", program, fix={"temprature": "temperature"}, safe=False)


def test_usage_kept_in_a_variable_stays_reachable(rule):
    program = """
        for c in $CREATE(model=$GROK, $CAPPED, $WITH_USAGE):
            usage = c.usage
            print(«c.choices[0]»)
            record(usage)
    """
    rule.finds("unguarded-usage-chunk", program, fix={"    print": "    if c.choices:\n        print"}, safe=True)


def test_a_field_that_is_off_by_default_is_a_warning(rule):
    program = """
        def ask(seed=None):
            more = {} if seed is None else {«"seed"»: seed}
            $CREATE(model=$SONNET, $CAPPED, **more)
    """
    rule.finds("unsupported-parameter", program, severity="warning", says="whenever it is set")


def test_another_services_url_as_a_default_is_a_warning(rule):
    program = '$PRELUDE\nclient = OpenAI(base_url=os.getenv("URL", «$OPENROUTER»))\n$CREATE(model=$GROK, $CAPPED)'
    rule.finds("wrong-base-url", program, severity="warning")


def test_a_reply_that_is_read_by_key(rule):
    program = """
        import requests
        reply = requests.post($ENDPOINT, json=dict(model=$GROK, $CAPPED)).json()
        print(reply["choices"][0]["message"][«"reasoning"»])
    """
    rule.finds("absent-response-field", program, fix={'["reasoning"]': '.get("reasoning_content")'})


@pytest.mark.parametrize(
    "program",
    [
        'more = {"stop": ["END"]}\nmore[«"stop"»] = []\n$CREATE(model=$SONNET, $CAPPED, **more)',
        '$CREATE(model=$SONNET, $CAPPED, **{**{"n": 3}, «"n"»: 1})',
        '$PRELUDE\nimport functools\nf = functools.partial($CREATE, stop="a")\nf(model=$SONNET, $CAPPED, «stop»=[])',
    ],
    ids=["assigned", "merged", "partial"],
)
def test_an_ignored_value_may_hide_another(rule, program):
    workspace = checked(rule.folder, {"main.py": re.sub("[«»]", "", rule.files(program)["main.py"])})
    (found,) = workspace.diagnostics()
    assert found.code == "ignored-parameter" and not Fixer(workspace).fixes(found)[0].is_safe


@pytest.mark.parametrize(
    "setup",
    [
        'class Effort(Enum):\n    LEAST = «"minimal"»\nlevel = Effort.LEAST.value',
        'p = argparse.ArgumentParser()\np.add_argument("-e", choices=["minimal"], default=«"minimal"»)\n'
        "level = p.parse_args().e",
    ],
    ids=["enum", "choices"],
)
def test_one_of_a_fixed_set_is_not_changed_safely(rule, setup):
    program = f"$PRELUDE\nimport argparse\nfrom enum import Enum\n{setup}\n"
    rule.finds("adjusted-parameter", program + "$CREATE(model=$SONNET, $CAPPED, reasoning_effort=level)", safe=False)


@pytest.mark.parametrize(("other", "safe"), [("", True), ('session.get("/api/v1/jobs")', False)])
def test_a_sessions_base_may_serve_other_paths(rule, other, safe):
    program = f"""
        import httpx
        session = httpx.Client(base_url=«$HOST»)
        session.post("/chat/completions", json=dict(model=$GROK, $CAPPED))
        {other}
    """
    rule.finds("wrong-base-url", program, safe=safe)


def test_an_update_goes_with_its_only_field(rule):
    program = "more = {}\nmore.update(«top_p»=1)\n$CREATE(model=$DEEPSEEK, $CAPPED, **more)"
    rule.finds("ignored-parameter", program, fix={"more.update(top_p=1)\n": ""}, safe=True)
