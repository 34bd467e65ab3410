"""Making the entries of one commit. Nothing here commits."""
