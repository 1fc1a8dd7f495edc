"""What the back ends share below the closed IR."""
