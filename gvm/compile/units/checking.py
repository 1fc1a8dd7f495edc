"""Type-checks a project's files, skipping each whose text and surroundings have not changed.

A unit is one file, or one part of a file that loads others, or one module of a built-in library.
Later units see only its interface, even if it has just been elaborated, so a result never depends
on which units came from the store.
"""

from __future__ import annotations

from gvm.compile import progress
from gvm.compile.units.loading import KeyedCode
from gvm.compile.units.store import INTERFACES, Store, fingerprint
from gvm.compile.units.warnings import decode_warnings, encode_warnings
from gvm.frontend.elaboration.elaborator import Elaborator, Unit
from gvm.frontend.statics.environment import Environment
from gvm.frontend.statics.interface_writer import InterfaceWriter, UnwritableError
from gvm.frontend.statics.interfaces import Interface, Interfaces
from gvm.frontend.statics.lookups import Lookups, fully_decoded
from gvm.ir.separate.errors import UnsuitedError
from gvm.projects.built_in import SOURCE_PREFIX, BuiltInLibraries
from gvm.projects.elaboration import StepElaborator
from gvm.projects.steps import BasisLibrary, BuiltInLibrary, Bundle, Code, Rename, Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from gvm.frontend import typed
    from gvm.frontend.diagnostics import Diagnostic
    from gvm.frontend.source import Source
    from gvm.frontend.statics.loading import SavedBasis
    from gvm.projects.built_in import Module, Name

    # The declarations, and the variables that the interface has numbers for.
    Elaborated = tuple[list[typed.Declaration], dict[int, typed.Variable]]

# Signatures that include one another in depth can have interfaces ten times the size of their text.
# Writing those costs more than checking the program, so past this allowance it is compiled whole.
_SPARE_ENTRIES = 30_000
_BYTES_PER_ENTRY = 32


class CheckedUnit:
    """It is the `occasion`th unit of its source. Its `stamp` identifies its typed tree."""

    def __init__(
        self, source: str, occasion: int, stamp: bytes, elaborate: Callable[[], Elaborated]
    ) -> None:
        self.source = source
        self.occasion = occasion
        self.name = f"{source}#{occasion}"
        self.stamp = stamp
        self.elaborate = elaborate
        self.warnings: list[Diagnostic] = []
        self.is_new = False  # This compilation has had to check or compile it.
        self.is_library = False
        self.is_last = False  # It ends a run, so it needs an image even if it has no code.
        self.result: typed.Variable | None = None


class _Record:
    """What the store has on a unit's interface."""

    def __init__(self, fields: Any) -> None:
        self.blobs: tuple[str] = fields[0]
        self.key: bytes = fields[1]  # Of its code.
        self.questions: tuple[list[str], list[int]] = fields[2]  # See `Lookups`.
        self.stamp: bytes = fields[3]  # Covers the key, and the answers to those questions.
        # If all that came before it has this fingerprint again, the answers must be the same.
        self.context: bytes = fields[4]
        self.libraries: list[tuple[Module, bytes]] = fields[5]  # Those it uses, and their digests.
        self.digest: bytes = fields[6]
        self.levels: int = fields[7]
        self.index: list[tuple[int, str, int]] = fields[8]
        self.warnings: list[Any] | None = fields[9]
        self.imports: list[tuple[bytes, str, int, int]] = fields[10]
        self.entries: int = fields[11]  # How many the interface has.

    def fields(self) -> Any:
        return tuple(vars(self).values())


