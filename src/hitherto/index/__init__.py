"""SQLite, replayed from the ledger."""
