"""Prompt-ready context, and questions in plain words."""
