"""Lets `import solver` find solver.sml or solver.mlb. A cached module needs no compiler."""

from __future__ import annotations

import marshal
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from gvm.api import pickling
from gvm.api.embedded import EmbeddedSettings, describer
from gvm.api.members import Getter, getter_for
from gvm.api.structure import Structure
from gvm.api.type_tables import read_types
from gvm.compile import cache
from gvm.ffi import errors
from gvm.ffi.bridge import Bridge
from gvm.ffi.shapes import shape_of
from gvm.frontend.statics import bindings
from gvm.frontend.statics.bindings import NO_ACCESS, Bindings, Value
from gvm.program import CompiledProgram, Inputs, Request

_SUFFIXES = (".mlb", ".cm", ".sml")  # A project may well have a source of its own name.


def enable_imports() -> None:
    """From now on, `import` also finds ML files. Python's own modules come first."""
    if _IMPORTER not in sys.meta_path:
        sys.meta_path.append(_IMPORTER)


def import_member(module: str, path: pickling.Path) -> Any:
    """For a process that unpickles one, and may never have enabled imports."""
    enable_imports()
    import_module(module)
    return pickling.find(module, path)


class _Importer:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        for folder in sys.path if path is None else path:
            for suffix in _SUFFIXES:
                file = os.path.join(folder, name.rpartition(".")[2] + suffix)
                if os.path.isfile(file):
                    spec = ModuleSpec(name, self, origin=os.path.abspath(file))  # type: ignore[arg-type]
                    spec.has_location = True
                    return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual kind will do."""

    def exec_module(self, module: ModuleType) -> None:
        top = _run(module.__name__, _compiled(str(module.__file__)))
        members = vars(module)
        for name in members.get("__all__", ()):  # Those from before a reload.
            members.pop(name, None)

        def find(name: str) -> Any:
            member = getattr(top, name)
            if name in vars(top):
                members[name] = member
            return member

        members.update(__getattr__=find, __dir__=top.__dir__, __all__=dir(top))


_IMPORTER = _Importer()


def _compiled(file: str) -> CompiledProgram:
    request = Request([file])
    entry = cache.entry_path(request, "python module")
    program = cache.load(entry, request) if entry else None
    if program is None:
        from gvm.api.module_compiler import compile_module

        program = compile_module(request)
        if entry:
            cache.save(entry, program)
    return program


def _run(name: str, program: CompiledProgram) -> Structure:
    image, interface = program.images
    helpers_type, outline, tables = marshal.loads(interface)
    types = read_types(tables)
    settings = EmbeddedSettings()
    machine = settings.open_machine()
    machine.describer = partial(describer, program.inputs.sources(), settings)
    if program.inputs.imports:
        _link(machine, program.inputs)
    machine.run(image)
    record = machine.take_result(shape_of(types[helpers_type]))
    machine.adopt_helpers(record)
    saved = {}

    def structure_of(values: dict[str, Any], structures: dict[str, Any]) -> bindings.Structure:
        bound = Bindings(0)
        for label, (index, status, *rest) in values.items():
            value = bound.values[label] = Value(types[index], status, NO_ACCESS)
            saved[value] = rest
        bound.structures.update({label: structure_of(*each) for label, each in structures.items()})
        return bindings.Structure(bound, NO_ACCESS)

    def fetch(value: Value, path: tuple[str, ...]) -> Getter:
        fields, notes = saved[value]
        needed: list[Getter] = [
            partial(machine.field, record, field, shape_of(types[index])) for field, index in fields
        ]
        return getter_for(machine, value, path, needed, notes)

    top = Structure(name, structure_of(*outline), fetch)
    pickling.register(name, machine, top, import_member)
    return top


def _link(machine: Bridge, inputs: Inputs) -> None:
    from gvm.ffi import calls
    from gvm.ffi.linking import find_addresses
    from gvm.frontend.diagnostics import StaticError

    try:
        calls.link(machine, find_addresses(inputs, []))
    except StaticError as error:
        raise errors.StaticError(str(error)) from None
