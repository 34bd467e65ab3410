"""Taking people's edits of the pages into the ledger."""

from collections.abc import Sequence

from hitherto.audit.sync_report import SyncReport
from hitherto.errors import InvalidInput
from hitherto.space.base import SpaceBase, operation
from hitherto.space.reading import listed


class Syncing(SpaceBase):
    @operation("writer")
    def sync(
        self,
        *,
        paths: Sequence[str] | None = None,
        dry_run: bool = False,
        accept_deletes: bool = False,
        reason: str | None = None,
        on_behalf_of: str | None = None,
    ) -> SyncReport:
        """Commit the edits made by hand to fact files, note files and ontology.yaml.

        A missing file is restored, unless `accept_deletes` retracts it. A broken file, or one that
        conflicts with a later commit, is reported and left alone. `paths` limits it to some files.
        """
        from hitherto.space.sync_run import SyncRun

        if self._settings.database_url:
            raise InvalidInput(
                "With HITHERTO_DATABASE_URL set, a space's folder is a read-only copy, so edits "
                "to it are not synced. Use `correct`, `add_note` or `set_ontology`."
            )
        only = None if paths is None else set(listed(paths))
        with self._writer(reason, on_behalf_of) as writer:
            if not writer.store.folder.is_dir():
                return SyncReport(number=0, recorded_at=None, dry_run=dry_run)
            return SyncRun(writer, only, dry_run, accept_deletes).run()
