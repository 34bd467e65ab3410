"""The public models, bounds and dates, the ontology and the reconciler. No I/O, no clock."""
