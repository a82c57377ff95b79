"""Whether a read of `choices[0]` in a loop is guarded against the usage chunk, and how to guard it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from tree_sitter import Node

from spicy_lsp.resolve.branches import leaves
from spicy_lsp.rules import replies
from spicy_lsp.source import rewrite, syntax
from spicy_lsp.source.draft import Draft
from spicy_lsp.source.source import Origin
from spicy_lsp.source.syntax import contains, field, operands, text_of

_EXIT = re.compile(r"\b(continue|break|return|raise|assert)\b")
_TESTS = {"if_statement": "condition", "elif_clause": "condition", "match_statement": "subject"}


def is_guarded(read: Node, loop: Node) -> bool:
    """Any test of the chunk that can keep control from the read counts, whatever it asks."""
    about_chunk = _Chunk(read, loop)
    if any(about_chunk.is_used_whole(test) for test in _tests_before(read, loop)):
        return True
    # A loop that stops at `finish_reason` never sees the usage chunk.
    body = text_of(loop)
    stops_early = "finish_reason" in body and re.search(r"\b(break|return)\b", body) is not None
    last = operands(field(loop, "body"))[-1:] if loop.type == "for_statement" else []
    runs_once = any(statement.type == "break_statement" for statement in last) or leaves(field(loop, "body"))
    return stops_early or (runs_once and "continue" not in body) or replies.is_caught(read, "IndexError", loop)


def _tests_before(read: Node, loop: Node) -> Iterator[Node]:
    child = read
    for parent in syntax.ancestors(read):
        earlier = [node for node in operands(parent) if node.end_byte <= child.start_byte]
        if parent.type == "block":
            yield from (test for statement in earlier if _EXIT.search(text_of(statement)) for test in _tests(statement))
        elif parent.type in (*_TESTS, "while_statement", "boolean_operator"):
            yield from (field(node, "condition") for node in earlier if node.type != "block")
        elif parent.type == "conditional_expression" and child != operands(parent)[1]:
            yield operands(parent)[1]
        elif parent.type in syntax.COMPREHENSIONS:
            clauses = operands(parent) if child == field(parent, "body") else earlier
            yield from (clause for clause in clauses if clause.type == "if_clause")
        if parent == loop:
            return
        child = parent


def _tests(node: Node) -> Iterator[Node]:
    if node.type in _TESTS or node.type == "assert_statement":
        yield field(node, _TESTS.get(node.type, "condition"))
    for child in operands(node):
        if child.type == "block" or child.type.endswith(("_statement", "_clause")):
            yield from _tests(child)


class _Chunk:
    """Tells the code of a loop that needs a choice from the code that also works without one."""

    def __init__(self, read: Node, loop: Node) -> None:
        self.choices = text_of(field(read, "value"))
        self._indexed = re.compile(rf"(?<![\w.]){re.escape(self.choices)}\[[^\]:]*\]")
        self.name = re.split(r"\W", self.choices)[0]
        is_alias = self.name == self.choices and loop.type == "for_statement"
        self._whole = {self.name, *(re.findall(r"\w+", text_of(field(loop, "left")))[-1:] if is_alias else ())}
        self._of_choice: set[str] = set()
        for names, value in _assignments(field(loop, "body")):
            if self.needs_choice(value):
                self._of_choice |= names
            elif self.is_used_whole(value):
                self._whole |= names

    def is_used_whole(self, node: Node) -> bool:
        return _mentions(self._indexed.sub("", text_of(node)), self._whole)

    def needs_choice(self, node: Node) -> bool:
        return self.is_indexed(node) or _mentions(text_of(node), self._of_choice)

    def is_indexed(self, node: Node) -> bool:
        return self._indexed.search(text_of(node)) is not None


def _mentions(text: str, names: Iterable[str]) -> bool:
    return any(re.search(rf"(?<![\w.]){re.escape(name)}\b", text) for name in names)


def _assignments(node: Node) -> Iterator[tuple[set[str], Node]]:
    """In order, the plain names that are bound, each time with what they are bound to."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type in ("assignment", "named_expression", "for_statement"):
            target = node.child(0) if node.type != "for_statement" else field(node, "left")
            names = {text_of(name) for name in (target, *operands(target)) if name.type == "identifier"}
            if target.type not in ("attribute", "subscript"):
                yield names, field(node, "value" if node.type == "named_expression" else "right")
        pending += reversed(node.named_children)


