"""The front end as an editor needs it: it checks text that has errors, and records every name.

    repair      parses any text, by inserting and deleting tokens where it must
    index       the scope that records each declaration and use of a name
    core        the parts of the elaborator for the core language, made to go on after an error
    modules     the same for signatures, structures and functors
    examining   runs those over one file

These are subclasses of the ordinary parser and elaborator, so a compilation never loads them.
"""
