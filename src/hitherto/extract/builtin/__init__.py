"""The extractor that needs no model: small stages over a lexicon. It reads English."""
