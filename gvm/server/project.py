"""Keeps one project checked while its files are edited.

A file is checked again only if its text has changed, or if a name that it looked for outside
itself now has another binding. While just one file is being edited, its environment still holds,
so a keystroke parses and checks that file alone, and `refresh` catches up with the others later.
"""

from __future__ import annotations

import os

from gvm.compile.pipeline import FrontEnd
from gvm.frontend.diagnostics import ERROR, UNBOUND, Diagnostic, Label, StaticError
from gvm.frontend.editing.examining import Examination
from gvm.frontend.editing.repair import Damage
from gvm.frontend.elaboration.elaborator import Elaborator
from gvm.frontend.interrupts import checkpoint
from gvm.frontend.source import Source, Span
from gvm.frontend.statics.bindings import Binding, Bindings
from gvm.frontend.statics.environment import EMPTY, Environment, environment_of
from gvm.frontend.statics.scope import UNKNOWN
from gvm.frontend.statics.types import GENERIC
from gvm.frontend.syntax import ast
from gvm.manual.built_in import BuiltInNames
from gvm.program import CompileOptions
from gvm.projects.elaboration import StepElaborator, as_error
from gvm.projects.steps import MODULE_KINDS, Code, Rename, Step, Unparsed
from gvm.server.loading import Buffers, EditorLoader, Repaired, Trees

PROJECT_SUFFIXES = (".mlb", ".cm")


class File(Examination):
    """`tree` is None for a part of a file that loads others."""

    def __init__(
        self,
        elaborator: Elaborator,
        environment: Environment,
        code: Code,
        tree: Repaired | None,
        damage: Damage,
    ) -> None:
        source = tree.source if tree else code.program.groups[0][0].span.source
        super().__init__(elaborator, environment, source, code.program, damage, code.annotations)
        self.tree = tree
        self.path = os.path.realpath(source.name)
        self.syntax_errors = damage.errors
        self.lost_names = damage.lost_names

    def diagnostics(self) -> list[Diagnostic]:
        found = [*self.syntax_errors, *self.errors]
        for warning in self.warnings:
            policy = self.annotations.get(warning.topic)
            if policy != "ignore":
                found.append(as_error(warning).diagnostic if policy == "error" else warning)
        return found


class Project(FrontEnd):
    """`root` is a project file, or a source that stands alone."""

    def __init__(self, root: str, options: CompileOptions, buffers: Buffers) -> None:
        super().__init__()
        self.choose_default_types(options.default_types)
        self.root = root
        self.options = options
        self.built_in = BuiltInNames(self._public, self.libraries)
        self.paths = {root}  # Of all that it read, with project files and grammars.
        self.files: dict[str, list[File]] = {}  # By real path.
        self.exports: list[tuple[Span, int, Binding]] = []  # Modules that project files name.
        self.is_current = False
        # To free a large file takes time, so that can wait until its diagnostics are sent.
        self.replaced: File | None = None
        self.failure: Diagnostic | None = None  # Why it cannot be loaded.
        self._problems: list[Diagnostic] = []  # Those of the project files.
        self._buffers = buffers
        self._trees = Trees()
        self._settled: set[str] = set()  # The files whose environments are known to hold.
        self._first_counters = self.elaborator.counters()

    def note_change(self, path: str) -> None:
        self.is_current = False
        self._settled &= {path}

    def examined(self, path: str) -> list[File]:
        """The file as it is now, or its parts. It does no more work than that needs."""
        if self.elaborator.clock > GENERIC // 2:  # Levels of types must stay below it.
            self.elaborator.serial, self.elaborator.clock = self._first_counters
            self.files, self._settled, self.is_current = {}, set(), False
        if not self.is_current and not (path in self._settled and self._check_alone(path)):
            self.refresh(path)
        if self.failure is not None and not self._check_alone(path):
            self._check_outside_project(path)
        return self.files.get(path, [])

    def _check_alone(self, path: str) -> bool:
        """Check the file in its old environment. False if that may not be the right one."""
        parts = self.files.get(path, [])
        old = parts[0] if len(parts) == 1 else None
        if old is None or old.tree is None:
            return False
        data = self._buffers.get(path, old.source.data)
        if data == old.source.data:
            return True
        source = Source(old.source.name, data)
        tree = self._trees.parse(source, old.tree.fixities, old.tree.is_successor)
        if tree.loads_files():
            return False
        code = Code(tree.program, old.annotations)
        new = File(self.elaborator, old.environment, code, tree, tree.damage)
        self.files[path], self.replaced = [new], old
        # CM gives a file just the modules that it names, so naming another changes its environment.
        names_another = not new.index.unbound_modules <= old.index.unbound_modules
        return self.failure is not None or not (names_another and self.has_cm())

    def has_cm(self) -> bool:
        return any(path.endswith(".cm") for path in self.paths)

    def _check_outside_project(self, path: str) -> None:
        if path in self._buffers and not path.endswith(PROJECT_SUFFIXES):
            tree = self._trees.parse(Source(path, self._buffers[path]), self.fixities, None)
            code = Code(tree.program, {})
            self.files[path] = [File(self.elaborator, self.environment, code, tree, tree.damage)]

    def refresh(self, last: str = "") -> None:
        """Read the project again, and check all that has changed, or only as far as `last`.

        If it is interrupted, the files that it has checked need not be checked again.
        """
        loader = EditorLoader(self.fixities, self.options, self._buffers, self._trees)
        loader.basis_environment = self.saved_basis.public
        try:
            steps = loader.load(self.root)
        except StaticError as failure:
            self.failure, self._problems = failure.diagnostic, failure.diagnostics()
            self.paths |= loader.buffered.paths()
            self.is_current = True
            return
        self.failure, self.paths = None, loader.buffered.paths()
        walk = _Walk(self, self.elaborator, self._public, loader, last)
        try:
            walk.sequence(steps, self.environment)
        except _Reached:
            return
        finally:
            self.files |= walk.files
            self._settled |= walk.files.keys()
        self.files, self.exports, self.is_current = walk.files, walk.exports, True
        self._problems = loader.warnings + walk.problems
        self._problems += [error for each in loader.scripts.values() for error in each.errors]

    def all_files(self) -> list[File]:
        return [file for parts in self.files.values() for file in parts]

    def diagnostics(self, path: str = "") -> dict[str, list[Diagnostic]]:
        """By real path: those of the whole project, or at least all of those in `path`."""
        files = self.examined(path) if path else []
        found = list(self._problems)
        for file in files or self.all_files():
            found += self._of_file(file)
        by_path: dict[str, list[Diagnostic]] = {}
        for each in dict.fromkeys(found):
            name = self.root if each.span is None else each.span.source.name
            by_path.setdefault(os.path.realpath(name), []).append(each)
        return by_path

    def _of_file(self, file: File) -> list[Diagnostic]:
        if self.failure is None or file.path not in self._buffers:
            return file.diagnostics()
        found = [each for each in file.diagnostics() if each.topic != UNBOUND]
        span = self.failure.span
        if span is None or os.path.realpath(span.source.name) != file.path:
            message = f"unbound names are not reported, since `{self.root}` cannot be loaded"
            labels = [] if span is None else [Label(span, self.failure.message)]
            found.append(Diagnostic(ERROR, Span(file.source, 0, 0), message, labels))
        return found


