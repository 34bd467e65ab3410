"""The Model Context Protocol: tools for agents, on stdio and over HTTP."""
