"""Finds what a unit needs, and closes its functions over what they capture."""
