"""Questions in plain words, answered by typed reads."""
