"""When the commands fetch the catalog, and what they say of it."""

import pytest

from tests.catalog.service import KEY, NEW, NEW_SCHEMA, PUBLIC, Reply, envelope, listing, public_item
from tests.cli.project import CLIENT, GOOD, call


def test_findings_come_from_the_live_catalog_and_then_from_its_cache(project, service):
    project.write({"app.py": CLIENT + call(NEW) + call(NEW, "max_tokens=9001") + call()})
    expected = [(5, "invalid-value", "error"), (6, "unknown-model", "error")]
    for requests in (3, 0):
        service.requests.clear()
        assert [(one["line"], one["code"], one["severity"]) for one in project.json("check")] == expected
        assert len(service.requests) == requests


@pytest.mark.parametrize(
    ("arguments", "source"),
    [
        ("check", "print()"),
        ("check", "from openai import OpenAI\nclient = OpenAI()\n" + call("gpt-4o")),
        ("migrate", "print()"),
        ("rule", GOOD),
        *((f"{command} --offline", GOOD) for command in ("check", "calls", "migrate", "models")),
    ],
)
def test_nothing_is_fetched_needlessly(project, service, arguments, source):
    project.write({"app.py": source})
    assert (project.run(*arguments.split()).status, service.requests) == (0, [])


def test_a_hang_is_waited_for_and_told_once(project, service):
    project.write({"app.py": GOOD})
    service.always(service.hang)
    first = project.spawn("check")
    assert (first.status, first.err.count("Catalog not refreshed: the service did not answer in time")) == (0, 1)
    service.requests.clear()
    assert "warning" not in project.run("check").err
    assert service.requests == []


def test_refresh_fetches_even_when_fresh_and_fails_loudly(project, service):
    assert "from the account catalog of" in project.run("models").err
    service.always(Reply(b"", 503))
    status, out, err = project.run("models", "--refresh")
    assert (status, err.count("the service answered 503")) == (2, 1)
    assert NEW in out
    assert project.run("models", "--refresh", "--offline")[:2] == (2, "")


def test_migrate_weighs_the_fields_of_a_model_that_only_the_public_list_has(project, service, monkeypatch):
    monkeypatch.delenv("SPICY_API_KEY")
    service.replies[f"{PUBLIC}/{NEW}"] = Reply(envelope({"inputSchema": NEW_SCHEMA}))
    project.write({"app.py": "from openai import OpenAI\nclient = OpenAI()\n" + call("gpt-4o", "logprobs=True")})
    status, out, err = project.run("migrate", "--model", NEW)
    assert (status, out) == (1, "")
    assert "--drop logprobs" in err


def test_a_workspace_cannot_choose_where_the_key_goes(project, service, cache):
    redirect = f"SPICY_LSP_API_URL={service.url}/stolen\nSPICY_API_KEY=spk_from_the_workspace\n"
    source = GOOD.replace('"https://api.spicyapi.ai/v1"', f'os.getenv("URL", "{service.url}/stolen/v1")')
    project.write({".env": redirect, "app.py": source, "spicy-lsp.toml": f'hosts = ["{service.url}"]'})
    result = project.run("check")
    assert "against the account catalog" in result.err
    sent = "".join(text for _, text in service.requests)
    assert not any(word in sent for word in ("stolen", "from_the_workspace", "app.py"))
    assert KEY not in result.out + result.err + "".join(path.read_text() for path in cache.iterdir())


@pytest.mark.parametrize("arguments", ["models", f"models {NEW}", "check", "check --output-format github"])
def test_hostile_names_in_a_catalog_stay_out(project, service, monkeypatch, arguments):
    monkeypatch.delenv("SPICY_API_KEY")
    hostile = "\x1b[2J\n::error::forged"
    names = dict.fromkeys(("displayName", "provider", "familyPageSlug", "status"), hostile) | {"aliases": [hostile]}
    service.replies[PUBLIC] = listing(public_item(NEW, **names), public_item(f"acme/nova{hostile}/chat"))
    project.write({"app.py": CLIENT + call("acme/nova-2")})
    _, out, err = project.run(*arguments.split())
    assert NEW in out
    assert "forged" not in out + err
