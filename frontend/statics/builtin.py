# translate: cython, machine-int
"""The types that the language itself or the primitive table names, and the overloading classes."""

from __future__ import annotations

from gvm.frontend.statics.types import (
    ALWAYS,
    NEVER,
    NO_TYPES,
    WITH_ARGUMENTS,
    BasisName,
    Type,
    TypeName,
    resolve,
    tuple_type,
)
from gvm.frontend.typed import NO_ARGUMENT, Constructor

# By the names that privileged code uses.
BUILTIN_NAMES: dict[str, TypeName] = {}


def _builtin(name: str, arity: int = 0, equality: int = WITH_ARGUMENTS, shown: str = "") -> Type:
    head = BUILTIN_NAMES[name] = TypeName(shown or name, arity, equality, 0, None)
    return Type(head, NO_TYPES, 0)


INT = _builtin("int")
REAL = _builtin("real", equality=NEVER)
REAL32 = _builtin("real32", equality=NEVER, shown="Real32.real")  # A real that fits in a single.
WORD = _builtin("word")
CHAR = _builtin("char")
STRING = _builtin("string")
INTINF = _builtin("intinf", shown="IntInf.int")
INT64 = _builtin("int64", shown="Int64.int")
WORD64 = _builtin("word64", shown="Word64.word")
BOOL = _builtin("bool")
EXN = _builtin("exn", equality=NEVER)
BYTES = _builtin("bytes", shown="CharArray.array")
POINTER = _builtin("pointer", shown="MLton.Pointer.t")  # An integer that holds an address.
UNIT = tuple_type([])
LIST = _builtin("list", 1).head
VECTOR = _builtin("vector", 1).head
REF = _builtin("ref", 1, ALWAYS).head
ARRAY = _builtin("array", 1, ALWAYS).head
# No signature can say that `real Array2.array` admits equality. The Basis makes it of a record.
ARRAY2 = _builtin("array2", 1, ALWAYS, shown="Array2.array").head

# The number of bits in each fixed-size integer and word.
INT_BITS = {INT.head: 63, INT64.head: 64}
WORD_BITS = {WORD.head: 63, WORD64.head: 64}
for _bits in (8, 16, 31, 32):
    INT_BITS[_builtin(f"int{_bits}", shown=f"Int{_bits}.int").head] = _bits
    WORD_BITS[_builtin(f"word{_bits}", shown=f"Word{_bits}.word").head] = _bits

# Users reach these only through structures.
PRIVATE_TYPES = [name for name, head in BUILTIN_NAMES.items() if head.name != name]

# The types that take part in overloading. Of several that remain possible, the first is taken.
SCALARS = [INT, REAL, WORD, CHAR, STRING, INTINF, REAL32]
SCALARS += [Type(h, NO_TYPES, 0) for h in [*INT_BITS, *WORD_BITS] if h not in (INT.head, WORD.head)]
CHOICE = {scalar.head: 1 << index for index, scalar in enumerate(SCALARS)}
INT_CHOICES = sum([CHOICE[head] for head in [*INT_BITS, INTINF.head]])
WORD_CHOICES = sum([CHOICE[head] for head in WORD_BITS])
REAL_CHOICES = CHOICE[REAL.head] | CHOICE[REAL32.head]

_LEAF_NAMES = {head: name for name, head in BUILTIN_NAMES.items() if not head.arity}
_SEALED_NAMES = {
    "Word8Array.array": "bytes",
    "CharArray.array": "bytes",
    "Word8Vector.vector": "byte_vector",
}


def leaf_name(head: TypeName) -> str:
    """What a type without parts is made of, if the run-time system knows; else ""."""
    if isinstance(head, BasisName):
        return _SEALED_NAMES.get(head.name, "")
    return _LEAF_NAMES.get(head, "")


def is_option(head: TypeName) -> bool:
    """Is it the Basis's `option`? A user's datatype may have the same names."""
    if not (isinstance(head, BasisName) and list(head.cases) == ["NONE", "SOME"]):
        return False
    some = head.cases["SOME"]
    return head.cases["NONE"] is None and some is not None and head.parameters == [resolve(some)]


def default_choice(choices: int) -> Type:
    return SCALARS[(choices & -choices).bit_length() - 1]


def make_constructors(type_name: str, fields: dict[str, int]) -> list[Constructor]:
    """A datatype's constructors, given the `Constructor.fields` of each."""
    siblings: list[Constructor] = []
    for name in sorted(fields):
        siblings.append(Constructor(name, type_name, len(siblings), fields[name], siblings))
    return siblings


FALSE, TRUE = make_constructors("bool", {"false": NO_ARGUMENT, "true": NO_ARGUMENT})
CONS, NIL = make_constructors("list", {"::": 2, "nil": NO_ARGUMENT})
