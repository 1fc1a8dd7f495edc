"""Translates the compiler's passes from annotated Python to typed Cython.

Left to itself Cython makes such code little faster, since every field is still found by name and
every call still packs its arguments. So slotted classes become `cdef` classes; each function gains
a `cdef` twin that calls go to directly; and locals get the types that the annotations imply. What
cannot be inferred stays a Python object and behaves as before.

A class that an annotation names is checked at run time. None passes for any class, and using it as
one raises, as in Python.
"""
