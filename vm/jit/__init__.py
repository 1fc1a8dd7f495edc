"""The JIT: hot functions become machine code that uses the interpreter's frames."""
