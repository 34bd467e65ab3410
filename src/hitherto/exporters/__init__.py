"""Markdown pages and other outputs."""
