"""Rewrites expressions to reach fields and functions directly, and infers their kinds."""

from __future__ import annotations

import ast
import copy
from typing import NamedTuple

from gvm.buildglue.translation import kinds
from gvm.buildglue.translation.definitions import Class, Function, Global, Module, class_of
from gvm.buildglue.translation.kinds import BOOL, NONE, PENDING, SMALL, UNKNOWN, Kind
from gvm.buildglue.translation.spelling import Spelling, cast, code, is_typed_in

# The locals that an `isinstance` test has shown to be of a class.
Facts = dict[str, Class]

_LITERAL_KINDS = {bool: BOOL, str: kinds.STR, bytes: kinds.BYTES, type(None): NONE}
_HARMLESS_CALLS = ("len", "isinstance", "ord", "range", "min", "max")


class Value(NamedTuple):
    node: ast.expr
    kind: Kind = UNKNOWN
    is_typed: bool = False  # Does Cython know the kind already?


class ExpressionRewriter:
    """Changes the trees that it is given."""

    def __init__(self, function: Function, spelling: Spelling) -> None:
        self.function = function
        self.module = function.module
        self.spelling = spelling
        self.locals: dict[str, Kind] = {}
        self.annotated: set[str] = set()
        self.untyped: set[str] = set()  # Locals that Cython holds as objects, whatever their kind.
        self.unstable: set[str] = set()  # Locals that may change in the midst of an expression.
        self.facts: Facts = {}
        self.makes_calls = False
        self._last_call = (0, 0)

    def whole(self, node: ast.expr) -> Value:
        """For an expression that is not part of another."""
        starts = [
            (call.lineno, call.col_offset)
            for call in ast.walk(node)
            if isinstance(call, ast.Call) and ast.unparse(call.func) not in _HARMLESS_CALLS
        ]
        self._last_call = max(starts, default=(0, 0))
        return self.value(node)

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=literal):
                is_small = type(literal) is int and literal < 1 << 31
                kind = SMALL if is_small else _LITERAL_KINDS.get(type(literal), UNKNOWN)
                return Value(node, kind, True)
            case ast.Name() if node.id in self.locals:
                return self._local(node)
            case ast.Name() | ast.Attribute() if meaning := self.meaning(node):
                return self._global(node, meaning)
            case ast.Attribute():
                return self._field(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.Call():
                return self._call(node)
            case ast.BoolOp():
                return self._connective(node)
            case ast.IfExp():
                return self._conditional(node)
            case ast.BinOp():
                return self.arithmetic(node, self.value(node.left), self.value(node.right))
            case ast.UnaryOp():
                operand = self.value(node.operand)
                node.operand = operand.node
                return Value(node, BOOL if isinstance(node.op, ast.Not) else _numeric(operand.kind))
            case ast.Compare():
                self.children(node)
                return Value(node, BOOL)
            case ast.ListComp() | ast.SetComp() | ast.DictComp():
                return self._comprehension(node)
            case ast.Tuple() | ast.List():
                return self._display(node)
            case ast.NamedExpr():
                assigned = self.value(node.value)
                node.value = assigned.node
                self.assign(node.target, assigned.kind)
                return Value(node, assigned.kind)
            case ast.Lambda() | ast.GeneratorExp() | ast.JoinedStr():
                return Value(node, kinds.STR if isinstance(node, ast.JoinedStr) else UNKNOWN)
        self.children(node)
        return Value(node, Kind("dict") if isinstance(node, ast.Dict) else UNKNOWN)

    def children(self, node: ast.AST) -> None:
        for name, child in ast.iter_fields(node):
            if isinstance(child, ast.expr):
                setattr(node, name, self.value(child).node)
            elif isinstance(child, list):
                child[:] = [self.value(x).node if isinstance(x, ast.expr) else x for x in child]

    def assign(self, target: ast.expr, kind: Kind) -> ast.expr:
        if isinstance(target, ast.Name):
            self.facts.pop(target.id, None)
            if target.id in self.locals and target.id not in self.annotated:
                self.locals[target.id] = kinds.join(self.locals[target.id], kind)
        elif isinstance(target, ast.Tuple | ast.List):
            fixed = kind.name == "record" and len(kind.parts) == len(target.elts)
            target.elts = [
                self.assign(each, kind.parts[index] if fixed else kinds.item_of(kind))
                for index, each in enumerate(target.elts)
            ]
        elif isinstance(target, ast.Starred):
            self.assign(target.value, UNKNOWN)
        else:
            return self.value(target).node
        return target

    def typed(self, value: Value) -> ast.expr:
        """With a checked cast, if that tells Cython something."""
        if value.is_typed or kinds.is_unboxed(value.kind):
            return value.node
        if not is_typed_in(self.module, value.kind):
            return value.node
        return cast(self.spelling.c_type(value.kind) + "?", value.node)

    def meaning(self, node: ast.expr) -> Module | Class | Function | Global | None:
        root = node
        while isinstance(root, ast.Attribute):
            root = root.value
        is_local = isinstance(root, ast.Name) and root.id in self.locals
        return None if is_local else self.module.resolve(node)

    def native_class(self, node: ast.expr) -> Class | None:
        found = self.meaning(node)
        usable = isinstance(found, Class) and found.is_native and self.module.sees(found.module)
        return found if usable and isinstance(found, Class) else None

    def implied(self, test: ast.expr, outcome: bool) -> Facts:
        """What holds once `test` has had this outcome. Call it before rewriting `test`."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self.implied(operand, not outcome)
            case ast.BoolOp(operator, operands) if isinstance(operator, ast.And) == outcome:
                return {k: v for each in operands for k, v in self.implied(each, outcome).items()}
            case ast.Call(ast.Name("isinstance"), [ast.Name(name), wanted]) if outcome:
                return self.fact(name, wanted)
            case ast.Compare(ast.Call(ast.Name("type"), [ast.Name(name)]), [relation], [wanted]):
                if isinstance(relation, ast.Is if outcome else ast.IsNot):
                    return self.fact(name, wanted)
        return {}

    def fact(self, name: str, wanted: ast.expr) -> Facts:
        native = self.native_class(wanted)
        return (
            {name: native} if native and name in self.locals and name not in self.unstable else {}
        )

    def arithmetic(self, node: ast.BinOp, left: Value, right: Value) -> Value:
        node.left, node.right = left.node, right.node
        may_overflow = isinstance(node.op, ast.LShift | ast.Pow) or (
            isinstance(node.op, ast.Mult) and not self.module.small_ints
        )
        if may_overflow:
            node.left = cast("object", node.left)
            return Value(node)
        kind = kinds.join(left.kind, right.kind)
        if isinstance(node.op, ast.Add) and kind.name in ("list", "str", "bytes"):
            return Value(node, kind)
        return Value(node, UNKNOWN if isinstance(node.op, ast.Div) else _numeric(kind))

    def _local(self, node: ast.Name) -> Value:
        kind = self.locals[node.id]
        known = self.facts.get(node.id)
        if known and not (kind.native and known in kind.native.lineage()):
            return Value(
                cast(self.spelling.class_name(known), node), kinds.instance_of(known), True
            )
        return Value(node, kind, node.id not in self.untyped)

    def _global(self, node: ast.expr, meaning: Module | Class | Function | Global) -> Value:
        if not isinstance(meaning, Global):
            return Value(node)
        constant = meaning.constant()
        if constant:
            literal = self.value(copy.deepcopy(constant))
            return literal._replace(node=code(f"({ast.unparse(literal.node)})"))
        return Value(node, meaning.kind())

    def _field(self, node: ast.Attribute, is_receiver: bool = False) -> Value:
        owner = self.value(node.value)
        native = class_of(owner.kind)
        holder = native and native.holder_of(node.attr)
        if not holder:
            node.value = owner.node
            return Value(node, PENDING if owner.kind is PENDING else UNKNOWN)
        node.value = self.typed(owner)
        kind = holder.fields[node.attr]
        is_typed = is_typed_in(self.module, owner.kind) and is_typed_in(holder.module, kind)
        # Cython reads a field only where it is used, by when a call may have changed it.
        at_risk = is_receiver or (node.lineno, node.col_offset) < self._last_call
        if not (at_risk and isinstance(node.ctx, ast.Load)):
            return Value(node, kind, is_typed)
        if is_typed and kinds.is_unboxed(kind):
            return Value(ast.Call(code(f"read_{kind.name}"), [node], []), kind, True)
        held: ast.expr = ast.Call(code("read_object"), [node], [])
        return Value(cast(self.spelling.c_type(kind), held) if is_typed else held, kind, is_typed)

    def _subscript(self, node: ast.Subscript) -> Value:
        owner = self.value(node.value)
        position = node.slice.value if isinstance(node.slice, ast.Constant) else None
        node.value, node.slice = self.typed(owner), self.value(node.slice).node
        kind = owner.kind
        if isinstance(node.slice, ast.Slice):
            return Value(
                node, kind if kind.name in ("list", "str", "bytes", "pending") else UNKNOWN
            )
        if kind.name == "record" and isinstance(position, int):
            return Value(node, kind.part(position))
        return Value(node, kind.part(1) if kind.name == "dict" else kinds.item_of(kind))

    def _connective(self, node: ast.BoolOp) -> Value:
        before = self.facts
        values = []
        for operand in node.values:
            learnt = self.implied(operand, isinstance(node.op, ast.And))
            values.append(self.value(operand))
            self.facts = self.facts | learnt
        self.facts = before
        node.values = _alike(values)
        return Value(node, kinds.join_all(value.kind for value in values))

    def _conditional(self, node: ast.IfExp) -> Value:
        before = self.facts
        learnt = [self.implied(node.test, True), self.implied(node.test, False)]
        node.test = self.value(node.test).node
        values = []
        for branch, facts in zip((node.body, node.orelse), learnt, strict=True):
            self.facts = before | facts
            values.append(self.value(branch))
        self.facts = before
        node.body, node.orelse = _alike(values)
        return Value(node, kinds.join_all(value.kind for value in values))

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp) -> Value:
        before, self.facts = self.facts, dict(self.facts)
        for clause in node.generators:
            source = self.value(clause.iter)
            clause.iter = self.typed(source)
            clause.target = self.assign(clause.target, kinds.item_of(source.kind))
            for index, test in enumerate(clause.ifs):
                learnt = self.implied(test, True)
                clause.ifs[index] = self.value(test).node
                self.facts |= learnt
        if isinstance(node, ast.DictComp):
            key, item = self.value(node.key), self.value(node.value)
            node.key, node.value = key.node, item.node
            kind = Kind("dict", (UNKNOWN, _boxed(item.kind)))
        else:
            item = self.value(node.elt)
            node.elt = item.node
            kind = Kind("list" if isinstance(node, ast.ListComp) else "set", (_boxed(item.kind),))
        self.facts = before
        return Value(node, kind, True)

    def _display(self, node: ast.Tuple | ast.List) -> Value:
        items = [self.value(item) for item in node.elts]
        is_fixed = not any(isinstance(item, ast.Starred) for item in node.elts)
        node.elts = [item.node for item in items]
        if isinstance(node, ast.Tuple):
            kind = kinds.record(item.kind for item in items) if is_fixed else Kind("tuple")
            return Value(node, kind, True)
        item_kind = kinds.join_all(item.kind for item in items) if items else UNKNOWN
        return Value(node, Kind("list", (_boxed(item_kind),)), True)

    def _call(self, node: ast.Call) -> Value:
        callee = node.func
        meaning = self.meaning(callee)
        if isinstance(meaning, Function):
            direct = self._direct(node, meaning, None, [])
            kind = UNKNOWN if meaning.node.decorator_list else meaning.result
            return direct or self._indirect(node, kind)
        if isinstance(meaning, Class) and meaning.is_native:
            return self._construction(node, meaning)
        if isinstance(callee, ast.Attribute) and meaning is None:
            return self._method_call(node, callee)
        if isinstance(callee, ast.Name) and callee.id not in {*self.locals, *self.module.bound}:
            return self._builtin_call(node, callee.id)
        node.func = self.value(callee).node
        return self._indirect(node, UNKNOWN)

    def _arguments(self, node: ast.Call) -> list[Kind]:
        values = [self.value(argument) for argument in node.args]
        node.args = [value.node for value in values]
        for keyword in node.keywords:
            keyword.value = self.value(keyword.value).node
        return [value.kind for value in values]

    def _indirect(self, node: ast.Call, kind: Kind) -> Value:
        self.makes_calls = True
        self._arguments(node)
        return Value(node, kind)

    def _direct(
        self, node: ast.Call, callee: Function, twin: ast.expr | None, first: list[ast.expr]
    ) -> Value | None:
        """A call of `callee`'s twin, unless the arguments can be placed only at run time."""
        arguments = _placed_arguments(node, callee)
        if arguments is None or not callee.has_twin or not self.module.sees(callee.module):
            return None
        self.makes_calls |= not callee.is_initialiser
        rewritten = [self.value(argument).node for argument in arguments]
        call = ast.Call(twin or code(self.spelling.twin_name(callee)), first + rewritten, [])
        return Value(call, callee.result, is_typed_in(callee.original.module, callee.result))

    def _construction(self, node: ast.Call, native: Class) -> Value:
        kind = kinds.instance_of(native)
        initialiser = native.method("__init__")
        if initialiser and self.module.sees(native.module):
            name = self.spelling.class_name(native)
            direct = self._direct(
                node, initialiser, None, [code(f"<{name}>{name}.__new__({name})")]
            )
            if direct:
                return Value(cast(name, direct.node), kind, True)
        return self._indirect(node, kind)

    def _method_call(self, node: ast.Call, callee: ast.Attribute) -> Value:
        owner = self.function.owner
        if ast.unparse(callee.value) == "super()" and owner and owner.base and owner.is_native:
            return self._call_of_base(node, callee, owner.base)
        if isinstance(callee.value, ast.Attribute) and not self.meaning(callee.value):
            receiver = self._field(callee.value, is_receiver=True)
        else:
            receiver = self.value(callee.value)
        callee.value = self.typed(receiver)
        native = class_of(receiver.kind)
        method = native and native.method(callee.attr)
        if method and not method.node.decorator_list and not method.is_initialiser:
            twin = ast.Attribute(callee.value, method.twin_name, ast.Load())
            is_typed = is_typed_in(self.module, receiver.kind)
            direct = self._direct(node, method, twin, []) if is_typed else None
            return direct or self._indirect(node, method.result)
        self.makes_calls |= kinds.builtin_c_type(receiver.kind) == "object"
        return Value(node, kinds.method_result(receiver.kind, callee.attr, self._arguments(node)))

    def _call_of_base(self, node: ast.Call, callee: ast.Attribute, base: Class) -> Value:
        method = base.method(callee.attr)
        receiver = code(self.function.node.args.args[0].arg)
        name = self.spelling.class_name(base)
        if method:
            twin = None if method.is_initialiser else code(f"{name}.{method.twin_name}")
            if direct := self._direct(node, method, twin, [receiver]):
                return direct
        callee.value = code(name)
        node.args.insert(0, receiver)
        return self._indirect(node, UNKNOWN)

    def _builtin_call(self, node: ast.Call, name: str) -> Value:
        if name == "isinstance":
            wanted = node.args[1]
            options = wanted.elts if isinstance(wanted, ast.Tuple) else _alternatives(wanted)
            natives = [native for native in map(self.native_class, options) if native]
            if len(natives) == len(options) and (len(natives) == 1 or _is_path(node.args[0])):
                subject = ast.unparse(self.value(node.args[0]).node)
                tests = [self._class_test(subject, native) for native in natives]
                return Value(code(f"({' or '.join(tests)})"), BOOL, True)
        return Value(node, kinds.function_result(name, self._arguments(node)))

    def _class_test(self, subject: str, native: Class) -> str:
        test = "PyObject_TypeCheck" if native.subclasses else "Py_IS_TYPE"
        return f"{test}({subject}, <PyTypeObject*>{self.spelling.class_name(native)})"


def _numeric(kind: Kind) -> Kind:
    return kind if kind in (SMALL, PENDING) else UNKNOWN


def _boxed(kind: Kind) -> Kind:
    """For a new container, to which larger integers than its first may be added."""
    return UNKNOWN if kind in (SMALL, NONE) else kind


def _alike(values: list[Value]) -> list[ast.expr]:
    """Cython would convert a truth value to match an integer beside it."""
    if len({value.kind for value in values}) == 1:
        return [value.node for value in values]
    return [cast("object", value.node) if value.kind == BOOL else value.node for value in values]


def _alternatives(node: ast.expr) -> list[ast.expr]:
    return [*_alternatives(node.left), node.right] if isinstance(node, ast.BinOp) else [node]


def _is_path(node: ast.expr) -> bool:
    return _is_path(node.value) if isinstance(node, ast.Attribute) else isinstance(node, ast.Name)


def _placed_arguments(call: ast.Call, callee: Function) -> list[ast.expr] | None:
    """One for each parameter, in the order written."""
    names = [parameter.arg for parameter in callee.parameters]
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        return None
    if list(keywords) != [name for name in names[len(call.args) :] if name in keywords]:
        return None
    placed = list(call.args)
    for name, default in list(zip(names, callee.defaults, strict=True))[len(placed) :]:
        argument = keywords.get(name) or copy.deepcopy(default and callee.module.constant(default))
        if argument is None:
            return None
        placed.append(argument)
    return placed
