"""The tables of keys and of changes to them, in SQL that SQLite and PostgreSQL both read."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any, Literal, Protocol

from hitherto.service.access import Key
from hitherto.space.deployment import Deployment
from hitherto.timeline.results import Result

STEPS = {
    "001-keys": """
        CREATE TABLE hitherto_keys (
            id text PRIMARY KEY, hash text NOT NULL UNIQUE, fields text NOT NULL
        )
    """,
    "002-key-log": """
        CREATE TABLE hitherto_key_log (id text PRIMARY KEY, fields text NOT NULL)
    """,
    "003-key-salt": "ALTER TABLE hitherto_keys ADD COLUMN salt text",
}
_INSERT = "INSERT INTO hitherto_keys VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"
_UPDATE = "UPDATE hitherto_keys SET fields = ? WHERE id = ?"
Action = Literal["created", "revoked", "replaced"]


class KeyEvent(Result):
    """A key was made or revoked, or `HITHERTO_ADMIN_KEY` replaced its secret."""

    at: datetime
    action: Action
    key_id: str
    actor: str


class Connection(Protocol):
    def execute(self, query: str, parameters: Sequence[Any], /) -> Any: ...


class Database(Protocol):
    """What keys need of a database. Parameters are written `?`."""

    def add_schema(self, package: str, steps: dict[str, str], /) -> None: ...

    def rows(self, query: str, parameters: Sequence[Any] = (), /) -> Sequence[Any]: ...

    def transaction(self) -> AbstractContextManager[Connection]: ...


def open_key_store(deployment: Deployment) -> "KeyStore":
    """In PostgreSQL if the ledgers are, else in the data folder."""
    if deployment.database is None:
        return KeyStore(deployment.service)
    from hitherto.service.postgres import PostgresKeyDatabase

    return KeyStore(PostgresKeyDatabase(deployment.database))


class KeyStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        database.add_schema("keys", STEPS)

    def with_hash(self, secret_hash: str) -> Key | None:
        return next(iter(self._keys("WHERE hash = ?", secret_hash)), None)

    def with_id(self, key_id: str) -> Key | None:
        return next(iter(self._keys("WHERE id = ?", key_id)), None)

    def all(self) -> list[Key]:
        return sorted(self._keys(""), key=lambda key: (key.created_at, key.id))

    def events(self) -> list[KeyEvent]:
        rows = self._database.rows("SELECT fields FROM hitherto_key_log ORDER BY id")
        return [KeyEvent.model_validate_json(row[0]) for row in rows]

    def salt(self, key_id: str) -> str:
        (row,) = self._database.rows("SELECT salt FROM hitherto_keys WHERE id = ?", [key_id])
        return str(row[0])

    def add(self, key: Key, event: KeyEvent, secret_hash: str, salt: str) -> bool:
        """False, with nothing changed, if there is a key with this id."""
        with self._database.transaction() as db:
            row = [key.id, secret_hash, key.model_dump_json(), salt]
            if is_new := bool(db.execute(_INSERT, row).rowcount):
                _log(db, event)
        return is_new

    def save(self, key: Key, event: KeyEvent, secret_hash: str | None = None) -> None:
        """Store a key and log why, both or neither. With no hash, its secret stays as it is."""
        fields = key.model_dump_json()
        with self._database.transaction() as db:
            if secret_hash is None:
                db.execute(_UPDATE, [fields, key.id])
            else:
                db.execute(
                    "INSERT INTO hitherto_keys VALUES (?, ?, ?, NULL) ON CONFLICT (id) "
                    "DO UPDATE SET hash = excluded.hash, fields = excluded.fields",
                    [key.id, secret_hash, fields],
                )
            _log(db, event)

    def copy_from(self, source: "KeyStore") -> tuple[int, list[str]]:
        """Add its keys, revocations and log. Gives how many keys changed, and those that clash."""
        changed, clashes = 0, []
        for row in source._database.rows("SELECT id, hash, fields, salt FROM hitherto_keys"):
            key = Key.model_validate_json(row[2])
            with self._database.transaction() as db:
                changed += db.execute(_INSERT, row).rowcount
            if (here := self.with_hash(row[1])) is None or here.id != key.id:
                clashes.append(key.id)
            elif key.revoked_at and not here.revoked_at:
                with self._database.transaction() as db:
                    changed += db.execute(_UPDATE, [row[2], key.id]).rowcount
        events = [event for event in source.events() if event.key_id not in clashes]
        with self._database.transaction() as db:
            for event in events:
                _log(db, event)
        return changed, clashes

    def _keys(self, condition: str, *parameters: str) -> list[Key]:
        rows = self._database.rows(f"SELECT fields FROM hitherto_keys {condition}", parameters)
        return [Key.model_validate_json(row[0]) for row in rows]


def _log(db: Connection, event: KeyEvent) -> None:
    event_id = f"{event.at.isoformat(timespec='microseconds')} {event.key_id} {event.action}"
    sql = "INSERT INTO hitherto_key_log VALUES (?, ?) ON CONFLICT DO NOTHING"
    db.execute(sql, [event_id, event.model_dump_json()])
