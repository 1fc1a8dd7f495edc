"""The Definition's section 2 as an automaton that takes one step a byte and never backs up.

Where the longest match would back up, a rule looks at the next two bytes instead. Comments nest,
so a lexer keeps their depth beside the mode. Choices: a raw line feed ends a string, a stray byte
in a gap is read again as string text, `*)` outside a comment is `*` `)`, and `(*)` only opens.
"""

from __future__ import annotations

from collections.abc import Iterable

from gvm.frontend.syntax import tokens

# A lexer reads these in place of a byte whose meaning depends on its surroundings.
CONTINUATION = 256  # Of a UTF-8 sequence, valid or not.
MALFORMED = 257  # The first byte of an invalid sequence.
CLOSER = 258  # A `)` after a `*` that does not follow `(`.
END = 259  # Just after a text's last byte.
INPUTS = 260

# A step holds the next mode in its low byte, then the token's faults, and then these.
FAULT_SHIFT = 8
FINISHES = 1 << 16  # The token before this byte is complete.
STARTS = 1 << 17
ENDS_LINE = 1 << 18
ENDS_TEXT = 1 << 19
DENOTES = 1 << 20  # One more character of a string's value.
MAKES_CHAR = 1 << 21  # This string is a character constant.
STARTS_PART = 1 << 22  # Of a name that may be qualified.
DEEPER = 1 << 23
SHALLOWER = 1 << 24

_ILLEGAL, _CONTROL, _BAD_ESCAPE, _INVALID_UTF8 = (
    fault << FAULT_SHIFT
    for fault in (tokens.UNEXPECTED, tokens.CONTROL, tokens.BAD_ESCAPE, tokens.INVALID_UTF8)
)

_DIGITS = b"0123456789"
_HEX = _DIGITS + b"abcdefABCDEF"
_LETTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_ALPHANUMERIC = _LETTERS + _DIGITS + b"_'"
_SYMBOLS = b"!%&$#+-/:<=>?@\\~`^|*"
_BLANKS = b" \t\r\f\v"
_ANY = range(END)


class Rule:
    """On one of `inputs`, go to `target`, provided that the next bytes are in the sets `ahead`."""

    def __init__(
        self, inputs: Iterable[int], target: str, effects: int = 0, ahead: tuple[bytes, ...] = ()
    ) -> None:
        self.inputs = frozenset(inputs)
        self.target = target
        self.effects = effects
        self.ahead = ahead


class Mode:
    """A token that stops here has `kind` and `faults`. The first rule that applies is taken."""

    def __init__(self, kind: int, *rules: Rule, faults: int = 0) -> None:
        self.kind = kind
        self.faults = faults
        self.rules = [*rules, *_adding(FINISHES, _FIRST_BYTE)]


def _adding(effects: int, rules: list[Rule]) -> list[Rule]:
    return [Rule(rule.inputs, rule.target, rule.effects | effects, rule.ahead) for rule in rules]


_CRLF = Rule(b"\r", "return", ahead=(b"\n",))
_FIRST_BYTE = [
    Rule([END], "beginning", ENDS_TEXT),
    *_adding(
        STARTS,
        [
            _CRLF,
            Rule(b"\n", "newline"),
            Rule(_BLANKS, "space"),
            Rule(b"(", "comment", DEEPER, (b"*",)),
            Rule([*b"()[]{},;_", CLOSER], "punctuation"),
            Rule(_LETTERS, "name", STARTS_PART),
            Rule(b"'", "type variable"),
            Rule(b"~", "minus", ahead=(_DIGITS,)),
            Rule(b"#", "hash", MAKES_CHAR, (b'"',)),
            Rule(_SYMBOLS, "symbol"),
            Rule(b"0", "zero"),
            Rule(_DIGITS, "integer"),
            Rule(b'"', "string"),
            Rule(b".", "one dot"),
            Rule(_ANY, "illegal", _ILLEGAL),
        ],
    ),
]
_SHEBANG = Rule(b"#", "shebang", STARTS, (b"!",))
_QUALIFIER = Rule(b".", "qualifier", ahead=(_LETTERS + _SYMBOLS,))
_EXPONENT = [
    Rule(b"eE", "exponent mark", ahead=(_DIGITS,)),
    Rule(b"eE", "exponent mark", ahead=(b"~", _DIGITS)),
]
_DECIMAL = [Rule(_DIGITS, "integer"), Rule(b".", "fraction", ahead=(_DIGITS,)), *_EXPONENT]
_HEX_MARK = Rule(b"x", "hex integer", ahead=(_HEX,))
_STRING_TEXT = [
    Rule(b'"', "closed string"),
    Rule(b"\\", "escape"),
    Rule(b"\n", "newline", FINISHES | STARTS),
    Rule({*range(32), 127} - {*b"\t"}, "string", DENOTES | _CONTROL),
    Rule(_ANY, "string", DENOTES),
]


def _in_string(*rules: Rule) -> Mode:
    """Within an escape, which any other byte spoils."""
    spoilt = [
        rule if rule.effects & STARTS else _adding(_BAD_ESCAPE, [rule])[0] for rule in _STRING_TEXT
    ]
    return Mode(tokens.STRING, *rules, *spoilt, faults=tokens.UNCLOSED)


