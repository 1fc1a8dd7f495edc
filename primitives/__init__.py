"""The table of primitives: all that a back end must supply for the Basis to run.

The Basis names one as `_primitive "int_add"`. Run-time forms that primitives and literals share:

| types                                 | form                                                    |
|---------------------------------------|---------------------------------------------------------|
| int, int8 to int32, char, pointer     | a 63-bit integer                                        |
| word                                  | the signed 63-bit integer with the same bits            |
| word8 to word32                       | a non-negative integer                                  |
| int64, word64                         | a string of 8 bytes, least significant first            |
| intinf                                | a 63-bit integer if it fits, else a string of limbs     |
| string, bytes                         | immutable and mutable bytes                             |

A string of limbs is one 8-byte word holding the sign (1 if negative), then the magnitude in
8-byte limbs, least significant first, the last one not zero.
"""

from __future__ import annotations

from gvm.primitives import control, core, foreign, numbers, system
from gvm.primitives.entry import INLINE, LOWERED

_ENTRIES = core.ENTRIES + numbers.ENTRIES + system.ENTRIES + foreign.ENTRIES + control.ENTRIES
PRIMITIVES = {entry.name: entry for entry in _ENTRIES}
# Those that runtime/ defines, in the order of the VM's table of them.
RUNTIME_FUNCTIONS = [entry.name for entry in _ENTRIES if entry.made not in (INLINE, LOWERED)]

# The exceptions that primitives and failed matches raise.
BUILTIN_EXCEPTIONS = ("Bind", "Match", "Overflow", "Div", "Subscript", "Size", "Domain")
