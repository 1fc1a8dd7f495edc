"""The built-in collectors."""
