"""Builds a program into a file: one that the user names, or one in the cache."""

from __future__ import annotations

import os

from gvm.backends.settings import Settings
from gvm.backends.target import target_for
from gvm.compile import cache
from gvm.program import CompiledProgram, Inputs, Request

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def build(
    request: Request, settings: Settings, output: str, tell: Callable[[str], None]
) -> tuple[list[str], Inputs, str | None]:
    """Replace `output` in one step, or not at all. Gives the warnings, inputs and advice.

    `tell` is given each warning, and news of a long build. Raises StaticError, BuildFailure or
    OutputError.
    """
    from gvm.compile import large_stack, outputs, pipeline, progress
    from gvm.frontend.diagnostics import error

    def work(draft: str) -> tuple[list[str], Inputs, str | None]:
        program = pipeline.ClosedProgram(request)
        progress.end()  # From here on, `tell` has the terminal.
        for warning in program.warnings:
            tell(warning)
        outputs.check(output, [*program.inputs.files, *settings.libraries])
        told = len(program.warnings)
        advice = target_for(settings.backend).write(program, settings, draft, tell)
        if request.options.warnings == "none":
            del program.warnings[told:]
        for warning in program.warnings[told:]:  # The back end's own.
            tell(warning)
        if request.options.warnings == "error" and program.warnings:
            raise error(None, "`--warnings=error` stops the build at these warnings")
        for suffix, text in program.companions.items():
            path = os.path.splitext(output)[0] + suffix
            outputs.check(path, [*program.inputs.files])
            outputs.write(path, text.encode())
        return program.warnings, program.inputs, advice

    outputs.check(output)
    return outputs.replace(
        output, lambda draft: large_stack.call(lambda: work(draft), may_abandon=True)
    )


def cached(request: Request, settings: Settings, tell: Callable[[str], None]) -> str | None:
    """The program's file in the cache, built if need be; or None if it cannot be kept there."""
    key = (settings.backend, *target_for(settings.backend).cache_key(settings))
    entry = cache.entry_path(request, ascii(key))
    if entry is None:
        return None
    path = f"{entry}-{settings.backend}"
    program = cache.load(entry, request)
    if program is not None and program.images[0] == cache.touch_companion(path):
        for warning in program.warnings:
            tell(warning)
        return path
    if not cache.make_folder(entry):
        return None
    warnings, inputs, _ = build(request, settings, path, tell)
    cache.save(entry, CompiledProgram((b"", b""), warnings, inputs), path)
    return path
