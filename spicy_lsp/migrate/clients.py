"""Groups requests by client, and knows which code stays behind."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

from spicy_lsp.clients.request import Request
from spicy_lsp.resolve import uses
from spicy_lsp.resolve.guards import Guard
from spicy_lsp.resolve.values import Trail
from spicy_lsp.source.source import Origin
from spicy_lsp.source.syntax import ancestors


@dataclass(eq=False)
class Client:
    """A client with all of its calls: the unit that moves whole or not at all."""

    requests: list[Request]

    @property
    def text(self) -> list[Request]:
        return [request for request in self.requests if request.call.protocol]

    @property
    def origin(self) -> Origin:
        call = (self.text or self.requests)[0].call
        return (call.client or call.arguments).origin


def grouped(requests: Iterable[Request]) -> list[Client]:
    groups: dict[Hashable, list[Request]] = defaultdict(list)
    for request in requests:
        call = request.call
        if call.client or not call.site.callee.path.startswith("openai."):
            key: Hashable = (call.client or call.arguments).origin
        else:
            settings = frozenset(alt.trail[0] for alt in (*call.urls, *call.keys) if alt.trail)
            key = settings or call.arguments.origin.source
        groups[key].append(request)
    return [client for group in groups.values() if (client := Client(group)).text]


def _trails(request: Request) -> Iterator[Trail]:
    call = request.call
    for alt in filter(None, (request.model, request.url, *request.keys)):
        yield alt.trail
        yield from (part.trail for part in alt.value.parts)
    for name in call.body.entries:
        yield from ((*entry.trail, entry.holder) for entry in request.entries(str(name)))
    yield from ((*rejection.entry.trail, rejection.entry.holder) for rejection in call.rejections)


class Sharing:
    """Answers whether an edit would also reach code that does not move."""

    def __init__(self, requests: list[Request]) -> None:
        self.moving: set[Request] = set()
        self.kept: set[Request] = set()
        """Requests of split clients, whose old URL and key stay in use."""
        self._through: dict[Origin, list[tuple[Request, Trail]]] = defaultdict(list)
        self._at: dict[Origin, list[Request]] = defaultdict(list)
        self._uses: dict[Origin, list[Origin]] = {}
        for request in requests:
            call = request.call
            for origin in {one.origin for one in (call.arguments, call.client, *call.site.callee.calls[:1]) if one}:
                self._at[origin].append(request)
            for trail in _trails(request):
                for hop in trail:
                    self._through[hop].append((request, trail))

    def stays(self, request: Request) -> bool:
        return request not in self.moving

    def is_used_by_staying_call(self, place: Origin) -> bool:
        return any(self.stays(request) for request, _ in self._through.get(place, ()))

    def shares_call(self, request: Request, guard: Guard) -> bool:
        """Whether a request that stays is sent by the same call expression, under a guard."""
        return any(self.stays(other) and other.allows(guard) for other in self._at[request.call.arguments.origin])

    def uses(self, place: Origin, request: Request) -> list[Origin]:
        """Where a value goes, besides into calls and clients that move."""
        if place not in self._uses:
            trails = [trail for _, trail in self._through.get(place, ())]
            trails += [other.call.trail for other in self._at.get(place, ()) if other.call.protocol]
            self._uses[place] = uses.other_uses(place, trails, request.call.site.frame.resolver)
        return [use for use in self._uses[place] if not self._is_in_moving_call(use)]

    def _is_in_moving_call(self, use: Origin) -> bool:
        around = (self._at.get(use.at(node)) for node in ancestors(use.node))
        requests = next(filter(None, around), None)
        return requests is not None and all(request.call.protocol and not self.stays(request) for request in requests)

    def is_kept(self, place: Origin) -> bool:
        return any(request in self.kept for request, _ in self._through.get(place, ()))

    def is_exclusive(self, place: Origin, request: Request) -> bool:
        harmless = (uses.is_displayed(use) or uses.is_presence_test(use) for use in self.uses(place, request))
        return not self.is_used_by_staying_call(place) and all(harmless)
