"""Evaluates one expression, by its kind."""

import operator
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from spicy_lsp.resolve import attributes, conditions, containers, filters, functions, strings, variables
from spicy_lsp.resolve.guards import DOUBT, both, compatible
from spicy_lsp.resolve.values import Alt, Const, Dict, Frame, Function, Seq, Value, text_in, under, under_any
from spicy_lsp.source.syntax import field, operands, text_of

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "**": operator.pow,
}
_KEYWORDS = {"true": True, "false": False, "none": None}


def evaluate(node: Node, frame: Frame) -> list[Alt]:
    match node.type:
        case "identifier":
            return variables.lookup(node, frame)
        case "attribute":
            return variables.lookup_attribute(node, frame)
        case "call":
            return functions.call(node, frame)
        case "string" | "concatenated_string":
            return strings.evaluate(node, frame)
        case "integer" | "float":
            return _number(node, frame)
        case "true" | "false" | "none" as kind:
            return [Alt(Const(frame.origin(node), _KEYWORDS[kind]))]
        case "dictionary":
            return [Alt(containers.dictionary(node, frame))]
        case "list" | "tuple" | "set" | "expression_list":
            return [Alt(containers.sequence(node, operands(node), frame))]
        case "dictionary_comprehension":
            return filters.filtered(node, frame)
        case "list_comprehension":
            item = frame.entry(field(node, "body"), None, field(node, "body"))
            is_filtered = any(clause.type == "if_clause" for clause in node.children)
            return [Alt(Seq(frame.origin(node), [item.under(DOUBT) if is_filtered else item], is_open=True))]
        case "subscript":
            return containers.subscript(node, frame)
        case "parenthesized_expression" | "await" | "named_expression" | "type" if operands(node):
            return frame.evaluate(operands(node)[-1])
        case "assignment" if node.child_by_field_name("right"):
            return frame.evaluate(field(node, "right"))
        case "conditional_expression":
            first, condition, *_, second = operands(node)
            true, false = conditions.test(condition, frame)
            return [
                alt for arm, on in ((first, true), (second, false)) if on for alt in under_any(frame.evaluate(arm), on)
            ]
        case "boolean_operator":
            return _short_circuit(node, frame)
        case "comparison_operator" | "not_operator":
            outcome = conditions.test(node, frame)
            results = ((True, outcome.true), (False, outcome.false))
            return [Alt(Const(frame.origin(node), result), guard) for result, guards in results for guard in guards]
        case "binary_operator":
            left, right = frame.evaluate(field(node, "left")), frame.evaluate(field(node, "right"))
            return binary(node, left, field(node, "operator").type, right, frame)
        case "unary_operator" if field(node, "operator").type == "-":
            zero = [Alt(Const(frame.origin(node), 0))]
            return binary(node, zero, "-", frame.evaluate(field(node, "argument")), frame)
        case "lambda":
            return [Alt(Function(frame.origin(node), frame))]
        case "dotted_name":
            first, *rest = operands(node)
            alts = frame.evaluate(first)
            for name in rest:
                alts = attributes.of_each(alts, text_of(name), node, frame)
            return alts
    return []


def _number(node: Node, frame: Frame) -> list[Alt]:
    try:
        value = int(text_of(node), 0) if node.type == "integer" else float(text_of(node))
    except ValueError:
        return []
    return [Alt(Const(frame.origin(node), value))] if abs(value) < 1e30 else []


def _short_circuit(node: Node, frame: Frame) -> list[Alt]:
    is_or = field(node, "operator").type == "or"
    alts = []
    for left in frame.evaluate(field(node, "left")):
        outcome = conditions.truthiness(left.value)
        stops, goes_on = outcome if is_or else outcome.negated()
        alts += under_any([left], stops)
        for guard in both([left.guard], goes_on):
            alts += under(frame.evaluate(field(node, "right")), guard)
    return alts


def binary(node: Node, left: list[Alt], sign: str, right: list[Alt], frame: Frame) -> list[Alt]:
    return [
        Alt(_combine(node, one, sign, other, frame), one.guard | other.guard)
        for one in left
        for other in right
        if compatible(one.guard, other.guard)
    ]


def _combine(node: Node, left: Alt, sign: str, right: Alt, frame: Frame) -> Value:
    first, second, origin = left.value, right.value, frame.origin(node)
    if sign == "|" and (isinstance(first, Dict) or isinstance(second, Dict)):
        return containers.merge(containers.merge(Dict(origin, {}), [left]), [right])
    if sign == "+" and (isinstance(first, Seq) or isinstance(second, Seq)):
        return containers.extend(containers.extend(Seq(origin, []), [left]), [right])
    if sign == "+" and any(text_in(value) is not None or value.parts for value in (first, second)):
        return strings.joined(node, (left, right), frame)
    if sign == "%" and (template := text_in(first)) and template.count("%") == template.count("%s") == 1:
        before, after = (Alt(Const(origin, piece)) for piece in template.split("%s"))
        return strings.joined(node, (before, right, after), frame)
    if isinstance(first, Const) and isinstance(second, Const) and sign in _ARITHMETIC:
        numbers = first.value, second.value
        if isinstance(numbers[0], int | float) and isinstance(numbers[1], int | float):
            defined = 0 <= numbers[1] <= 64 and 0 <= numbers[0] < 1e4 if sign == "**" else numbers[1] or "/" not in sign
            if defined and abs(result := _ARITHMETIC[sign](*numbers)) < 1e30:
                return Const(origin, result)
    return frame.unknown(node)
