# translate: cython, machine-int
"""Structures, functors, and first-class modules as Moscow ML has them."""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.diagnostics import error, quoted
from gvm.frontend.elaboration.checks import (
    check_new,
    check_size,
    look_up,
    structure_named,
)
from gvm.frontend.elaboration.coercion import coerce
from gvm.frontend.elaboration.context import (
    Context,
    FollowOnError,
    Problems,
    TreeBuilder,
)
from gvm.frontend.elaboration.declarations import Declarations
from gvm.frontend.elaboration.expressions import Expressions
from gvm.frontend.elaboration.matching import Match
from gvm.frontend.elaboration.pending import WILDCARD, Pending
from gvm.frontend.elaboration.signatures import Signatures
from gvm.frontend.elaboration.type_expressions import TypeExpressions
from gvm.frontend.source import Span
from gvm.frontend.statics.bindings import (
    FUNCTOR,
    FUNCTOR_SIGNATURE,
    NAMESPACES,
    NO_ACCESS,
    SIGNATURE,
    SOLE_FUNCTOR,
    STRUCTURE,
    Application,
    Binding,
    Bindings,
    Functor,
    Signature,
    Structure,
    holding,
)
from gvm.frontend.statics.realisation import apply_functor, renewed
from gvm.frontend.statics.scope import Scope
from gvm.frontend.statics.types import Type
from gvm.frontend.statics.unification import Unifier
from gvm.frontend.syntax import ast


