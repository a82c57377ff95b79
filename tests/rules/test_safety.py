"""A fix keeps what varies, and is not called safe where other code can notice it."""

import pytest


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
