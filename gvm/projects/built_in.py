"""The libraries in `lib/` whose modules are compiled one by one, when a program first names them.

Each is an ML Basis file of the form `local IMPORTS in MEMBERS end`, with one path on a line. A
member is a source, or another library to pass on. Each top-level declaration of a source binds one
module and starts a line, so the modules can be listed without parsing. As in the Basis, a name that
ends in `_` is private, and a definition runs only if the program reaches it, so none may work by
side effects.
"""

from __future__ import annotations

import os

from gvm.frontend.elaboration.elaborator import Elaborator
from gvm.frontend.elaboration.observer import Observer
from gvm.frontend.source import Source
from gvm.frontend.statics.bindings import Binding, Bindings
from gvm.frontend.statics.deferred import deferred_environment
from gvm.frontend.statics.environment import Environment, environment_of
from gvm.frontend.syntax import ast
from gvm.frontend.syntax.parser import parse
from gvm.projects.libraries import FOLDER
from gvm.projects.steps import MODULE_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gvm.frontend import typed
    from gvm.frontend.diagnostics import Diagnostic
    from gvm.frontend.statics.loading import SavedBasis

    Name = tuple[int, str]  # A namespace, and a name in it.

SOURCE_PREFIX = "<lib>/"  # Stands for FOLDER in the names of sources.

# These are in scope outside projects.
_AT_TOP_LEVEL = (
    "smlnj-lib/Util/smlnj-lib.mlb",
    "smlnj-lib/JSON/json-lib.mlb",
    "smlnj-lib/PP/pp-lib.mlb",
    "smlnj-lib/RegExp/regexp-lib.mlb",
    "smlnj-lib/Controls/controls-lib.mlb",
    "smlnj-lib/HashCons/hash-cons-lib.mlb",
    "smlnj-lib/Unix/unix-lib.mlb",
    "smlnj-lib/INet/inet-lib.mlb",
    "smlnj-lib/UUID/uuid-lib.mlb",
    "cml/cml.mlb",
)
LIBRARIES = (
    *_AT_TOP_LEVEL,
    "cml/basis.mlb",
    "mlyacc-lib/mlyacc-lib.mlb",
    "mllpt-lib/mllpt-lib.mlb",
)

# How many serial numbers and ticks of the clock are set aside after those of the Basis. A library's
# types must count as older than all of the program's, however late they are made.
_RESERVED = 1 << 20

# The library, the source and the position there of the declaration that binds a module.
Module = tuple[str, str, int]


class _Contents:
    """What a library binds, private names included, and what it imports."""

    def __init__(self, library: str) -> None:
        self.imports: list[str] = []
        self.modules: dict[Name, Module] = {}
        lines = [line.strip() for line in _read(library).decode().splitlines()]
        for number, line in enumerate(lines):
            path = os.path.normpath(os.path.join(os.path.dirname(library), line))
            if line.endswith(".sml"):
                self._add_source(library, path)
            elif path in LIBRARIES and number < lines.index("in"):
                self.imports.append(path)
            elif path in LIBRARIES:
                self.modules |= _contents(path).modules

    def _add_source(self, library: str, path: str) -> None:
        starts = tuple(f"{kind} " for kind in MODULE_KINDS)
        heads = [line for line in _read(path).decode().splitlines() if line.startswith(starts)]
        for position, head in enumerate(heads):
            kind, name = head.split()[:2]
            self.modules[MODULE_KINDS[kind], name] = (library, path, position)


_known_contents: dict[str, _Contents] = {}


def _contents(library: str) -> _Contents:
    if library not in _known_contents:
        _known_contents[library] = _Contents(library)
    return _known_contents[library]


def _read(path: str) -> bytes:
    with open(os.path.join(FOLDER, path), "rb") as file:
        return file.read()


def library_at(path: str, has_other_int: bool = False) -> str | None:
    """The member of LIBRARIES that lies at `path`, if any."""
    if has_other_int and os.path.basename(path) == "mlyacc-lib.mlb":
        return None  # Programs give it arrays of its numbers, so it must be compiled with theirs.
    for library in LIBRARIES:
        if os.path.basename(library) == os.path.basename(path):
            is_same = os.path.realpath(path) == os.path.realpath(os.path.join(FOLDER, library))
            if is_same:
                return library
    return None


