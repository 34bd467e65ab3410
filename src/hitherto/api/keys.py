"""The routes for keys."""

from hitherto.api.calls import Call
from hitherto.api.endpoints import Endpoints
from hitherto.api.paging import page_of
from hitherto.service.access import Key
from hitherto.service.key_store import KeyEvent
from hitherto.service.keys import NewKey
from hitherto.space.base import Role
from hitherto.timeline.results import Page

endpoints = Endpoints("Keys")


@endpoints.add("GET", "/v1/me", "reader")
async def me(call: Call) -> Key:
    """The key that makes this request, with its role and spaces."""
    return call.key


@endpoints.add("POST", "/v1/keys", "admin", statuses=(201,))
def create_key(
    call: Call,
    name: str,
    role: Role,
    spaces: list[str],
    read_spaces: list[str] | None = None,
    expires_at: str | None = None,
    rate_limit: int | None = None,
) -> NewKey:
    """Make a key that is no wider than the caller's. Its secret is shown only this once.

    `spaces` and `read_spaces` hold ids, or prefixes such as `acme:*`. `expires_at` is a time, or
    a duration such as `90d`. `rate_limit` is in requests a minute.
    """
    return call.service.gate.keys.create(
        name,
        role,
        spaces,
        read_spaces=read_spaces or (),
        expires_at=expires_at,
        rate_limit=rate_limit,
        by=call.key,
        once=call.once({"key": [name, role, spaces, read_spaces, expires_at, rate_limit]}),
    )


@endpoints.add("GET", "/v1/keys", "admin")
def keys(call: Call, limit: int | None = None, cursor: str | None = None) -> Page[Key]:
    """The keys that lie within the caller's spaces, oldest first."""
    found = call.service.gate.keys.all(call.key)
    return page_of(found, lambda key: f"{key.created_at:%F %T.%f} {key.id}", limit, cursor)


@endpoints.add("GET", "/v1/keys/log", "admin")
def key_log(call: Call, limit: int | None = None, cursor: str | None = None) -> Page[KeyEvent]:
    """Who made and revoked those keys, and when."""
    found = call.service.gate.keys.events(call.key)
    return page_of(found, lambda event: f"{event.at:%F %T.%f} {event.key_id}", limit, cursor)


@endpoints.add("DELETE", "/v1/keys/{id}", "admin")
def revoke_key(call: Call, id: str) -> Key:
    """Revoke a key, at once."""
    return call.service.gate.keys.revoke(id, call.key)
