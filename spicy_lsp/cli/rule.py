"""`spicy-lsp rule`."""

from argparse import Namespace

from spicy_lsp.cli.main import UsageError
from spicy_lsp.cli.terminal import print_table
from spicy_lsp.rules.registry import RULES, page


def run(options: Namespace) -> int:
    if options.code is None:
        print_table(("Rule", "Level", "Summary"), [(code, rule.severity, rule.summary) for code, rule in RULES.items()])
    elif options.code in RULES:
        print(page(RULES[options.code]), end="")
    else:
        raise UsageError(f"`{options.code}` is not a rule. `spicy-lsp rule` lists them.")
    return 0
