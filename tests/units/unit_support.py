"""Runs a project in this process, either in units or compiled whole, and says what happened."""

from gvm.backends.settings import Settings
from gvm.compile import large_stack
from gvm.compile.pipeline import FrontEnd
from gvm.compile.units import driver
from gvm.frontend.diagnostics import StaticError
from gvm.program import CompileOptions, Request
from gvm.session.runner import ImageRunner, compiled


def request_for(files):
    return Request([str(file) for file in files], None, CompileOptions(warnings="all"))


def places(diagnostics):
    return [(each.span and each.span.location(), each.message, each.hints) for each in diagnostics]


def run(files, capfd, in_units):
    """The errors; or the warnings, the output, how the run ended, and where it raised."""
    try:
        program = compiled(request_for(files), use_cache=in_units, in_units=in_units)
    except StaticError as error:
        return places(error.diagnostics())
    with ImageRunner(program, Settings(jit="off")) as runner:
        outcome = runner.run()
        raised = [(frame.file, frame.offset, frame.function) for frame in outcome.trace[:1]]
        if outcome.kind in ("finished", "uncaught"):
            runner.run_exit_actions()
    return program.warnings, capfd.readouterr().out, outcome.kind, outcome.exception_name, raised


def check(files, in_units):
    request = request_for(files)
    try:
        if in_units:
            return places(large_stack.call(lambda: driver.check(request)))
        return places(large_stack.call(lambda: FrontEnd().check(request).diagnostics))
    except StaticError as error:
        return places(error.diagnostics())
