"""What `owner.name` can be, for each kind of owner."""

from tree_sitter import Node

from spicy_lsp.resolve import classes, environment, imports, instances, parameters
from spicy_lsp.resolve.guards import neither
from spicy_lsp.resolve.values import (
    Alt,
    Class,
    Const,
    Dict,
    Frame,
    Function,
    Instance,
    Module,
    Opaque,
    Value,
    under,
    under_any,
)
from spicy_lsp.source.syntax import enclosing, field, last_name


def of_each(owners: list[Alt], name: str, node: Node, frame: Frame) -> list[Alt]:
    alts = []
    for owner, guard, trail in owners:
        # A constant of a module or class is reached by its own name, so its owner is no part of its way.
        alts += under(
            _of(owner, name, node, frame), guard, () if isinstance(owner, Module | Class | Instance) else trail
        )
    return alts


def _of(owner: Value, name: str, node: Node, frame: Frame) -> list[Alt]:
    found: list[Alt] | None = None
    if isinstance(owner, Opaque):
        if owner.path == "super()":
            found = _inherited(name, node, frame)
        elif owner.assigned and name in owner.assigned.entries:
            found = owner.assigned.alts(name)
        elif owner.path.endswith((".parse_args()", ".parse_known_args()[0]")):
            found = environment.parsed_option(owner, name, node, frame)
        return found or [Alt(owner.then("." + name, frame.origin(node)))]
    if isinstance(owner, Const):
        if owner.value is None:
            return []
        # Members of an enum stand for their values.
        found = [Alt(owner)] if name == "value" else None
    elif isinstance(owner, Module):
        found = imports.member(owner, name, frame)
    elif isinstance(owner, Instance):
        entries = owner.assigned.entries.get(name, []) if owner.assigned else []
        found = [alt for entry in entries for alt in entry.alts()]
        if unchanged := neither(entry.guard for entry in entries):
            found += under_any(instances.attribute(owner, name), unchanged)
    elif isinstance(owner, Class):
        found = [
            alt._replace(value=classes.bound(alt.value, owner)) if isinstance(alt.value, Function) else alt
            for alt in classes.member(classes.own_classes(owner), name)
        ]
    elif isinstance(owner, Dict):
        found = owner.alts(name)
    return found or [Alt(Opaque(frame.origin(node), f"?{last_name(field(node, 'object'))}.{name}", owner.origin))]


def _inherited(name: str, node: Node, frame: Frame) -> list[Alt]:
    function = enclosing(node, ("function_definition",))
    alts = []
    for first in parameters.declared(function)[:1] if function else []:
        for receiver in parameters.value_of(first.name, frame):
            if isinstance(receiver.value, Instance) and function:
                method = classes.method_of(classes.after(receiver.value.cls, function), name, receiver.value)
                alts += [Alt(method, receiver.guard)] if method else []
    return alts
