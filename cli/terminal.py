"""Uses the standard streams, unbuffered, so that its text keeps its order with a program's."""

from __future__ import annotations

import os

_CHUNK_BYTES = 65536
# Each pattern starts at a line's beginning, so quoted source text is never taken for a label.
_STYLES = [
    (r"^(?! )(?:.*?:\d+:\d+: )?(error:)", "bold red"),
    (r"^(?! )(?:.*?:\d+:\d+: )?(warning:)", "bold yellow"),
    (r"^(?! )(?:.*?:\d+:\d+: )?(note:)", "bold cyan"),
    (r"^(?! )(.*?:\d+:\d+:) ", "bold"),
    (r"^  (hint:)", "bold cyan"),
    (r"^( +\d* \|)", "blue"),
    (r"^ +(?:\| +)?(\^+)$", "bold green"),
]


class StreamError(Exception):
    """Standard output failed, other than by its reader going away."""


def read() -> bytes:
    """Waits for some of standard input. It gives nothing at the end."""
    while True:
        try:
            return os.read(0, _CHUNK_BYTES)
        except BlockingIOError:  # Whoever shares the descriptor has set it not to block.
            has_input(None)


def has_input(seconds: float | None) -> bool:
    import select

    return bool(select.select([0], [], [], seconds)[0])


def write(data: bytes) -> None:
    try:
        _write_all(1, data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StreamError(f"cannot write to standard output: {error.strerror}") from None


def report(message: str) -> None:
    """Show a diagnostic on standard error."""
    if os.isatty(2) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        message = _coloured(message)
    write_error(f"{message}\n".encode(errors="backslashreplace"))


def write_error(data: bytes) -> None:
    """Write to standard error. A failure is ignored, since there is nowhere left to report it."""
    try:
        _write_all(2, data)
    except OSError:
        pass


def _write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            import select

            select.select([], [descriptor], [])


def _coloured(message: str) -> str:
    import re

    from rich.console import Console
    from rich.text import Text

    text = Text(message)
    for pattern, style in _STYLES:
        for found in re.finditer(pattern, text.plain, re.MULTILINE):
            text.stylize(style, *found.span(1))
    console = Console(stderr=True, force_terminal=True, color_system="standard", soft_wrap=True)
    with console.capture() as capture:
        console.print(text, end="")
    return capture.get()
