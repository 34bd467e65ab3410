"""`Space.verify`."""

from contextlib import nullcontext, suppress

from hitherto.errors import LedgerDamaged
from hitherto.space.base import SpaceBase, operation
from hitherto.space.bulk import rare_collections
from hitherto.timeline.verification import Verification


class Verifying(SpaceBase):
    @operation("reader")
    def verify(self, head: str | None = None) -> Verification:
        """Check the ledger's chain, and that facts, quotes, indexes and pages agree with it.

        Damage is reported, never raised or repaired. `head` is a hash that was kept elsewhere: it
        must be the head's or an earlier commit's.
        """
        from hitherto.audit.verification.verifier import verify

        with self._store() as store, rare_collections():
            if not self._deployment.replicas:
                return verify(store, head)
            # A copy may lag behind an erasure, or be of a space that was deleted since. If
            # another node does either meanwhile, a second try keeps it waiting.
            for others_wait in (nullcontext(), store.ledger.lock()):
                with others_wait:
                    with suppress(LedgerDamaged), store.snapshot():
                        pass
                    if (report := verify(store, head)).ok:
                        break
            return report
