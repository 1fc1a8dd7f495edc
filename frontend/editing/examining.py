"""Checks one file for an editor, to its end, whatever is wrong with it."""

from __future__ import annotations

from gvm.frontend.diagnostics import Diagnostic, StaticError
from gvm.frontend.editing.core import (
    TolerantDatatypes,
    TolerantDeclarations,
    TolerantExpressions,
    TolerantPatterns,
    TolerantTypes,
)
from gvm.frontend.editing.index import RecordingScope, Tolerance
from gvm.frontend.editing.modules import TolerantModules, TolerantSignatures
from gvm.frontend.editing.repair import Damage
from gvm.frontend.elaboration.context import Context, TreeBuilder
from gvm.frontend.elaboration.coverage import Coverage
from gvm.frontend.elaboration.declarations import Declarations
from gvm.frontend.elaboration.elaborator import Elaborator, Parts
from gvm.frontend.elaboration.matching import PackageUnifier
from gvm.frontend.source import Source
from gvm.frontend.statics.environment import Environment, environment_of
from gvm.frontend.syntax import ast


class Examination:
    """All that is known of a file, or of a part of one between two `use`s."""

    def __init__(
        self,
        elaborator: Elaborator,
        environment: Environment,
        source: Source,
        program: ast.Program,
        damage: Damage,
        annotations: dict[str, str],
    ) -> None:
        self.source = source
        self.program = program
        self.annotations = annotations
        self.environment = environment  # What it was checked in.
        self.gaps = Coverage()  # Holds the matches that are not exhaustive.
        tolerance = Tolerance(damage)
        scope = RecordingScope(environment, source, tolerance)
        parts = Parts()
        tree = TreeBuilder(elaborator.serial, None)
        context = Context(scope, PackageUnifier(elaborator.clock), tree, parts)
        context.problems = tolerance
        context.pending.coverage.annotations = annotations
        context.pending.default_types = elaborator.default_types
        declarations = _connect(parts, context, scope)
        try:
            for group in program.groups:
                declarations.declarations(group, [])
                self._settle(context, tolerance)
        finally:
            parts.disconnect()
        known = len(tolerance.warnings)
        declarations.close_free_variables()  # Or else a later file could settle them.
        if tolerance.failures:
            del tolerance.warnings[known:]
        elaborator.serial, elaborator.clock = tree.serial, context.unifier.clock
        self.index = scope.index
        self.exports = environment_of(scope.exports(elaborator.clock))
        self.errors: list[Diagnostic] = tolerance.errors
        self.warnings: list[Diagnostic] = tolerance.warnings
        self.is_whole = not (tolerance.failures or damage.offsets)  # Every name was looked up.

    def _settle(self, context: Context, tolerance: Tolerance) -> None:
        pending, was_muted = context.pending, tolerance.is_muted
        pending.descriptions = []  # They only serve the code.
        records, pending.records = pending.records, []
        for record in records:
            try:
                record.settle()
            except StaticError as failure:
                if not tolerance.failures:  # Otherwise it may be undecided only for that reason.
                    tolerance.record(failure)
        try:
            pending.settle_scalars()
        except StaticError as failure:
            tolerance.record(failure)
        tolerance.is_muted = was_muted
        coverage, known = pending.coverage, len(tolerance.warnings)
        matches, types = coverage.matches, coverage.types
        coverage.check(tolerance.warnings)
        spans = {each.span for each in tolerance.warnings[known:] if "nonexhaustive" in each.topic}
        if spans:
            self.gaps.matches += [match for match in matches if match.span in spans]
            self.gaps.types |= types
            self.gaps.infixes = coverage.infixes


def _connect(parts: Parts, context: Context, scope: RecordingScope) -> Declarations:
    types = TolerantTypes(context, scope)
    patterns = TolerantPatterns(context, types, scope)
    expressions = TolerantExpressions(context, types, patterns, scope)
    datatypes = TolerantDatatypes(context, types, scope)
    declarations = TolerantDeclarations(context, types, patterns, expressions, datatypes, scope)
    signatures = TolerantSignatures(context, types, datatypes, scope)
    parts.modules = TolerantModules(context, types, expressions, declarations, signatures, scope)
    return declarations
