"""The text of `--help`."""

from __future__ import annotations

from gvm.backends.settings import Settings, format_size
from gvm.cli.options import (
    COMMAND_BACKENDS,
    COMMANDS,
    DEFAULT_LIVE_BYTES,
    DEFAULT_RUNS,
    DEFAULT_STEPS,
    FIB_ARGUMENTS,
    OPTIONS,
)
from gvm.program import CompileOptions

_USAGES = {
    "run": "gvm run [OPTION...] FILE... [-e EXPR] [-- ARG...]",
    "repl": "gvm repl [OPTION...] [FILE...] [-- ARG...]",
    "check": "gvm check [OPTION...] FILE... [-e EXPR] [--json]",
    "build": "gvm build [OPTION...] FILE... [-e EXPR] --backend=NAME -o FILE",
    "stubs": "gvm stubs [OPTION...] FILE... [-o FILE]",
    "dump": "gvm dump [OPTION...] FILE... [-e EXPR] --stage=STAGE",
    "debug": "gvm debug [OPTION...] FILE... [-e EXPR] [-- ARG...]",
    "step": "gvm step [OPTION...] [FILE...] -e EXPR",
    "lex": "gvm lex [OPTION...] FILE... [-e EXPR] [--json] [--bench]",
    "heap": "gvm heap [OPTION...] FILE... [--json] [--html FILE] [-- ARG...]",
    "kernel": "gvm kernel install [--prefix DIR]",
    "lsp": "gvm lsp [OPTION...] [PROJECT...]",
    "bench": "gvm bench [OPTION...] [FILE...] [-- ARG...]",
}
_CLOSING = """
A FILE is Standard ML (.sml, .sig, .fun), a project (.mlb, .cm), or - for standard input.

Exit status: 0, or the program's own; 1 for a static error or an uncaught exception;
2 for wrong usage; 3 at a limit on the heap, the stack, nesting, time or output.

Examples:
  gvm run -e '1 + 1'
  gvm run --gc=mark-sweep sources.mlb -- input.txt
"""


def help_text(command: str) -> str:
    """For one command, or for all if `command` is empty."""
    if command:
        summary = COMMANDS[command]
        lines = [f"Usage: {_USAGES[command]}", "", f"{summary[0].upper()}{summary[1:]}."]
    else:
        lines = ["gvm runs Standard ML '97.", "", "Usage: " + "\n       ".join(_USAGES.values())]
        lines += ["", "Commands:", *(f"  {name:7}{text}" for name, text in COMMANDS.items())]
    lines += ["", "Options:"]
    for name, (_, commands, _) in OPTIONS.items():
        if not command or command in commands.split():
            lines.append(_option_line(name, command))
    return "\n".join([*lines, _CLOSING])


def _option_line(name: str, command: str) -> str:
    value, commands, text = OPTIONS[name]
    settings = Settings()
    default = {
        "--gc": settings.collector,
        "--max-heap": format_size(settings.max_heap),
        "--max-stack": format_size(settings.max_stack),
        "--backend": "" if command == "build" else settings.backend,
        "--warnings": CompileOptions().warnings,
        "--steps": DEFAULT_STEPS,
        "--runs": DEFAULT_RUNS,
        "--live": format_size(DEFAULT_LIVE_BYTES),
        "--n": ",".join(map(str, FIB_ARGUMENTS)),
    }.get(name)
    if name == "--backend" and command in COMMAND_BACKENDS:
        text = ", ".join(COMMAND_BACKENDS[command])
    if name == "--gc" and command == "bench":
        value, default = "A,B", "all"
    if name == "--jit" and command == "bench":
        text, default = "off, or else the JIT compiles everything first", "off"
    if not command and commands in COMMANDS:
        text = f"for {commands}: {text}"
    return f"  {name + ' ' + value:20} {text}" + (f" (default {default})" if default else "")
