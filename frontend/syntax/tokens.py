# translate: cython, machine-int
"""The token table: the kinds of token, and what may be wrong with one."""

from __future__ import annotations

END_OF_TEXT = 0
ID = 1
LONG_ID = 2
TYPE_VARIABLE = 3
INT = 4
WORD = 5
REAL = 6
CHAR = 7
STRING = 8
# The lexer never gives these. The parser derives them from the fixities in force, and from the
# two words `and type`, since the grammar could not otherwise tell where a `where type` ends.
INFIX_ID = 9
NONFIX_STAR = 10
NONFIX_EQUALS = 11
AND_TYPE = 12
IMPORT = 13  # Likewise, from `_` and `import` where a C function's name follows.
FUNSIG = 14  # Likewise, from the name `funsig` where it declares a functor signature.

_UNRESERVED = """
    END_OF_TEXT ID LONG_ID TYPE_VARIABLE INT WORD REAL CHAR STRING
    INFIX_ID NONFIX_STAR NONFIX_EQUALS AND_TYPE IMPORT FUNSIG
"""
_RESERVED = """
    * =
    ( [ { let local struct sig abstype
    ) ] } end
    in ; and
    , ... _ | => -> # : :>
    andalso as case datatype do else eqtype exception fn fun functor handle if include infix infixr
    nonfix of op open orelse raise rec sharing signature structure then type val where while with
    withtype _primitive _overload
"""

# A kind is an index into this. The order puts each group that the parser tests in one range.
NAMES = _UNRESERVED.split() + _RESERVED.split()
RESERVED = {name: kind for kind, name in enumerate(NAMES) if kind > FUNSIG}

STAR = RESERVED["*"]
EQUALS = RESERVED["="]
FIRST_OPENER = RESERVED["("]
LOCAL = RESERVED["local"]
ABSTYPE = RESERVED["abstype"]
LAST_OPENER = ABSTYPE
LAST_CLOSER = RESERVED["end"]
IN = RESERVED["in"]
SEMICOLON = RESERVED[";"]
AND = RESERVED["and"]
TYPE = RESERVED["type"]
VAL = RESERVED["val"]
WILDCARD = RESERVED["_"]

DECLARATION_WORDS = ("val", "fun", "type", "datatype", "exception", "open", "local")
PRIVILEGED = ("_primitive", "_overload")

# The parser never sees these.
SPACE = len(NAMES)
NEWLINE = SPACE + 1
COMMENT = SPACE + 2
ILLEGAL = SPACE + 3
ALL_NAMES = [*NAMES, "SPACE", "NEWLINE", "COMMENT", "ILLEGAL"]

# The bits of a token's faults. The last is no error by itself, since a string may hold any bytes.
UNEXPECTED = 1
UNCLOSED = 2
BAD_ESCAPE = 4
CONTROL = 8
BAD_CHAR = 16
RESERVED_PART = 32
INVALID_UTF8 = 64
FAULT_NAMES = (
    *("unexpected", "unclosed", "bad-escape", "control-character", "not-one-character"),
    *("reserved-part", "invalid-utf8"),
)


class Tokens:
    """A text's tokens, in parallel sequences. The last is END_OF_TEXT."""

    __slots__ = ("ends", "kinds", "starts", "texts")

    def __init__(
        self, kinds: bytearray, starts: list[int], ends: list[int], texts: list[str]
    ) -> None:
        self.kinds = kinds
        self.starts = starts
        self.ends = ends
        self.texts = texts  # One character for each byte.
