"""The one way in: from an `Authorization` header to a key, and from a key to its spaces."""

import math

from hitherto.errors import RateLimited, Unauthorized
from hitherto.service.access import Key
from hitherto.service.keys import Keys
from hitherto.service.rates import LocalRates, Rates
from hitherto.space.base import Role
from hitherto.space.database import Hitherto
from hitherto.space.space import Space


class Gate:
    def __init__(self, db: Hitherto, rates: Rates | None = None) -> None:
        self.db = db
        self.keys = Keys(db)
        self._rates = rates or LocalRates()

    def authenticate(self, authorization: str | None) -> Key:
        """The key in a `Bearer KEY` header. This counts as one request against its rate limit."""
        key = self.keys.check(bearer_secret(authorization))
        if usual := self.db.settings.rate_limit:
            limit = key.rate_limit or usual
            if wait := self._rates.take(key.id, limit):
                raise RateLimited(
                    f"The key may make {limit:,} requests a minute. "
                    f"Try again in {math.ceil(wait)} s.",
                    wait,
                )
        return key

    def authorize(self, key: Key, role: Role, space_id: str) -> Space:
        """The space, if the key has `role` in it. Its commits are recorded as the key's."""
        key.require(role, space_id)
        return self.db.space(space_id, actor=key.id)

    def space_ids(self, key: Key, role: Role = "reader", prefix: str = "") -> list[str]:
        """The spaces that hold anything and in which the key has `role`, sorted."""
        return [one for one in self.db.space_ids(prefix) if key.allows(role, one)]


def bearer_secret(authorization: str | None) -> str:
    scheme, _, secret = (authorization or "").strip().partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise Unauthorized("Send a key, in the header Authorization: Bearer KEY.")
    return secret.strip()
