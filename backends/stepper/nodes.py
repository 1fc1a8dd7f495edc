"""The graph. A step overwrites one node with its result, so all that share the node see it.

Code under a binder stays a typed tree with an environment, and becomes nodes when it is reached.
Every variable that the environment binds is then replaced by its node, never by a copy.
"""

from __future__ import annotations

from typing import Any, TypeAlias

from gvm.backends.reference.values import CONS, NIL, ExceptionName
from gvm.frontend import typed
from gvm.frontend.statics.types import Type, TypeName

# By the serials of variables. Each call and each turn of a loop has its own.
Environment: TypeAlias = "dict[int, Node]"
HostValue: TypeAlias = Any  # A value of the reference interpreter.


class StepError(Exception):
    """The reduction cannot go on. `status` is for the command to exit with."""

    def __init__(self, message: str, status: int = 3) -> None:
        super().__init__(message)
        self.status = status


class Label:
    """A name to show. Unless it is fixed, it is changed where it would be taken for another."""

    __slots__ = ("is_fixed", "is_top_level", "name", "was_shown")

    def __init__(self, name: str, is_fixed: bool = False) -> None:
        self.name = name
        self.is_fixed = is_fixed
        self.is_top_level = is_fixed
        self.was_shown = False


class Node:
    result: Node | None = None  # What it has been overwritten with.
    is_value = False  # By need, its parts may still be unevaluated.
    is_busy = False  # Its reduction has begun and not ended.
    label: Label | None = None  # Of the variable first bound to it; fixed for a top-level name.


def follow(node: Node) -> Node:
    """What the node is now."""
    last = node
    while last.result is not None:
        last = last.result
    if last is not node:
        node.result = last
    return last


class Scalar(Node):
    is_value = True

    def __init__(self, value: HostValue, head: TypeName, text: str = "") -> None:
        self.value = value
        self.head = head
        self.text = text  # As it was written, if it was.


class Constructor(Node):
    is_value = True

    def __init__(self, name: str, tag: int, has_argument: bool) -> None:
        self.name = name
        self.tag = tag
        self.has_argument = has_argument


class ExceptionConstructor(Node):
    is_value = True
    argument_type: Type | None = None  # Known only for the exceptions of the Basis.
    declaration = ""  # The `of` part of a local one whose declaration is to be shown again.
    is_repeated = False

    def __init__(self, identity: ExceptionName, name: str, is_fixed: bool) -> None:
        self.identity = identity
        self.label = Label(name, is_fixed)


class Closure(Node):
    is_value = True
    group: list[Closure] | None = None  # If it goes by its name, those declared with it.
    is_repeated = False  # Its declaration is to be shown wherever its name is.

    def __init__(self, code: typed.Fn, environment: Environment) -> None:
        self.code = code
        self.environment = environment
        self.arity = len(code.rules[0].patterns)


class BasisFunction(Node):
    is_value = True
    inspects_argument = False  # It is `PolyML.makestring`, which sees into any type.

    def __init__(self, name: str, host: HostValue, scheme: Type) -> None:
        self.name = name  # Empty if a call returned it.
        self.host = host
        self.scheme = scheme


class BasisMember(Node):
    """A structure of the Basis, or a member of one whose type only its use will tell."""

    is_value = True

    def __init__(self, name: str, host: HostValue) -> None:
        self.name = name
        self.host = host


class Opaque(Node):
    """A value of an abstract type of the Basis."""

    is_value = True
    is_mutable = True  # For all we know.
    origin: Node | None = None  # A call that returns it.

    def __init__(self, host: HostValue, head: TypeName) -> None:
        self.host = host
        self.head = head


class Cell(Node):
    """A ref or an array. The Basis reads and writes `tokens`: see `tokens.py`."""

    is_value = True

    def __init__(self, tokens: list[HostValue], is_array: bool) -> None:
        self.tokens = tokens
        self.is_array = is_array


class Variable(Node):
    """A variable that is not yet bound. Only nodes built to be shown hold one."""

    def __init__(self, variable: typed.Variable, members: str = "") -> None:
        self.variable = variable
        self.members = members  # As in ".x", if it is a structure.


