"""Where the code reads the reply of a call."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from spicy_lsp.clients.request import Request
from spicy_lsp.resolve import occurrences
from spicy_lsp.resolve.values import Opaque
from spicy_lsp.source import rewrite, syntax
from spicy_lsp.source.draft import Draft
from spicy_lsp.source.source import Origin


def reads(request: Request, name: str) -> Iterator[tuple[Origin, str]]:
    """Each `reply….name`, with its path from the call: `[].choices` is the choices of a chunk of a stream."""
    call, frame = request.call.arguments.origin, request.call.site.frame
    scope: Node | None = syntax.enclosing(call.node, ("function_definition",))
    if scope is not None and _is_returned(call.node, scope):
        scope = None
    for node in frame.resolver.find(occurrences.attribute_reads, name, call.source, scope):
        alts = frame.evaluate(node)
        values = [alt.value for alt in alts if request.allows(alt.guard)]
        mine = [value for value in values if isinstance(value, Opaque) and any(a.origin == call for a in value.calls)]
        if mine and len(mine) == len(values):
            yield call.at(node), re.sub(r"^.*\.a?(create|parse|completion|post|stream)\(\)", "", mine[0].path, count=1)


def _is_returned(call: Node, function: Node) -> bool:
    name = syntax.assigned_to(call)
    if name is None:
        return syntax.parent_of(syntax.outermost_wrapper(call)).type == "return_statement"
    return re.search(rb"return %s\s*$" % re.escape(name.text or b""), function.text or b"", re.MULTILINE) is not None


def conditions_before(node: Node, within: Node) -> Iterator[Node]:
    """The tests inside `within` that come before a node."""
    pending = [within]
    while pending:
        current = pending.pop()
        if current.start_byte < node.start_byte or syntax.contains(current, node):
            if current.type in ("if_statement", "elif_clause", "while_statement"):
                yield syntax.field(current, "condition")
            elif current.type == "conditional_expression":
                yield syntax.operands(current)[1]
            elif current.type == "boolean_operator":
                yield syntax.field(current, "left")
            pending += current.named_children
        elif current.type == "if_clause" and within.type in syntax.COMPREHENSIONS:
            yield current


_ABSENT = {
    "system_fingerprint": (r"", "SpicyAPI sends no `system_fingerprint`, so this is always None."),
    "logprobs": (r"\.choices\[\d*\]", "SpicyAPI sends no `logprobs`, so this is always None."),
    "cost": (
        r"\.usage",
        "SpicyAPI sends no `usage.cost`, so this raises. Look up the task named in the `X-Spicy-Task-Id` header.",
    ),
    "reasoning": (
        r"\.choices\[\d*\]\.(message|delta)",
        "SpicyAPI sends no `reasoning`, so this raises. Read `reasoning_content`.",
    ),
}


def absent_reads(request: Request) -> Iterator[tuple[Origin, str]]:
    """Each read of something that SpicyAPI's replies lack, and what comes of it."""
    if request.call.protocol != "chat":
        return
    for name, (owner, message) in _ABSENT.items():
        for read, path in reads(request, name):
            scope = occurrences.scope_of(read.node).text or b""
            is_checked = re.search(rb"hasattr\([^()]*, [\"']%s[\"']" % name.encode(), scope)
            if re.fullmatch(rf"(\.parse\(\))?(\[\])?{owner}\.{name}", path) and not is_checked:
                yield read, message


def read_reasoning_content(draft: Draft, read: Origin) -> bool:
    if syntax.last_name(read.node) != "reasoning":
        return False
    owner = syntax.text_of(syntax.field(read.node, "object"))
    draft.replace(read, rewrite.Code(f"getattr({owner}, {rewrite.literal('reasoning_content', read)}, None)"))
    return True
