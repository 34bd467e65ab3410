"""The extractor that asks a model, and checks what it says."""
