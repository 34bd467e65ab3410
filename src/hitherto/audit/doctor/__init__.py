"""`doctor`: what needs attention in a space, and the commands that deal with it."""
