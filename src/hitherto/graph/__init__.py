"""Kuzu: fact reads and traversal in time."""
