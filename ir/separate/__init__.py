"""Compiles each unit of a program apart from the others, so that its code can be kept."""