def _beginning() -> Mode:
    """No token precedes, so none finishes."""
    mode = Mode(tokens.END_OF_TEXT)
    mode.rules = [Rule(b"\xef", "mark", STARTS, (b"\xbb", b"\xbf")), _SHEBANG, *_FIRST_BYTE]
    return mode


# A comment of depth d is the state `comment` + d - 1, so the last two must stay last.
MODES = {
    "beginning": _beginning(),
    "mark": Mode(tokens.SPACE, Rule([CONTINUATION], "mark"), *_adding(FINISHES, [_SHEBANG])),
    "shebang": Mode(tokens.COMMENT, Rule({*_ANY} - {*b"\r\n"}, "shebang")),
    "space": Mode(tokens.SPACE, *_adding(FINISHES | STARTS, [_CRLF]), Rule(_BLANKS, "space")),
    "return": Mode(tokens.NEWLINE, Rule(b"\n", "newline")),
    "newline": Mode(tokens.NEWLINE),
    "illegal": Mode(tokens.ILLEGAL, Rule([CONTINUATION], "illegal")),
    "punctuation": Mode(tokens.ID),  # Any token that spells a reserved word takes its kind.
    "one dot": Mode(tokens.ILLEGAL, Rule(b".", "two dots"), faults=tokens.UNEXPECTED),
    "two dots": Mode(tokens.ILLEGAL, Rule(b".", "punctuation"), faults=tokens.UNEXPECTED),
    "name": Mode(tokens.ID, Rule(_ALPHANUMERIC, "name"), _QUALIFIER),
    "symbol": Mode(tokens.ID, Rule(_SYMBOLS, "symbol")),
    "qualifier": Mode(
        tokens.LONG_ID,
        Rule(_LETTERS, "long name", STARTS_PART),
        Rule(_SYMBOLS, "long symbol", STARTS_PART),
    ),
    "long name": Mode(tokens.LONG_ID, Rule(_ALPHANUMERIC, "long name"), _QUALIFIER),
    "long symbol": Mode(tokens.LONG_ID, Rule(_SYMBOLS, "long symbol")),
    "type variable": Mode(tokens.TYPE_VARIABLE, Rule(_ALPHANUMERIC, "type variable")),
    "minus": Mode(tokens.INT, Rule(b"0", "minus zero"), Rule(_DIGITS, "integer")),
    "minus zero": Mode(tokens.INT, _HEX_MARK, *_DECIMAL),
    "zero": Mode(
        tokens.INT,
        Rule(b"w", "word", ahead=(_DIGITS,)),
        Rule(b"w", "hex word mark", ahead=(b"x", _HEX)),
        _HEX_MARK,
        *_DECIMAL,
    ),
    "integer": Mode(tokens.INT, *_DECIMAL),
    "hex integer": Mode(tokens.INT, Rule(_HEX, "hex integer")),
    "word": Mode(tokens.WORD, Rule(_DIGITS, "word")),
    "hex word mark": Mode(tokens.WORD, Rule(b"x", "hex word")),
    "hex word": Mode(tokens.WORD, Rule(_HEX, "hex word")),
    "fraction": Mode(tokens.REAL, Rule(_DIGITS, "fraction"), *_EXPONENT),
    "exponent mark": Mode(tokens.REAL, Rule(b"~" + _DIGITS, "exponent")),
    "exponent": Mode(tokens.REAL, Rule(_DIGITS, "exponent")),
    "hash": Mode(tokens.STRING, Rule(b'"', "string")),
    "string": Mode(tokens.STRING, *_STRING_TEXT, faults=tokens.UNCLOSED),
    "closed string": Mode(tokens.STRING),
    "escape": _in_string(
        Rule(b'abtnvfr"\\', "string", DENOTES),
        Rule(_BLANKS + b"\n", "gap"),
        Rule(b"^", "control", DENOTES),
        Rule(b"u", "two hex digits after 00", DENOTES, (b"0", b"0")),
        Rule(b"01", "two digits", DENOTES),
        Rule(b"2", "two digits", DENOTES, (b"01234",)),
        Rule(b"2", "two digits", DENOTES, (b"5", b"012345")),
    ),
    "gap": _in_string(Rule(_BLANKS + b"\n", "gap"), Rule(b"\\", "string")),
    "control": _in_string(Rule(range(ord("@"), ord("_") + 1), "string")),
    "two digits": _in_string(Rule(_DIGITS, "one digit")),
    "one digit": _in_string(Rule(_DIGITS, "string")),
    "two hex digits after 00": _in_string(Rule(b"0", "two hex digits after 0")),
    "two hex digits after 0": _in_string(Rule(b"0", "two hex digits")),
    "two hex digits": _in_string(Rule(_HEX, "one hex digit")),
    "one hex digit": _in_string(Rule(_HEX, "string")),
    "closed comment": Mode(tokens.COMMENT),
    "comment": Mode(
        tokens.COMMENT,
        Rule(b"(", "comment", DEEPER, (b"*",)),
        Rule([CLOSER], "comment", SHALLOWER),
        Rule(_ANY, "comment"),
        faults=tokens.UNCLOSED,
    ),
}
# What these inputs do in every mode, besides what its rules say.
EVERYWHERE = {ord("\n"): ENDS_LINE, MALFORMED: _INVALID_UTF8}
# Only the Basis has the other reserved words, and the lexers know nothing of privilege.
WORDS = {word: kind for word, kind in tokens.RESERVED.items() if word not in tokens.PRIVILEGED}
