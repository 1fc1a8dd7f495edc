"""The modules, classes and functions of the passes, and what their names and annotations mean."""

from __future__ import annotations

import ast
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from gvm.buildglue.translation import kinds
from gvm.buildglue.translation.kinds import NONE, UNKNOWN, Kind
from gvm.buildglue.translation.records import expand_dataclasses, slots_of

_SIMPLE_KINDS = {"bool": kinds.BOOL, "str": kinds.STR, "bytes": kinds.BYTES}
_ITERABLES = ("Sequence", "Iterable", "Iterator", "Collection", "frozenset")
_LITERAL_CONTAINERS = {
    ast.Dict: "dict",
    ast.DictComp: "dict",
    ast.List: "list",
    ast.ListComp: "list",
}


def is_for_type_checking(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING"


@dataclass(eq=False)
class Function:
    """A top-level function or a method."""

    module: Module
    node: ast.FunctionDef
    owner: Class | None = None

    @property
    def is_initialiser(self) -> bool:
        return self.owner is not None and self.node.name == "__init__"

    @property
    def parameters(self) -> list[ast.arg]:
        """Without `self`."""
        arguments = self.node.args
        return [*arguments.args[1 if self.owner else 0 :], *arguments.kwonlyargs]

    @property
    def defaults(self) -> list[ast.expr | None]:
        given = [*self.node.args.defaults, *self.node.args.kw_defaults]
        return [None] * (len(self.parameters) - len(given)) + given

    @cached_property
    def original(self) -> Function:
        """The method that this one overrides and whose signature it shares, or else itself."""
        if self.owner is None or self.is_initialiser:
            return self
        name = self.node.name
        return [base.methods[name] for base in self.owner.lineage() if name in base.methods][-1]

    @cached_property
    def has_twin(self) -> bool:
        """Does it get a `cdef` twin? All the versions of a method do, or none."""
        if not self.module.compiled or (self.owner and not self.owner.is_native):
            return False
        first, name = self.original, self.node.name
        if first.owner is None or self.is_initialiser:
            return self._is_plain()
        versions = [each.methods[name] for each in first.owner.family() if name in each.methods]
        return not name.startswith("__") and all(
            each._is_plain() and len(each.parameters) == len(first.parameters) for each in versions
        )

    def _is_plain(self) -> bool:
        arguments = self.node.args
        yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(self.node))
        special = arguments.vararg or arguments.kwarg or arguments.posonlyargs
        return not (yields or special or self.node.decorator_list)

    @property
    def twin_name(self) -> str:
        return (
            f"{self.owner.name}_init"
            if self.owner and self.is_initialiser
            else f"{self.node.name}_c"
        )

    @cached_property
    def parameter_kinds(self) -> list[Kind]:
        source = self.original if self.has_twin else self
        return [source.module.kind_of(parameter.annotation) for parameter in source.parameters]

    @cached_property
    def result(self) -> Kind:
        """The twin of an initialiser returns `self`, so that a construction is one expression."""
        if self.owner and self.is_initialiser:
            return kinds.instance_of(self.owner)
        return self.original.module.kind_of(self.original.node.returns)


@dataclass(eq=False)
class Class:
    module: Module
    node: ast.ClassDef
    base: Class | None = None
    subclasses: list[Class] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.node.name

    @cached_property
    def methods(self) -> dict[str, Function]:
        nodes = [node for node in self.node.body if isinstance(node, ast.FunctionDef)]
        return {node.name: Function(self.module, node, self) for node in nodes}

    @cached_property
    def slots(self) -> list[str] | None:
        return slots_of(self.node)

    def lineage(self) -> list[Class]:
        return [self, *self.base.lineage()] if self.base else [self]

    def family(self) -> list[Class]:
        return [self, *(each for subclass in self.subclasses for each in subclass.family())]

    @cached_property
    def is_native(self) -> bool:
        """Does it become a `cdef` class? A whole hierarchy does, or none of it."""
        return all(
            each.module.compiled
            and each.slots is not None
            and len(each.node.bases) == (1 if each.base else 0)
            and not each.node.decorator_list
            for each in self.lineage()[-1].family()
        )

    @cached_property
    def fields(self) -> dict[str, Kind]:
        """Its own slots. Each has the kind of its annotation, or of its first value."""
        found = {
            ast.unparse(node.target).removeprefix("self."): self.module.kind_of(node.annotation)
            for node in ast.walk(self.node)
            if isinstance(node, ast.AnnAssign)
            and (node in self.node.body or isinstance(node.target, ast.Attribute))
        }
        initialiser = self.methods.get("__init__")
        if initialiser:
            names = [parameter.arg for parameter in initialiser.parameters]
            known = dict(zip(names, initialiser.parameter_kinds, strict=True))
            for node in initialiser.node.body:
                if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Attribute):
                    kind = known.get(ast.unparse(node.value)) or self.module.obvious_kind(
                        node.value
                    )
                    found.setdefault(ast.unparse(node.targets[0]).removeprefix("self."), kind)
        return {slot: found.get(slot, UNKNOWN) for slot in self.slots or []}

    def holder_of(self, slot: str) -> Class | None:
        return next((base for base in self.lineage() if slot in base.fields), None)

    def method(self, name: str) -> Function | None:
        return next((base.methods[name] for base in self.lineage() if name in base.methods), None)


