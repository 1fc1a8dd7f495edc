# translate: cython, machine-int
"""The scope of explicit type variables (section 4.6)."""

from __future__ import annotations

from gvm.frontend.statics.types import Variable
from gvm.frontend.syntax import ast


class ValueScope:
    """A `val` or `fun` being elaborated. It is searched only once a type variable turns up."""

    __slots__ = ("declaration", "level", "outer", "own", "visible")

    def __init__(self, declaration: ast.Declaration, level: int, outer: ValueScope | None) -> None:
        self.declaration = declaration
        self.level = level
        self.outer = outer
        self.own: list[Variable] = []
        self.visible: dict[str, Variable] | None = None

    def variables(self) -> dict[str, Variable]:
        """Those scoped here or further out."""
        if self.visible is None:
            visible = self.visible = {} if self.outer is None else dict(self.outer.variables())
            explicit = [name.text for name in explicit_variables(self.declaration)]
            implicit = [name for name in _unguarded(self.declaration) if name not in visible]
            for name in dict.fromkeys(explicit + implicit):
                visible[name] = Variable(self.level, name.startswith("''"), name)
                self.own.append(visible[name])
        return self.visible


def explicit_variables(declaration: ast.Declaration) -> list[ast.Name]:
    return declaration.type_variables if isinstance(declaration, (ast.Val, ast.Fun)) else []


def _unguarded(root: ast.Node) -> list[str]:
    """The free type variables in `root` that no smaller value declaration encloses."""
    found: list[str] = []
    pending: list[object] = [getattr(root, field) for field in root.__slots__]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
        elif isinstance(node, ast.TypeVariable):
            found.append(node.name)
        elif isinstance(node, (ast.TypeBinding, ast.DatatypeBinding)):
            parameters = [parameter.text for parameter in node.parameters]
            found += [name for name in _unguarded(node) if name not in parameters]
        elif isinstance(node, ast.Node) and not isinstance(node, _PASSED_OVER):
            for field in node.__slots__:
                pending.append(getattr(node, field))
    return found


_PASSED_OVER = (ast.Identifier, ast.IdentifierPattern, ast.Name, ast.Val, ast.Fun, ast.ValSpec)
