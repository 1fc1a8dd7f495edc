"""`gvm lex`: prints the tokens of a program, as a table or JSON."""

from __future__ import annotations

import itertools
import json
from collections.abc import Iterator

from gvm.cli import terminal
from gvm.cli.options import Options
from gvm.compile import large_stack
from gvm.frontend.diagnostics import printable, quoted
from gvm.frontend.lexing import cpu
from gvm.frontend.lexing.records import COUNTER_FIELDS, TOKEN_FIELDS, Records
from gvm.frontend.source import Source
from gvm.frontend.syntax import tokens
from gvm.frontend.syntax.lexer import first_error
from gvm.projects.files import Files
from gvm.projects.survey import find_sources

_Lexed = list[tuple[Source, Records]]
_PIECES_PER_WRITE = 4096


def lex(options: Options) -> int:
    request = options.request()
    sources = large_stack.call(lambda: find_sources(request, Files()))
    texts = [source.data for source in sources]
    if "--bench" in options.given:
        from gvm.cli.lex_bench import bench

        return bench(texts, request.lexer, options.json)
    if request.lexer is not None:
        terminal.report(f"adapter: {request.lexer.device.name}")
    found = request.lexer.lex_batch(texts) if request.lexer else map(cpu.lex, texts)
    lexed = list(zip(sources, found, strict=True))
    pieces = _as_json(lexed) if options.json else _as_table(lexed)
    while text := "".join(itertools.islice(pieces, _PIECES_PER_WRITE)):
        terminal.write(text.encode())
    errors = [error for source, records in lexed if (error := first_error(source, records))]
    for error in errors:
        terminal.report(str(error))
    return 1 if errors else 0


def _rows(records: Records) -> Iterator[tuple[int, ...]]:
    return zip(*map(records.column, TOKEN_FIELDS), strict=True)


def _fault_names(faults: int) -> list[str]:
    return [name for bit, name in enumerate(tokens.FAULT_NAMES) if faults >> bit & 1]


def _as_json(lexed: _Lexed) -> Iterator[str]:
    """One token a line."""
    yield '{"files": ['
    for number, (source, records) in enumerate(lexed):
        counters = json.dumps({name: records.counter(name) for name in COUNTER_FIELDS})
        yield ",\n" if number else "\n"
        yield f'{{"file": {json.dumps(source.name)}, "counters": {counters}, "tokens": ['
        for kind, start, length, line, column, faults, codepoint in _rows(records):
            token = {
                "kind": tokens.ALL_NAMES[kind],
                "start": start,
                "length": length,
                "line": line,
                "column": column,
                "text": source.text(start, start + length),
                **({"faults": _fault_names(faults)} if faults else {}),
                **({"codepoint": codepoint} if kind == tokens.ILLEGAL else {}),
            }
            yield (",\n" if start else "\n") + json.dumps(token)
        yield "]}"
    yield "]}\n"


def _as_table(lexed: _Lexed) -> Iterator[str]:
    for number, (source, records) in enumerate(lexed):
        yield "\n" * bool(number) + printable(source.name) + "\n"
        yield f"{'line':>6} {'column':>6} {'start':>8} {'length':>6}  {'kind':13}  text\n"
        for kind, start, length, line, column, faults, _ in _rows(records):
            text = " ".join([quoted(source.text(start, start + length)), *_fault_names(faults)])
            yield f"{line:6} {column:6} {start:8} {length:6}  {tokens.ALL_NAMES[kind]:13}  {text}\n"
        counts = [records.counter(name) for name in COUNTER_FIELDS[:4]]
        yield "bytes: {:,}  tokens: {:,}  errors: {:,}  invalid UTF-8: {:,}\n".format(*counts)
