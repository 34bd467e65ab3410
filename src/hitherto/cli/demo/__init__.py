"""`hitherto demo` and its example."""
