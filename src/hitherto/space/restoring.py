"""Restoring a backup. Each space is checked, and erased from again, before it is put in place."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import count, takewhile
from pathlib import Path

from pydantic import ValidationError

from hitherto.audit.erasure.plan import Plan
from hitherto.audit.erasure.repeating import entries_in, plan_from
from hitherto.audit.verification.verifier import verify
from hitherto.errors import Conflict, InvalidInput, LedgerDamaged, LimitExceeded, NotFound
from hitherto.record import disk, receipts
from hitherto.record.backup_file import BackupReader
from hitherto.record.commits import Fields, segment_path
from hitherto.record.copying import copy_ledger
from hitherto.space import defaults
from hitherto.space.backups import SERVICE, segment_name
from hitherto.space.committing import Author, Writer
from hitherto.space.deleting import STAGE, stage_lock
from hitherto.space.deployment import Deployment
from hitherto.space.drafting.draft import Draft
from hitherto.space.erasing import erase_planned
from hitherto.timeline.backups import Backup, Restored, SpaceCopy


def restore(
    deployment: Deployment, path: Path, chosen: list[str] | None, later: Path | None, actor: str
) -> Restored:
    if later and not later.is_dir():
        raise InvalidInput(f"receipts: {later} is not a folder.")
    with closing(BackupReader(path)) as backup:
        try:
            made = Backup.model_validate(backup.manifest | {"path": str(path)})
        except ValidationError as error:
            raise backup.damaged(f"its manifest lacks {error.errors()[0]['loc']}") from None
        copies = {copy.id: copy for copy in made.spaces}
        for missing in (name for name in chosen or () if name not in copies):
            raise NotFound(f"{path} holds no space {missing!r}.")
        wanted = list(copies.values()) if chosen is None else [copies[name] for name in chosen]
        _check_free(deployment, [copy.id for copy in wanted])
        with _stage(deployment, backup) as stage:
            run = _Restore(deployment, stage, backup, Restored(created_at=made.created_at))
            run.gather_receipts(later)
            for copy in wanted:
                run.prepare(copy, actor)
            run.install(with_shared=chosen is None)
        return run.report


def _check_free(deployment: Deployment, space_ids: list[str]) -> None:
    archive = deployment.archive
    taken = [name for name in space_ids if archive.ledger(name).exists()]
    if taken and deployment.database:
        raise Conflict(
            f"Nothing was restored, since a restore never overwrites: {', '.join(taken[:20])}. "
            "Choose other spaces, or use a new database."
        )
    if not deployment.database:
        taken += [n for n in space_ids if n not in taken and disk.names_in(archive.folder(n))]
    if taken:
        raise Conflict(
            f"Nothing was restored, since a restore never overwrites: {', '.join(taken[:20])}. "
            f"Move {archive.folder(taken[0])} aside, choose other spaces, or use a new data folder."
        )


@contextmanager
def _stage(deployment: Deployment, backup: BackupReader) -> Iterator[Deployment]:
    """A data folder of its own, on the same disk, that no one else reads."""
    folder = deployment.settings.data / STAGE
    with stage_lock(deployment.settings, deployment.settings.lock_timeout):
        disk.remove_tree(folder)
        if backup.size() > shutil.disk_usage(folder.parent).free:
            raise LimitExceeded(f"{backup.path} unpacks to more than the disk has free.")
        alone = {"data": folder, "database_url": None, "git": False, "embed_in_background": False}
        stage = Deployment(deployment.settings.model_copy(update=alone), deployment.clock)
        try:
            with closing(stage):
                yield stage
        finally:
            disk.remove_tree(folder)


class _Restore:
    def __init__(
        self, deployment: Deployment, stage: Deployment, backup: BackupReader, report: Restored
    ) -> None:
        self.deployment, self.stage, self.backup, self.report = deployment, stage, backup, report
        # The stage gathers every receipt, and hands them on once all has been checked.
        self._uuids: set[str] = set()

    def gather_receipts(self, later: Path | None) -> None:
        for name in self.backup.files:
            uuid = name.removeprefix(f"{receipts.FOLDER}/").removesuffix(".jsonl")
            if receipts.is_uuid(uuid):
                self._gather(uuid, receipts.parse_receipts(self.backup.text(name), name))
        if later and (later / receipts.FOLDER).is_dir():
            later /= receipts.FOLDER
        for file in sorted(later.glob("*.jsonl")) if later else ():
            if receipts.is_uuid(file.stem):
                text = file.read_bytes().decode("utf-8-sig", errors="replace")
                self._gather(file.stem, receipts.parse_receipts(text, str(file)))

    def _gather(self, uuid: str, found: list[Fields]) -> None:
        receipts.keep_receipts(self.stage.archive, uuid, found)
        self._uuids.add(uuid)

    def prepare(self, copy: SpaceCopy, actor: str) -> None:
        folder = self.stage.archive.folder(copy.id)
        names = map(partial(segment_name, copy.id), count(1))
        for number, name in enumerate(takewhile(self.backup.files.__contains__, names), 1):
            self.backup.extract(name, folder / segment_path(number))
        uuid = self._checked(copy)
        self._gather(uuid, receipts.read_receipts(self.deployment.archive, uuid))
        found = receipts.read_receipts(self.stage.archive, uuid)
        if any(receipt["target"] == "space" for receipt in found):
            self.report.deleted.append(copy.id)
            return
        with self.stage.store(copy.id) as store:
            author = Author(actor, "A restore applied this erasure again.")
            writer = Writer(store, self.stage.defaults, self.stage.clock, author)
            for receipt in sorted(found, key=lambda receipt: receipt["time"]):
                erased = erase_planned(writer, partial(_plan, receipt))
                self.report.erasures += erased.commit is not None
            head = store.ledger.head()
        self.report.spaces.append(SpaceCopy(id=copy.id, commit=head.commit, hash=head.hash))

    def _checked(self, copy: SpaceCopy) -> str:
        """Replay the whole ledger, which checks every hash and stub. Gives the space's UUID."""
        try:
            with self.stage.store(copy.id) as store, store.snapshot() as head:
                space, is_whole = head.space, store.ledger.head().hash == copy.hash
        except LedgerDamaged as error:
            raise self.backup.damaged(f"the space {copy.id!r} is damaged ({error})") from None
        if not is_whole or space.get("id") != copy.id or not receipts.is_uuid(space.get("uuid")):
            raise self.backup.damaged(f"the space {copy.id!r} is not the one in its manifest")
        # The ledger is as it was written, so anything else is no reason to withhold the data.
        with self.stage.store(copy.id) as store:
            for problem in verify(store, copy.hash).problems[:1]:
                self.report.warnings.append(f"The space {copy.id!r}: {problem.message}")
        return str(space["uuid"])

    def install(self, with_shared: bool) -> None:
        stage, report = self.stage, self.report
        shared = [n for n in (defaults.DOCUMENT, SERVICE) if with_shared and n in self.backup.files]
        stage.close()
        for name in shared:
            self.backup.extract(name, stage.settings.data / name)
        for uuid in sorted(self._uuids):
            found = receipts.read_receipts(stage.archive, uuid)
            receipts.keep_receipts(self.deployment.archive, uuid, found)
        for name in shared:
            if self._install_service() if name == SERVICE else self._install_document(name):
                report.shared.append(name)
            else:
                report.warnings.append(f"{name} is there already, and was left as it is.")
        for copy in report.spaces:
            self._install_space(copy.id)

    def _install_space(self, space_id: str) -> None:
        archive = self.deployment.archive
        with archive.ledger(space_id).lock():
            _check_free(self.deployment, [space_id])
            if self.deployment.settings.database_url:
                copy_ledger(self.stage.archive.ledger(space_id), archive.ledger(space_id))
                return
            folder = archive.folder(space_id)
            disk.remove_tree(folder)
            disk.make_folder(folder.parent)
            self.stage.archive.folder(space_id).rename(folder)
            disk.sync_folder(folder.parent)

    def _install_document(self, name: str) -> bool:
        text = self.backup.text(name)
        self.deployment.archive.update_document(name, lambda present: present or text)
        return self.deployment.archive.read_document(name) == text

    def _install_service(self) -> bool:
        deployment = self.deployment
        if deployment.service.exists():
            return False
        for suffix in ("-wal", "-shm"):
            Path(f"{deployment.service.file}{suffix}").unlink(missing_ok=True)
        (self.stage.settings.data / SERVICE).replace(deployment.service.file)
        for space_id in self.report.deleted:
            deployment.queue.forget(space_id)
        self.report.warnings.append("Keys are as they were at the backup: revoke any again.")
        if deployment.database:
            self.report.warnings.append("Run `hitherto migrate postgres` to put the keys in use.")
        return True


def _plan(receipt: Fields, draft: Draft) -> Plan:
    return plan_from(draft.view, receipt, entries_in(draft.view, receipt))
