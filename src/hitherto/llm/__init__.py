"""The model client, tokens and embeddings."""
