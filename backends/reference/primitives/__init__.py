"""The primitives in Python, written apart from the VM's so that the two share no fault.

An entry of the table is a function of the same name in `core` or `numbers`, or a method of
`system.System`. It has one parameter for each of the entry's, and returns `()` for unit. Only the
system calls are shared with the VM, through `runtime/platform`.
"""
