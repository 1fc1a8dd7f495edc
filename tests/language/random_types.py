"""The types of random programs: how each is written, shown, built and matched."""

import re
from functools import lru_cache
from typing import NamedTuple


class Type(NamedTuple):
    """`kind` is a type's name, or `tuple`, `record` or `fn`."""

    kind: str
    parts: tuple = ()

    @lru_cache(4096)  # noqa: B019
    def __str__(self):
        parts = [str(part) for part in self.parts]
        if self.kind == "tuple":
            return f"({' * '.join(parts)})"
        if self.kind == "record":
            return braces(parts, ":")
        if self.kind == "fn":
            return f"({parts[0]} -> {parts[1]})"
        return " ".join([*parts, self.kind])

    def contains(self, *kinds):
        return self.kind in kinds or any(part.contains(*kinds) for part in self.parts)

    def replacing(self, old, new):
        if self == old:
            return new
        return Type(self.kind, tuple(part.replacing(old, new) for part in self.parts))

    def label(self, index):
        return LABELS[index] if self.kind == "record" else str(index + 1)

    def gather(self, items):
        """The tuple or record, or the pattern for it."""
        return braces(items, "=") if self.kind == "record" else f"({', '.join(items)})"


# Out of order, so that the order of evaluation is not that of the layout.
LABELS = "mzakcxbe"
PRODUCTS = ("tuple", "record")

INT, BOOL, UNIT, STRING, REAL, WORD, CHAR, EXN = map(
    Type, ["int", "bool", "unit", "string", "real", "word", "char", "exn"]
)
BIG, INT32, BYTE = map(Type, ["IntInf.int", "Int32.int", "Word8.word"])
INT64, WORD64 = map(Type, ["Int64.int", "Word64.word"])

ROUNDING = ["TO_NEAREST", "TO_NEGINF", "TO_POSINF", "TO_ZERO"]

CONSTANTS = {
    INT: "0 0 1 1 2 2 3 4 5 7 8 10 ~1 ~2 ~7 63 255 1000 32768 ~32769 2147483648 "
    "4611686018427387903 ~4611686018427387904",
    BOOL: "true false",
    UNIT: "()",
    STRING: '"" "a" "ab" "b" "abc" "xyzzy" "12345678" "123456789" "123456780"',
    REAL: "0.0 ~0.0 1.0 ~1.0 0.5 2.25 ~3.75 0.1 1E10 1E300 1E~300",
    WORD: "0w0 0w1 0w2 0w3 0w8 0w62 0w63 0w64 0w255 0wx4000000000000000 0wx7FFFFFFFFFFFFFFF",
    CHAR: '#"a" #"b" #"z" #"\\000" #"\\255"',
    BIG: "0 1 ~1 2 7 4611686018427387904 ~4611686018427387904 123456789012345678901234567890",
    INT32: "0 1 ~1 2 7 65536 2147483647 ~2147483648",
    BYTE: "0w0 0w1 0w2 0w7 0w128 0w255",
    INT64: "0 1 ~1 2 7 4611686018427387904 9223372036854775807 ~9223372036854775808",
    WORD64: "0w0 0w1 0w2 0w63 0wx3837363534333231 0wx8000000000000000 0wxFFFFFFFFFFFFFFFF",
}

