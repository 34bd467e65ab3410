"""`Hitherto` and `Space`: the only place that commits, and that runs extraction."""
