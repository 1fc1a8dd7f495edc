"""The low IR, which the bytecode emitter and the C printer both read. `passes` is the entry."""
