"""The functions that convert between a built-in `int` or `word` and the one that a user chose."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.elaboration.elaborator import Elaborator
from gvm.frontend.source import Source
from gvm.frontend.statics.builtin import BUILTIN_NAMES, INT, WORD
from gvm.frontend.statics.loading import SavedBasis
from gvm.frontend.statics.types import Type, TypeName, applied
from gvm.frontend.syntax.parser import parse

STRUCTURES = {
    "int32": "Int32",
    "int64": "Int64",
    "intinf": "IntInf",
    "word32": "Word32",
    "word64": "Word64",
}

# How an `int` crosses between the program and the library.
EXACT = "exact"  # Raises Overflow if it does not fit.
CLAMPED = "clamped"  # An index or size: the function then raises Subscript or Size as it should.
LIMIT = "limit"  # A constant such as `Array.maxLen`, which must not raise when it is merely named.
LARGE = "large"  # The library's side is a LargeInt.int instead.

# SML for each, from the program and to it. `@` is the chosen structure.
_INT_FUNCTIONS = {
    EXACT: ("@.toInt", "@.fromInt"),
    CLAMPED: (
        "fn n => @.toInt n handle Overflow =>"
        " valOf (if @.< (n, 0) then Int.minInt else Int.maxInt)",
        "@.fromInt",
    ),
    LIMIT: ("@.toInt", "fn n => @.fromInt n handle Overflow => valOf @.maxInt"),
    LARGE: ("@.toLarge", "@.fromLarge"),
}
# A word is a hash or a shift. Its top bit is kept in the next, so that a huge shift stays huge.
_TO_WORD = {
    "Word32": "fn w => Word.fromLarge (Word32.toLarge w)",
    "Word64": "fn w => Word.fromLarge (if w < 0wx8000000000000000 then w"
    " else Word64.orb (w, 0wx4000000000000000))",
}
_FROM_WORD = "fn w => @.fromLarge (Word.toLarge w)"

# The variables made here count up from this, and so differ from all of the program's.
_FIRST_SERIAL = -(1 << 30)


class Scalars:
    def __init__(self, names: list[str], basis: SavedBasis, fixities: dict[str, int]) -> None:
        self.types: dict[TypeName, Type] = {}  # The chosen ones, by the names that they replace.
        self.structures: dict[TypeName, str] = {}
        for name in names:
            replaced = INT.head if name.startswith("int") else WORD.head
            self.types[replaced] = applied(BUILTIN_NAMES[name], [])
            self.structures[replaced] = STRUCTURES[name]
        self._basis = basis.public
        self._fixities = fixities
        self._elaborator = Elaborator((_FIRST_SERIAL, basis.counters[1]))
        self._expressions: dict[str, typed.Expr] = {}

    def function(self, head: TypeName, is_for_library: bool, manner: str) -> typed.Expr:
        structure = self.structures[head]
        if head is WORD.head:
            text = _TO_WORD[structure] if is_for_library else _FROM_WORD
        else:
            text = _INT_FUNCTIONS[manner][0 if is_for_library else 1]
        return self.expression(text.replace("@", structure))

    def expression(self, text: str) -> typed.Expr:
        """The tree of a function that is written with the built-in Basis."""
        if text not in self._expressions:
            source = Source("<gvm>", f"val _ = {text}".encode())
            unit = self._elaborator.elaborate(self._basis, parse(source, self._fixities))
            declaration = unit.declarations[-1]
            assert isinstance(declaration, typed.Val)
            self._expressions[text] = declaration.value
        return self._expressions[text]

    def new_variable(self) -> typed.Variable:
        self._elaborator.serial += 1
        return typed.Variable("x", self._elaborator.serial)
