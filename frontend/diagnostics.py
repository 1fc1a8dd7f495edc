"""Errors and warnings about a program's text, and their plain-text form."""

from __future__ import annotations

from gvm.frontend.source import Source, Span

ERROR = "error"
WARNING = "warning"

UNBOUND = "unbound"  # The topic of errors that are worth reporting only once.

MOST_ERRORS = 20  # Checking stops after this many.

_TAB = "    "
# A long line is clipped to this many characters on each side of where the span starts.
_CONTEXT_BEFORE = 60
_CONTEXT_AFTER = 100
_LONGEST_QUOTATION = 60
_MOST_LINES = 3


class Label:
    """A second place that helps to explain a diagnostic."""

    __slots__ = ("message", "span")

    def __init__(self, span: Span, message: str) -> None:
        self.span: Span = span.original()
        self.message = message


class Fix(str):
    """A hint that an editor can apply, by putting one of its `choices` in place of some text.

    That is the text of `span`, or else of its diagnostic. In a choice, WHOLE stands for the old
    text, and ATOM for the same in parentheses if it needs them as an argument.
    """

    WHOLE = "\1"
    ATOM = "\2"

    choices: tuple[str, ...] = ()
    span: Span | None = None

    def replacements(self, span: Span) -> list[str]:
        old = span.text()
        is_enclosed = old[:1] + old[-1:] == "()" and ")" not in old[:-1]
        is_atomic = is_enclosed or old.replace(".", "_").replace("'", "_").isidentifier()
        is_atomic = is_atomic or old.isdigit()
        parts = {ord(self.WHOLE): old, ord(self.ATOM): old if is_atomic else f"({old})"}
        return [choice.translate(parts) for choice in self.choices]


def fix(hint: str, *choices: str, span: Span | None = None) -> Fix:
    made = Fix(hint)
    made.choices, made.span = choices, span
    return made


class Diagnostic:
    """`span` is None only when no text is to blame, as for a missing file on the command line."""

    __slots__ = ("hints", "labels", "message", "severity", "span", "topic")

    def __init__(
        self,
        severity: str,
        span: Span | None,
        message: str,
        labels: list[Label] | None = None,
        hints: list[str] | None = None,
        topic: str = "",
    ) -> None:
        self.topic = topic
        self.severity = severity
        self.span: Span | None = None if span is None else span.original()
        self.message = message  # Lines after the first give detail.
        self.labels: list[Label] = labels or []
        self.hints: list[str] = hints or []

    def render(self) -> str:
        """The whole diagnostic, with no final newline, safe to print on a terminal."""
        headline, *details = self.message.split("\n")
        lines = _located(self.span, self.severity, headline)
        lines += ["  " + printable(detail) for detail in details]
        for label in self.labels:
            lines += _located(label.span, "note", label.message)
        lines += ["  hint: " + printable(hint) for hint in self.hints]
        return "\n".join(lines)


class StaticError(Exception):
    """The program is wrong, so none of it runs."""

    status = 1

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic
        self.further: list[Diagnostic] = []  # Independent errors, later in the text.

    def diagnostics(self) -> list[Diagnostic]:
        return [self.diagnostic, *self.further]

    def __str__(self) -> str:
        return "\n\n".join([each.render() for each in self.diagnostics()])


class LimitError(StaticError):
    """The program may be right, but is past one of the compiler's stated limits."""

    status = 3


class DeviceError(StaticError):
    """The GPU lexer was asked for, and cannot run."""

    status = 2

    def __init__(self, reason: str, remedy: str) -> None:
        hints = [remedy, "`--lexer=cpu` needs no device, and gives the same tokens"]
        super().__init__(Diagnostic(ERROR, None, f"--lexer=gpu: {reason}", None, hints))


def error(
    span: Span | None,
    message: str,
    labels: list[Label] | None = None,
    hints: list[str] | None = None,
) -> StaticError:
    return StaticError(Diagnostic(ERROR, span, message, labels, hints))


def limit_error(span: Span | None, message: str) -> LimitError:
    return LimitError(Diagnostic(ERROR, span, message))


def check_encoding(source: Source) -> None:
    start = source.data[:4]
    if start.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0\0" in (start[::2], start[1::2]):
        raise error(Span(source, 0, 1), "this file seems to be UTF-16; save it as UTF-8")


def quoted(text: str) -> str:
    """Source text in backquotes for a message, shortened if it is long."""
    if len(text) > _LONGEST_QUOTATION:
        text = text[:_LONGEST_QUOTATION] + "..."
    return f"`{printable(text)}`"


def printable(text: str) -> str:
    """`text` with tabs widened, and control or invisible characters spelled as escapes."""
    if text.isprintable():
        return text
    return "".join([c if c.isprintable() else ascii(c)[1:-1] for c in text.replace("\t", _TAB)])


def _located(span: Span | None, kind: str, message: str) -> list[str]:
    if span is None:
        return [printable(f"{kind}: {message}")]
    return [printable(f"{span.location()}: {kind}: {message}"), *_excerpts(span)]


def _excerpts(span: Span) -> list[str]:
    """The span's first few lines, each underlined."""
    source = span.source
    pieces = [span]
    while len(pieces) < _MOST_LINES:
        start = source.data.find(b"\n", pieces[-1].start, span.end) + 1
        rest = source.data[start : span.end] if start else b""
        if not rest.strip():
            break
        pieces.append(Span(source, span.end - len(rest.lstrip()), span.end))
    numbers = [str(source.position(piece.start)[0]) for piece in pieces]
    return [
        line
        for piece, number in zip(pieces, numbers, strict=True)
        for line in _excerpt(piece, number.rjust(len(numbers[-1])))
    ]


def _excerpt(span: Span, number: str) -> list[str]:
    source = span.source
    line_end = source.line_end(span.start)
    before = source.text(source.line_start(span.start), span.start)
    marked = source.text(span.start, min(span.end, line_end))[:_CONTEXT_AFTER]
    rest = source.text(span.start, line_end)
    if len(before) > _CONTEXT_BEFORE + _CONTEXT_AFTER:
        before = "..." + before[-_CONTEXT_BEFORE:]
    if len(rest) > _CONTEXT_AFTER:
        rest = rest[:_CONTEXT_AFTER] + "..."
    underline = " " * text_width(printable(before)) + "^" * max(1, text_width(printable(marked)))
    return [
        f" {number} | {printable(before + rest)}".rstrip(),
        f" {' ' * len(number)} | {underline}",
    ]


def text_width(text: str) -> int:
    """How many terminal cells `text` fills."""
    if text.isascii():
        return len(text)
    import unicodedata

    cells = 0
    for character in text:
        if unicodedata.category(character) not in ("Mn", "Me"):
            cells += 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
    return cells
