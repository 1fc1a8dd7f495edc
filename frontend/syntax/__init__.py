"""From tokens to the syntax tree: the grammar, the parser and fixity."""
