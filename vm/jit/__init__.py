"""The JIT: hot functions become machine code that uses the interpreter's frames."""

LENGTH_BYTES = 4  # The helper writes each piece after its length.