def class_of(kind: Kind) -> Class | None:
    """The `cdef` class that a value of this kind is an instance of."""
    return kind.native if isinstance(kind.native, Class) else None


@dataclass(eq=False)
class Global:
    """A top-level variable, or an alias for a type."""

    module: Module
    value: ast.expr
    annotation: ast.expr | None

    def kind(self) -> Kind:
        if self.annotation:
            return self.module.kind_of(self.annotation)
        return self.module.obvious_kind(self.value)

    def constant(self) -> ast.expr | None:
        """Its value, if that is a literal that may stand in its place."""
        return self.module.constant(self.value)


class Module:
    def __init__(
        self, name: str, text: str, modules: dict[str, Module], compiled: bool, small_ints: bool
    ) -> None:
        self.name = name
        self.tree = ast.parse(text, name)
        if compiled:
            expand_dataclasses(self.tree)
        self.compiled = compiled
        self.small_ints = small_ints  # Does `int` in its annotations mean a machine word?
        self.rank = 0  # It may `cimport` the modules of lower rank.
        self.names: dict[str, Class | Function | Global] = {}
        self._modules = modules
        self._imports: dict[str, tuple[str, str]] = {}
        self._expanding: set[Global] = set()
        self._read_definitions()

    def _read_definitions(self) -> None:
        stores: Counter[str] = Counter()
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Global):
                stores.update(node.names)
        for statement in self.statements(with_type_checking=True):
            match statement:
                case ast.ImportFrom(module=str(package), names=aliases):
                    self._imports |= {a.asname or a.name: (package, a.name) for a in aliases}
                case ast.ClassDef():
                    self.names[statement.name] = Class(self, statement)
                case ast.FunctionDef():
                    self.names[statement.name] = Function(self, statement)
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    self.names[name] = Global(self, value, None)
                case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                    self.names[name] = Global(self, value, statement.annotation)
            if not isinstance(statement, ast.ClassDef | ast.FunctionDef):
                stores.update(stored_names(statement))
        self.bound = {*stores, *self.names, *self._imports}
        for name, count in stores.items():
            if count > 1:  # It varies, so nothing is known of it.
                self.names.pop(name, None)

    def statements(self, with_type_checking: bool) -> list[ast.stmt]:
        found: list[ast.stmt] = []
        for statement in self.tree.body:
            if not is_for_type_checking(statement):
                found.append(statement)
            elif with_type_checking and isinstance(statement, ast.If):
                found += statement.body
        return found

    def imported_modules(self, with_type_checking: bool) -> list[Module]:
        names = [
            name
            for statement in self.statements(with_type_checking)
            if isinstance(statement, ast.ImportFrom) and statement.module
            for alias in statement.names
            for name in (statement.module, f"{statement.module}.{alias.name}")
        ]
        return [self._modules[name] for name in dict.fromkeys(names) if name in self._modules]

    def classes(self) -> list[Class]:
        return [each for each in self.names.values() if isinstance(each, Class)]

    def sees(self, other: Module) -> bool:
        return other.compiled and other.rank <= self.rank

    def resolve(self, node: ast.expr) -> Module | Class | Function | Global | None:
        """What `name` or `module.name` stands for at top level."""
        if isinstance(node, ast.Name):
            return self._find(node.id)
        if isinstance(node, ast.Attribute):
            owner = self.resolve(node.value)
            return owner._find(node.attr) if isinstance(owner, Module) else None
        return None

    def _find(self, name: str) -> Module | Class | Function | Global | None:
        if name not in self._imports:
            return self.names.get(name)
        package, member = self._imports[name]
        if f"{package}.{member}" in self._modules:
            return self._modules[f"{package}.{member}"]
        return self._modules[package]._find(member) if package in self._modules else None

    def constant(self, node: ast.expr) -> ast.expr | None:
        match node:
            case ast.Constant(value=int(number)) | ast.UnaryOp(
                ast.USub(), ast.Constant(int(number))
            ):
                return node if number < 1 << 31 else None
            case ast.Constant(value=str(text)):
                return node if len(text) < 100 else None
            case ast.Constant(value=None | b"") | ast.Tuple(elts=[]):
                return node
        meaning = self.resolve(node)
        return meaning.constant() if isinstance(meaning, Global) else None

    def obvious_kind(self, value: ast.expr) -> Kind:
        """The kind that mypy gives a variable which starts with this value."""
        match self.constant(value) or value:
            case ast.Constant(value=bool()):
                return kinds.BOOL
            case ast.Constant(value=str()):
                return kinds.STR
            case ast.Constant(value=int(n)) | ast.UnaryOp(ast.USub(), ast.Constant(int(n))):
                return kinds.SMALL if self.small_ints and n < 1 << 31 else UNKNOWN
            case ast.Call(func=callee):
                meaning = self.resolve(callee)
                if isinstance(meaning, Class) and meaning.is_native:
                    return kinds.instance_of(meaning)
                if isinstance(meaning, Function) and not meaning.node.decorator_list:
                    return meaning.result
        return (
            Kind(_LITERAL_CONTAINERS[type(value)])
            if type(value) in _LITERAL_CONTAINERS
            else UNKNOWN
        )

    def kind_of(self, annotation: ast.expr | None) -> Kind:
        match annotation:
            case None:
                return UNKNOWN
            case ast.Constant(value=None):
                return NONE
            case ast.Constant(value=str(text)):
                return self.kind_of(ast.parse(text, mode="eval").body)
            case ast.BinOp(left=left, right=right):
                return kinds.join(self.kind_of(left), self.kind_of(right))
            case ast.Subscript(value=ast.Name(id=name), slice=inside) if name not in self.names:
                parts = inside.elts if isinstance(inside, ast.Tuple) else [inside]
                return self._generic_kind(name, parts)
            case ast.Name(id="int"):
                return kinds.SMALL if self.small_ints else UNKNOWN
            case ast.Name(id=name) if name in _SIMPLE_KINDS:
                return _SIMPLE_KINDS[name]
        meaning = self.resolve(annotation)
        if isinstance(meaning, Class) and meaning.is_native:
            return kinds.instance_of(meaning)
        if isinstance(meaning, Global) and meaning not in self._expanding:
            self._expanding.add(meaning)
            kind = meaning.module.kind_of(meaning.value)
            self._expanding.remove(meaning)
            return kind
        return UNKNOWN

    def _generic_kind(self, name: str, parts: list[ast.expr]) -> Kind:
        if name == "tuple" and ast.unparse(parts[-1]) != "...":
            return kinds.record(map(self.kind_of, parts))
        if name in ("list", "set", "tuple", *_ITERABLES):
            return Kind("iterable" if name in _ITERABLES else name, (self.kind_of(parts[0]),))
        return Kind(name, tuple(map(self.kind_of, parts))) if name == "dict" else UNKNOWN


def stored_names(*nodes: ast.AST) -> list[str]:
    return [
        node.id
        for root in nodes
        for node in ast.walk(root)
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)
    ]


def link(modules: dict[str, Module]) -> None:
    """Connect classes to their bases, and rank the modules so that `cimport` makes no cycle."""
    for module in modules.values():
        for each in module.classes():
            for base in map(module.resolve, each.node.bases):
                if isinstance(base, Class):
                    each.base = base
                    base.subclasses.append(each)

    needs = {module: module.imported_modules(False) for module in modules.values()}

    def visit(module: Module, order: list[Module], seen: set[Module]) -> list[Module]:
        if module not in seen:
            seen.add(module)
            for other in needs[module]:
                visit(other, order, seen)
            order.append(module)
        return order

    for module in modules.values():
        for other in module.imported_modules(True):
            if module not in visit(other, [], set()):
                needs[module].append(other)
    order: list[Module] = []
    seen: set[Module] = set()
    for module in modules.values():
        visit(module, order, seen)
    for rank, module in enumerate(order):
        module.rank = rank
