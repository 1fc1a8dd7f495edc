"""The compiler's passes in order, for one unit after another. Call it by `large_stack.call`.

source -> syntax tree -> typed tree -> IR -> optimised IR -> bytecode
"""

from __future__ import annotations

from gvm.compile import basis_image
from gvm.frontend.diagnostics import StaticError, error
from gvm.frontend.elaboration.elaborator import Elaborator
from gvm.frontend.source import Source
from gvm.frontend.statics.bindings import Structure, Value
from gvm.frontend.statics.environment import EMPTY, STRUCTURE, Environment
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.parser import parse
from gvm.program import EXPRESSION_NAME, CompiledProgram, Inputs, Request, Text
from gvm.projects.built_in import BuiltInLibraries
from gvm.projects.elaboration import as_error, elaborate_steps
from gvm.projects.loader import Loader
from gvm.projects.steps import Step, programs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gvm.frontend import typed
    from gvm.frontend.diagnostics import Diagnostic
    from gvm.frontend.elaboration.elaborator import Unit
    from gvm.frontend.statics.loading import SavedBasis
    from gvm.ir.compiler import Compiler
    from gvm.ir.nodes import Program
    from gvm.observing.instances import Meaning
    from gvm.observing.recording import Recorder

# What gvm itself asks a machine to do. Each binds `it`.
RUN_EXIT_ACTIONS = b"val it = Exit_.run ()"
RECOVER = b'val it = (Interruptions_.recover (); "")'
SHOW_UNCAUGHT_EXCEPTION = b'val it = Show_.uncaught (_primitive "uncaught_exception" ())'

_OWN_SOURCE = "<gvm>"
_FIRST_OWN_SYMBOL = 1 << 30  # Past those of the program in whose machine it will run.
# No program can spell this name, so none can shadow it.
_PRINTER = "<PolyML>"


class Checked:
    """A unit that has passed the type checker."""

    def __init__(self, fixities: dict[str, int]) -> None:
        self.declarations: list[typed.Declaration] = []
        self.result: typed.Variable | None = None  # Holds a string that the run is to return.
        self.environment: Environment = EMPTY  # Just what the unit binds.
        self.fixities = fixities
        self.diagnostics: list[Diagnostic] = []
        self.inputs = Inputs()
        self.redefined: set[str] = set()  # Which of `use` and `CM` it, or an earlier unit, binds.
        self.ends_in_expression = False  # Then its last declaration binds `it` to that.
        self.steps: list[Step] = []  # Its files, parsed.
        self.traced: set[str] = set()  # Which of the names to trace it declares.

    @property
    def warnings(self) -> list[str]:
        return [warning.render() for warning in self.diagnostics]

    def apply_warning_mode(self, mode: str) -> None:
        if mode == "none":
            self.diagnostics = []
        elif mode == "error" and self.diagnostics:
            first, *others = map(as_error, self.diagnostics)
            first.further = [each.diagnostic for each in others]
            raise first

    def add(self, unit: Unit, visible: bool = True) -> None:
        self.declarations += unit.declarations
        self.diagnostics += unit.warnings
        if visible:
            self.environment = self.environment.extend(unit.environment)


