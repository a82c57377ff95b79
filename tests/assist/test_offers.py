from spicy_lsp.assist.offers import offers
from spicy_lsp.catalog.snapshot import bundled
from spicy_lsp.source.text import Span
from tests.assist.cursor import opened
from tests.server.texts import GROK, OPENAI, SOUND, call, write_files

AT_CLIENT = OPENAI.replace("OpenAI()", "‸OpenAI()")


def offered(folder, marked):
    workspace, source, offset = opened(folder, marked)
    workspace.check(source.path)
    return list(offers(workspace, Span(source.path, offset, offset)))


def test_candidates_accept_what_every_call_of_the_client_uses(tmp_path):
    found = offered(tmp_path, AT_CLIENT + call('"gpt-4o"') + call('"gpt-4o"', ", seed=1"))
    assert [offer.call is not None for offer in found] == [True, True, True, False]
    assert all("seed" in bundled().find(offer.model).fields for offer in found)


def test_a_mapped_model_needs_no_choice(tmp_path):
    write_files(tmp_path, {"spicy-lsp.toml": f'model-map = {{gpt-4o = "{GROK}"}}'})
    assert [offer.model for offer in offered(tmp_path, AT_CLIENT + call('"gpt-4o"'))] == [None, None]


def test_nothing_is_offered_away_from_a_client_or_for_one_that_has_moved(tmp_path):
    assert offered(tmp_path, "‸" + OPENAI + call('"gpt-4o"')) == []
    assert offered(tmp_path, SOUND.replace("create", "‸create")) == []
