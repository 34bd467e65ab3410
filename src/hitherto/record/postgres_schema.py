"""Schema changes as named steps, run once each, in order, and remembered."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from psycopg import Connection

from hitherto.errors import UpgradeNeeded

# A step's name and its SQL. A released step never changes: add another.
Steps = Mapping[str, str]

RECORD_STEPS: Steps = {
    "001-commits": """
        CREATE TABLE hitherto_commits (
            space text COLLATE "C" NOT NULL,
            number bigint NOT NULL,
            hash text NOT NULL,
            time bigint NOT NULL,
            last_entry bigint NOT NULL,
            segment integer NOT NULL,
            end_offset bigint NOT NULL,
            last_line bigint NOT NULL,
            body bytea NOT NULL,
            redactions integer NOT NULL DEFAULT 0,
            PRIMARY KEY (space, number)
        );
        CREATE INDEX hitherto_segments ON hitherto_commits (space, segment, number);
        CREATE INDEX hitherto_spaces ON hitherto_commits (space) WHERE number = 1;
        CREATE INDEX hitherto_redacted ON hitherto_commits (space) WHERE redactions > 0;
    """,
    "002-documents": """
        CREATE TABLE hitherto_documents (name text COLLATE "C" PRIMARY KEY, body bytea NOT NULL);
    """,
    "003-reads": """
        CREATE TABLE hitherto_reads (
            space text COLLATE "C" NOT NULL,
            day text COLLATE "C" NOT NULL,
            number bigint GENERATED ALWAYS AS IDENTITY,
            line bytea NOT NULL,
            PRIMARY KEY (space, day, number)
        );
        CREATE TABLE hitherto_reads_cleared (
            space text COLLATE "C" PRIMARY KEY, erasure bigint NOT NULL
        );
    """,
}

_MIGRATIONS = """
    CREATE TABLE hitherto_migrations (
        package text NOT NULL,
        name text NOT NULL,
        applied_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (package, name)
    )
"""


def advisory_key(name: str) -> int:
    return int.from_bytes(sha256(f"hitherto {name}".encode()).digest()[:8], signed=True)


def migrate(connection: Connection[Any], package: str, steps: Steps) -> None:
    """Nodes that start together take turns. A current schema needs no right to create tables."""
    with connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(%s)", [advisory_key("migrations")])
        if connection.execute("SELECT to_regclass('hitherto_migrations')").fetchone() == (None,):
            connection.execute(_MIGRATIONS)
        query = "SELECT name FROM hitherto_migrations WHERE package = %s"
        applied = {name for (name,) in connection.execute(query, [package])}
        if unknown := applied - steps.keys():
            raise UpgradeNeeded(
                f"A later release changed the database's schema ({package} {min(unknown)}). "
                "Upgrade Hitherto on this node."
            )
        for name, sql in steps.items():
            if name not in applied:
                connection.execute(sql.encode())
                connection.execute(
                    "INSERT INTO hitherto_migrations VALUES (%s, %s)", [package, name]
                )
