"""What only executables link: their start, stacks and end."""
