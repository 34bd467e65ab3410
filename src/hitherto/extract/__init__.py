"""Files to messages, and messages to claims."""
