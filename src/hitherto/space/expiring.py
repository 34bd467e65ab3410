"""Time to live."""

from hitherto.space.base import SpaceBase, operation
from hitherto.space.drafting.expiry import expire_facts
from hitherto.timeline.results import Commit


class Expiring(SpaceBase):
    @operation("writer")
    def expire(
        self, *, dry_run: bool = False, reason: str | None = None, on_behalf_of: str | None = None
    ) -> Commit:
        """End the facts that were not confirmed within their predicate's `ttl`.

        They stay in the history, and one that is stated again begins anew.
        """
        return self._write(expire_facts, reason or "time to live", on_behalf_of, dry_run)
