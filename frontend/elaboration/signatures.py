# translate: cython, machine-int
"""Signature expressions and specifications."""

from __future__ import annotations

from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.elaboration.checks import (
    check_bindable,
    check_constructor_name,
    check_new,
    check_size,
    look_up,
    structure_named,
)
from gvm.frontend.elaboration.constraints import Constrained, Specified
from gvm.frontend.elaboration.context import (
    Context,
)
from gvm.frontend.elaboration.datatypes import Datatypes
from gvm.frontend.elaboration.type_expressions import TypeExpressions
from gvm.frontend.statics.bindings import (
    EXCEPTION,
    NAMESPACES,
    NO_ACCESS,
    SIGNATURE,
    STRUCTURE,
    TYPE,
    VALUE,
    VARIABLE,
    Signature,
    Structure,
    Value,
    declared_at,
    definition_of,
)
from gvm.frontend.statics.realisation import Merger, realised, renewed
from gvm.frontend.statics.scope import Scope
from gvm.frontend.statics.types import NEVER, WITH_ARGUMENTS
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast


class Signatures:
    __slots__ = ("datatypes", "scope", "types", "unifier")

    def __init__(self, context: Context, types: TypeExpressions, datatypes: Datatypes) -> None:
        self.scope: Scope = context.scope
        self.unifier: Unifier = context.unifier
        self.types = types
        self.datatypes = datatypes

    def signature(self, node: ast.SignatureExpr) -> Signature:
        """(62) to (65)"""
        if isinstance(node, ast.NamedSignature):
            found = look_up(self.scope, SIGNATURE, (), node.name.text, node.span)
            assert isinstance(found, Signature)
            return found
        if isinstance(node, ast.Sig):
            return self._sig(node)
        assert isinstance(node, ast.Where)
        return self._where(node)

    def fresh_signature(self, node: ast.SignatureExpr) -> Signature:
        """One whose type names are new, and its own."""
        signature = self.signature(node)
        if isinstance(node, ast.NamedSignature):
            signature = renewed(self.unifier, signature)
            check_size(signature.until - signature.after, node.span)
        return signature

    def _where(self, node: ast.Where) -> Signature:
        """(64). A whole chain takes one copy of the signature."""
        backwards: list[ast.Node] = []
        inner: ast.SignatureExpr = node
        while isinstance(inner, ast.Where):
            backwards += reversed(inner.realisations)
            inner = inner.signature
        where = Constrained(self.unifier, self.signature(inner))
        for each in reversed(backwards):
            if isinstance(each, ast.TypeBinding):
                where.define_type(each.name, self.types.type_function(each), each.span)
            else:
                assert isinstance(each, ast.StructureEquation)
                original = structure_named(self.scope, each.original)
                where.define_structure(each.name, original.bindings, each.span)
        return where.realise()

    def _sig(self, node: ast.Sig) -> Signature:
        """(68) to (78)"""
        specified = Specified(self.unifier.clock)
        start = self.scope.enter()
        for spec in node.specs:
            mark = self.scope.enter()
            self._spec(spec, specified)
            for change in self.scope.changes[mark:]:
                table = specified.bindings.tables[change.namespace]
                if change.name in table:
                    kind = NAMESPACES[change.namespace]
                    raise error(spec.span, f"the {kind} {quoted(change.name)} is specified twice")
                table[change.name] = change.binding
        self.scope.leave(start)
        specified.bindings.level = self.unifier.clock
        signature = Signature(specified.bindings, specified.after, self.unifier.clock, "")
        if specified.shared:
            return realised(Merger(self.unifier, signature, specified.shared), signature)
        return signature

    def _spec(self, spec: ast.Spec, specified: Specified) -> None:
        if isinstance(spec, ast.ValSpec):
            for value in spec.descriptions:
                check_bindable(value.name.text, value.name.span)
                member = Value(self.types.scheme(value.type), VARIABLE, NO_ACCESS)
                self.scope.bind(VALUE, value.name.text, declared_at(value.span, member))
        elif isinstance(spec, ast.TypeSpec):
            for described in spec.descriptions:
                name = described.name
                arity = len(self.types.type_parameters(described.parameters))
                equality = WITH_ARGUMENTS if spec.equality else NEVER
                head = self.unifier.new_name(name.text, arity, equality, name.span)
                self.scope.bind(TYPE, name.text, definition_of(head))
        elif isinstance(spec, ast.AbbreviationSpec):
            for binding in spec.bindings:  # Appendix A lets each see those before it.
                self.scope.bind(TYPE, binding.name.text, self.types.type_function(binding))
        elif isinstance(spec, ast.DatatypeSpec):
            self.datatypes.declare(spec.bindings, spec.withtypes)
        elif isinstance(spec, ast.ReplicationSpec):
            self.datatypes.replicate(spec.name, spec.original)
        elif isinstance(spec, ast.ExceptionSpec):
            for case in spec.descriptions:
                check_constructor_name((), case.name, "exception")
                scheme = self.datatypes.exception_type(case.argument)
                member = Value(scheme, EXCEPTION, NO_ACCESS)
                self.scope.bind(VALUE, case.name.text, declared_at(case.span, member))
        elif isinstance(spec, ast.StructureSpec):
            self._structure_spec(spec)
        elif isinstance(spec, ast.Include):
            for included in spec.signatures:
                self.scope.open(Structure(self.fresh_signature(included).bindings, NO_ACCESS))
        else:
            assert isinstance(spec, ast.Sharing)
            specified.add_sharing(spec)

    def _structure_spec(self, spec: ast.StructureSpec) -> None:
        """(74) and (84)"""
        structures: dict[str, Structure] = {}
        for description in spec.descriptions:
            check_new(structures, description.name, "structure")
            first = len(self.unifier.new_names)
            signature = self.fresh_signature(description.signature)
            self.unifier.qualify(first, description.name.text)
            structures[description.name.text] = Structure(signature.bindings, NO_ACCESS)
        self.scope.bind_all(STRUCTURE, structures)
