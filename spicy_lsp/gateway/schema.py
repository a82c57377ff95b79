"""Checks partly known values against a JSON Schema. What is unknown passes, which no validator library allows."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from spicy_lsp.catalog.models import Schema
from spicy_lsp.resolve import uses
from spicy_lsp.resolve.strings import Serialized
from spicy_lsp.resolve.values import Alt, Const, Dict, Entry, Seq, Value, only_constant, under


class Violation(NamedTuple):
    kind: Literal["type", "enum", "range", "length", "key", "variant", "missing"]
    path: str
    alt: Alt
    expected: str
    entry: Entry
    """What to remove to be rid of it."""
    nearest: object = None


def _kinds(value: Value) -> tuple[str, ...]:
    if isinstance(value, Const):
        if isinstance(value.value, bool):
            return ("boolean",)
        if isinstance(value.value, int | float):
            return ("number", "integer") if value.value == int(value.value) else ("number",)
        # What the service does with null is not known.
        return ("string",) if isinstance(value.value, str) else ()
    if isinstance(value, Serialized):
        return ()
    return ("object",) if isinstance(value, Dict) else ("array",) if isinstance(value, Seq) else ()


def types_of(schema: Schema) -> list[str]:
    declared = schema.get("type", [])
    return [declared] if isinstance(declared, str) else declared


def violations(alt: Alt, schema: Schema, path: str, entry: Entry) -> Iterator[Violation]:
    value, kinds, allowed = alt.value, _kinds(alt.value), types_of(schema)
    if not kinds:
        return
    options = schema.get("enum") or ([schema["const"]] if "const" in schema else None)
    if options and (not isinstance(value, Const) or value.value not in options):
        yield Violation("enum", path, alt, " or ".join(f"`{option}`" for option in options), entry, options[0])
    elif allowed and not set(kinds) & set(allowed):
        yield Violation("type", path, alt, "of type " + " or ".join(allowed), entry, _converted(value, allowed))
    elif isinstance(value, Const):
        yield from _scalar(alt, value, schema, path, entry)
    elif isinstance(value, Seq):
        yield from _array(alt, value, schema, path, entry)
    elif isinstance(value, Dict):
        yield from _object(alt, value, schema, path, entry)


def _converted(value: Value, allowed: list[str]) -> object:
    given = value.value if isinstance(value, Const) else None
    if {"number", "integer"} & set(allowed) and isinstance(given, str | float):
        whole, _, fraction = str(given).partition(".")
        if whole.removeprefix("-").isdecimal() and len(whole) < 20 and (not fraction or fraction.isdecimal()):
            return float(given) if fraction and "number" in allowed else int(whole)
    return {"true": True, "false": False}.get(str(given).lower()) if "boolean" in allowed else None


def _scalar(alt: Alt, constant: Const, schema: Schema, path: str, entry: Entry) -> Iterator[Violation]:
    value = constant.value
    if isinstance(value, str):
        if len(value) > schema.get("maxLength", len(value)):
            limit = schema["maxLength"]
            yield Violation("length", path, alt, f"at most {limit} characters long", entry, value[:limit])
        elif len(value) < schema.get("minLength", 0):
            yield Violation("length", path, alt, "a longer string", entry)
    elif isinstance(value, int | float):
        if value > schema.get("maximum", value):
            yield Violation("range", path, alt, f"at most {schema['maximum']:,}", entry, schema["maximum"])
        elif value < schema.get("minimum", value):
            yield Violation("range", path, alt, f"at least {schema['minimum']:,}", entry, schema["minimum"])


def _is_written_in_place(alt: Alt, entry: Entry) -> bool:
    return entry.holder.span.covers(alt.value.origin.span) and uses.is_private(entry.trail)


def _array(alt: Alt, value: Seq, schema: Schema, path: str, entry: Entry) -> Iterator[Violation]:
    certain = sum(not item.guard for item in value.items)
    if certain > schema.get("maxItems", certain):
        yield Violation("length", path, alt, f"at most {schema['maxItems']} items long", entry)
    elif value.is_exact and certain < schema.get("minItems", 0) and _is_written_in_place(alt, entry):
        yield Violation("length", path, alt, "a list that is not empty", entry)
    for index, item in enumerate(value.items if "items" in schema else ()):
        inner = item.under(alt.guard)
        for one in under(item.alts(), alt.guard, alt.trail):
            yield from violations(one, schema["items"], f"{path}.{index}" if value.is_exact else path, inner)


def _object(alt: Alt, value: Dict, schema: Schema, path: str, entry: Entry) -> Iterator[Violation]:
    tag = only_constant(value.alts("type")) if "oneOf" in schema else None
    variants = {option.get("properties", {}).get("type", {}).get("const"): option for option in schema.get("oneOf", ())}
    if tag is not None and None not in variants:
        if tag.value in variants:
            yield from _object(alt, value, variants[tag.value], path, entry)
        else:
            yield Violation("variant", path, alt._replace(value=tag), ", ".join(map(str, variants)), entry)
        return
    properties = schema.get("properties", {})
    for key, entries in value.entries.items():
        for inner in entries:
            if key in properties:
                for one in under(inner.alts(), alt.guard, alt.trail):
                    yield from violations(one, properties[key], f"{path}.{key}", inner.under(alt.guard))
            elif schema.get("additionalProperties") is False:
                named = Alt(Const(inner.key or inner.holder, key), alt.guard | inner.guard, alt.trail)
                yield Violation("key", path, named, "", inner.under(alt.guard))
    for key in schema.get("required", ()):
        if key not in value.entries and not value.is_open and _is_written_in_place(alt, entry):
            yield Violation("missing", path, alt, f"an object with `{key}`", entry)
    for rule in schema.get("allOf", ()):
        needs = rule.get("if", {})
        present = [value.entries.get(key) for key in needs.get("required", ())]
        if needs.keys() == {"required"} and present[0] and all(present):
            inner = present[0][0]
            if next(_object(alt, value, rule.get("then", {}), path, entry), None):
                named = Alt(Const(inner.key or inner.holder, needs["required"][0]), alt.guard | inner.guard, alt.trail)
                yield Violation("key", path, named, " with this role", inner.under(alt.guard))
