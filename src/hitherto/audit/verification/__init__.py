"""`verify`: replay the ledger into a scratch index, and compare everything with that."""
