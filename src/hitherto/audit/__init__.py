"""Proving, correcting and erasing the record."""
