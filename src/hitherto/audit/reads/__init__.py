"""The read log: who asked what, and what they were told."""
