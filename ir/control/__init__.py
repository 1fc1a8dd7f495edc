"""The passes for programs that capture continuations, or are interrupted. No others load them."""
