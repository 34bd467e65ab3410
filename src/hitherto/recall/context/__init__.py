"""Text for a prompt, within a budget of tokens."""
