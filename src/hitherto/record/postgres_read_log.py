"""The read log of several nodes: one for each space, which outlives every replica."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from hitherto.record.postgres_database import Database

_OF_SPACE = "FROM hitherto_reads WHERE space = %s"
_ROWS_AT_ONCE = 500


class PostgresReadLog:
    """Hold `lock` to change it. Reading needs none."""

    def __init__(self, database: Database, space_id: str) -> None:
        self._database = database
        self._space = space_id

    def lock(self) -> AbstractContextManager[None]:
        return self._database.lock(f"reads {self._space}", "the read log")

    def exists(self) -> bool:
        return bool(self._database.rows(f"SELECT 1 {_OF_SPACE} LIMIT 1", [self._space]))

    def days(self) -> list[str]:
        rows = self._database.rows(f"SELECT DISTINCT day {_OF_SPACE} ORDER BY day", [self._space])
        return [day for (day,) in rows]

    def lines(self, day: str) -> Iterator[bytes]:
        return (line for _, line in self._rows(day))

    def append(self, day: str, line: bytes) -> None:
        insert = "INSERT INTO hitherto_reads (space, day, line) VALUES (%s, %s, %b)"
        self._run(insert, self._space, day, line + b"\n")

    def rewrite(self, change: Callable[[bytes], bytes]) -> None:
        update = "UPDATE hitherto_reads SET line = %b WHERE space = %s AND day = %s AND number = %s"
        for day in self.days():
            for number, line in self._rows(day):
                if (changed := change(line)) != line:
                    self._run(update, changed, self._space, day, number)

    @property
    def cleared(self) -> int:
        query = "SELECT erasure FROM hitherto_reads_cleared WHERE space = %s"
        return next((commit for (commit,) in self._database.rows(query, [self._space])), 0)

    def mark_cleared(self, commit: int) -> None:
        self._run(
            "INSERT INTO hitherto_reads_cleared VALUES (%s, %s) "
            "ON CONFLICT (space) DO UPDATE SET erasure = excluded.erasure",
            self._space,
            commit,
        )

    def delete(self) -> None:
        self._run(f"DELETE {_OF_SPACE}", self._space)
        self._run("DELETE FROM hitherto_reads_cleared WHERE space = %s", self._space)

    def _rows(self, day: str) -> Iterator[tuple[int, bytes]]:
        query = f"SELECT number, line {_OF_SPACE} AND day = %s AND number > %s ORDER BY 1 LIMIT %s"
        last = 0
        while rows := self._database.rows(query, [self._space, day, last, _ROWS_AT_ONCE]):
            yield from ((number, line) for number, line in rows if line)
            last = rows[-1][0]

    def _run(self, query: str, *parameters: object) -> None:
        with self._database.connection() as connection:
            connection.execute(query.encode(), parameters)
