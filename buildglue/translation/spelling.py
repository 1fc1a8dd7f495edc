"""How one Cython module spells the types and functions of the passes."""

from __future__ import annotations

import ast

from gvm.buildglue.translation import kinds
from gvm.buildglue.translation.definitions import Class, Function, Module, class_of
from gvm.buildglue.translation.kinds import Kind


def code(text: str) -> ast.expr:
    """Cython inside a Python tree: `ast.unparse` writes a name as it is."""
    return ast.Name(text, ast.Load())


def cast(c_type: str, node: ast.expr) -> ast.expr:
    """`c_type` ends in `?` for a cast that is checked."""
    return code(f"(<{c_type}>({ast.unparse(node)}))")


def is_typed_in(module: Module, kind: Kind) -> bool:
    """Would a declaration in `module` tell Cython this kind?"""
    if native := class_of(kind):
        return module.sees(native.module)
    return kinds.builtin_c_type(kind) != "object"


class Spelling:
    def __init__(self, module: Module) -> None:
        self.module = module
        self._cimports: set[str] = set()

    def cimports(self) -> list[str]:
        return sorted(self._cimports)

    def class_name(self, native: Class) -> str:
        return self._name(native.module, native.name)

    def twin_name(self, function: Function) -> str:
        return self._name(function.module, function.twin_name)

    def c_type(self, kind: Kind, declared_in: Module | None = None) -> str:
        native = class_of(kind)
        if native and is_typed_in(declared_in or self.module, kind):
            return self.class_name(native)
        return kinds.builtin_c_type(kind)

    def signature(self, function: Function) -> str:
        """Of its twin."""
        home = function.original.module
        parameters = [
            f"{self.c_type(kind, home)} {parameter.arg}"
            for parameter, kind in zip(function.parameters, function.parameter_kinds, strict=True)
        ]
        if function.owner:
            parameters.insert(0, f"{function.owner.name} {function.node.args.args[0].arg}")
        failure = {kinds.BOOL: " except -1", kinds.SMALL: " except? -1"}.get(function.result, "")
        result = self.c_type(function.result, home)
        return f"cdef {result} {function.twin_name}({', '.join(parameters)}){failure}"

    def _name(self, home: Module, name: str) -> str:
        if home is self.module:
            return name
        # An alias, since the module's own imports may bind the name too.
        alias = f"{home.name.removeprefix('gvm.').replace('.', '_')}_{name}"
        self._cimports.add(f"from {home.name} cimport {name} as {alias}")
        return alias
