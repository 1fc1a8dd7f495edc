"""The compiler's driver: it runs the passes in order, and caches what they make."""
