"""Compiles a file for `import`: one image, and an outline of what the file binds.

The image's result is a record: the two functions of `HELPERS`, then all that the members need.
"""

from __future__ import annotations

import marshal
import warnings
from typing import Any

from gvm.api.members import needs
from gvm.api.signatures import notes_on
from gvm.api.type_tables import TypeWriter
from gvm.compile import large_stack
from gvm.compile.pipeline import BackEnd, FrontEnd
from gvm.ffi import errors
from gvm.ffi.bridge import HELPERS
from gvm.frontend import diagnostics
from gvm.frontend.statics.bindings import CONSTRUCTOR, NO_ACCESS, Bindings, Structure, Value
from gvm.frontend.statics.environment import environment_of
from gvm.program import CompiledProgram, Request
from gvm.session.incremental import hide_it

_HELPER_FUNCTIONS = 2


def compile_module(request: Request) -> CompiledProgram:
    try:
        program = large_stack.call(lambda: _compile(request))
    except diagnostics.LimitError as error:
        raise errors.LimitError(str(error)) from None
    except diagnostics.StaticError as error:
        raise errors.StaticError(str(error)) from None
    for warning in program.warnings:
        warnings.warn(warning, errors.StaticWarning, stacklevel=2)
    return program


def _compile(request: Request) -> CompiledProgram:
    front = FrontEnd()
    unit = front.check(request)
    helpers = front.check_own(HELPERS)
    helper_record = hide_it(helpers)

    writer = TypeWriter()
    needed: list[Value] = []
    outline = _outline(Structure(unit.environment.flattened(), NO_ACCESS), writer, needed)
    context = Bindings(0)
    context.values.update({f"member{index}": value for index, value in enumerate(needed)})
    fields = ", ".join(["closure", "fail", *context.values])
    context.values["helpers"] = helper_record
    text = f"val (closure, fail, _, _, _, _, _) = helpers val it = ({fields})"
    exports = front.check_own(text.encode(), environment_of(context))

    back = BackEnd()
    back.compiler.extend_library(front.libraries.declarations)
    declarations = [*unit.declarations, *helpers.declarations, *exports.declarations]
    image = back.image(declarations, exports.result, False)
    interface = (writer.add(helper_record.type), outline, writer.tables())
    return CompiledProgram((image, marshal.dumps(interface)), unit.warnings, unit.inputs)


def _outline(structure: Structure, writer: TypeWriter, needed: list[Value]) -> Any:
    """Its values and its structures. A value lists the field and the type of each need."""
    values, structures = {}, {}
    for name in structure.bindings.values:
        value = structure.value(name)
        if value is not None and value.status <= CONSTRUCTOR:  # The others are no plain values.
            fields = []
            for each in needs(value):
                fields.append((_HELPER_FUNCTIONS + len(needed), writer.add(each.type)))
                needed.append(each)
            values[name] = (writer.add(value.type), value.status, fields, notes_on(name, value))
    for name in structure.bindings.structures:
        if (inner := structure.structure(name)) is not None:
            structures[name] = _outline(inner, writer, needed)
    return values, structures
