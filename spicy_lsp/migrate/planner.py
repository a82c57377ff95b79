"""Plans every client, until those that move no longer depend on one that stays."""

from collections.abc import Callable

from spicy_lsp.catalog.models import Catalog
from spicy_lsp.clients import services
from spicy_lsp.clients.request import KEY_VARIABLE, Request
from spicy_lsp.migrate import connection, fields, models, split
from spicy_lsp.migrate.clients import Client, Sharing, grouped
from spicy_lsp.migrate.plan import Choices, Move, Plan
from spicy_lsp.source import edits as editing
from spicy_lsp.source.draft import Draft
from spicy_lsp.source.source import Origin


def plan(requests: list[Request], is_wanted: Callable[[Client], bool], choices: Choices, catalog: Catalog) -> Plan:
    """`requests` are all of the project's, whichever service they go to."""
    sharing = Sharing(requests)
    clients = [client for client in grouped(requests) if is_wanted(client) and _is_candidate(client)]
    left: list[Move] = []
    while True:
        sharing.moving = {request for client in clients for request in client.requests}
        splits = {client: _examine(client, sharing) for client in clients}
        # What the second client of a split reads must stay as it is.
        sharing.kept = {request for client, (_, staying) in splits.items() if staying for request in client.requests}
        moves = {client: _plan(client, *splits[client], sharing, choices, catalog) for client in clients}
        draft = _combined([move for move in moves.values() if not move.blockers])
        clients = [client for client, move in moves.items() if not move.blockers]
        if len(clients) == len(moves):
            return Plan(list(moves.values()), left, draft.edits())
        left += [move for move in moves.values() if move.blockers]


def _is_candidate(client: Client) -> bool:
    return any(request.service in (*services.MIGRATABLE, "unknown") for request in client.text)


def _examine(client: Client, sharing: Sharing) -> tuple[Move, list[Origin]]:
    requests = client.text
    named = [request.service for request in requests if request.service in services.MIGRATABLE]
    move = Move(client.origin, named[0] if named else "unknown")
    for request in requests:
        at = request.url.value.origin if request.url and request.url.trail else client.origin
        if not request.library.migrates or request.call.service:
            move.block(client.origin, f"This kind of {request.library.name} client cannot be pointed at SpicyAPI.")
        elif request.service == "unknown" and not (
            request.url and request.url.trail and connection.setting_name(request.url)
        ):
            move.block(
                at,
                "The source does not say where this goes. To move it, set its URL to "
                f"{request.library.base_url} and its key to {KEY_VARIABLE}.",
            )
        elif request.service in ("other", "spicyapi"):
            move.block(
                at, f"The same client can also go to {services.NAMES[request.service]}, so it cannot move whole."
            )
    return move, [] if move.blockers else split.staying_uses(move, client, sharing)


def _plan(
    client: Client, move: Move, staying: list[Origin], sharing: Sharing, choices: Choices, catalog: Catalog
) -> Move:
    if move.blockers:
        return move
    if staying:
        split.plan(move, client, staying)
    connection.plan(move, client.text, sharing)
    for request in client.text:
        request.call.site.frame.resolver.renew_budget()
        target = models.chosen(request, choices, catalog)
        models.plan(move, request, target, sharing)
        needs_another = fields.plan(move, request, target, sharing, choices, catalog)
        if request.model_id and (target is None or needs_another):
            models.suggest(move, request.model_id, client.text, choices, catalog)
    move.changes, move.to_do = list(dict.fromkeys(move.changes)), list(dict.fromkeys(move.to_do))
    return move


def _combined(moves: list[Move]) -> Draft:
    """Blocks the moves whose edits collide, as when two libraries need one constant spelled differently."""
    whole = Draft()
    for move in moves:
        whole.absorb(move.draft)
    clashes = editing.clashing(whole.edits())
    culprits = [move for move in moves if clashes and not clashes.isdisjoint(move.draft.edits())]
    for move in culprits or (moves if clashes else ()):
        move.block(move.client, "It needs two different edits of the same text.")
    return whole
