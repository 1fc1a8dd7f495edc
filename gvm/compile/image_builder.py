"""Compiles the Basis library, as a step of the package's build."""

from __future__ import annotations

import copyreg
import io
import marshal
import os
import pickle
from typing import Any

from gvm.compile import basis_image, large_stack
from gvm.frontend.source import Source


def elaborate_basis() -> dict[str, bytes]:
    """The files that `basis_image` reads, all but the library."""
    return large_stack.call(_elaborate)


def optimise_basis() -> bytes:
    from gvm.ir.compiler import build_library

    return large_stack.call(lambda: build_library(basis_image.declarations()))


def compile_reporter() -> bytes:
    """An image that shows the uncaught exception of whatever ran before it in a machine."""
    from gvm.compile import pipeline

    return large_stack.call(lambda: pipeline.compile_own(pipeline.SHOW_UNCAUGHT_EXCEPTION))


def compile_native_reporter() -> bytes:
    """The same for an executable, as an object file."""
    return large_stack.call(_compile_native_reporter)


def _compile_native_reporter() -> bytes:
    from gvm.backends.c import executable
    from gvm.compile import pipeline
    from gvm.ir.compiler import Compiler

    checked = pipeline.FrontEnd().check_own(pipeline.SHOW_UNCAUGHT_EXCEPTION)
    compiler = Compiler(basis_image.library())
    unit = compiler.lower(checked.declarations, True, checked.result)
    return executable.compile_reporter(compiler.optimise(unit))


def _elaborate() -> dict[str, bytes]:
    from gvm.frontend.elaboration.elaborator import Elaborator
    from gvm.frontend.statics.initial import initial_environment
    from gvm.frontend.statics.saving import save_basis
    from gvm.projects.elaboration import elaborate_steps
    from gvm.projects.loader import Loader

    loader = Loader({}, privileged=True)
    steps = loader.load(os.path.join(basis_image.FOLDER, "basis.mlb"))
    elaborator = Elaborator()
    initial = initial_environment()
    unit = elaborate_steps(steps, elaborator, initial, initial)
    for warning in unit.warnings:
        print(warning.render())
    declarations = io.BytesIO()
    _TreePickler(declarations, pickle.HIGHEST_PROTOCOL).dump(unit.declarations)
    return {
        "environment": save_basis(initial.extend(unit.environment), elaborator.counters()),
        "fixities": marshal.dumps(loader.fixities),
        "declarations": declarations.getvalue(),
    }


class _TreePickler(pickle.Pickler):
    """Saves slotted classes in one form, whether or not Cython has compiled them."""

    def reducer_override(self, node: Any) -> Any:
        kind = type(node)
        if kind is Source:
            name = basis_image.SOURCE_PREFIX + os.path.relpath(node.name, basis_image.FOLDER)
            return Source, (name, node.data)
        if not kind.__module__.startswith("gvm."):
            return NotImplemented
        slots = [slot for base in kind.__mro__[:-1] for slot in vars(base)["__slots__"]]
        state = {slot: getattr(node, slot) for slot in slots}
        return copyreg.__newobj__, (kind,), (None, state)  # type: ignore[attr-defined]
