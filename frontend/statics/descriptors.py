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
_MOST_WORDS_IN_BRIEF = 300


def describe(subject: Type, fixities: dict[str, int] | None = None) -> bytes:
    """Constructors are shown as infix only if `fixities` says so."""
    return _Description(_MOST_WORDS).whole(subject, [], fixities or {})


def describe_briefly(subject: Type) -> bytes:
    """For where a program may hold hundreds, and is not likely to use one."""
    return _Description(_MOST_WORDS_IN_BRIEF).whole(subject, [], {})


def describe_scheme(subject: Type, variables: list[Type]) -> bytes:
    """Each of the `variables` is the parameter of its index."""
    return _Description(_MOST_WORDS).whole(subject, variables, {})


class _Description:
    __slots__ = ("datatypes", "indexes", "most_words", "words")

    def __init__(self, most_words: int) -> None:
        self.most_words = most_words
        self.words: list[str] = []
        self.datatypes: list[TypeName] = []
        self.indexes: dict[TypeName, int] = {}

    def whole(self, subject: Type, parameters: list[Type], fixities: dict[str, int]) -> bytes:
        self.add(subject, parameters)
        for head in self.datatypes:  # It grows as we go.
            self.add_datatype(head, fixities)
        return " ".join(self.words).encode()

    def add(self, original: Type, parameters: list[Type]) -> None:
        subject: Type = resolve(original)
        head: TypeName = subject.head
        words = self.words
        if len(words) > self.most_words:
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
