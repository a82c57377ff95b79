"""Reads the service's lists. Nothing in them is trusted: what has the wrong shape is left out."""

import math
import re
from collections.abc import Callable
from typing import Any

from spicy_lsp.catalog.models import Model, Schema
from spicy_lsp.catalog.prices import PRICE_NAMES

_ID = re.compile(r"\w[\w.:/@+~-]{0,199}", re.ASCII)
_WORD = re.compile(r"[\w.-]{1,100}", re.ASCII)
_MONEY = re.compile(r"\d{1,9}(\.\d{1,15})?", re.ASCII)
_NAME = re.compile(r"[^\x00-\x1f\x7f-\x9f\u2028-\u202e\ud800-\udfff]{1,100}")
_COUNTS = ("minItems", "maxItems", "minLength", "maxLength", "x-input-token-limit", "x-image-token-limit")
_TYPES = ("string", "integer", "number", "boolean", "array", "object", "null")
_DEEPEST_SCHEMA = 12
Item = dict[str, Any]


def is_partial(data: object) -> bool:
    """Taken for the whole, one page of a list would make working models unknown."""
    return (_count(_dict(data).get("total")) or 0) > len(_list(_dict(data).get("items")))


def models_in(data: object, read: Callable[[Item], Model | None]) -> list[Model]:
    found = (read(item) for item in _list(data) or _list(_dict(data).get("items")) if isinstance(item, dict))
    return [model for model in found if model]


def from_account_list(item: Item) -> Model | None:
    prices = [_dict(price) for price in (item.get("startingPrice"), *_list(item.get("pricing")))]
    rates = (_text(price.get("price"), _MONEY) for price in prices if price.get("unit") == "per_1k_tokens")
    is_paused = False in (item.get("enabled"), item.get("available"))
    is_paused |= item.get("availability") in ("planned", "maintenance")
    return _model(
        item,
        unavailable="paused" if is_paused else None,
        rate_per_1k=next(filter(None, rates), None),
        schema=schema_in(item) if item.get("modality") == "text" else None,
    )


def from_public_list(item: Item) -> Model | None:
    prices = _dict(_dict(item.get("price")).get("perMillionTokens"))
    is_paused = item.get("callable") is False or item.get("status") in ("paused", "published")
    return _model(
        item,
        page=_text(item.get("familyPageSlug"), _WORD),
        aliases=_texts(item.get("aliases"), _ID),
        unavailable="paused" if is_paused else None,
        per_million={key: price for key in PRICE_NAMES if (price := _text(prices.get(key), _MONEY))} or None,
    )


def from_openai_list(item: Item) -> Model | None:
    return _model(
        {"model": item.get("id"), "modality": item.get("modality")},
        context_length=_count(item.get("context_length")),
        max_output_tokens=_count(item.get("max_output_tokens")),
        parameters=_texts(item.get("supported_parameters"), _WORD) or None,
    )


def _model(item: Item, **details: Any) -> Model | None:
    model_id = _text(item.get("model"), _ID)
    if model_id is None:
        return None
    modality = _text(item.get("modality"), _WORD) or ("text" if model_id.endswith("/chat") else "unknown")
    name, provider = (_text(item.get(key), _NAME) for key in ("displayName", "provider"))
    return Model(model_id, modality, name, provider, **details)


def schema_in(item: object) -> Schema | None:
    schema = _schema(_dict(item).get("inputSchema"), 0)
    return schema if "messages" in schema.get("properties", {}) else None


def _schema(given: object, depth: int) -> Schema:
    """Only the keywords that the checks use, each with the right type. Dropping one accepts more, never less."""
    raw = _dict(given) if depth < _DEEPEST_SCHEMA else {}
    schema: Schema = {key: raw[key] for key in _COUNTS if _count(raw.get(key)) is not None}
    schema |= {key: raw[key] for key in ("minimum", "maximum") if _is_number(raw.get(key))}
    schema |= {key: raw[key] for key in ("default", "const") if _is_plain(raw.get(key))}
    schema |= {key: _schema(raw[key], depth + 1) for key in ("items", "if", "then") if key in raw}
    # A simplified condition would hold more often, and `items` without `prefixItems` would cover more items.
    if schema.get("if") != raw.get("if"):
        del schema["if"]
    if "prefixItems" in raw:
        schema.pop("items", None)
    for key in ("oneOf", "anyOf", "allOf"):
        if options := [_schema(option, depth + 1) for option in _list(raw.get(key))]:
            schema[key.replace("any", "one")] = options
    kinds = _list(raw.get("type")) or [raw.get("type")]
    if all(kind in _TYPES for kind in kinds):
        schema["type"] = raw["type"]
    if _list(raw.get("enum")) and all(map(_is_plain, raw["enum"])):
        schema["enum"] = raw["enum"]
    if required := _texts(raw.get("required"), _WORD):
        schema["required"] = list(required)
    if properties := _dict(raw.get("properties")):
        schema["properties"] = {key: _schema(sub, depth + 1) for key, sub in properties.items() if _text(key, _WORD)}
        lists_every_key = len(schema["properties"]) == len(properties) and "patternProperties" not in raw
        if raw.get("additionalProperties") is False and lists_every_key:
            schema["additionalProperties"] = False
    return schema


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15 and math.isfinite(value)


def _is_plain(value: object) -> bool:
    return isinstance(value, bool) or _is_number(value) or _text(value, _WORD) is not None


def _count(value: object) -> int | None:
    return value if isinstance(value, int) and _is_number(value) and value >= 0 else None


def _text(value: object, pattern: re.Pattern[str]) -> str | None:
    return value if isinstance(value, str) and pattern.fullmatch(value) else None


def _texts(values: object, pattern: re.Pattern[str]) -> tuple[str, ...]:
    return tuple(value for value in _list(values) if _text(value, pattern))


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _dict(value: object) -> Item:
    return value if isinstance(value, dict) else {}
