"""The calls that are not operations of a space: keys, whole spaces, uploads and the feed."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from hitherto.client.wire import Exchange, Request, as_json, one, pages, segment
from hitherto.errors import InvalidInput
from hitherto.service.access import Key
from hitherto.service.keys import NewKey
from hitherto.service.problems import Problem, as_error
from hitherto.service.routes import Listing
from hitherto.service.spaces import CommitEvent, DefaultOntology, SpaceEntry
from hitherto.space.base import Role
from hitherto.space.ingest import File, Ingested
from hitherto.timeline.erasures import Erasure
from hitherto.timeline.ontology import Ontology
from hitherto.timeline.results import Page
from hitherto.timeline.values import as_text

_JSON = {"content-type": "application/json"}


@cache
def _reader(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def me(client: object) -> Exchange[Key]:
    """The client's key, with its role and spaces."""
    return one(Request("GET", "/v1/me"), _reader(Key))


def create_key(
    client: object,
    name: str,
    role: Role,
    spaces: Sequence[str],
    *,
    read_spaces: Sequence[str] = (),
    expires_at: str | datetime | None = None,
    rate_limit: int | None = None,
) -> Exchange[NewKey]:
    """Make a key that is no wider than the client's. Its secret is in `.key`."""
    wanted = {"name": name, "role": role, "spaces": spaces, "read_spaces": read_spaces}
    body = as_json(wanted | {"expires_at": expires_at, "rate_limit": rate_limit})
    return one(Request("POST", "/v1/keys", body=body, headers=_JSON), _reader(NewKey))


def keys(client: object) -> Exchange[Page[Key]]:
    """The keys that lie within the client's spaces."""
    return pages(Request("GET", "/v1/keys"), _reader(Listing[Key]))


def revoke_key(client: object, key_id: str) -> Exchange[Key]:
    """Revoke a key, at once."""
    return one(Request("DELETE", f"/v1/keys/{segment(key_id)}"), _reader(Key))


def space_ids(client: object, prefix: str = "") -> Exchange[list[str]]:
    """The spaces that hold anything and that the key may read, sorted."""
    request = Request("GET", "/v1/spaces", {"prefix": prefix})
    return [entry.id for entry in (yield from pages(request, _reader(Listing[SpaceEntry])))]


def delete_space(client: object, space_id: str, *, dry_run: bool = False) -> Exchange[Erasure]:
    """Erase a whole space, for good. A legal hold refuses it."""
    if not space_id or "/" in space_id:
        raise InvalidInput("A space id cannot be empty or hold '/'.")
    request = Request("DELETE", f"/v1/spaces/{segment(space_id)}", {"dry_run": as_text(dry_run)})
    return one(request, _reader(Erasure))


def default_ontologies(client: object) -> Exchange[dict[str, dict[str, Any]]]:
    """Each of the key's prefixes that has a default ontology, with that ontology."""
    found = yield from pages(Request("GET", "/v1/ontologies"), _reader(Listing[DefaultOntology]))
    return {default.prefix: default.mapping for default in found}


def set_default_ontology(
    client: object, prefix: str, mapping: Mapping[str, Any] | Ontology | None
) -> Exchange[None]:
    """Set, or with None remove, the ontology of the spaces that fit a prefix like `acme:*`."""
    body = as_json({"prefix": prefix, "mapping": mapping})
    request = Request("POST", "/v1/ontologies", body=body, headers=_JSON)
    yield from one(request, _reader(DefaultOntology))


def upload(
    space_id: str, files: File | Sequence[File], options: Mapping[str, Any]
) -> Exchange[Ingested]:
    paths = [files] if isinstance(files, str | PathLike) else list(files)
    if len(paths) != 1:
        raise InvalidInput("files: over HTTP, give one file. It may be a zip of several.")
    path = Path(paths[0])
    try:
        body = path.read_bytes()
    except OSError as error:
        raise InvalidInput(f"{path}: {error.strerror}") from None
    query = {name: as_text(value) for name, value in options.items() if value is not None}
    url = f"/v1/spaces/{segment(space_id)}/ingest"
    return one(Request("POST", url, query | {"filename": path.name}, body), _reader(Ingested))


def feed_request(space_id: str, after: int | None, follow: bool) -> Request:
    query = {"follow": as_text(follow)} | ({} if after is None else {"after": str(after)})
    return Request("GET", f"/v1/spaces/{segment(space_id)}/events", query)


class FeedReader:
    """Splits bytes, not text: a fact may hold U+2028, which Python would take for a line's end."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, piece: bytes) -> list[CommitEvent]:
        *blocks, self._unfinished = (self._unfinished + piece).split(b"\n\n")
        commits = []
        for block in blocks:
            fields = dict(line.partition(b": ")[::2] for line in block.split(b"\n"))
            if fields.get(b"event") == b"error":
                raise as_error(Problem.model_validate_json(fields[b"data"]))
            if fields.get(b"event") == b"commit":
                commits.append(CommitEvent.model_validate_json(fields[b"data"]))
        return commits
