"""A large graph's file, its lock and its seal.

The engine can crash the process on a damaged file, so a file is opened only when it matches its
seal: the position and checksum written after a clean close.
"""

import hashlib
import json
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from hitherto.graph.loading import Position
from hitherto.settings import MB

if TYPE_CHECKING:
    from filelock import BaseFileLock

# Raise it when the tables change.
FORMAT = 2


class GraphFiles:
    """Call `acquire` before anything that reads or writes."""

    def __init__(self, folder: Path, engine: str) -> None:
        self._folder = folder
        self._engine = engine
        self._lock: BaseFileLock | None = None

    def exist(self) -> bool:
        return any(self._folder.glob("graph-*"))

    def acquire(self) -> bool:
        """False when another process owns the files, or the folder cannot be written."""
        if self._lock is None:
            from filelock import FileLock

            lock = FileLock(self._folder / "graph.lock", thread_local=False)
            try:
                lock.acquire(blocking=False)
            except OSError:
                return False
            self._lock = lock
        return True

    def release(self) -> None:
        if self._lock is not None:
            self._lock.release()
            self._lock = None

    def database(self, epoch: str) -> Path:
        # Named by epoch, so that a process which outlives a rebuild cannot touch the new file.
        name = hashlib.sha256(f"{FORMAT} {self._engine} {epoch}".encode()).hexdigest()[:16]
        return self._folder / f"graph-{name}.{self._engine}"

    def sealed(self, epoch: str) -> Position | None:
        """The position of this epoch's file, if it is exactly as it was closed."""
        if Path(f"{self.database(epoch)}.wal").exists():
            return None
        try:
            seal = json.loads(self._seal(epoch).read_bytes())
            position = Position(*seal["position"])
            intact = position.epoch == epoch and seal["checksum"] == self._checksum(position)
        except (OSError, ValueError, KeyError, TypeError):
            return None
        return position if intact else None

    def seal(self, position: Position) -> None:
        seal = {"position": position, "checksum": self._checksum(position)}
        self._seal(position.epoch).write_text(json.dumps(seal), encoding="ascii")

    def unseal(self, epoch: str) -> None:
        self._seal(epoch).unlink(missing_ok=True)

    def delete(self) -> None:
        for path in self._folder.glob("graph-*"):
            path.unlink(missing_ok=True)

    def _seal(self, epoch: str) -> Path:
        return self.database(epoch).with_suffix(".json")

    def _checksum(self, position: Position) -> int:
        checksum = zlib.crc32(json.dumps(position).encode())
        with self.database(position.epoch).open("rb") as file:
            while block := file.read(MB):
                checksum = zlib.crc32(block, checksum)
        return checksum