def add_guard(draft: Draft, read: Origin, loop: Node) -> bool:
    """Skips only what needs a choice, so that code which reads the usage still runs."""
    chunk, text = _Chunk(read.node, loop), read.source.text
    if loop.type != "for_statement":
        draft.edit(rewrite.insert(read.source, operands(loop)[1].end_byte, f" if {chunk.choices}"))
        return True
    statement = _outermost_with_chunk(read.node, chunk, loop)
    rest = [other for other in operands(syntax.parent_of(statement)) if other.start_byte >= statement.start_byte]
    if text.before(statement.start_byte).strip():
        return False
    indent = text.indent_at(statement.start_byte)
    step = indent.removeprefix(text.indent_at(syntax.parent_of(syntax.parent_of(statement)).start_byte))
    after_block = text.data[rest[-1].end_byte : loop.end_byte].decode(errors="replace")
    if not any(map(chunk.is_used_whole, rest)) and not _mentions(after_block, [chunk.name]):
        draft.add_statement(read.at(statement), f"if not {chunk.choices}:\n{indent}{step}continue", after=False)
        return True
    for needs_choice, group in groupby(rest, lambda one: chunk.needs_choice(one) and not chunk.is_used_whole(one)):
        run = list(group)
        if needs_choice:
            if not _wrap(draft, read.at(run[0]), run[-1], f"if {chunk.choices}:\n{indent}{step}", step):
                return False
        elif not all(_guard_tests(draft, read.at(one), chunk) for one in run if chunk.needs_choice(one)):
            return False
    return True


def _outermost_with_chunk(read: Node, chunk: _Chunk, loop: Node) -> Node:
    """The statement around the read that comes after the chunk's name is bound."""
    statement = syntax.statement_of(read)
    while (outer := syntax.statement_of(syntax.parent_of(syntax.parent_of(statement)))) != loop:
        if not contains(loop, outer) or any(chunk.name in names for names, _ in _assignments(outer)):
            break
        statement = outer
    return statement


def _wrap(draft: Draft, first: Origin, last: Node, head: str, step: str) -> bool:
    """False where indenting would change a string, or statements share a line."""
    source, text = first.source, first.source.text
    lines = range(text.line_of(first.node.start_byte) + 1, text.line_of(last.end_byte) + 1)
    if any(source.node_at(text.line_start(n) - 1, text.line_start(n)).type.startswith("string") for n in lines):
        return False
    following = last.next_sibling
    if text.before(first.node.start_byte).strip() or (following is not None and following.type == ";"):
        return False
    draft.edit(rewrite.insert(source, first.node.start_byte, head))
    draft.edit(*(rewrite.insert(source, text.line_start(n), step) for n in lines if text.line(n).strip()))
    return True


def _guard_tests(draft: Draft, statement: Origin, chunk: _Chunk) -> bool:
    """For `if chunk.choices[0]…: … elif chunk.usage: …`."""
    node = statement.node
    clauses = [node, *node.children_by_field_name("alternative")] if node.type == "if_statement" else []
    for clause in clauses:
        body = field(clause, "body" if clause.type == "else_clause" else "consequence")
        test = clause.child_by_field_name("condition")
        if test is None or not chunk.needs_choice(test):
            if chunk.needs_choice(body) and not (test and chunk.choices in text_of(test)):
                return False
        elif chunk.is_used_whole(test) or chunk.is_used_whole(body):
            return False
        else:
            is_loose = test.type in ("named_expression", "conditional_expression") or " or " in text_of(test)
            written = f"({text_of(test)})" if is_loose else text_of(test)
            draft.replace(statement.at(test), rewrite.Code(f"{chunk.choices} and {written}"))
    return bool(clauses)