# For each result type: templates, each with the types of its operands.
OPERATIONS = {
    INT: [
        *[(f"{{}} {name} {{}}", INT, INT) for name in "+ + + - - * div mod".split()],  # noqa: SIM905
        *[(f"Int.{name} ({{}}, {{}})", INT, INT) for name in ("quot", "rem", "min", "max")],
        ("~ {}", INT),
        ("abs {}", INT),
        ("{} mod 4", INT),
        ("size {}", STRING),
        ("ord {}", CHAR),
        ("Word.toIntX {}", WORD),
        ("Word8.toInt {}", BYTE),
        ("Int32.toInt {}", INT32),
        ("IntInf.toInt {}", BIG),
        ("Int64.toInt {}", INT64),
        ("Word64.toIntX {}", WORD64),
        ("floor {}", REAL),
        ("length {}", Type("list", (INT,))),
    ],
    BOOL: [
        *[
            (f"{{}} {name} {{}}", operand, operand)
            for operand in (INT, INT, WORD, REAL, STRING, CHAR, BIG, INT64, WORD64)
            for name in ("<", "<=", ">", ">=")
        ],
        *[(f"{{}} {name} {{}}", BOOL, BOOL) for name in ("andalso", "orelse") * 5],
        *[("not {}", BOOL)] * 5,
        ("Real.== ({}, {})", REAL, REAL),
    ],
    STRING: [("clip ({} ^ {})", STRING, STRING), ("str {}", CHAR), ("Int.toString {}", INT)],
    REAL: [
        *[(f"{{}} {name} {{}}", REAL, REAL) for name in "+-*/"],
        ("{} * {} + {}", REAL, REAL, REAL),
        ("~ {}", REAL),
        ("real {}", INT),
        ("Math.sqrt {}", REAL),
    ],
    WORD: [
        *[(f"{{}} {name} {{}}", WORD, WORD) for name in ("+", "-", "*", "div", "mod")],
        *[
            (f"Word.{name} ({{}}, {{}})", WORD, WORD)
            for name in ("andb", "orb", "xorb", "<<", ">>", "~>>")
        ],
        ("Word.fromInt {}", INT),
    ],
    CHAR: [("chr {}", INT), ("String.sub ({}, {})", STRING, INT)],
    BIG: [
        *[(f"{{}} {name} {{}}", BIG, BIG) for name in ("+", "-", "div", "mod")],
        ("{} * {} mod 1000000000000000000000000000000000000007", BIG, BIG),
        ("IntInf.fromInt {}", INT),
    ],
    INT32: [
        *[(f"{{}} {name} {{}}", INT32, INT32) for name in ("+", "-", "*", "div")],
        ("Int32.fromInt {}", INT),
    ],
    BYTE: [
        *[(f"{{}} {name} {{}}", BYTE, BYTE) for name in "+-*"],
        ("Word8.fromInt {}", INT),
    ],
    INT64: [
        *[(f"{{}} {name} {{}}", INT64, INT64) for name in ("+", "-", "*", "div", "mod")],
        ("Int64.fromInt {}", INT),
    ],
    WORD64: [
        *[(f"{{}} {name} {{}}", WORD64, WORD64) for name in ("+", "-", "*", "div", "mod")],
        *[(f"Word64.{name} ({{}}, {{}})", WORD64, WORD) for name in ("<<", ">>", "~>>")],
        ("Word64.xorb ({}, {})", WORD64, WORD64),
        ("Word64.fromInt {}", INT),
    ],
    UNIT: [("note {}", INT)],
}

PRELUDE = r"""
fun clip s = if size s > 12 then String.substring (s, 0, 12) else s
fun note n = print (Int.toString n ^ " ")
fun identity x = x
fun apply (f, x) = f x
fun twice f x = f (f x)
fun choose test a b = if test then a else b
fun second (_, y) = y
fun repeat (0, _, x) = x | repeat (n, f, x) = repeat (n - 1, f, f x)
fun unwrap (SOME x) = x | unwrap NONE = raise Option
fun equal (a, b) = a = b
fun short items = if length items > 4 then List.take (items, 4) else items
fun hidden x = Array.sub (Array.fromList [x], 0)
fun rounded mode f =
  let val old = IEEEReal.getRoundingMode ()
      fun restore () = IEEEReal.setRoundingMode old
  in IEEEReal.setRoundingMode mode; (f () before restore ()) handle e => (restore (); raise e) end
fun showReal x = if Real.isNan x then "nan" else Real.fmt (StringCvt.SCI (SOME 16)) x
fun showList f items = "[" ^ String.concatWith "," (map f items) ^ "]"
fun report f = print ((f () handle e => "raised " ^ exnName e) ^ "\n")
(* Inlined at each use, the printing would be most of what is compiled. *)
val (report, note, showReal, clip) = hidden (report, note, showReal, clip)
"""

_SHOWERS = {
    INT: "Int.toString",
    BOOL: "Bool.toString",
    UNIT: '(fn () => "()")',
    STRING: "String.toString",
    REAL: "showReal",
    WORD: "Word.toString",
    CHAR: "Char.toString",
    EXN: "exnName",
    BIG: "IntInf.toString",
    INT32: "Int32.toString",
    BYTE: "Word8.toString",
    INT64: "Int64.toString",
    WORD64: "Word64.toString",
}


def braces(items, separator):
    fields = [f"{label} {separator} {item}" for label, item in zip(LABELS, items, strict=False)]
    return f"{{{', '.join(fields)}}}"


def shower(ty, constant):
    """A function that shows values of `ty`. It shows a function by applying it to a constant."""
    if ty in _SHOWERS:
        return _SHOWERS[ty]
    if not ty.parts:
        return "show_" + re.sub(r"\W", "_", ty.kind)
    inner = [shower(part, constant) for part in ty.parts]
    if ty.kind in PRODUCTS:
        names = [f"p{index}" for index in range(len(inner))]
        shown = ", ".join(f"{show} {name}" for show, name in zip(inner, names, strict=True))
        return f"(fn {ty.gather(names)} => showList identity [{shown}])"
    if ty.kind == "fn":
        return f"(fn (f : {ty}) => {inner[1]} (f {constant(ty.parts[0])}))"
    items = {
        "list": "x",
        "option": "(case x of SOME y => [y] | NONE => [])",
        "ref": "[!x]",
        "vector": "(Vector.foldr op :: [] x)",
        "array": "(Array.foldr op :: [] x)",
    }
    return f"(fn x => showList {inner[0]} {items[ty.kind]})"
