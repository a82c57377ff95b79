"""The lists as last fetched, how they are stored, and how they combine into one catalog."""

import json
import os
import zlib
from functools import cache
from typing import Any, NamedTuple

from spicy_lsp.catalog.models import Catalog, Model, Schema

BUNDLE_PATH = os.path.join(os.path.dirname(__file__), "bundled.json")
_FORMAT = b"spicy-lsp catalog 1"


class Listing(NamedTuple):
    fetched: float
    models: list[Model]


class Snapshot(NamedTuple):
    public: Listing | None = None
    account: Listing | None = None
    schemas: dict[str, Schema | None] | None = None
    """Of models that no list describes; None for one that was asked for in vain."""
    next_try: float = 0

    def catalog(self) -> Catalog:
        listings = [listing for listing in (self.account, self.public) if listing]
        if not listings:
            return bundled()
        newest = max(listing.fetched for listing in listings)
        # A list that could not be refreshed still describes models, but no longer says which exist.
        current = [listing for listing in listings if newest - listing.fetched < 60]
        account, public = ({model.id: model for model in listing.models} if listing else {} for listing in self[1::-1])
        models = []
        for model_id in sorted({model.id for listing in current for model in listing.models}):
            model = (account.get(model_id) or public[model_id]).filled_from(public.get(model_id))
            states = (other.unavailable for listing in current for other in listing.models if other.id == model_id)
            is_closed = self.account in current and model_id not in account
            model = model._replace(
                unavailable=next(filter(None, states), "not open to this key" if is_closed else None),
                schema=model.schema or (self.schemas or {}).get(model_id),
            )
            if known := bundled().models.get(model_id):
                model = model.filled_from(known._replace(rate_per_1k=None))
            models.append(model)
        return Catalog(models, "account" if self.account in current else "public", newest)

    def to_bytes(self) -> bytes:
        listings = [listing and [listing.fetched, list(map(record, listing.models))] for listing in self[:2]]
        body = json.dumps([*listings, self.schemas, self.next_try]).encode()
        return _header(body) + b"\n" + body


def from_bytes(data: bytes) -> Snapshot | None:
    """None for another format or a damaged file."""
    header, _, body = data.partition(b"\n")
    if header != _header(body):
        return None
    public, account, schemas, next_try = json.loads(body)
    listings = (listing and Listing(listing[0], list(map(_model, listing[1]))) for listing in (public, account))
    return Snapshot(next(listings), next(listings), schemas, next_try)


def _header(body: bytes) -> bytes:
    return b"%s %08x" % (_FORMAT, zlib.crc32(body))


def record(model: Model) -> dict[str, Any]:
    return {name: value for name, value in model._asdict().items() if value}


def _model(stored: dict[str, Any]) -> Model:
    return Model(**stored)


@cache
def bundled() -> Catalog:
    from datetime import datetime

    with open(BUNDLE_PATH, "rb") as file:
        bundle = json.load(file)
    fetched = datetime.fromisoformat(bundle["date"] + "T00:00Z").timestamp()
    return Catalog(map(_model, bundle["models"]), "bundled", fetched)
