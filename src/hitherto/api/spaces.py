"""The routes for whole spaces and their default ontologies."""

from typing import Any

from hitherto.api.calls import Call
from hitherto.api.endpoints import Endpoints
from hitherto.api.paging import page_of
from hitherto.service.access import covers
from hitherto.service.routes import SPACE_PATH
from hitherto.service.spaces import DefaultOntology, SpaceEntry
from hitherto.timeline.erasures import Erasure
from hitherto.timeline.results import Page

endpoints = Endpoints("Spaces")


@endpoints.add("GET", "/v1/spaces", "reader")
def spaces(
    call: Call, prefix: str = "", limit: int | None = None, cursor: str | None = None
) -> Page[SpaceEntry]:
    """The spaces that hold anything and that the key may read, sorted."""
    key = call.key
    ids = page_of(call.space_ids(prefix) if prefix.isprintable() else [], str, limit, cursor)
    return Page(
        [
            SpaceEntry(id=one, role=key.role if key.allows(key.role, one) else "reader")
            for one in ids
        ],
        next_cursor=ids.next_cursor,
    )


@endpoints.add("DELETE", SPACE_PATH, "admin", "slow")
def delete_space(call: Call, dry_run: bool = False) -> Erasure:
    """Erase a whole space, for good. A legal hold refuses it."""
    return call.service.db.delete_space(call.space.id, dry_run=dry_run, actor=call.key.id)


@endpoints.add("GET", "/v1/ontologies", "reader")
def default_ontologies(
    call: Call, limit: int | None = None, cursor: str | None = None
) -> Page[DefaultOntology]:
    """The default ontologies of the prefixes that lie within the key's spaces."""
    found = [
        DefaultOntology(prefix=prefix, mapping=mapping)
        for prefix, mapping in sorted(call.service.db.default_ontologies().items())
        if covers(call.key.readable, prefix)
    ]
    return page_of(found, lambda one: one.prefix, limit, cursor)


@endpoints.add("POST", "/v1/ontologies", "admin")
def set_default_ontology(
    call: Call, prefix: str, mapping: dict[str, Any] | None
) -> DefaultOntology:
    """Set, or with a null `mapping` remove, the ontology of the spaces under a prefix."""
    call.key.require_all("admin", [prefix])
    call.service.db.set_default_ontology(prefix, mapping)
    return DefaultOntology(prefix=prefix, mapping=mapping)
