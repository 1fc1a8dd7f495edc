"""Compiles a large program file by file, and keeps the results, so that an edit costs little.

`loading` parses only the files that changed, `checking` keeps their interfaces, and `building`
keeps their code. `store` holds all of that on disk, and `driver` joins them. See docs/units.md.
"""
