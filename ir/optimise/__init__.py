"""Passes from IR to better IR. `optimiser` is the entry."""
