"""Shows the IR as text."""

from __future__ import annotations

from gvm.ir import nodes
from gvm.ir.compiler import Unit
from gvm.ir.nodes import Atom, Body, Const, Exit, Function, Join, Let, Program, Var
from gvm.primitives import BUILTIN_EXCEPTIONS
from gvm.primitives.entry import ANY, INTEGER, REAL, WORD64

_WORDS = {
    nodes.BLOCK: "block",
    nodes.FIELD: "field",
    nodes.WRAP: "wrap",
    nodes.UNWRAP: "unwrap",
    nodes.TAG: "tag",
    nodes.CALL: "call",
    nodes.APPLY: "apply",
    nodes.CLOSURE: "closure",
    nodes.GET_GLOBAL: "get_global",
    nodes.SET_GLOBAL: "set_global",
    nodes.TAKE_GLOBAL: "take_global",
    nodes.BUILTIN_EXCEPTION: "exception",
    nodes.NEW_EXCEPTION: "new_exception",
    nodes.COPY: "copy",
}
_TYPES = {ANY: "", INTEGER: ": int", REAL: ": real", WORD64: ": word64"}
_MAX_INDENT = 40  # So that the text stays linear in the size of deeply nested code.


def format_unit(unit: Unit | Program) -> str:
    printer = Printer()
    if isinstance(unit, Unit):
        printer.body(unit.body, 0)
    else:
        for function in [*unit.functions, unit.main]:
            printer.function(function, 0)
            printer.lines.append("")
    return "\n".join(printer.lines).rstrip() + "\n"


class Printer:
    __slots__ = ("lines", "numbers", "results")

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.numbers: dict[object, int] = {}
        self.results: set[Join] = set()

    def _line(self, depth: int, text: str) -> None:
        self.lines.append("  " * min(depth, _MAX_INDENT) + text)

    def _name(self, stem: str, node: object) -> str:
        return f"{stem}_{self.numbers.setdefault(node, len(self.numbers))}"

    def _atom(self, atom: Atom) -> str:
        if isinstance(atom, Var):
            return self._name(atom.name.removeprefix(nodes.TOP_LEVEL_PREFIX) or "t", atom)
        assert isinstance(atom, Const)
        if isinstance(atom.value, nodes.Word64):
            return f"0wx{atom.value.bits:X}"
        return repr(atom.value).removeprefix("b")

    def _list(self, atoms: list[Atom] | list[Var]) -> str:
        return "(" + ", ".join([self._atom(atom) for atom in atoms]) + ")"

    def _parameters(self, params: list[Var]) -> str:
        return "(" + ", ".join([self._atom(p) + _TYPES[p.representation] for p in params]) + ")"

    def _label(self, join: Join) -> str:
        return self._name("handler" if join.is_handler else "join", join)

    def _handled(self, handler: Join | None) -> str:
        return "" if handler is None else f" else {self._label(handler)}"

    def function(self, function: Function, depth: int) -> None:
        self.results.add(function.result)
        kind = "functor" if function.is_functor else "function"
        self._line(depth, f"{kind} {self._atom(function.var)}{self._parameters(function.params)}:")
        self.body(function.body, depth + 1)

    def _operation(self, let: Let) -> str:
        text = let.name if let.op == nodes.PRIMITIVE else _WORDS[let.op]
        if let.callee is not None:
            text += " " + self._atom(let.callee.var)
        elif let.op == nodes.BUILTIN_EXCEPTION:
            text += " " + BUILTIN_EXCEPTIONS[let.number]
        elif let.op in (nodes.FIELD, nodes.GET_GLOBAL, nodes.SET_GLOBAL, nodes.TAKE_GLOBAL):
            text += f" {let.number}"
        elif let.op in (nodes.BLOCK, nodes.WRAP) and let.name:
            text += " " + let.name
        return f"{text} {self._list(let.args)}{self._handled(let.handler)}"

    def body(self, body: Body, depth: int) -> None:
        joins: list[tuple[str, Join]] = []
        for statement in body.statements:
            if isinstance(statement, Let):
                self._line(depth, f"{self._atom(statement.var)} = {self._operation(statement)}")
            elif isinstance(statement, nodes.Functions):
                for function in statement.functions:
                    self.function(function, depth)
            elif isinstance(statement, nodes.Joins):
                joins += [("loop " if statement.is_loop else "", j) for j in statement.joins]
        self._exit(body.exit, depth)
        for kind, join in reversed(joins):
            self._line(depth, f"{kind}{self._label(join)}{self._parameters(join.params)}:")
            self.body(join.body, depth + 1)

    def _exit(self, exit: Exit, depth: int) -> None:
        if isinstance(exit, nodes.Jump):
            if exit.join in self.results:
                self._line(depth, f"return {self._atom(exit.args[0])}")
            else:
                self._line(depth, f"jump {self._label(exit.join)}{self._list(exit.args)}")
        elif isinstance(exit, nodes.Switch):
            self._line(depth, f"switch {self._atom(exit.subject)}")
            for index, arm in enumerate(exit.arms):
                self._line(
                    depth, f"case {exit.keys[index]}:" if index < len(exit.keys) else "else:"
                )
                self.body(arm, depth + 1)
        elif isinstance(exit, nodes.Raise):
            self._line(depth, f"raise {self._atom(exit.exception)}{self._handled(exit.handler)}")
        elif isinstance(exit, nodes.Return):
            self._line(depth, f"return {self._atom(exit.value)}")
        elif isinstance(exit, nodes.TailCall):
            self._line(depth, f"tail {self._operation(exit.call)}")
