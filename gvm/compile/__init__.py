"""From a request to a compiled program, by way of the cache."""
