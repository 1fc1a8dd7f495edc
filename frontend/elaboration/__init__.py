"""Elaboration: the static semantics of the Definition, from syntax tree to typed tree.

Each kind of phrase has a class, whose slots name the tables and the other parts that it uses:

    TypeExpressions <- Patterns <- Expressions <- Declarations <- Modules
                    <- Datatypes <- Signatures

The grammar is recursive, so four calls go against these arrows. They pass through
`context.Recursion`. Numbers in parentheses are those of the Definition's rules.
"""
