import pytest

from tests.rules.harness import samples


@pytest.mark.parametrize(("codes", "program"), [pytest.param(*rest, id=name) for name, *rest in samples()])
def test_a_program_has_its_marked_findings_and_no_others(rule, codes, program):
    rule.finds(codes, program)
