"""`gvm check`: type-checks a program, and shows its diagnostics as text or JSON."""

from __future__ import annotations

from gvm.cli import terminal
from gvm.cli.options import Options
from gvm.compile import large_stack
from gvm.compile.pipeline import FrontEnd
from gvm.frontend.diagnostics import Diagnostic, StaticError
from gvm.frontend.source import Span
from gvm.program import Request


def check(options: Options) -> int:
    if options.timeout:
        from gvm.cli.limits import Deadline

        Deadline(options.timeout)
    request = options.request()
    try:
        diagnostics, status = large_stack.call(lambda: _warnings(request, options.use_cache)), 0
    except StaticError as error:
        if not options.json:
            raise
        diagnostics, status = error.diagnostics(), error.status
    if options.json:
        import json

        terminal.write(
            json.dumps({"diagnostics": list(map(_as_json, diagnostics))}).encode() + b"\n"
        )
    else:
        for warning in diagnostics:
            terminal.report(warning.render())
    return status


def _warnings(request: Request, use_cache: bool) -> list[Diagnostic]:
    if use_cache and request.may_have_units():
        from gvm.compile.units import driver

        return driver.check(request)
    return FrontEnd().check(request).diagnostics


def _as_json(diagnostic: Diagnostic) -> dict[str, object]:
    message, *details = diagnostic.message.split("\n")
    return {
        "severity": diagnostic.severity,
        **_place(diagnostic.span),
        "message": message,
        "details": details,
        "notes": [{**_place(label.span), "message": label.message} for label in diagnostic.labels],
        "hints": diagnostic.hints,
        "rendered": diagnostic.render(),
    }


def _place(span: Span | None) -> dict[str, object]:
    keys = ("file", "line", "column", "end_line", "end_column")
    if span is None:
        return dict.fromkeys(keys)
    source = span.source
    values = (source.name, *source.position(span.start), *source.position(span.end))
    return dict(zip(keys, values, strict=True))