def public_names(library: str, namespace: int) -> list[str]:
    names = _contents(library).modules
    return [name for space, name in names if space == namespace and not name.endswith("_")]


class BuiltInLibraries:
    """One compilation's or one session's instance of them all.

    `declarations` only grows. A back end must take in the new ones before it compiles a unit.
    """

    def __init__(self, basis: SavedBasis, fixities: dict[str, int]) -> None:
        self.declarations: list[typed.Declaration] = []
        self.warnings: list[Diagnostic] = []  # Not the user's concern; a test checks for none.
        # Where the program's own elaborator starts.
        self.counters = (basis.counters[0] + _RESERVED, basis.counters[1] + _RESERVED)
        # Changes how the program sees a library, for `--default-type`.
        self.adapt: Callable[[Environment], Environment] = lambda library: library
        self.at_top_level = self.environment(*_AT_TOP_LEVEL)
        self._basis = basis.privileged
        self._fixities = fixities
        self.elaborator = Elaborator(basis.counters)
        self._sources: dict[str, Source] = {}
        self._parsed: dict[str, list[ast.Declaration]] = {}
        self.bound: dict[Module, Environment] = {}  # By each module that has been named.
        # Once these have been added to a session's, that answers in their place.
        self.successor: BuiltInLibraries | None = None

    def reveal_types(self) -> None:
        """For the debugger: the modules that are named from now on hide no type."""
        self.elaborator.observer = Observer(reveals_types=True)

    def elaborated(self) -> list[Environment]:
        """What each module that has been named so far binds, in the order of their elaboration."""
        return list(self.bound.values())

    def environment(self, *libraries: str) -> Environment:
        def find(namespace: int, name: str) -> Binding | None:
            if namespace not in MODULE_KINDS.values() or name.endswith("_"):
                return None
            return self._find(libraries, (namespace, name))

        def names(namespace: int) -> list[str]:
            return [name for library in libraries for name in public_names(library, namespace)]

        return self.adapt(deferred_environment(find, names))

    def _find(self, libraries: tuple[str, ...], name: Name) -> Binding | None:
        if self.successor is not None:
            return self.successor._find(libraries, name)
        module = _module_for(libraries, name, ())
        return None if module is None else self._bound_by(module, ()).find(*name)

    def _bound_by(self, module: Module, users: tuple[Module, ...]) -> Environment:
        if module not in self.bound:
            needed = Bindings(0)
            for (namespace, name), other in self._needs(module, users):
                found = self._bound_by(other, (*users, module)).find(namespace, name)
                needed.tables[namespace][name] = found
            context = self._basis.extend(environment_of(needed))
            self.bound[module] = self._elaborate(module, context)
        return self.bound[module]

    def _needs(self, module: Module, users: tuple[Module, ...]) -> list[tuple[Name, Module]]:
        from gvm.frontend.syntax.references import References

        references = References(self._program(module).groups[0])
        visible = (module[0], *_contents(module[0]).imports)
        names = [(MODULE_KINDS[kind], name) for kind, name in references.free | references.doubtful]
        found = [(name, _module_for(visible, name, (*users, module))) for name in names]
        return [(name, other) for name, other in found if other is not None]

    def _elaborate(self, module: Module, context: Environment) -> Environment:
        unit = self.elaborator.elaborate(context, self._program(module))
        self.declarations += unit.declarations
        self.warnings += unit.warnings
        return unit.environment

    def _program(self, module: Module) -> ast.Program:
        _, path, position = module
        if path not in self._parsed:
            groups = parse(self._source(path), self._fixities, privileged=True).groups
            self._parsed[path] = [each for group in groups for each in group]
        return ast.Program([[self._parsed[path][position]]], {})

    def _source(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = Source(SOURCE_PREFIX + path, _read(path))
        return self._sources[path]


def _module_for(libraries: tuple[str, ...], name: Name, users: tuple[Module, ...]) -> Module | None:
    """`users` are waiting for it. They are passed over, as in `structure JSON = JSON`."""
    for library in libraries:
        module = _contents(library).modules.get(name)
        if module is not None and module not in users:
            return module
    return None
