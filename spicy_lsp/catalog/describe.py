"""A model's facts, worded once for the hover, the completion list and the command line."""

from typing import Any

from spicy_lsp.catalog import prices
from spicy_lsp.catalog.models import Catalog, Model


def facts(model: Model) -> list[tuple[str, str]]:
    if model.is_media:
        return [("Makes", f"{model.modality}, through the task API; it cannot chat")]
    amounts = ", ".join(f"{prices.dollars(price)} {name}" for name, price in prices.per_million(model).items())
    default = f" (default {model.default_cap:,})" if model.default_cap else ""
    found = {
        "Unavailable": model.unavailable,
        "Per 1M tokens": amounts or "no price listed",
        "Context": model.context and f"{model.context:,} tokens",
        "Output": model.output_limit and f"up to {model.output_limit:,} tokens{default}",
        "Input": ", ".join(model.input_kinds),
        "Parameters": ", ".join(model.supported_parameters),
    }
    return [(name, text) for name, text in found.items() if text]


def record(model: Model, catalog: Catalog) -> dict[str, Any]:
    return {
        "id": model.id,
        "name": model.name,
        "modality": model.modality,
        "available": not model.unavailable,
        "prices_per_million": {name: f"{price.normalize():f}" for name, price in prices.per_million(model).items()},
        "price_label": prices.price_label(model),
        "context_length": model.context,
        "max_output_tokens": model.output_limit,
        "default_max_tokens": model.default_cap,
        "supported_parameters": model.supported_parameters,
        "input": model.input_kinds,
        "url": model.url,
        "catalog": {"source": catalog.source, "date": catalog.date},
    }


def age(catalog: Catalog) -> str:
    minutes = max(0, int(catalog.age // 60))
    if minutes < 120:
        return f"{minutes} min old"
    return f"{minutes // 60} h old" if minutes < 2880 else f"{minutes // 1440} days old"
