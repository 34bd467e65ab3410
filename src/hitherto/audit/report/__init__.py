"""Audit reports: what was believed at one time, and how two times differ."""
