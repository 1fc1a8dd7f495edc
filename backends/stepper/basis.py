"""Calls of the Basis. The function's type scheme says how values cross to the host and back.

What has a variable for its type crosses untouched, so it stays shared and, by need, unevaluated.
A function crosses as a host function that reduces its calls unseen.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from gvm.backends.reference.values import BUILTIN_NAMES, CONS, NIL, UNIT, ExceptionName, Raised
from gvm.backends.stepper import host, tokens
from gvm.backends.stepper.nodes import (
    Apply,
    BasisFunction,
    Cell,
    Constructor,
    ExceptionConstructor,
    HostValue,
    Node,
    Opaque,
    Raise,
    Record,
    Scalar,
    StepError,
    Vector,
    constructed,
    evaluated_record,
    follow,
    list_of,
    split,
)
from gvm.backends.stepper.toplevel import TopLevel, long_names
from gvm.frontend.statics import builtin
from gvm.frontend.statics.bindings import EXCEPTION, STRUCTURE, Structure
from gvm.frontend.statics.types import ARROW, Type, TypeName, Variable, applied, is_tuple, resolve

_CELLS = (builtin.REF, builtin.ARRAY)


class Basis:
    """`reduce` gives a node's value without showing the steps, or else the `Raise` it ends in."""

    def __init__(
        self, interpreter: host.Host, top: TopLevel, lazy: bool, reduce: Callable[[Node], Node]
    ) -> None:
        self.host = interpreter
        self.top = top
        self.lazy = lazy
        self.reduce = reduce
        self._cells: dict[int, Cell] = {}  # By the id of their tokens.
        self._exceptions: dict[ExceptionName, ExceptionConstructor] = {}
        self._unsearched = long_names(top.basis)  # For the exceptions not yet met.
        for name, identity in BUILTIN_NAMES.items():
            self._exceptions[identity] = ExceptionConstructor(identity, name, True)

    def exception(self, identity: ExceptionName) -> ExceptionConstructor:
        while identity not in self._exceptions:
            name, value = next(self._unsearched, (identity.name, None))
            if value is None:
                self._exceptions[identity] = ExceptionConstructor(identity, name, True)
            elif value.status == EXCEPTION:
                found = ExceptionConstructor(self.host.evaluate(value.access), name, True)
                if value.takes_argument():
                    found.argument_type = resolve(value.type).arguments[0]
                self._exceptions.setdefault(found.identity, found)
        return self._exceptions[identity]

    def failure(self, name: str) -> Raise:
        return Raise(self._exceptions[BUILTIN_NAMES[name]])

    def needed(self, function: BasisFunction, argument: Node) -> Node | None:
        """By need, the next part of the argument to reduce in sight before the call."""
        if function.inspects_argument:
            return tokens.first_unevaluated([argument], set(), True)
        scheme = resolve(function.scheme)
        # A computation kept in a cell could come to depend on itself.
        return _needed(argument, scheme.arguments[0], _mentions_cells(scheme))

    def call(self, function: BasisFunction, argument: Node) -> Node:
        parameter, result = resolve(function.scheme).arguments
        try:
            if function.inspects_argument:
                given = self._plain(argument, {})
            else:
                given = self.to_host(argument, parameter)
            return self.from_host(host.call(function.host, given), result)
        except Raised as raised:
            return Raise(self.from_host(raised.value, builtin.EXN))

    def value(self, node: Node) -> Node:
        node = follow(node)
        if not node.is_value:
            node = self.reduce(node)
        if isinstance(node, Raise):
            raise Raised(self._exception_to_host(follow(node.exception)))
        return node

    def _exception_to_host(self, exception: Node) -> HostValue:
        """For the Basis to pass on, or to handle if it is one of its own."""
        constructor, argument = split(exception)
        assert isinstance(constructor, ExceptionConstructor)
        self._exceptions.setdefault(constructor.identity, constructor)
        if argument is None:
            return constructor.identity, UNIT
        if constructor.argument_type is None:
            return constructor.identity, tokens.token(argument)
        return constructor.identity, self.to_host(argument, constructor.argument_type)

    def to_host(self, node: Node, subject: Type) -> HostValue:
        subject = resolve(subject)
        head = subject.head
        if isinstance(subject, Variable):
            if subject.equality:
                return self._plain(node, None)
            return tokens.token(node if self.lazy else self.value(node))
        node = self.value(node)
        if isinstance(node, Scalar):
            return tokens.token(node)
        if isinstance(node, Opaque):
            return node.host
        if head is ARROW:
            return self._function_to_host(node, subject)
        if isinstance(node, Record) and head.labels is not None:
            pairs = zip(node.fields, subject.arguments, strict=True)
            return tuple([self.to_host(field, its_type) for field, its_type in pairs])
        if isinstance(node, Vector) and head is builtin.VECTOR:
            if node.tokens is None or self.lazy:
                node.tokens = tuple([self._element(item, subject) for item in node.items])
            return node.tokens
        if isinstance(node, Apply) and head is builtin.LIST:
            return CONS, _ListCell(self, node, subject)
        if isinstance(node, Apply) and head.cases:
            constructor = follow(node.function)
            assert isinstance(constructor, Constructor)
            argument_type = _case(subject, constructor.tag)[1]
            assert argument_type is not None
            return constructor.tag, self.to_host(node.argument, argument_type)
        if isinstance(node, Cell) and head in _CELLS and self.lazy:
            node.tokens[:] = [self._element(tokens.node_of(each), subject) for each in node.tokens]
        return self._plain(node, None)

    def _element(self, node: Node, container: Type) -> HostValue:
        is_hidden = isinstance(resolve(container.arguments[0]), Variable)
        return tokens.token(node if is_hidden else self.value(node))

    def _function_to_host(self, function: Node, subject: Type) -> HostValue:
        parameter, result = subject.arguments
        return lambda value: self.to_host(Apply(function, self.from_host(value, parameter)), result)

    def _plain(self, node: Node, copies: dict[Node, list[HostValue]] | None) -> HostValue:
        """Data all the way down. Cells are copied too, if there is a table for the `copies`."""
        node = self.value(node)
        if isinstance(node, Record):
            return tuple([self._plain(field, copies) for field in node.fields])
        if isinstance(node, Vector):
            return tuple([self._plain(item, copies) for item in node.items])
        if isinstance(node, Opaque):
            return node.host
        if isinstance(node, Cell):
            if copies is None:
                return node.tokens
            if node not in copies:
                copies[node] = []
                copies[node] += [self._plain(part, copies) for part in tokens.parts_of(node, True)]
            return copies[node]
        constructor, argument = split(node)
        if isinstance(constructor, ExceptionConstructor):
            inside = UNIT if argument is None else self._plain(argument, copies or {})
            return _ExceptionValue.of((constructor.identity, inside), node)
        if isinstance(constructor, Constructor) and argument is not None:
            return constructor.tag, self._plain(argument, copies)
        return tokens.token(node)

    def from_host(self, value: HostValue, subject: Type) -> Node:
        subject = resolve(subject)
        head = subject.head
        if head in builtin.CHOICE:
            return Scalar(_bare(value), head)
        if isinstance(value, _ExceptionValue):
            return value.node
        if isinstance(subject, Variable) or isinstance(value, Node):
            return tokens.node_of(value)
        if head is ARROW:
            return BasisFunction("", value, subject)
        if head.labels is not None:
            pairs = zip(value, subject.arguments, strict=False)
            fields = [self.from_host(field, its_type) for field, its_type in pairs]
            return evaluated_record(fields, None if is_tuple(head) else head.labels)
        if head is builtin.LIST:
            return self._list_from_host(value, subject.arguments[0])
        if head is builtin.VECTOR:
            vector = Vector([self._from_element(item, subject) for item in value])
            vector.is_value = True
            return vector
        if head in _CELLS:
            if id(value) not in self._cells:
                self._cells[id(value)] = Cell(value, head is builtin.ARRAY)
                value[:] = [tokens.token(self._from_element(item, subject)) for item in value]
            return self._cells[id(value)]
        if head is builtin.EXN.head:
            exception = self.exception(value[0])
            if not exception.identity.argument_type:
                return exception
            argument_type = exception.argument_type or Variable(0, False, "")
            return constructed(exception, self.from_host(value[1], argument_type))
        if head is builtin.BOOL.head:
            truth = builtin.TRUE if value else builtin.FALSE
            return Constructor(truth.name, truth.tag, False)
        prefix = self.top.basis_prefix(head) if head.cases else None
        if prefix is not None:
            return self._data_from_host(value, subject, prefix)
        return tokens.known_node(value) or self._opaque(value, head)

    def _opaque(self, value: HostValue, head: TypeName) -> Opaque:
        opaque = Opaque(value, head)
        full, string = [self._member("Substring", name) for name in ("full", "string")]
        if head is resolve(string.scheme.arguments[0]).head:  # Common in exercises on parsing.
            text = Scalar(bytes(host.call(string.host, value)), builtin.STRING.head)
            opaque.origin, opaque.is_mutable = constructed(full, text), False
        return opaque

    def _member(self, structure_name: str, name: str) -> BasisFunction:
        structure = self.top.basis.find(STRUCTURE, structure_name)
        value = structure.value(name) if isinstance(structure, Structure) else None
        assert value is not None
        function = self.host.evaluate(value.access)
        return BasisFunction(f"{structure_name}.{name}", function, resolve(value.type))

    def _from_element(self, value: HostValue, container: Type) -> Node:
        return tokens.known_node(value) or self.from_host(value, container.arguments[0])

    def _list_from_host(self, cells: HostValue, item_type: Type) -> Node:
        items: list[Node] = []
        while cells != NIL:
            pair = cells[1]
            if isinstance(pair, _ListCell):
                return list_of(items, pair.node, True)
            items.append(self.from_host(pair[0], item_type))
            cells = pair[1]
        return list_of(items, None, True)

    def _data_from_host(self, value: HostValue, subject: Type, prefix: str) -> Node:
        tag = value[0] if isinstance(value, tuple) else int(value)
        name, argument_type = _case(subject, tag)
        name = self.top.constructor_name(prefix + name, subject.head)
        constructor = Constructor(name, tag, argument_type is not None)
        if argument_type is None:
            return constructor
        return constructed(constructor, self.from_host(value[1], argument_type))


