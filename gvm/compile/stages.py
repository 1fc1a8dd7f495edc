"""Shows a program as each stage of the compiler leaves it."""

from __future__ import annotations

from gvm.compile import large_stack
from gvm.compile.pipeline import BackEnd, FrontEnd
from gvm.frontend import typed
from gvm.frontend.statics.bindings import VARIABLE
from gvm.program import Request


def show_stage(request: Request, stage: str) -> tuple[str, list[str]]:
    """The program as text after `stage`, and the warnings given on the way there."""
    return large_stack.call(lambda: stage_text(FrontEnd(), request, stage, []))


def stage_text(
    front: FrontEnd,
    request: Request,
    stage: str,
    earlier: list[typed.Declaration],
    back: BackEnd | None = None,
) -> tuple[str, list[str]]:
    """After the `earlier` declarations of a session, all that the request binds is kept."""
    if stage == "ast":
        from gvm.frontend.syntax.ast_printer import format_program

        return "".join(map(format_program, front.parse(request))), []
    checked = front.check(request)
    if stage == "types":
        from gvm.frontend.statics.listing import format_environment

        return format_environment(checked.environment), checked.warnings

    from gvm.ir.printer import format_unit

    back = back or BackEnd()
    back.compiler.extend_library(front.libraries.declarations)
    back.compiler.optimiser.add_unit(back.compiler.lower(earlier, False).body.statements)
    values = checked.environment.flattened().values.values() if earlier else []
    accesses = [value.access for value in values if value.status == VARIABLE]
    kept = [access.variable for access in accesses if isinstance(access, typed.Use)]
    unit = back.compiler.lower(checked.declarations, True, checked.result, kept)
    if stage == "ir":
        return format_unit(unit), checked.warnings
    program = back.compiler.optimise(unit)
    if stage == "opt":
        return format_unit(program), checked.warnings
    if stage == "low":
        from gvm.ir.low import lowering, passes, printer

        module = lowering.lower([program], False)
        passes.refine(module)
        return printer.format_module(module), checked.warnings

    from gvm.vm.emit.emitter import emit

    (image,) = emit([program], False)
    if stage == "bytecode":
        from gvm.vm.tools.disassembler import disassemble

        return disassemble(image), checked.warnings

    from gvm.backends.settings import Settings
    from gvm.vm.jit.bytecode import Bytecode
    from gvm.vm.jit.translation import translate

    code, offsets = Bytecode(image), Settings().open_machine().layout()
    return translate(code, code.starts, offsets).text(), checked.warnings
