"""`--default-type`: shows a program the Basis and libraries with another `int` or `word`.

They are compiled once, with the 63-bit types. `retyping` replaces those in each binding that the
program looks up, `conversions` wraps its value to match, and `scalars` converts one number.
"""
