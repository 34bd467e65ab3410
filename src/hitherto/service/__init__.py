"""Keys, job leases, rate limits and the file watcher."""
