"""Removes what tells the old service who is calling: OpenRouter's ranking headers, and OpenAI's account IDs."""

from collections.abc import Iterator

from spicy_lsp.clients.request import Request
from spicy_lsp.migrate.plan import Move, Note
from spicy_lsp.migrate.sharing import Sharing
from spicy_lsp.resolve.guards import ALWAYS
from spicy_lsp.resolve.values import Arguments, Dict, Entry
from spicy_lsp.rules.fixes import has_effects, shown
from spicy_lsp.source import syntax

_HEADERS = ("http-referer", "x-title", "x-openrouter-", "openai-organization", "openai-project")
_ACCOUNT = ("organization", "project", "openai_organization")


def plan(move: Move, requests: list[Request], sharing: Sharing) -> None:
    """They do no harm, so one that cannot be removed cleanly stays."""
    holders = {
        given.origin: (given, request)
        for request in requests
        if not sharing.shares_call(request, ALWAYS)
        for given in (request.call.arguments, request.call.client, *request.call.site.callee.calls[:1])
        if given
    }
    for given, request in holders.values():
        account = _ACCOUNT if request.library.service == "openai" else ()
        found = [(name, entry) for name in account for entry in given.entries(None, name)]
        for name, entry in (*found, *_headers(given)):
            holder = entry.holder
            is_own = given.origin.span.covers(holder.span)
            is_item = holder.node.type in ("pair", "keyword_argument") and not has_effects(holder)
            if is_item and (is_own or (holder.node.type == "pair" and sharing.is_exclusive(holder, request))):
                move.draft.remove(holder, with_remark=True)
                move.changes.append(Note(holder, f"Removed `{shown(name)}`, which only the old service reads."))


def _headers(given: Arguments) -> Iterator[tuple[str, Entry]]:
    for alt in given.alts(None, "headers", "extra_headers", "default_headers"):
        entries = alt.value.entries if isinstance(alt.value, Dict) else {}
        old = [name for name in entries if str(name).lower().startswith(_HEADERS)]
        # An emptied keyword goes too, but an emptied variable would stay behind as `{}`.
        if len(old) < len(entries) or syntax.parent_of(alt.value.origin.node).type == "keyword_argument":
            yield from ((str(name), entry) for name in old for entry in entries[name])