class Modules:
    """A structure expression adds its declarations to an `output`, and gives a `Structure` that
    is good in their scope. So a `struct` under a signature builds only the record that it shows.
    """

    __slots__ = (
        "applications",
        "declarations",
        "expressions",
        "pending",
        "problems",
        "scope",
        "signatures",
        "tree",
        "types",
        "unifier",
    )

    def __init__(
        self,
        context: Context,
        types: TypeExpressions,
        expressions: Expressions,
        declarations: Declarations,
        signatures: Signatures,
    ) -> None:
        self.scope: Scope = context.scope
        self.unifier: Unifier = context.unifier
        self.tree: TreeBuilder = context.tree
        self.problems: Problems = context.problems
        self.pending: Pending = context.pending
        self.types = types
        self.expressions = expressions
        self.declarations = declarations
        self.signatures = signatures
        self.applications: list[Application] = []  # In the body of the functor that we are in.

    def module_declaration(self, node: ast.Declaration, output: list[typed.Declaration]) -> None:
        if isinstance(node, ast.StructureDeclaration):
            self._structures(node, output)
        elif isinstance(node, ast.SignatureDeclaration):
            self._signatures(SIGNATURE, node.bindings)
        elif isinstance(node, ast.FunctorSignatureDeclaration):
            self._signatures(FUNCTOR_SIGNATURE, node.bindings)
        else:
            assert isinstance(node, ast.FunctorDeclaration)
            functors: dict[str, Functor] = {}
            for binding in node.bindings:
                check_new(functors, binding.name, "functor")
                functors[binding.name.text] = self._functor(binding.structure, output)
            self.scope.bind_all(FUNCTOR, functors)

    def _structures(self, node: ast.StructureDeclaration, output: list[typed.Declaration]) -> None:
        """(57) and (61)"""
        structures: dict[str, Structure] = {}
        for binding in node.bindings:
            name = binding.name.text
            check_new(structures, binding.name, "structure")
            first = len(self.unifier.new_names)
            first_alias = len(self.types.aliases)
            code, bindings = self._whole_structure(binding.structure)
            _check_fully_applied(bindings, binding.structure)
            self.types.qualify_aliases(first_alias, name)
            self.unifier.qualify(first, name)
            structures[name] = Structure(bindings, self._named(name, code, binding.span, output))
        self.scope.bind_all(STRUCTURE, structures)

    def _signatures(self, namespace: int, bindings: list[ast.SignatureBinding]) -> None:
        """(66) and (67)"""
        signatures: dict[str, Signature] = {}
        for binding in bindings:
            name = binding.name.text
            check_new(signatures, binding.name, NAMESPACES[namespace])
            found = self.signatures.signature(binding.signature)
            signatures[name] = Signature(found.bindings, found.after, found.until, name)
        self.scope.bind_all(namespace, signatures)

    def _named(
        self, name: str, code: typed.Expr, span: Span, output: list[typed.Declaration]
    ) -> typed.Use:
        variable = self.tree.new_variable(name)
        output.append(typed.Val(typed.Bind(variable, WILDCARD), code, span))
        return typed.Use(variable)

    def _whole_structure(self, node: ast.StructureExpr) -> tuple[typed.Expr, Bindings]:
        declarations: list[typed.Declaration] = []
        structure: Structure = self._structure(node, declarations)
        code = structure.access
        if code is NO_ACCESS:
            code = coerce(self.tree, structure, structure.bindings, node.span)
        return _scoped(declarations, code), structure.bindings

    def _structure(self, node: ast.StructureExpr, output: list[typed.Declaration]) -> Structure:
        """(50) to (55). The `access` may be any expression, to be used once."""
        if isinstance(node, ast.NamedStructure):
            return structure_named(self.scope, node.name)
        if isinstance(node, (ast.Struct, ast.LetStructure)):
            mark = self.scope.enter()
            lost = self.problems.lost_declarations
            self.types.structure_depth += 1
            self.declarations.declarations(node.declarations, output)
            self.types.structure_depth -= 1
            if self.problems.lost_declarations != lost:
                raise FollowOnError
            if isinstance(node, ast.Struct):
                structure = Structure(self.scope.bound_since(mark, self.unifier.clock), NO_ACCESS)
            else:
                structure = self._structure(node.body, output)
            self.scope.leave(mark)
            return structure
        if isinstance(node, ast.Ascription):
            return self._ascription(node, output)
        if isinstance(node, ast.FunctorApplication):
            return self._application(node, output)
        if isinstance(node, (ast.NamedFunctor, ast.FunctorAbstraction)):
            return Structure(holding(self._functor(node, output)), NO_ACCESS)
        assert isinstance(node, ast.Unpack)
        signature = self.signatures.signature(node.signature)
        headline = "this is not a package of the signature that it is opened as"
        package = self.expressions.checked(
            node.package, self.types.package(signature, node.span), headline, None, ""
        )
        return Structure(renewed(self.unifier, signature).bindings, package)

    def _reusable(self, node: ast.StructureExpr, output: list[typed.Declaration]) -> Structure:
        """The structure, with an `access` that may be used many times."""
        structure: Structure = self._structure(node, output)
        root = structure.access
        while isinstance(root, typed.Select):
            root = root.record
        if root is NO_ACCESS or isinstance(root, typed.Use):
            return structure
        variable = self._named("structure", structure.access, node.span, output)
        return Structure(structure.bindings, variable)

    def _ascription(self, node: ast.Ascription, output: list[typed.Declaration]) -> Structure:
        """(52) and (53)"""
        actual = self._reusable(node.structure, output)
        signature = self.signatures.signature(node.signature)
        subject = "the structure"
        if isinstance(node.signature, ast.NamedFunctorSignature):
            subject = "the functor"
        else:
            _check_fully_applied(actual.bindings, node.structure)
        match = Match(self.unifier, signature, node.signature.span, subject)
        matched = self._matched(node, match, actual)
        if node.opaque and not self.tree.reveals_types():
            return Structure(renewed(self.unifier, signature).bindings, matched.access)
        return matched

    def _matched(self, node: ast.Node, match: Match, actual: Structure) -> Structure:
        """`actual`, cut down to the signature that the phrase `node` requires of it."""
        target = match.check(actual.bindings)
        return Structure(target, coerce(self.tree, actual, target, node.span))

    def _application(
        self, node: ast.FunctorApplication, output: list[typed.Declaration]
    ) -> Structure:
        """(54)"""
        functor = self._functor(node.functor, output)
        actual = self._reusable(node.argument, output)
        _check_fully_applied(actual.bindings, node.argument)
        subject = f"the argument of {quoted(node.functor.span.text())}"
        match = Match(self.unifier, functor.parameter, node.span, subject)
        argument = self._matched(node, match, actual).access
        waiting = len(self.applications)
        result = apply_functor(self.unifier, functor, actual.bindings, self.applications)
        check_size(len(self.applications) - waiting, node.span)
        code = typed.ApplyFunctor(functor.access, argument, node.span)
        if self.tree.observer is not None:
            self.tree.observer.after_application(code, functor, actual.bindings)
        return Structure(result, code)

    def _functor(self, node: ast.StructureExpr, output: list[typed.Declaration]) -> Functor:
        """Its `access` may be used many times."""
        found: Binding | None
        if isinstance(node, ast.NamedFunctor):
            found = look_up(self.scope, FUNCTOR, node.name.qualifiers, node.name.text, node.span)
        elif isinstance(node, ast.FunctorAbstraction):
            found = self._abstraction(node, output)
        else:
            found = self._reusable(node, output).functor(SOLE_FUNCTOR)
        if not isinstance(found, Functor):
            raise error(node.span, "this is a structure, but a functor is needed here")
        return found

    def _abstraction(
        self, node: ast.FunctorAbstraction, output: list[typed.Declaration]
    ) -> Functor:
        """(86)"""
        mark = self.scope.enter()
        after = self.unifier.clock
        first_name, first_alias = len(self.unifier.new_names), len(self.types.aliases)
        first_record = len(self.pending.records)
        first_application = len(self.applications)
        name = node.parameter.name
        variable = self.tree.new_variable(name.text if name else "argument")
        parameter = self.signatures.bind_parameter(node.parameter, typed.Use(variable))
        body, bindings = self._whole_structure(node.body)
        self.scope.leave(mark)
        # Its types are named after the structures that it makes, not after those around it.
        del self.unifier.new_names[first_name:], self.types.aliases[first_alias:]
        # Each application copies the result's types, so their labels must be known by now.
        if not self.problems.failures:
            self.pending.settle_records(first_record)
        access = self._named(node.name, typed.Functor(node.name, variable, body), node.span, output)
        result = Signature(bindings, after, self.unifier.clock, "")
        functor = Functor(parameter, result, access, name.text if name else "")
        functor.applications = self.applications[first_application:]
        del self.applications[first_application:]
        return functor

    def pack(self, node: ast.Pack) -> tuple[typed.Expr, Type]:
        declarations: list[typed.Declaration] = []
        actual = self._reusable(node.structure, declarations)
        signature = self.signatures.signature(node.signature)
        match = Match(self.unifier, signature, node.span, "the structure")
        code = _scoped(declarations, self._matched(node, match, actual).access)
        return code, self.types.package(signature, node.signature.span)


def _check_fully_applied(bindings: Bindings, node: ast.StructureExpr) -> None:
    if SOLE_FUNCTOR in bindings.functors:
        hints = ["give it its next argument, or name it with `functor`"]
        raise error(
            node.span, "this is still a functor, but a structure is needed here", hints=hints
        )


def _scoped(declarations: list[typed.Declaration], body: typed.Expr) -> typed.Expr:
    return typed.ModuleLet(declarations, body) if declarations else body
