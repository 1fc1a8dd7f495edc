# translate: cython, machine-int
"""Signature expressions and specifications."""

from __future__ import annotations

from gvm.frontend import typed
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
    FUNCTOR,
    FUNCTOR_SIGNATURE,
    NO_ACCESS,
    SIGNATURE,
    SOLE_FUNCTOR,
    STRUCTURE,
    TYPE,
    VALUE,
    VARIABLE,
    Application,
    Functor,
    Signature,
    Structure,
    Value,
    declared_at,
    definition_of,
    holding,
)
from gvm.frontend.statics.realisation import Merger, realised, renewed
from gvm.frontend.statics.scope import Scope
from gvm.frontend.statics.types import NEVER, WITH_ARGUMENTS
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast


class Signatures:
    __slots__ = ("datatypes", "outermost", "scope", "types", "unifier")

    def __init__(self, context: Context, types: TypeExpressions, datatypes: Datatypes) -> None:
        self.scope: Scope = context.scope
        self.unifier: Unifier = context.unifier
        self.types = types
        self.datatypes = datatypes
        self.outermost: Specified | None = None  # Of the `sig`s that we are in.

    def signature(self, node: ast.SignatureExpr) -> Signature:
        """(62) to (65)"""
        if isinstance(node, (ast.NamedSignature, ast.NamedFunctorSignature)):
            namespace = SIGNATURE if isinstance(node, ast.NamedSignature) else FUNCTOR_SIGNATURE
            found = look_up(self.scope, namespace, (), node.name.text, node.span)
            assert isinstance(found, Signature)
            return found
        if isinstance(node, ast.Sig):
            return self._sig(node)
        if isinstance(node, ast.FunctorSignature):
            return self._functor_signature(node)
        assert isinstance(node, ast.Where)
        return self._where(node)

    def fresh_signature(self, node: ast.SignatureExpr) -> Signature:
        """One whose type names are new, and its own."""
        signature = self.signature(node)
        if isinstance(node, (ast.NamedSignature, ast.NamedFunctorSignature)):
            signature = renewed(self.unifier, signature)
            check_size(signature.until - signature.after, node.span)
        return signature

    def bind_parameter(self, node: ast.FunctorParameter, access: typed.Expr) -> Signature:
        first = len(self.unifier.new_names)
        signature = self.fresh_signature(node.signature)
        argument = Structure(signature.bindings, access)
        if node.name is None:
            self.scope.open(argument)
        else:
            self.unifier.qualify(first, node.name.text)
            self.scope.bind(STRUCTURE, node.name.text, argument)
        return signature

    def _functor_signature(self, node: ast.FunctorSignature) -> Signature:
        """The signature of a structure that holds just such a functor."""
        unifier = self.unifier
        start, first_name, mark = unifier.clock, len(unifier.new_names), self.scope.enter()
        stamp = unifier.new_name("", 0, NEVER, node.span)
        parameter = self.bind_parameter(node.parameter, NO_ACCESS)
        promised = self.fresh_signature(node.result)
        self.scope.leave(mark)
        del unifier.new_names[first_name:]
        result = Signature(promised.bindings, stamp.level, unifier.clock, "")
        name = node.parameter.name
        functor = Functor(parameter, result, NO_ACCESS, name.text if name else "")
        functor.stamp = stamp
        functor.applications = [Application(stamp, parameter.bindings, promised)]
        return Signature(holding(functor), start, unifier.clock, "")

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
        signature = where.realise()
        where.check_equations(signature.after if self.outermost is None else self.outermost.after)
        return signature

    def _sig(self, node: ast.Sig) -> Signature:
        """(68) to (78)"""
        specified, outermost = Specified(self.unifier), self.outermost
        self.outermost = outermost or specified
        start = self.scope.enter()
        try:
            for spec in node.specs:
                mark = self.scope.enter()
                self._spec(spec, specified)
                for change in self.scope.changes[mark:]:
                    specified.add(change.namespace, change.name, change.binding, spec)
        finally:
            self.outermost = outermost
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
        elif isinstance(spec, ast.FunctorSpec):
            self._functor_spec(spec)
        elif isinstance(spec, ast.Include):
            for included in spec.signatures:
                self.scope.open(Structure(self.fresh_signature(included).bindings, NO_ACCESS))
        else:
            assert isinstance(spec, ast.Sharing)
            for equation in spec.equations:
                specified.add_sharing(equation)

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

    def _functor_spec(self, spec: ast.FunctorSpec) -> None:
        functors: dict[str, Functor] = {}
        for description in spec.descriptions:
            check_new(functors, description.name, "functor")
            holder = self.fresh_signature(description.signature).bindings
            functors[description.name.text] = holder.functors[SOLE_FUNCTOR]
        self.scope.bind_all(FUNCTOR, functors)
