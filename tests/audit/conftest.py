from tests.support.auditing import clock, db, space

__all__ = ["clock", "db", "space"]