class _ExceptionValue(tuple[HostValue, HostValue]):
    node: Node

    @staticmethod
    def of(pair: tuple[HostValue, HostValue], node: Node) -> _ExceptionValue:
        value = _ExceptionValue(pair)
        value.node = node
        return value


class _ListCell:
    """A head and a tail that cross only when they are read, so `hd` need not walk the list."""

    __slots__ = ("basis", "node", "type")

    def __init__(self, basis: Basis, node: Apply, subject: Type) -> None:
        self.basis = basis
        self.node = node
        self.type = subject

    def __getitem__(self, index: int) -> HostValue:
        pair = self.basis.value(self.node.argument)
        if not isinstance(pair, Record):
            raise StepError("cannot step through a list that the Basis has made abstract")
        return self.basis.to_host(
            pair.fields[index], self.type if index else self.type.arguments[0]
        )

    def __iter__(self) -> Iterator[HostValue]:
        return iter((self[0], self[1]))


def _bare(scalar: HostValue) -> HostValue:
    if isinstance(scalar, int):
        return int(scalar)
    return float(scalar) if isinstance(scalar, float) else bytes(scalar)


def _case(datatype: Type, tag: int) -> tuple[str, Type | None]:
    """The name of a constructor, and the type of its argument."""
    name, argument = list(datatype.head.cases.items())[tag]
    given = dict(zip(datatype.head.parameters, datatype.arguments, strict=True))

    def instance(part: Type) -> Type:
        part = resolve(part)
        if isinstance(part, Variable):
            return given[part]
        return applied(part.head, [instance(each) for each in part.arguments])

    return name, None if argument is None else instance(argument)


def _mentions_cells(subject: Type) -> bool:
    subject = resolve(subject)
    return subject.head in _CELLS or any(_mentions_cells(part) for part in subject.arguments)


def _needed(node: Node, subject: Type, stores: bool) -> Node | None:
    subject, node = resolve(subject), follow(node)
    if isinstance(subject, Variable):
        if subject.equality:
            return tokens.first_unevaluated([node], set(), False)
        return node if stores and not node.is_value else None
    if not node.is_value:
        return node
    if isinstance(node, Record) and subject.head.labels is not None:
        for field, its_type in zip(node.fields, subject.arguments, strict=True):
            needed = _needed(field, its_type, stores)
            if needed is not None:
                return needed
    return None