class Name(Node):
    """A top-level name, which takes a step to look up."""

    def __init__(self, text: str, target: Node) -> None:
        self.text = text
        self.target = target


class Record(Node):
    def __init__(
        self,
        fields: list[Node],
        labels: tuple[str, ...] | None = None,
        positions: list[int] | None = None,
    ) -> None:
        self.written = fields
        self.labels = labels  # As written; None for a tuple.
        self.fields = fields  # In label order.
        if positions is not None:
            self.fields = [fields[positions.index(place)] for place in range(len(fields))]


class Structure(Record):
    pass


class Vector(Node):
    tokens: tuple[HostValue, ...] | None = None

    def __init__(self, items: list[Node]) -> None:
        self.items = items


class Apply(Node):
    """A value, if the function is a constructor or wants more arguments."""

    is_bracketed = False  # It is a cell of a list that was written `[...]`.
    rest: BasisFunction | None = None  # What a function of the Basis gave for this argument.

    def __init__(self, function: Node, argument: Node) -> None:
        self.function = function
        self.argument = argument


class Select(Node):
    def __init__(self, record: Node, code: typed.Select) -> None:
        self.record = record
        self.code = code


class If(Node):
    def __init__(self, keyword: str, test: Node, then: Node, otherwise: Node) -> None:
        self.keyword = keyword  # "if", "andalso" or "orelse".
        self.test = test
        self.then = then
        self.otherwise = otherwise


class Match(Node):
    def __init__(self, subject: Node, rules: list[typed.Rule], environment: Environment) -> None:
        self.subject = subject
        self.rules = rules
        self.environment = environment


class Case(Match):
    pass


class Handle(Match):
    pass


class Raise(Node):
    def __init__(self, exception: Node) -> None:
        self.exception = exception


class Sequence(Node):
    def __init__(self, steps: list[Node]) -> None:
        self.steps = steps


class While(Node):
    def __init__(self, code: typed.While, environment: Environment) -> None:
        self.code = code
        self.environment = environment


class Let(Node):
    """The declarations of `code` from `index` on. `value` is that of the first, if a `val`."""

    def __init__(
        self,
        code: typed.Let | typed.ModuleLet,
        index: int,
        value: Node | None,
        environment: Environment,
    ) -> None:
        self.code = code
        self.index = index
        self.value = value
        self.environment = environment


class Whole(Node):
    """By need, asks for every part of the result, as printing it would."""

    def __init__(self, subject: Node) -> None:
        self.subject = subject
        self.parts = [subject]  # Still to look at, the last first.
        self.seen: set[Node] = set()


CONS_NAME = "::"


def constructed(function: Node, argument: Node) -> Apply:
    value = Apply(function, argument)
    value.is_value = True
    return value


def evaluated_record(fields: list[Node], labels: tuple[str, ...] | None = None) -> Record:
    record = Record(fields, labels)
    record.is_value = True
    return record


def list_of(items: list[Node], rest: Node | None = None, is_value: bool = False) -> Node:
    cells = rest or Constructor("[]", NIL, False)
    cons = Constructor(CONS_NAME, CONS, True)
    for item in reversed(items):
        pair = Record([item, cells])
        cells = Apply(cons, pair)
        cells.is_bracketed = True
        cells.is_value = pair.is_value = is_value
    return cells


def is_cons(node: Apply) -> bool:
    function = follow(node.function)
    return isinstance(function, Constructor) and function.name == CONS_NAME


def split(value: Node) -> tuple[Node, Node | None]:
    """The constructor and the argument of a value of a datatype or of `exn`."""
    if isinstance(value, Apply):
        return follow(value.function), value.argument
    return value, None


def computes(node: Node) -> bool:
    """Is there work in the node itself, and not only in its parts?"""
    if isinstance(node, Apply) and not node.is_value:
        return not isinstance(follow(node.function), (Constructor, ExceptionConstructor))
    return not (node.is_value or isinstance(node, (Record, Vector, Name, Variable)))
