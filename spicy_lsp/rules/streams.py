"""Finds and guards the reads of `choices[0]` that the usage chunk would break."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from spicy_lsp.clients.request import Request
from spicy_lsp.resolve import occurrences
from spicy_lsp.resolve.branches import leaves
from spicy_lsp.rules import replies
from spicy_lsp.source import rewrite, syntax
from spicy_lsp.source.draft import Draft
from spicy_lsp.source.source import Origin
from spicy_lsp.source.syntax import contains, field, operands, text_of

_LOOPS = syntax.COMPREHENSIONS | {"for_statement"}


def is_chunk_stream(request: Request) -> bool:
    """The `.stream()` helper yields events of its own, and copes with the usage chunk."""
    entries = request.entries("stream")
    return request.call.protocol == "chat" and any(entry.key for entry in entries) and bool(request.is_set("stream"))


def unguarded_reads(request: Request) -> Iterator[tuple[Origin, Node]]:
    """The first unguarded `chunk.choices[0]` of each loop, with the loop."""
    seen = set()
    for choices, path in replies.reads(request, "choices"):
        indexed = syntax.parent_of(choices.node)
        chunk = field(choices.node, "object").text
        loops = (loop for loop in syntax.ancestors(indexed) if loop.type in _LOOPS and _variable(loop) == chunk)
        loop = next(loops, None)
        is_indexed = syntax.is_field(choices.node, "subscript", "value") and field(indexed, "subscript").type != "slice"
        if path == "[].choices" and is_indexed and loop and loop not in seen and not _is_guarded(indexed, loop):
            seen.add(loop)
            yield choices.at(indexed), loop


def _variable(loop: Node) -> bytes | None:
    return field(loop if loop.type == "for_statement" else operands(loop)[1], "left").text


def _is_guarded(read: Node, loop: Node) -> bool:
    for test in replies.conditions_before(read, loop):
        text, holder = text_of(test), syntax.parent_of(test)
        if re.search(r"choices\b(?!\s*\[)", text):
            return True
        consequence = field(holder, "consequence")
        if "usage" in text and (contains(holder, read) or leaves(consequence, loop=True)):
            return not contains(test, read) or test.start_byte < read.start_byte
    # A loop that stops at `finish_reason` never sees the usage chunk.
    body = text_of(loop)
    stops_early = "finish_reason" in body and re.search(r"\b(break|return)\b", body) is not None
    attempt = syntax.enclosing(read, ("try_statement",))
    is_caught = attempt is not None and (contains(loop, attempt) or "IndexError" in text_of(attempt))
    return stops_early or is_caught


def add_guard(draft: Draft, read: Origin, loop: Node) -> bool:
    """Skips only what needs a choice, so that code which reads the usage still runs."""
    source, choices = read.source, text_of(field(read.node, "value"))
    if loop.type != "for_statement":
        draft.edit(rewrite.insert(source, operands(loop)[1].end_byte, f" if {choices}"))
        return True
    chunk = choices.removesuffix(".choices")
    statements = operands(field(loop, "body"))
    rest = [statement for statement in statements if statement.end_byte > read.node.start_byte]
    if source.text.before(rest[0].start_byte).strip():
        return False
    indent = source.text.indent_at(rest[0].start_byte)
    step = indent.removeprefix(source.text.indent_at(loop.start_byte))
    needs_chunk = [re.search(rf"\b{re.escape(chunk)}\b(?!\.choices\[)", text_of(statement)) for statement in rest]
    if not any(needs_chunk):
        draft.add_statement(read.at(rest[0]), f"if not {choices}:\n{indent}{step}continue", after=False)
        return True
    wrapped = _dependent(rest, choices)
    if any(re.search(rf"\b{re.escape(chunk)}\b(?!\.choices\[)", text_of(statement)) for statement in wrapped):
        return len(wrapped) == 1 and _guard_tests(draft, read.at(wrapped[0]), choices)
    text = source.text
    lines = range(text.line_of(wrapped[0].start_byte) + 1, text.line_of(wrapped[-1].end_byte) + 1)
    if any(source.node_at(text.line_start(n) - 1, text.line_start(n)).type.startswith("string") for n in lines):
        return False
    draft.edit(rewrite.insert(source, wrapped[0].start_byte, f"if {choices}:\n{indent}{step}"))
    draft.edit(*(rewrite.insert(source, text.line_start(n), step) for n in lines if text.line(n).strip()))
    return True


def _dependent(statements: list[Node], choices: str) -> list[Node]:
    """The run of statements up to the last that uses a choice, or a name assigned from one."""
    names, last = {re.escape(choices)}, 0
    for index, statement in enumerate(statements):
        text = text_of(statement)
        if re.search(rf"\b({'|'.join(names)})\b", text):
            last = index
            names |= set(re.findall(r"(\w+)\s*(?::[^=\n]*)?=(?!=)", text))
    return statements[: last + 1]


def _guard_tests(draft: Draft, statement: Origin, choices: str) -> bool:
    """For `if chunk.choices[0]…: … elif chunk.usage: …`."""
    node = statement.node
    clauses = [node, *node.children_by_field_name("alternative")] if node.type == "if_statement" else []
    users = [clause for clause in clauses if choices in text_of(field(clause, "consequence")) + _test_of(clause)]
    if not users or any(choices not in _test_of(clause) for clause in users):
        return False
    for clause in users:
        test = field(clause, "condition")
        is_loose = test.type in ("named_expression", "conditional_expression") or " or " in text_of(test)
        written = f"({text_of(test)})" if is_loose else text_of(test)
        draft.replace(statement.at(test), rewrite.Code(f"{choices} and {written}"))
    return True


def _test_of(clause: Node) -> str:
    return "" if clause.type == "else_clause" else text_of(field(clause, "condition"))


def request_usage(draft: Draft, request: Request) -> bool:
    is_guarded = all(add_guard(draft, read, loop) for read, loop in unguarded_reads(request))
    is_free = not request.entries("stream_options") and all(not entry.guard for entry in request.entries("stream"))
    return (
        is_guarded
        and is_free
        and request.library.add_field(draft, request.call, "stream_options", {"include_usage": True})
    )


def unskipped_comments(request: Request) -> Iterator[tuple[Origin, Node]]:
    """Each `json.loads` that a loop over the lines of a stream reaches with a comment line, and the loop."""
    if request.library.name != "HTTP" or not request.is_set("stream"):
        return
    resolver = request.call.site.frame.resolver
    for lines, _ in (
        found for name in ("iter_lines", "aiter_lines", "content") for found in replies.reads(request, name)
    ):
        loop = syntax.parent_of(syntax.call_of(lines.node) or lines.node)
        parses = resolver.find(occurrences.calls, "loads", lines.source, loop) if loop.type == "for_statement" else []
        for parse in parses[:1]:
            tests = " ".join(map(text_of, replies.conditions_before(parse, loop)))
            attempt = syntax.enclosing(parse, ("try_statement",))
            selects = re.search(r"""startswith|match\(|\[0\]|\[:\d\]|["']data:? ?["']|keep-alive""", tests)
            if not selects and not (attempt and contains(loop, attempt)):
                yield lines.at(parse), loop


def skip_comments(draft: Draft, loop: Origin) -> bool:
    text, line, first = loop.source.text, field(loop.node, "left"), operands(field(loop.node, "body"))[0]
    if line.type != "identifier" or text.before(first.start_byte).strip():
        return False
    # Whether lines are text or bytes depends on the library and on the reply's headers.
    colon = rewrite.literal(":", loop)
    indent = text.indent_at(first.start_byte)
    step = indent.removeprefix(text.indent_at(loop.node.start_byte))
    code = f"if {text_of(line)}[:1] in ({colon}, b{colon}):\n{indent}{step}continue"
    draft.add_statement(loop.at(first), code, after=False)
    return True


def usage_read(request: Request) -> Origin | None:
    return next((read for read, path in replies.reads(request, "usage") if path == "[].usage"), None)
