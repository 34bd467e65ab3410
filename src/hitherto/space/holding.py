"""Legal holds. While a space has one, nothing in it can be erased."""

from hitherto.errors import Conflict, InvalidInput, NotFound
from hitherto.index.view import View
from hitherto.space.base import SpaceBase, operation
from hitherto.space.drafting.draft import Draft
from hitherto.timeline.erasures import Hold
from hitherto.timeline.results import Commit, Page


def standing_holds(view: View) -> dict[int, Hold]:
    """By entry."""
    released = {fields["hold"] for _, _, fields in view.documents("release")}
    return {
        entry: _hold(view, since)
        for entry, since, _ in view.documents("hold")
        if entry not in released
    }


def check_not_held(view: View) -> None:
    if ids := [hold.id for hold in standing_holds(view).values()]:
        raise Conflict(
            f"Nothing was erased: the space is under a legal hold ({', '.join(ids)}). "
            "Release it first."
        )


def _hold(view: View, number: int) -> Hold:
    commit = view.commit(number)
    return Hold(
        id=f"hold-{number}",
        commit=number,
        recorded_at=commit.recorded_at,
        actor=commit.actor,
        reason=commit.reason,
        on_behalf_of=commit.on_behalf_of,
    )


class Holding(SpaceBase):
    @operation("admin")
    def hold(self, reason: str | None = None, *, on_behalf_of: str | None = None) -> Hold:
        """Refuse every erasure, retention included, until this hold is released."""
        commit = self._write(lambda draft: draft.add("hold", {}), reason, on_behalf_of)
        with self._read() as reading:
            return _hold(reading.head, commit.number)

    @operation("admin")
    def release(
        self,
        hold_id: str | None = None,
        *,
        reason: str | None = None,
        on_behalf_of: str | None = None,
    ) -> Commit:
        """Lift a legal hold. Its id is needed only if there are several."""

        def fill(draft: Draft) -> None:
            entries = {hold.id: entry for entry, hold in standing_holds(draft.view).items()}
            if not entries:
                raise NotFound("The space is under no hold.")
            if hold_id is None and len(entries) > 1:
                raise InvalidInput(f"Say which hold to release: {', '.join(entries)}")
            if hold_id is not None and hold_id not in entries:
                raise NotFound(f"There is no such hold. Those in force: {', '.join(entries)}")
            draft.add("release", {"hold": entries[hold_id or next(iter(entries))]})

        return self._write(fill, reason, on_behalf_of)

    @operation("admin")
    def holds(self) -> Page[Hold]:
        """The legal holds in force."""

        def read() -> Page[Hold]:
            with self._read() as reading:
                return Page(standing_holds(reading.head).values(), commit=reading.head.known)

        with self._store() as store:
            return store.repairing(read)
