"""A space's pages on disk. They can be rendered again, so nothing here waits for an fsync."""

# ruff: noqa: PTH  (pathlib would double the cost of a page)

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from hitherto.record.disk import BINARY, unavailable

DRAFT = ".page.tmp"
# A killed process writes all or none of one memory page.
_ATOMIC_BYTES = 4096
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | BINARY


def is_blank(data: bytes | None) -> bool:
    """Missing, or what a crash leaves of a file that was being made."""
    return data is None or not data.strip(b"\0")


class Files:
    """Paths are relative to the space's folder, with `/` between their parts."""

    def __init__(self, folder: Path) -> None:
        self.root = f"{folder}/"

    def read(self, path: str) -> bytes | None:
        try:
            with open(self.root + path, "rb", buffering=0) as file:
                return file.readall()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise unavailable("read", path, error) from error

    def write(self, path: str, text: str, keep: Callable[[bytes], bool] | None = None) -> bool:
        """Make the file hold `text`, unless `keep` accepts what it holds. False if it was kept."""
        data, target = text.encode(), self.root + path
        try:
            if len(data) <= _ATOMIC_BYTES and _create(target, data):
                return True
            old = self.read(path)
            if old == data:
                return True
            if keep and old and not is_blank(old) and keep(old):
                return False
            if old is None:
                os.makedirs(os.path.dirname(target), exist_ok=True)
            while not _create(self.root + DRAFT, data):
                os.unlink(self.root + DRAFT)
            os.replace(self.root + DRAFT, target)
        except OSError as error:
            raise unavailable("write", target, error) from error
        return True

    def remove(self, path: str) -> None:
        """Also its folders, once empty: their names may hold an entity's."""
        try:
            os.unlink(self.root + path)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise unavailable("remove", path, error) from error
        with suppress(OSError):
            while path := path.rpartition("/")[0]:
                os.rmdir(self.root + path)

    def walk(self, folder: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
        """Every file under `folder`, hidden ones included. Links to folders are not followed."""
        try:
            with os.scandir(self.root + folder) as found:
                entries = sorted(found, key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise unavailable("read", folder, error) from error
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from self.walk(f"{folder}/{entry.name}")
            elif entry.is_file():
                yield f"{folder}/{entry.name}", entry


def _create(target: str, data: bytes) -> bool:
    """False if there is such a file already."""
    try:
        descriptor = os.open(target, _CREATE, 0o666)
    except FileExistsError:
        return False
    except FileNotFoundError:
        try:
            os.mkdir(os.path.dirname(target))
        except FileNotFoundError:
            os.makedirs(os.path.dirname(target))
        return _create(target, data)
    try:
        try:
            while data:
                data = data[os.write(descriptor, data) :]
        finally:
            os.close(descriptor)
    except BaseException:
        os.unlink(target)
        raise
    return True
