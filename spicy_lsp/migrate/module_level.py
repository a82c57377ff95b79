"""Moves calls such as `openai.chat.completions.create` while the module's settings stay with the old service."""

import re

from tree_sitter import Node

from spicy_lsp.clients.openai import BEFORE_VERSION_ONE, OPENAI, ModuleLevel
from spicy_lsp.clients.request import KEY_VARIABLE, Request, add_keyword
from spicy_lsp.migrate import split
from spicy_lsp.migrate.clients import Client
from spicy_lsp.migrate.plan import Move, Note
from spicy_lsp.migrate.sharing import Sharing
from spicy_lsp.source import rewrite, syntax

# Resources that make no request which is followed.
_UNFOLLOWED = re.compile(rb"\bopenai\.(?:beta\.(?:threads|assistants)|vector_stores|uploads|videos|realtime)\.")
_SETUP = re.compile(r"(?:import|from) |openai\.\w+ *=|.*load_dotenv\(")


def is_shared(client: Client, sharing: Sharing) -> bool:
    """The settings hold for the whole process, so any such call of the project that stays may depend on them."""
    if not isinstance(client.text[0].library, ModuleLevel):
        return False
    root = sharing.resolver(client.text[0]).project.root
    sources = {request.call.anchor.source for request in client.text}
    return root in sharing.roots_of_staying_modules or any(_UNFOLLOWED.search(source.text.data) for source in sources)


def plan(move: Move, client: Client, sharing: Sharing) -> None:
    by_file: dict[str, list[Request]] = {}
    for request in client.text:
        by_file.setdefault(request.call.anchor.source.path, []).append(request)
    for requests in by_file.values():
        is_old = requests[0].library is BEFORE_VERSION_ONE
        if not (all(_give_keywords(move, one) for one in requests) if is_old else _add_client(move, requests, sharing)):
            move.block(
                requests[0].call.anchor,
                "Calls that stay behind share the settings of the `openai` module. Give this one an `OpenAI()` client.",
            )
    move.changes.append(Note(move.client, "The `openai` module keeps its settings for the calls that stay behind."))


def _give_keywords(move: Move, request: Request) -> bool:
    given = request.call.arguments
    if given.is_open or given.entries(None, "api_base", "api_key"):
        return False
    add_keyword(move.draft, given, "api_base", request.library.base_url)
    return add_keyword(move.draft, given, "api_key", move.draft.environment(KEY_VARIABLE, given.origin))


def _add_client(move: Move, requests: list[Request], sharing: Sharing) -> bool:
    modules = [request.call.anchor.at(_leftmost(request.call.anchor.node)) for request in requests]
    first = min(modules, key=lambda module: module.span)
    earlier = (first.at(node) for node in syntax.operands(first.source.root) if node.end_byte < first.span.start)
    setup = [statement for statement in earlier if _SETUP.match(statement.text)]
    # The new client reads its key at once, so `.env` must be loaded by then.
    is_loaded = any("load_dotenv(" in one.text or one.text.startswith("openai.api_key") for one in setup)
    loads_dotenv = sharing.resolver(requests[0]).project.sources_with("load_dotenv") != []
    is_imported = any(re.match(r"import .*\bopenai\b", statement.text) for statement in setup)
    if not is_imported or any(module.text != "openai" for module in modules) or (loads_dotenv and not is_loaded):
        return False
    name = split.unused_name("spicy_client", [first.source])
    url, key = rewrite.literal(OPENAI.base_url, first), move.draft.environment(KEY_VARIABLE, setup[-1])
    gap = "\n" * setup[-1].node.type.startswith("import")
    move.draft.add_statement(setup[-1], f"{gap}{name} = openai.OpenAI(base_url={url}, api_key={key})", after=True)
    for module in modules:
        move.draft.replace(module, rewrite.Code(name))
    return True


def _leftmost(name: Node) -> Node:
    node = syntax.with_owner(name)
    while node.type == "attribute":
        node = syntax.field(node, "object")
    return node
