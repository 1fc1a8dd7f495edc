"""From the typed tree to the IR. `phrases` is the entry."""
