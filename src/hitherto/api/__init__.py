"""HTTP, MCP and the console."""