class FrontEnd:
    """Checks units. Later ones see a unit's bindings only once it has been accepted."""

    def __init__(self, basis: SavedBasis | None = None) -> None:
        self.saved_basis = basis or basis_image.environment()
        self.loaded: tuple[Loader, list[Step]] | None = None  # For the next request, in advance.
        self.fixities = self._basis_fixities = basis_image.fixities()
        self.libraries = BuiltInLibraries(self.saved_basis, self.fixities)
        self.elaborator = Elaborator(self.libraries.counters)
        self.environment = self.libraries.at_top_level.extend(self.saved_basis.public)
        self._redefined: set[str] = set()
        self._public = self.saved_basis.public  # The Basis as the program sees it.
        self._hides_unsafe = False
        self._traced_meanings: dict[int, Meaning] = {}

    @property
    def basis(self) -> Environment:
        return self._public

    def choose_default_types(self, names: list[str]) -> None:
        """Only the first choice counts, and it must come before the program's first unit."""
        if names and not self.elaborator.default_types:
            from gvm.compile.default_types.retyping import DefaultTypes

            types = DefaultTypes(names, self.saved_basis, self.environment, self._basis_fixities)
            self.elaborator.default_types = types.chosen
            self.libraries.adapt = types.environment
            self._public = types.environment(self._public)
            self.environment = types.environment(self.environment)

    def parse(self, request: Request) -> list[ast.Program]:
        loader, steps = self._load(request)
        parsed = programs(steps, set())
        if request.expression is not None:
            source = Source(EXPRESSION_NAME, request.expression, loader.files.lexer)
            parsed.append(parse(source, loader.fixities))
        return parsed

    def read(self, request: Request) -> tuple[list[Step], dict[str, int]]:
        """The request's files, parsed, and the fixities that hold after them."""
        loader, steps = self._load(request)
        return steps, loader.fixities

    def check(self, request: Request, is_last: bool = False) -> Checked:
        self.choose_default_types(request.options.default_types)
        checked = (
            self._check_sandboxed(request) if request.options.sandbox else self._check(request)
        )
        if request.options.traced:  # Messages and the stepper use the program as it was written.
            from gvm.observing.tracing import Tracing

            # Later units must not see through this one's abstract types.
            recorder = self.recorder(reveals_types=is_last)
            plain, checked = checked, self.check_again(request, recorder)
            tracing = Tracing(request.options.traced, recorder, self._traced_meanings)
            checked.declarations = tracing.program(checked.declarations)
            checked.diagnostics, checked.steps = plain.diagnostics, plain.steps
            checked.traced = tracing.found
        return checked

    def recorder(self, reveals_types: bool) -> Recorder:
        from gvm.observing.recording import Recorder

        return Recorder(self.elaborator, self.saved_basis.privileged, reveals_types)

    def check_again(self, request: Request, recorder: Recorder) -> Checked:
        """For a request that has passed `check`, perhaps in another front end."""
        self.choose_default_types(request.options.default_types)
        with recorder:
            return self._check(request)

    def _check_sandboxed(self, request: Request) -> Checked:
        from gvm.sandbox import sources

        if not self._hides_unsafe:
            hiding = self.elaborate(parse(Source(_OWN_SOURCE, sources.EMPTY_UNSAFE), {}))
            self._public = self._public.extend(hiding.environment)
            self.environment = self.environment.extend(hiding.environment)
            self._hides_unsafe = True
        try:
            checked = self._check(request)
        except StaticError as failure:
            sources.explain_unsafe(failure)
            raise
        sources.refuse_imports(checked.inputs)
        return checked

    def _check(self, request: Request) -> Checked:
        loader, steps = self._load(request)
        checked = Checked(loader.fixities)
        checked.redefined = loader.redefined
        checked.steps = steps
        checked.diagnostics += loader.warnings
        inputs = checked.inputs = loader.files.inputs
        inputs.imports = self.elaborator.imports = []
        inputs.texts = {file.name: file.data for file in request.files if isinstance(file, Text)}
        environment, basis = self.environment, self._public
        self._add_files(checked, environment, basis)
        if request.expression is not None:
            inputs.texts[EXPRESSION_NAME] = request.expression
            source = Source(EXPRESSION_NAME, request.expression, loader.files.lexer)
            self._add_expression(checked, source)
        if request.options.entry:
            from gvm.compile.entry import call_entry

            known = self.environment.extend(checked.environment)
            for unit in call_entry(request.options.entry, self.elaborator, known, basis):
                checked.add(unit, visible=False)
        checked.apply_warning_mode(request.options.warnings)
        return checked

    def _add_files(self, checked: Checked, environment: Environment, basis: Environment) -> None:
        steps = checked.steps
        checked.add(elaborate_steps(steps, self.elaborator, environment, basis, self.libraries))
        groups = [group for program in programs(steps, set())[-1:] for group in program.groups]
        checked.ends_in_expression = bool(groups) and isinstance(groups[-1][-1], ast.TopExpression)

    def elaborate(self, program: ast.Program) -> Unit:
        return self.elaborator.elaborate(self.environment, program)

    def accept(self, checked: Checked) -> None:
        self.environment = self.environment.extend(checked.environment)
        self.fixities = checked.fixities
        self._redefined |= checked.redefined

    def check_own(self, text: bytes, context: Environment = EMPTY) -> Checked:
        """Check SML that gvm itself supplies. It may use private modules, and must bind `it`."""
        program = parse(Source(_OWN_SOURCE, text), {}, privileged=True)
        chosen, self.elaborator.default_types = self.elaborator.default_types, {}
        try:
            unit = self.elaborator.elaborate(self.saved_basis.privileged.extend(context), program)
        finally:
            self.elaborator.default_types = chosen
        checked = Checked(self.fixities)
        checked.add(unit)
        checked.result = unit.variable("it")
        return checked

    def _load(self, request: Request) -> tuple[Loader, list[Step]]:
        loaded, self.loaded = self.loaded, None
        if loaded is not None:
            return loaded
        loader = Loader(self.fixities, request.options, basis_fixities=self._basis_fixities)
        return loader, self.load(request, loader)

    def load(self, request: Request, loader: Loader) -> list[Step]:
        loader.basis_environment = self.saved_basis.public
        if request.options.sandbox is not None:
            from gvm.sandbox.sources import SandboxedFiles

            named = [file for file in request.files if isinstance(file, str)]
            named += request.options.path_maps
            loader.read_through(SandboxedFiles(request.options.sandbox, named))
        if request.lexer is not None:
            from gvm.projects.survey import prepare_batch

            prepare_batch(request, loader.files)
        loader.redefined |= self._redefined
        steps = []
        for file in request.files:
            if isinstance(file, Text):
                steps += loader.load_source(Source(file.name, file.data, loader.files.lexer))
            else:
                steps += loader.load(file)
        return steps

    def _add_expression(self, checked: Checked, source: Source) -> None:
        """Declarations may come first. If an expression comes last, its value is the result."""
        program = parse(source, checked.fixities)
        checked.fixities.update(program.fixities)
        last = program.groups[-1][-1] if program.groups and program.groups[-1] else None
        if isinstance(last, ast.TopExpression):
            program.groups[-1].pop()
        environment = self.environment.extend(checked.environment)
        checked.add(self.elaborator.elaborate(environment, program))
        if isinstance(last, ast.TopExpression):
            printer = self.saved_basis.public.renamed(STRUCTURE, "PolyML", _PRINTER)
            assert printer is not None
            environment = self.environment.extend(checked.environment).extend(printer)
            unit = self.elaborator.elaborate(environment, _shown(last))
            checked.add(unit, visible=False)
            checked.result = unit.variable("it")