class Checker:
    """`units` are in the order in which they run. All are there only if `is_complete`."""

    def __init__(self, store: Store, interfaces: Interfaces, fixities: dict[str, int]) -> None:
        self.store = store
        self.interfaces = interfaces
        self.libraries = UnitLibraries(interfaces.basis, fixities, self)
        self.elaborator = Elaborator(self.libraries.counters)
        self.units: list[CheckedUnit] = []
        self.is_complete = True
        self._entries_left = _SPARE_ENTRIES

    def check(
        self,
        code: KeyedCode,
        occasion: int,
        environment: Environment,
        context: bytes,
        elaborator: Elaborator,
    ) -> tuple[Unit, Interface | None]:
        """Without an interface, the unit has failed or is of a kind that cannot be kept."""
        fields = self.store.get(INTERFACES, code.source.name, occasion)
        record = None if fields is None else _Record(fields)
        unit = CheckedUnit(code.source.name, occasion, b"", lambda: self._again(code, environment))
        if record is not None and self._holds(record, code, unit, environment, context):
            assert record.warnings is not None
            unit.warnings = decode_warnings(record.warnings, code.source)
            elaborator.imports += record.imports
        else:
            outcome = self._elaborate(code, unit, environment, context, elaborator)
            if isinstance(outcome, Unit):
                self.is_complete = False
                return outcome, None
            record = outcome
        self._entries_left += len(code.source.data) // _BYTES_PER_ENTRY - record.entries
        if self._entries_left < 0:
            raise UnsuitedError
        unit.stamp, unit.is_library = record.stamp, elaborator is not self.elaborator
        self.units.append(unit)
        blob, base = record.blobs[0], elaborator.clock + 1
        elaborator.clock = base + record.levels
        interface = Interface(
            self.interfaces, unit.name, record.digest, base, self._reader(blob, code.source)
        )
        return Unit([], interface.environment(record.index), unit.warnings), interface

    def _reader(self, blob: str, source: Source) -> Callable[[], tuple[bytes, Source]]:
        return lambda: (self.store.blob(blob), source)

    def _holds(
        self,
        record: _Record,
        code: KeyedCode,
        unit: CheckedUnit,
        environment: Environment,
        context: bytes,
    ) -> bool:
        if record.key != code.key or record.warnings is None:
            return False
        if context and record.context == context:
            wanted = record.libraries
            if all(self.libraries.digest_of(module) == digest for module, digest in wanted):
                return True
        lookups = Lookups(environment, self.interfaces)
        lookups.ask(record.questions)
        if not lookups.is_repeatable or _stamp(code, lookups) != record.stamp:
            return False
        if context:
            record.context = context
            self.store.put(INTERFACES, unit.source, unit.occasion, record.fields())
        return True

    def _elaborate(
        self,
        code: KeyedCode,
        unit: CheckedUnit,
        environment: Environment,
        context: bytes,
        elaborator: Elaborator,
    ) -> _Record | Unit:
        progress.note(f"checking {code.source.name}")
        elaborator.clock += 1
        writer = InterfaceWriter(self.interfaces, code.source, elaborator.clock)
        lookups, first_import = Lookups(environment, self.interfaces), len(elaborator.imports)
        result = elaborator.attempt(Environment([lookups]), code.program, code.annotations)
        if result.failure is not None:
            return elaborator.attempt(fully_decoded(environment), code.program, code.annotations)
        if not lookups.is_repeatable:
            return result
        try:
            index = writer.index(result.environment.flattened())
        except UnwritableError:
            return result
        content, data = writer.finish(unit.name)
        code.forget_tree()
        modules = self.libraries.modules
        used = [(modules[each], each.digest) for each in lookups.used if each in modules]
        record = _Record(
            (
                *((self.store.add_blob(data),), code.key, lookups.questions()),
                *(_stamp(code, lookups), context, used, fingerprint(content)),
                *(len(writer.name_levels), index, encode_warnings(result.warnings, code.source)),
                *(elaborator.imports[first_import:], len(writer.entries)),
            )
        )
        self.store.put(INTERFACES, unit.source, unit.occasion, record.fields())
        waiting = [(result.declarations, writer.variables)]  # To be freed once they are lowered.
        unit.elaborate, unit.warnings, unit.is_new = waiting.pop, result.warnings, True
        return record

    def _again(self, code: KeyedCode, environment: Environment) -> Elaborated:
        """For a unit whose interface holds, but whose code does not."""
        serial, clock = self.elaborator.counters()
        elaborator = Elaborator((serial, clock + 1))
        writer = InterfaceWriter(self.interfaces, code.source, elaborator.clock)
        view = Environment([Lookups(environment, self.interfaces)])
        result = elaborator.attempt(view, code.program, code.annotations)
        assert result.failure is None
        code.forget_tree()
        writer.index(result.environment.flattened())
        return result.declarations, writer.variables


