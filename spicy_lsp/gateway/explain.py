"""What a model does with a field, whatever its value."""

from spicy_lsp.catalog.models import Model, Schema
from spicy_lsp.gateway.fields import Field
from spicy_lsp.gateway.schema import types_of
from spicy_lsp.gateway.verdicts import ALWAYS_ACCEPTED, IGNORED_WHEN_UNLISTED, fate_when_unlisted


def takes(model: Model, name: str) -> bool:
    return name in ALWAYS_ACCEPTED or name.replace("max_completion_tokens", "max_tokens") in model.supported_parameters


def limits(schema: Schema) -> str:
    parts = [", ".join(f"`{option}`" for option in schema.get("enum", ())) or " or ".join(types_of(schema))]
    if "minimum" in schema and "maximum" in schema:
        parts.append(f"from {schema['minimum']:,} to {schema['maximum']:,}")
    if "maxItems" in schema:
        parts.append(f"up to {schema['maxItems']:,} items")
    if "default" in schema:
        parts.append(f"default `{schema['default']}`")
    return "; ".join(filter(None, parts)) or "any value"


def fate(field: Field, model: Model) -> str:
    if field.name in ALWAYS_ACCEPTED:
        return "Accepted by every model."
    if not model.schema:
        return "The catalog has no schema for this model, so its fields are not checked."
    if field.name in model.fields:
        return f"Accepted: {limits(model.fields[field.name])}."
    if field.name == "n":
        return "Ignored if it is 1; anything else is refused with 400."
    if field.name == "reasoning":
        return "Its effort becomes `reasoning_effort`, where the model has that; the rest is ignored."
    if fate_when_unlisted(field) == "ignored":
        return "Ignored: the request works, but the field has no effect."
    return "Refused: the request fails with 400."


def refuses(model: Model, name: str) -> bool:
    """By the name of a chat field alone."""
    return bool(model.schema) and not takes(model, name) and name not in IGNORED_WHEN_UNLISTED