def _shown(top: ast.TopExpression) -> ast.Program:
    makestring = ast.Identifier((_PRINTER,), "makestring", top.span)
    call = ast.Apply(makestring, top.expr, top.span)
    return ast.Program([[ast.TopExpression(call, top.span)]], {})


class BackEnd:
    """Turns checked units into images for one machine."""

    def __init__(self, compiler: Compiler | None = None) -> None:
        from gvm.ir.compiler import Compiler

        self.compiler = compiler or Compiler(basis_image.library())
        self.compiler.lowering.is_interpreted = True

    def image(
        self,
        declarations: list[typed.Declaration],
        result: typed.Variable | None,
        whole_program: bool,
        basis_places: Sequence[tuple[int, int]] = (),
    ) -> bytes:
        """It also defines the variables that the Basis has at `basis_places`."""
        from gvm.vm.emit import emitter

        unit = self.compiler.lower(declarations, whole_program, result)
        unit.kept += map(self.compiler.optimiser.library.variable, basis_places)
        return emitter.emit([self.compiler.optimise(unit)], not whole_program)[0]


class ClosedProgram:
    """A whole program as units of closed IR that share their symbols, for any back end."""

    def __init__(
        self,
        request: Request,
        is_interpreted: bool = False,
        front: FrontEnd | None = None,
        keeps_names: bool = False,
    ) -> None:
        from gvm.ir.compiler import Compiler

        self._front = front or FrontEnd()
        self._compiler = Compiler(basis_image.library())
        self._compiler.optimiser.is_profiled = request.is_profiled
        self._compiler.lowering.is_interpreted = is_interpreted
        self._compiler.lowering.keeps_names = self._compiler.optimiser.keeps_holders = keeps_names
        program = self._front.check(request, is_last=True)
        for name in request.options.traced:
            if name not in program.traced:
                raise error(None, f"cannot trace: the files declare no function named `{name}`")
        self.warnings = program.warnings
        self.inputs = program.inputs
        self.has_result = program.result is not None  # A string to print, which `main` returns.
        # For a library, `main` returns a tuple instead: two zeros, and then these members.
        self.exports = self._add_exports(program) if request.is_library else None
        self.companions: dict[str, str] = {}
        handle = self._front.check_own(b"val it = Exit_.run")
        assert handle.result is not None
        finish = self._front.check_own(b"val it = it ()", handle.environment)
        result, declarations = program.result, handle.declarations + program.declarations
        del program  # Each form of the program gives its memory to the next.
        self._compiler.extend_library(self._front.libraries.declarations)
        unit = self._compiler.lower(declarations, True, result, [handle.result])
        del declarations
        self.main = self._compiler.optimise(unit)
        # A unit of their own, since they run after an uncaught exception too.
        self.exit_actions = self._close(finish.declarations, None)

    def _add_exports(self, program: Checked) -> dict[tuple[str, ...], Value]:
        from gvm.backends.scripting.exports import field_for, members

        structure = program.environment.find(STRUCTURE, "Export")
        if not isinstance(structure, Structure):
            message = "--library needs a structure named `Export`"
            raise error(None, message, hints=["add one, as in `structure Export = Main`"])
        exports = members(structure.bindings)
        names = "".join(f", {field_for(*member)}" for member in exports.items())
        unit = self._front.check_own(f"val it = (0, 0{names})".encode(), program.environment)
        program.declarations += unit.declarations
        program.result = unit.result
        return exports

    @property
    def is_reentered(self) -> bool:
        return self._compiler.is_reentered()

    def make_frames(self) -> None:
        self._compiler.make_frames([self.main, self.exit_actions])

    def reporter(self) -> Program:
        """One more unit, which returns the text of the `uncaught_exception`."""
        return self.own_unit(SHOW_UNCAUGHT_EXCEPTION)

    def own_unit(self, text: bytes) -> Program:
        """One more unit, which returns the `it` of some text of gvm's own."""
        checked = self._front.check_own(text)
        return self._close(checked.declarations, checked.result)

    def _close(
        self, declarations: list[typed.Declaration], result: typed.Variable | None
    ) -> Program:
        return self._compiler.optimise(self._compiler.lower(declarations, True, result))


def compile_program(request: Request, names_roots: bool = False) -> CompiledProgram:
    program = ClosedProgram(request, is_interpreted=True, keeps_names=names_roots)
    return emit_program(program, names_roots, request.is_profiled)


def emit_program(
    program: ClosedProgram, names_roots: bool = False, is_profiled: bool = False
) -> CompiledProgram:
    from gvm.vm.emit.emitter import emit

    units = [program.main, program.exit_actions]
    main, exit_actions = emit(units, False, names_roots, is_profiled)
    return CompiledProgram((main, exit_actions), program.warnings, program.inputs)


def compile_own(text: bytes) -> bytes:
    """An image that can run in any machine, and returns `it`."""
    checked = FrontEnd().check_own(text)
    back = BackEnd()
    back.compiler.symbols.count = _FIRST_OWN_SYMBOL
    return back.image(checked.declarations, checked.result, True)
