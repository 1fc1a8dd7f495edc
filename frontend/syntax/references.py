# translate: cython, machine-int
"""Which modules a program declares, and which it takes from outside, by its syntax alone."""

from __future__ import annotations

from gvm.frontend.source import Span
from gvm.frontend.syntax import ast

# "structure", "signature", "functor" or "funsig", and a name.
ModuleName = tuple[str, str]

# Stands among the bound names once an `open` or `include` may have bound any structure or functor.
_ANY = ("structure", "")


class References:
    """A name is in `doubtful`, rather than `free`, if an opened structure might supply it."""

    __slots__ = ("_bound", "_counts", "declared", "doubtful", "free", "inner_structures")

    def __init__(self, declarations: list[ast.Declaration]) -> None:
        self.free: dict[ModuleName, Span] = {}
        self.doubtful: dict[ModuleName, Span] = {}
        self.inner_structures: set[str] = set()
        self._bound: list[tuple[ModuleName, Span]] = []  # Innermost last.
        self._counts: dict[ModuleName, int] = {}
        self._visit(declarations)
        self.declared: dict[ModuleName, Span] = dict(self._bound)
        self.declared.pop(_ANY, None)

    def _visit(self, node: object) -> None:
        if isinstance(node, list):
            for item in node:
                self._visit(item)
        elif isinstance(node, (ast.Identifier, ast.IdentifierPattern, ast.Name)):
            if node.qualifiers:
                self._use("structure", node.qualifiers[0], node.span)
        elif isinstance(node, ast.Node) and not self._visit_module_form(node):
            for field in node.__slots__:
                self._visit(getattr(node, field))

    def _visit_module_form(self, node: ast.Node) -> bool:
        if isinstance(node, (ast.Let, ast.LetStructure)):
            self._scoped([node.declarations, node.body])
        elif isinstance(node, ast.Struct):
            self._scoped(node.declarations)
        elif isinstance(node, ast.Sig):
            self._scoped(node.specs)
        elif isinstance(node, ast.Local):
            self._local(node)
        elif isinstance(node, ast.NamedStructure):
            self._use_structure(node.name)
        elif isinstance(node, ast.NamedSignature):
            self._use("signature", node.name.text, node.span)
        elif isinstance(node, ast.NamedFunctorSignature):
            self._use("funsig", node.name.text, node.span)
        elif isinstance(node, ast.NamedFunctor) and not node.name.qualifiers:
            self._use("functor", node.name.text, node.span)
        elif isinstance(node, ast.Where):  # The names that it defines belong to the signature.
            self._visit(node.signature)
            for each in node.realisations:
                if isinstance(each, ast.StructureEquation):
                    self._use_structure(each.original)
                else:
                    self._visit(each.type)
        elif isinstance(node, ast.FunctorAbstraction):
            self._functor(node.parameter, node.body)
        elif isinstance(node, ast.FunctorSignature):
            self._functor(node.parameter, node.result)
        elif isinstance(node, (ast.Declaration, ast.Spec)):
            return self._visit_binder(node)
        else:
            return False
        return True

    def _visit_binder(self, node: ast.Declaration | ast.Spec) -> bool:
        if isinstance(node, ast.Open):
            for name in node.structures:
                self._use_structure(name)
            self._bind(_ANY, node.span)
        elif isinstance(node, ast.Include):
            self._visit(node.signatures)
            self._bind(_ANY, node.span)
        elif isinstance(node, ast.StructureDeclaration):
            self._declare("structure", node.bindings, [each.name for each in node.bindings])
        elif isinstance(node, ast.StructureSpec):
            self._declare("structure", node.descriptions, [each.name for each in node.descriptions])
        elif isinstance(node, ast.SignatureDeclaration):
            self._declare("signature", node.bindings, [each.name for each in node.bindings])
        elif isinstance(node, ast.FunctorDeclaration):
            self._declare("functor", node.bindings, [each.name for each in node.bindings])
        elif isinstance(node, ast.FunctorSpec):
            self._declare("functor", node.descriptions, [each.name for each in node.descriptions])
        elif isinstance(node, ast.FunctorSignatureDeclaration):
            self._declare("funsig", node.bindings, [each.name for each in node.bindings])
        else:
            return isinstance(node, ast.Sharing)  # It names only what its own signature specifies.
        return True

    def _declare(self, kind: str, bindings: object, names: list[ast.Name]) -> None:
        self._visit(bindings)
        for name in names:
            self._bind((kind, name.text), name.span)

    def _functor(self, parameter: ast.FunctorParameter, body: ast.Node) -> None:
        mark = len(self._bound)
        if parameter.name is None:
            assert isinstance(parameter.signature, ast.Sig)
            self._visit(parameter.signature.specs)
        else:
            self._declare("structure", parameter.signature, [parameter.name])
        self._visit(body)
        self._unbind(mark)

    def _local(self, node: ast.Local) -> None:
        mark = len(self._bound)
        self._visit(node.hidden)
        middle = len(self._bound)
        self._visit(node.body)
        exported = self._bound[middle:]
        self._unbind(mark)
        for name, span in exported:
            self._bind(name, span)

    def _scoped(self, parts: object) -> None:
        mark = len(self._bound)
        self._visit(parts)
        self.inner_structures.update([name for (_, name), _ in self._bound[mark:]])
        self._unbind(mark)

    def _bind(self, name: ModuleName, span: Span) -> None:
        self._bound.append((name, span))
        self._counts[name] = self._counts.get(name, 0) + 1

    def _unbind(self, mark: int) -> None:
        while len(self._bound) > mark:
            self._counts[self._bound.pop()[0]] -= 1

    def _use_structure(self, name: ast.Name) -> None:
        self._use("structure", name.qualifiers[0] if name.qualifiers else name.text, name.span)

    def _use(self, kind: str, name: str, span: Span) -> None:
        if not self._counts.get((kind, name)):
            may_be_opened = kind in ("structure", "functor") and self._counts.get(_ANY)
            (self.doubtful if may_be_opened else self.free).setdefault((kind, name), span)
