# translate: cython, machine-int
"""The elaborator's parts for modules, made to go on after an error.

A module that fails is empty, and one that does not match its signature is taken to. Either is
then doubtful: its members can be looked up, but what uses it reports no errors.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import StaticError
from gvm.frontend.editing.index import Matching, RecordingScope
from gvm.frontend.elaboration.constraints import Specified
from gvm.frontend.elaboration.context import Context
from gvm.frontend.elaboration.datatypes import Datatypes
from gvm.frontend.elaboration.declarations import Declarations
from gvm.frontend.elaboration.expressions import Expressions
from gvm.frontend.elaboration.matching import Match
from gvm.frontend.elaboration.modules import Modules
from gvm.frontend.elaboration.signatures import Signatures
from gvm.frontend.elaboration.type_expressions import TypeExpressions
from gvm.frontend.statics.bindings import (
    FUNCTOR,
    FUNCTOR_SIGNATURE,
    NO_ACCESS,
    SIGNATURE,
    STRUCTURE,
    TYPE,
    Bindings,
    Functor,
    Signature,
    Structure,
)
from gvm.frontend.statics.realisation import renewed
from gvm.frontend.syntax import ast


class TolerantSignatures(Signatures):
    __slots__ = ("recorder",)

    def __init__(
        self,
        context: Context,
        types: TypeExpressions,
        datatypes: Datatypes,
        recorder: RecordingScope,
    ) -> None:
        Signatures.__init__(self, context, types, datatypes)
        self.recorder = recorder

    def signature(self, node: ast.SignatureExpr) -> Signature:
        mark = self.scope.enter()
        if self.recorder.tolerance.damage.touches(node.span):
            self.recorder.tolerance.is_muted = True
        try:
            return Signatures.signature(self, node)
        except StaticError as failure:
            if isinstance(node, (ast.FunctorSignature, ast.NamedFunctorSignature)):
                raise  # No empty signature can stand for these.
            self.recorder.tolerance.record(failure)
        self.scope.leave(mark)
        return Signature(Bindings(0), self.unifier.clock, self.unifier.clock, "")

    def bind_parameter(self, node: ast.FunctorParameter, access: typed.Expr) -> Signature:
        signature = Signatures.bind_parameter(self, node, access)
        if node.name is not None:
            self.recorder.declare_visible(STRUCTURE, node.name, node.span)
        return signature

    def _where(self, node: ast.Where) -> Signature:
        signature = Signatures._where(self, node)
        inner: ast.SignatureExpr = node
        while isinstance(inner, ast.Where):
            for each in inner.realisations:
                namespace = TYPE if isinstance(each, ast.TypeBinding) else STRUCTURE
                if each.name is not None:
                    self._note_member(signature.bindings, namespace, each.name)
            inner = inner.signature
        return signature

    def _note_member(self, bindings: Bindings, namespace: int, name: ast.Name) -> None:
        table = bindings.tables[STRUCTURE if name.qualifiers else namespace]
        first = table.get(name.qualifiers[0] if name.qualifiers else name.text)
        self.recorder.note_path(namespace, name.qualifiers, name.text, name.span, first)

    def _spec(self, spec: ast.Spec, specified: Specified) -> None:
        mark = self.scope.enter()
        try:
            Signatures._spec(self, spec, specified)
        except StaticError as failure:
            self.recorder.tolerance.record(failure)
            self.scope.leave(mark)
            return
        if isinstance(spec, ast.TypeSpec):
            for described in spec.descriptions:
                self.recorder.declare_visible(TYPE, described.name, described.span)
        elif isinstance(spec, ast.AbbreviationSpec):
            for binding in spec.bindings:
                self.recorder.declare_visible(TYPE, binding.name, binding.span)
        elif isinstance(spec, ast.StructureSpec):
            for description in spec.descriptions:
                self.recorder.declare_visible(STRUCTURE, description.name, description.span)
        elif isinstance(spec, ast.FunctorSpec):
            for description in spec.descriptions:
                _declare_functor(self.recorder, description.name)
        elif isinstance(spec, ast.Sharing):
            for equation in spec.equations:
                for name in equation.names:
                    namespace = TYPE if equation.of_types else STRUCTURE
                    self._note_member(specified.bindings, namespace, name)


class TolerantModules(Modules):
    __slots__ = ("recorder",)

    def __init__(
        self,
        context: Context,
        types: TypeExpressions,
        expressions: Expressions,
        declarations: Declarations,
        signatures: Signatures,
        recorder: RecordingScope,
    ) -> None:
        Modules.__init__(self, context, types, expressions, declarations, signatures)
        self.recorder = recorder

    def module_declaration(self, node: ast.Declaration, output: list[typed.Declaration]) -> None:
        Modules.module_declaration(self, node, output)
        if isinstance(node, ast.StructureDeclaration):
            for structure in node.bindings:
                self.recorder.declare_visible(STRUCTURE, structure.name, structure.span)
        elif isinstance(node, ast.SignatureDeclaration):
            for signature in node.bindings:
                self.recorder.declare_visible(SIGNATURE, signature.name, signature.span)
        elif isinstance(node, ast.FunctorSignatureDeclaration):
            for funsig in node.bindings:
                self.recorder.declare_visible(FUNCTOR_SIGNATURE, funsig.name, funsig.span)
        elif isinstance(node, ast.FunctorDeclaration):
            for functor in node.bindings:
                _declare_functor(self.recorder, functor.name)

    def _structure(self, node: ast.StructureExpr, output: list[typed.Declaration]) -> Structure:
        tolerance = self.recorder.tolerance
        mark, depth = self.scope.enter(), self.types.structure_depth
        doubts = tolerance.doubtful_declarations
        try:
            structure = Modules._structure(self, node, output)
        except StaticError as failure:
            tolerance.record(failure)
            self.scope.leave(mark)
            self.types.structure_depth = depth
            if isinstance(node, ast.FunctorApplication):
                self._structure(node.argument, output)
            return Structure(Bindings(0), NO_ACCESS)
        if tolerance.doubtful_declarations != doubts or tolerance.damage.touches(node.span):
            tolerance.is_muted = True
        return structure

    def _matched(self, node: ast.Node, match: Match, actual: Structure) -> Structure:
        matching = Matching(node, match.signature.bindings, actual.bindings)
        self.recorder.index.matchings.append(matching)
        try:
            target = match.check(actual.bindings)
        except StaticError as failure:
            self.problems.record(failure)
            target = renewed(self.unifier, match.signature).bindings
        return Structure(target, typed.Use(self.tree.new_variable("structure")))


def _declare_functor(recorder: RecordingScope, name: ast.Name) -> None:
    shared = recorder.find(FUNCTOR, name.text)
    assert isinstance(shared, Functor)
    recorder.declare_alias(FUNCTOR, name, shared.reached_by(shared.access))
