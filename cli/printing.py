"""The output that heap reports, profiles and benchmarks share."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console, RenderableType

from gvm.cli import terminal

_STANDARD_OUTPUT, _STANDARD_ERROR = 1, 2


@contextmanager
def output_on_standard_error() -> Iterator[None]:
    """Redirect the program's output, so that standard output holds only the JSON."""
    try:
        saved = os.dup(_STANDARD_OUTPUT)
        os.dup2(_STANDARD_ERROR, _STANDARD_OUTPUT)
    except OSError as error:
        raise terminal.StreamError(f"cannot use the standard streams: {error.strerror}") from None
    try:
        yield
    finally:
        os.dup2(saved, _STANDARD_OUTPUT)
        os.close(saved)


def json_text(report: object) -> bytes:
    return json.dumps(report).encode() + b"\n"


def console(stderr: bool = False) -> Console:
    return Console(highlight=False, stderr=stderr)


def captured(console: Console, report: RenderableType) -> bytes:
    with console.capture() as capture:
        console.print("", report)
    return "".join(f"{line.rstrip()}\n" for line in capture.get().splitlines()).encode()
