"""The queue's tables, in the SQL that SQLite and PostgreSQL share."""

# `hitherto_job_spaces` lists the spaces with work, by when each was last served. A reservation
# is a caller that is extracting by itself, while it waits for the answer.
_TABLES = """
    CREATE TABLE hitherto_jobs (
        id text NOT NULL UNIQUE, space text NOT NULL, lane integer NOT NULL, ranges text NOT NULL,
        stored_in bigint NOT NULL, stored_at bigint NOT NULL, created bigint NOT NULL,
        needs_model integer NOT NULL, status text NOT NULL, attempts integer NOT NULL,
        due bigint NOT NULL, error text, position {serial}, owner text
    );
    CREATE INDEX hitherto_jobs_by_space ON hitherto_jobs (space, status, position);
    CREATE INDEX hitherto_jobs_by_lane ON hitherto_jobs (space, lane, status, position);
    CREATE INDEX hitherto_jobs_by_owner ON hitherto_jobs (owner, space) WHERE owner IS NOT NULL;
    CREATE INDEX hitherto_jobs_done ON hitherto_jobs (due) WHERE status = 'done';
    CREATE TABLE hitherto_job_spaces (space text PRIMARY KEY, served bigint NOT NULL);
    CREATE INDEX hitherto_job_spaces_in_turn ON hitherto_job_spaces (served);
    CREATE TABLE hitherto_job_reservations (
        position {serial}, space text NOT NULL, lane integer NOT NULL, owner text NOT NULL
    )
"""
# A job comes to the front once no pending job is before it in its lane. Only those are looked
# at, so a long queue behind one slow call costs nothing.
_FRONTS = """
    ALTER TABLE hitherto_jobs ADD COLUMN at_front integer NOT NULL DEFAULT 1;
    CREATE INDEX hitherto_jobs_at_front ON hitherto_jobs (space, status, at_front, position)
"""


def schema_steps(serial: str) -> dict[str, str]:
    """`serial` is the database's way to declare a key that counts upwards."""
    return {"001-jobs": _TABLES.format(serial=serial), "002-fronts": _FRONTS}
