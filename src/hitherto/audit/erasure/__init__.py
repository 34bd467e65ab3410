"""Planning an erasure: which entries go. Nothing here commits."""