class _Reached(Exception):
    """The walk has come as far as it was asked to."""


class _Walk(StepElaborator):
    def __init__(
        self,
        project: Project,
        elaborator: Elaborator,
        basis: Environment,
        loader: EditorLoader,
        last: str,
    ) -> None:
        super().__init__(elaborator, basis, project.libraries)
        self.files: dict[str, list[File]] = {}
        self.exports: list[tuple[Span, int, Binding]] = []
        self.problems: list[Diagnostic] = []
        self._earlier = project.files
        self._loader = loader
        self._last = last

    def _step(self, step: Step, environment: Environment) -> Environment:
        if isinstance(step, Unparsed) and step.repaired is not None:
            step = Code(step.repaired, {})
        return super()._step(step, environment)

    def _rename(self, step: Rename, environment: Environment) -> Environment:
        namespace = MODULE_KINDS[step.kind]
        found = environment.find(namespace, step.old)
        if found is not None and step.span.source.name.endswith(PROJECT_SUFFIXES):
            self.exports.append((step.span, namespace, found))
        bound = super()._rename(step, environment)
        if not self.failures:
            return bound
        self.problems.append(self.failures.pop().diagnostic)
        unknown = Bindings(0)
        unknown.tables[namespace][step.new] = UNKNOWN
        return environment_of(unknown)

    def _code(self, code: Code, environment: Environment) -> Environment:
        checkpoint()
        tree = self._loader.trees.get(code.program)
        if tree is None and not code.program.groups:
            return EMPTY
        file = self._unchanged(code, tree, environment) if tree else None
        if file is None:
            damage = tree.damage if tree else self._loader.scripts[_source_name(code.program)]
            file = File(self._elaborator, environment, code, tree, damage)
        file.environment = environment
        self.files.setdefault(file.path, []).append(file)
        if file.path == self._last and tree is not None:
            raise _Reached
        return file.exports

    def _unchanged(self, code: Code, tree: Repaired, environment: Environment) -> File | None:
        path = self._loader.files.identity(tree.source.name)
        occasion = len(self.files.get(path, []))
        for file in self._earlier.get(path, [])[occasion : occasion + 1]:
            is_same = file.tree is tree and file.annotations == code.annotations
            if is_same and file.index.holds_in(environment):
                return file
        return None


def _source_name(program: ast.Program) -> str:
    return program.groups[0][0].span.source.name
