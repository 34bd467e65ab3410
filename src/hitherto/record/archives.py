"""Choosing the store."""

from hitherto.record.folder import FolderArchive
from hitherto.record.store import Archive
from hitherto.settings import Settings


def open_archive(settings: Settings) -> Archive:
    return FolderArchive(settings)
