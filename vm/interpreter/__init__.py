"""Loads images, and runs their ops."""
