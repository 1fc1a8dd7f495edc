"""Runs a project in this process, either in units or compiled whole, and says what happened."""

import os

from gvm.backends.settings import Settings
from gvm.compile import large_stack
from gvm.compile.pipeline import FrontEnd
from gvm.compile.units import building, driver
from gvm.frontend.diagnostics import StaticError
from gvm.program import CompileOptions, Request
from gvm.session.runner import ImageRunner, compiled
from gvm.toplevel.evaluator import Evaluator

# For a longer search: GVM_UNIT_SEEDS=50 pytest tests/units
SEEDS = range(int(os.environ.get("GVM_UNIT_SEEDS", "1")))


def request_for(files):
    return Request([str(file) for file in files], None, CompileOptions(warnings="all"))


def rendered(diagnostics):
    return [each.render() for each in diagnostics]


def run(files, capfd, in_units):
    """The errors; or the warnings, the output, how the run ended, and where it raised."""
    try:
        program = compiled(request_for(files), use_cache=in_units, in_units=in_units)
    except StaticError as error:
        return rendered(error.diagnostics())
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
            return rendered(large_stack.call(lambda: driver.check(request)))
        return rendered(large_stack.call(lambda: FrontEnd().check(request).diagnostics))
    except StaticError as error:
        return rendered(error.diagnostics())


def count_compilations(monkeypatch):
    """A list that gains the source of each unit that is compiled from now on."""
    sources, original = [], building.Builder._open

    def noting(builder, part):
        sources.append(part.unit.source)
        original(builder, part)

    monkeypatch.setattr(building.Builder, "_open", noting)
    return sources


class TopLevel:
    """Keeps its answers, and its reports as far as the place where an exception was raised."""

    is_interrupted = False

    def __init__(self, use_cache):
        self.lines, self.loads_in_units = [], 0
        self.evaluator = Evaluator(Settings(jit="off"), CompileOptions(), self, use_cache)
        self.enter = self.evaluator.enter

    def load(self, files):
        before = set(self.evaluator.session.engine.library.exports)
        self.evaluator.load(files)
        self.loads_in_units += not before.issuperset(self.evaluator.session.engine.library.exports)

    def finish(self):
        self.evaluator.finish()
        self.evaluator.session.close()
        return self.lines

    def width(self):
        return 100

    def answer(self, lines):
        self.lines += lines

    def report(self, message):
        self.lines.append(message.partition("  called from")[0].rstrip())
