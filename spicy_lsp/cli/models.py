"""`spicy-lsp models`."""

from argparse import Namespace

from spicy_lsp.catalog import describe, prices, similar
from spicy_lsp.catalog.models import Model
from spicy_lsp.catalog.store import Store
from spicy_lsp.cli.main import UsageError
from spicy_lsp.cli.refresh import refresh_catalog
from spicy_lsp.cli.terminal import counted, paint, print_json, print_table, say
from spicy_lsp.gateway import explain
from spicy_lsp.source.secrets import printable


def run(options: Namespace) -> int:
    store = Store(offline=options.offline)
    if options.refresh and store.offline:
        raise UsageError("--refresh needs the network, but --offline or SPICY_LSP_OFFLINE is set")
    refresh_catalog(store, [options.query], force=options.refresh)
    catalog, query = store.catalog, options.query.lower()
    exact = catalog.find(options.query)
    matching = [model for model in catalog.chat if query in f"{model.id} {model.name}".lower()]
    found = [exact] if exact else matching or list(filter(None, [similar.twin(query, catalog)]))
    found = [model for model in found if all(explain.takes(model, name) for name in options.supports)]
    if options.output_format == "json":
        print_json([describe.record(model, catalog) for model in found])
    elif len(found) == 1 and query:
        _print_in_full(found[0])
    elif found:
        print_table(("Model", "Price", "Context", "Output", "Input"), [_row(model) for model in found])
    say(f"{counted(len(found), 'model')}, from the {catalog.label} ({describe.age(catalog)}).", "dim")
    return 2 if options.refresh and store.problem else 0


def _row(model: Model) -> tuple[str, ...]:
    limits = (prices.token_count(limit) if limit else "?" for limit in (model.context, model.output_limit))
    name = f"{model.id} ({model.unavailable})" if model.unavailable else model.id
    return name, prices.price_label(model), *limits, ", ".join(model.input_kinds)


def _print_in_full(model: Model) -> None:
    print(paint(f"{model.id}  {model.name or ''}", "bold"))
    for name, text in describe.facts(model):
        print(printable(f"  {name}: {text}"))
    for name in sorted(model.fields):
        print(printable(f"    {name}: {explain.limits(model.fields[name]).replace('`', '')}"))
    if model.url:
        print(f"  {model.url}")
