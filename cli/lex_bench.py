"""`gvm lex --bench`: times the GPU lexer beside the CPU lexer."""

from __future__ import annotations

import json

from gvm.cli import terminal
from gvm.frontend.lexing.device import Device
from gvm.frontend.lexing.gpu import GpuLexer
from gvm.perf import lexers
from gvm.reports.units import duration, size

_ROW = "{:>9}  {:15} {:>9} {:>9} {:>11} {:>18}"


def bench(texts: list[bytes], lexer: GpuLexer | None, as_json: bool) -> int:
    lexer = lexer or GpuLexer(Device())
    device = lexer.device
    sample = b"".join(text + b"\n" for text in texts or lexers.basis_sources())
    sizes = lexers.SOFTWARE_SIZES if device.is_software else lexers.SIZES
    rows = [lexers.measure(lexer, sample, each) for each in sizes]
    if as_json:
        report = {"adapter": device.name, "opening_seconds": device.opening_seconds}
        lines = [json.dumps({**report, "sizes": [row._asdict() for row in rows]})]
    else:
        lines = [
            f"adapter: {device.name}",
            f"input: {size(len(sample))} of SML, repeated or cut; best of {lexers.RUNS} runs",
            "",
            _ROW.format("size", "lexer", "time", "MB/s", "M tokens/s", "M parser tokens/s"),
            *(line for row in rows for line in _lines(row)),
            "",
            "Parser tokens leave out white space and comments.",
            f"No time includes opening the device, which took {duration(device.opening_seconds)}.",
            _verdict(rows),
        ]
        if device.is_software:
            lines.append("This adapter is software: its figures say nothing about a GPU.")
    terminal.write("\n".join([*lines, ""]).encode())
    return 0


def _lines(row: lexers.Measurement) -> list[str]:
    timings = {
        "cpu": row.cpu_seconds,
        "gpu, device": row.device_seconds,
        "gpu, end to end": row.end_to_end_seconds,
    }
    counts = (row.bytes, row.tokens, row.parser_tokens)
    return [
        _ROW.format(
            size(row.bytes) if name == "cpu" else "",
            name,
            duration(seconds),
            *(f"{count / seconds / 1e6:,.1f}" for count in counts),
        )
        for name, seconds in timings.items()
    ]


def _verdict(rows: list[lexers.Measurement]) -> str:
    lost = max((row.bytes for row in rows if row.cpu_seconds <= row.end_to_end_seconds), default=0)
    won = [row.bytes for row in rows if row.bytes > lost]
    if not won:
        return "End to end, the CPU lexer is the faster at the largest size."
    return f"End to end, the GPU lexer is the faster from {size(won[0])}."
