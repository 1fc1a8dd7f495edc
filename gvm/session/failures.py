"""Writes the report on a run that ended in an uncaught exception or at a limit."""

from __future__ import annotations

import resource

from gvm.backends.settings import Settings, format_size
from gvm.compile import basis_image
from gvm.frontend.diagnostics import ERROR, Diagnostic
from gvm.frontend.source import Sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.vm.outcome import Outcome

_MAX_CALLS_SHOWN = 20
_MAX_VALUE_CHARACTERS = 2000


def describe_failure(
    outcome: Outcome, exception: str | None, sources: dict[str, bytes], settings: Settings
) -> str:
    """`exception` is the uncaught one with its value, if that could be shown."""
    hints = []
    if outcome.kind == "uncaught":
        shown = exception or outcome.exception_name
        if len(shown) > _MAX_VALUE_CHARACTERS:
            shown = shown[:_MAX_VALUE_CHARACTERS] + "..."
        headline = f"uncaught exception {shown}"
    elif outcome.kind == "stack":
        headline = f"stack overflow: the stack is full (limit {format_size(settings.max_stack)})"
        hints.append("look for endless recursion, or raise the limit with --max-stack")
    else:
        headline = f"out of memory: the heap is full (limit {format_size(settings.max_heap)})"
        hints.append("look for endless allocation, or raise the limit with --max-heap")
        if settings.collector == "arena" and settings.backend == "vm":
            hints.append("the arena collector never frees memory; try another with --gc")
    allowed = resource.getrlimit(resource.RLIMIT_AS)[0]
    if outcome.kind != "uncaught" and allowed != resource.RLIM_INFINITY:
        hints.append(f"`ulimit -v` allows the whole process only {format_size(allowed)}")

    blamed = None
    calls = []
    traced = _traced_sources(outcome, sources)
    for frame in outcome.trace:
        span = traced.span_at(frame.file, frame.offset)
        if blamed is None and frame.file in sources:
            blamed = span  # The innermost place in the user's own text.
        calls.append(_function(frame.function) + (f" at {span.location()}" if span else ""))
    first = "raised in" if outcome.kind == "uncaught" else "stopped in"
    lines = _call_lines(first, calls, outcome.omitted_frames)
    return Diagnostic(ERROR, blamed, "\n".join([headline, *lines]), hints=hints).render()


def _traced_sources(outcome: Outcome, sources: dict[str, bytes]) -> Sources:
    files = {frame.file for frame in outcome.trace}
    basis = {file: text for file in files if (text := basis_image.source_text(file)) is not None}
    return Sources(basis | sources)


def _function(name: str) -> str:
    if not name:
        return "the top level"
    return "an anonymous function" if name == "fn" else f"`{name}`"


def _call_lines(first: str, calls: list[str], omitted: int) -> list[str]:
    """One line for each run of equal calls."""
    lines = [f"{first} {call}" for call in calls[:1]]
    start = 1
    while start < len(calls) and len(lines) < _MAX_CALLS_SHOWN:
        end = start + 1
        while end < len(calls) and calls[end] == calls[start]:
            end += 1
        repeats = f" ({end - start} times)" if end - start > 1 else ""
        lines.append(f"called from {calls[start]}{repeats}")
        start = end
    omitted += len(calls[start:])
    if omitted:
        lines.append(f"... and {omitted:,} more {'call' if omitted == 1 else 'calls'}")
    return lines
