"""From the low IR to an image of bytecode. `emitter` is the entry."""
