# translate: cython, machine-int
"""Descriptions of types, by which basis/extensions/show.sml prints values.

A description is words between spaces: one type, then the datatypes that it reaches.

    type     ::= "?" | "fn" | "bool" | "exn" | "int" | "word8" | "substring" | "time" | ...
               | ("list" | "vector" | "array" | "array2" | "ref") type
               | "tuple" count type... | "record" count (label type)...
               | "data" index count type... | "parameter" index
    datatype ::= count (name fixity ("none" | type))...
"""

from __future__ import annotations

from gvm.frontend.statics.builtin import BUILTIN_NAMES
from gvm.frontend.statics.types import ARROW, BasisName, Type, TypeName, is_tuple, resolve

_BUILTIN_WORDS = {head: name for name, head in BUILTIN_NAMES.items()}
_BASIS_WORDS = {
    "substring": "substring",
    "Time.time": "time",
    "CharArray.array": "char_array",
    "Word8Array.array": "byte_array",
    "Word8Vector.vector": "byte_vector",
}

# A type can be exponentially larger than its program. Parts past this many words print as `?`.
_MOST_WORDS = 5_000


def describe(subject: Type, fixities: dict[str, int] | None = None) -> bytes:
    """Constructors are shown as infix only if `fixities` says so."""
    description = _Description()
    description.add(subject, [])
    for head in description.datatypes:  # It grows as we go.
        description.add_datatype(head, fixities or {})
    return " ".join(description.words).encode()


class _Description:
    __slots__ = ("datatypes", "indexes", "words")

    def __init__(self) -> None:
        self.words: list[str] = []
        self.datatypes: list[TypeName] = []
        self.indexes: dict[TypeName, int] = {}

    def add(self, original: Type, parameters: list[Type]) -> None:
        subject: Type = resolve(original)
        head: TypeName = subject.head
        words = self.words
        if len(words) > _MOST_WORDS:
            words.append("?")
            return
        if head in _BUILTIN_WORDS:
            words.append(_BUILTIN_WORDS[head])
        elif isinstance(head, BasisName) and head.name in _BASIS_WORDS:
            words.append(_BASIS_WORDS[head.name])
        elif is_tuple(head):
            words += ["tuple", str(head.arity)]
        elif head.labels is not None:
            words += ["record", str(head.arity)]
            for index, label in enumerate(head.labels):
                words.append(label)
                self.add(subject.arguments[index], parameters)
            return
        elif head.cases:
            if head not in self.indexes:
                self.indexes[head] = len(self.datatypes)
                self.datatypes.append(head)
            words += ["data", str(self.indexes[head]), str(head.arity)]
        elif subject in parameters:
            words += ["parameter", str(parameters.index(subject))]
        else:
            words.append("fn" if head is ARROW else "?")
            return
        for argument in subject.arguments:
            self.add(argument, parameters)

    def add_datatype(self, head: TypeName, fixities: dict[str, int]) -> None:
        self.words.append(str(len(head.cases)))
        for name, argument in head.cases.items():
            self.words += [name, str(fixities.get(name, 0))]
            if argument is None:
                self.words.append("none")
            else:
                self.add(argument, head.parameters)
