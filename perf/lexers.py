"""Times the CPU lexer and the GPU lexer on the same text, repeated to several sizes."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

import gvm.frontend
from gvm.frontend.lexing import cpu
from gvm.frontend.lexing.gpu import GpuLexer
from gvm.frontend.lexing.records import RECORD_BYTES, Records
from gvm.frontend.syntax import tokens

Result = TypeVar("Result")

SIZES = tuple(1 << bits for bits in range(16, 29, 2))
SOFTWARE_SIZES = SIZES[:4]  # The largest would take minutes.
RUNS = 3


class Measurement(NamedTuple):
    bytes: int
    tokens: int
    parser_tokens: int  # Without white space and comments.
    cpu_seconds: float
    device_seconds: float
    end_to_end_seconds: float


def basis_sources() -> list[bytes]:
    folder = Path(gvm.frontend.__file__).parent.parent / "basis"
    return [path.read_bytes() for path in sorted(folder.rglob("*.s[mi][lg]"))]


def fastest(
    work: Callable[[], Result], clock: Callable[[], float] = time.perf_counter
) -> tuple[float, Result]:
    seconds = []
    for _ in range(RUNS):
        last: list[Result] = []  # Frees the previous result, which may be gigabytes.
        started = clock()
        last.append(work())
        seconds.append(clock() - started)
    return min(seconds), last[0]


def parser_tokens(records: Records) -> int:
    kinds = records.tokens[::RECORD_BYTES].tobytes()
    return len(kinds.translate(None, bytes(range(tokens.SPACE, 256))))


def measure(lexer: GpuLexer, sample: bytes, size: int) -> Measurement:
    text = (sample * (size // len(sample) + 1))[:size]
    device_seconds = []

    def on_device() -> Records:
        lexer.device_seconds = 0
        records = lexer.lex(text)
        device_seconds.append(lexer.device_seconds)
        return records

    cpu_seconds, expected = fastest(lambda: cpu.lex(text))
    end_to_end, found = fastest(on_device)
    if (found.tokens.cast("Q"), found.counters) != (expected.tokens.cast("Q"), expected.counters):
        raise lexer.device.failure("its tokens differ from the CPU lexer's")
    counts = (size, expected.counter("token_count"), parser_tokens(expected))
    return Measurement(*counts, cpu_seconds, min(device_seconds), end_to_end)
