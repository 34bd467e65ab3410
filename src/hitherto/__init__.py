"""Temporal knowledge-graph memory with an auditable markdown record."""
