"""`gvm stubs`: writes the .pyi file for a module that Python imports."""

from __future__ import annotations

import os

from gvm.api.stubs import stub_for
from gvm.cli import terminal
from gvm.cli.options import Options, UsageError
from gvm.compile import large_stack, outputs
from gvm.compile.pipeline import FrontEnd


def stubs(options: Options) -> int:
    if not options.output and options.files[-1] == "-":
        raise UsageError("stubs needs -o FILE to read standard input")
    path = options.output or os.path.splitext(options.files[-1])[0] + ".pyi"
    if not path.endswith(".pyi"):
        raise UsageError("the name of a stub file must end in .pyi")
    request = options.request()
    unit = large_stack.call(lambda: FrontEnd().check(request))
    for warning in unit.warnings:
        terminal.report(warning)
    outputs.write(path, large_stack.call(lambda: stub_for(unit.environment.flattened())).encode())
    return 0
