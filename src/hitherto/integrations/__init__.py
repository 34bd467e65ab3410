"""Adapters for agent frameworks. Each is thin over a local or a remote space."""