def _stamp(code: KeyedCode, lookups: Lookups) -> bytes:
    return fingerprint(code.key, lookups.found, lookups.listed)


class Walk(StepElaborator):
    """It keeps a fingerprint of the steps and interfaces so far, which decide what is in scope."""

    def __init__(self, checker: Checker, basis: Environment) -> None:
        super().__init__(checker.elaborator, basis, checker.libraries)
        self._checker = checker
        self._context = b"first"  # Empty if it cannot be told, as after a unit with no interface.
        self._trail: list[object] = []  # What has happened since that was brought up to date.
        self._numbers: dict[Bundle, int] = {}
        self._occasions: dict[str, int] = {}

    def sequence(self, steps: list[Step], environment: Environment) -> Environment:
        self._trail.append("begin")
        bound = super().sequence(steps, environment)
        self._trail.append("end")
        return bound

    def _step(self, step: Step, environment: Environment) -> Environment:
        detail: object = None
        if isinstance(step, Bundle):
            detail = (self._numbers.setdefault(step, len(self._numbers)), step.isolated)
        elif isinstance(step, Rename):
            detail = (step.kind, step.new, step.old)
        elif isinstance(step, (BasisLibrary, BuiltInLibrary)):
            detail = vars(step)
        self._trail += (type(step).__name__, detail)
        bound = super()._step(step, environment)
        self._trail.append(None)
        return bound

    def _attempt(self, code: Code, environment: Environment) -> Unit:
        assert isinstance(code, KeyedCode)
        name = code.source.name
        occasion = self._occasions[name] = self._occasions.get(name, -1) + 1
        context = (
            b"" if self.failures else self._context and fingerprint(self._context, self._trail)
        )
        unit, interface = self._checker.check(
            code, occasion, environment, context, self._elaborator
        )
        self._context = b"" if interface is None else context
        self._trail = [interface and interface.digest]
        return unit


class UnitLibraries(BuiltInLibraries):
    """Each module is a unit."""

    def __init__(self, basis: SavedBasis, fixities: dict[str, int], checker: Checker) -> None:
        super().__init__(basis, fixities)
        self.modules: dict[Interface, Module] = {}
        self._checker = checker
        self._digests: dict[Module, bytes] = {}
        self._needed: dict[Module, list[tuple[Name, Module]]] = {}

    def add(self, module: Module, interface: Interface, bound: Environment) -> None:
        self.modules[interface], self._digests[module] = module, interface.digest
        self.bound[module] = bound

    def digest_of(self, module: Module) -> bytes | None:
        self._bound_by(module, ())
        return self._digests.get(module)

    def _needs(self, module: Module, users: tuple[Module, ...]) -> list[tuple[Name, Module]]:
        store, source = self._checker.store, SOURCE_PREFIX + "needs"
        record = store.get(INTERFACES, source, module)
        if record is None:
            record = ((), super()._needs(module, users))
            store.put(INTERFACES, source, module, record)
        self._needed[module] = record[1]
        return self._needed[module]

    def _elaborate(self, module: Module, context: Environment) -> Environment:
        _, path, position = module
        code = KeyedCode(self._source(path), b"", {}, lambda: self._program(module))
        digests = [(name, self._digests.get(other)) for name, other in self._needed[module]]
        unit, interface = self._checker.check(
            code, position, context, fingerprint(digests), self.elaborator
        )
        assert unit.failure is None
        if interface is not None:
            self.add(module, interface, unit.environment)
        return unit.environment
