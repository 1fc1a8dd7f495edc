"""Lowers a closed function to statements. A join becomes the code after a labelled block."""

from __future__ import annotations

from collections.abc import Callable

from gvm.backends.scripting import ranges
from gvm.backends.scripting.context import Context
from gvm.backends.scripting.expressions import Expression, fill, top_level
from gvm.backends.scripting.ranges import Range
from gvm.backends.scripting.statements import (
    Assign,
    Block,
    Effect,
    Goto,
    If,
    Label,
    Leave,
    Routine,
)
from gvm.backends.scripting.values import THROWN, ValueLowering
from gvm.ir.low import switches
from gvm.ir.low.switches import Arm, Decision, Test
from gvm.ir.nodes import (
    GET_GLOBAL,
    Atom,
    Body,
    Function,
    Join,
    Joins,
    Jump,
    Let,
    Raise,
    Return,
    Switch,
    TailCall,
    Var,
    representation_of,
)
from gvm.primitives.entry import INTEGER


class Lowering(ValueLowering):
    """Where a method takes `following`, that is the label which running off the end reaches."""

    def __init__(self, context: Context, function: Function) -> None:
        super().__init__(context, function)
        self._function = function
        self._arrivals: dict[Var, Range] = {}  # Of the arguments given so far to each parameter.
        self._label_count = 0

    def routine(self) -> Routine:
        function, context = self._function, self.context
        params = [self.bind(param, None).place for param in function.params]
        if function in context.entries and function.spread == 2:
            self.out.append(Effect(fill(self.host.spread_pair, *params[1:])))
        elif function in context.entries and context.passes_pairs and self._uses_argument():
            params.append(self.fresh())
            self.out.append(Effect(fill(self.host.gather_pair, *params[1:])))
        self._body(function.body, 0, None)
        if context.takes_depth(function):
            params.insert(0, Expression("d"))
        name, own = context.name(function), self.behaviour
        return Routine(name, params, self.out, self.most, own.is_deep, own.checks_stack())

    def _uses_argument(self) -> bool:
        return self.survey.uses[self._function.params[1]] > 0

    def _label(self, is_loop: bool) -> Label:
        self._label_count += 1
        return Label(f"L{self._label_count}", is_loop)

    def _body(self, body: Body, start: int, following: Label | None) -> None:
        for index in range(start, len(body.statements)):
            statement = body.statements[index]
            if isinstance(statement, Let):
                self.let(statement, body)
            elif isinstance(statement, Joins):
                self._join(statement, body, index + 1, following)
                return
        exit = body.exit
        if isinstance(exit, Jump):
            self._jump(exit.join, exit.args, following)
        elif isinstance(exit, Switch):
            self._switch(exit, following)
        elif isinstance(exit, Return):
            self.out.append(Leave(self.value(exit.value)))
        elif isinstance(exit, TailCall):
            self.out.append(Leave(self.call(exit.call, not self.host.has_tail_calls).expression()))
        else:
            assert isinstance(exit, Raise)
            if exit.site is not None:
                self.out.append(
                    Assign(top_level("raised_at"), self.place(exit.site) or fill("false"))
                )
            if exit.handler is None:
                self.out += [Assign(THROWN, self.value(exit.exception)), Leave(None)]
            else:
                self._jump(exit.handler, [exit.exception], following)

    def _join(self, statement: Joins, body: Body, rest: int, following: Label | None) -> None:
        join, exit = statement.joins[0], body.exit
        between = body.statements[rest:]
        aliases = [each for each in between if isinstance(each, Let) and each.op == GET_GLOBAL]
        if len(aliases) == len(between) and isinstance(exit, Jump) and exit.join is join:
            for alias in aliases:
                self.let(alias, body)
            self._start(join, exit.args)
        else:
            self.out += [self.bind(param, None) for param in join.params if param not in self.slots]
            block = Block(self._label(False), [])
            self.labels[join] = block.label
            mark = self.enter(block.body)
            self._body(body, rest, block.label)
            self.leave(mark)
            self.out.append(block)
        if statement.is_loop:
            loop = Block(self._label(True), [])
            self.labels[join] = loop.label
            self.loop_depth += 1
            mark = self.enter(loop.body)
            self._body(join.body, 0, loop.label)
            self.leave(mark)
            self.loop_depth -= 1
            self.out.append(loop)
            return
        if not join.is_handler:
            for param in join.params:
                self.learn(param, self._arrivals.get(param, ranges.ANY))
        self._body(join.body, 0, following)

    def _start(self, join: Join, args: list[Atom]) -> None:
        """Give a join its first arguments. A variable that dies here can serve as the parameter."""
        for param, arg in zip(join.params, args, strict=True):
            is_spare = self.bound_in_loops.get(arg) == self.loop_depth
            if is_spare and self.survey.uses[arg] == 1 and param not in self.slots:
                self.take_over(arg, param)
            else:
                self.out.append(self.bind(param, self.value(arg)))

    def _jump(self, join: Join, args: list[Atom], following: Label | None) -> None:
        moves = {}
        for param, arg in zip(join.params, args, strict=True):
            known = self.range(arg)
            self._arrivals[param] = ranges.either(known, self._arrivals.get(param, known))
            moves[self.value(param)] = self.value(arg)
        self.move(moves)
        self._go(self.labels[join], following)

    def _go(self, label: Label, following: Label | None) -> None:
        if label is not following:
            self.out.append(Goto(label))

    def _switch(self, switch: Switch, following: Label | None) -> None:
        subject = switch.subject
        delayed = self.delayed.get(subject)
        if delayed is not None and delayed.is_test and switch.keys in ([0], [1]):
            del self.delayed[subject]
            self._branch(
                delayed.expression,
                lambda: self._arm(switch, 1 - switch.keys[0], following),
                lambda: self._arm(switch, switch.keys[0], following),
            )
            return
        tree = switches.decide(switch, False)
        is_read_once = len(switch.keys) == 1 and switch.constants == -1
        value = self.operand(subject) if is_read_once else self.named(subject)
        if _is_search(tree) and switch.count == 0 and representation_of(subject) != INTEGER:
            value = self._key(self.host.comparable, value)
        last = len(switch.keys)
        if _leaves(tree).count(last) <= 1:
            self._decide(tree, value, None, lambda arm: self._arm(switch, arm, following))
            return
        block = Block(self._label(False), [])  # The last arm comes once, after this.
        mark = self.enter(block.body)
        self._decide(
            tree,
            value,
            None,
            lambda arm: self._arm(switch, arm, block.label) if arm < last else None,
        )
        self.leave(mark)
        self.out.append(block)
        self._body(switch.arms[last], 0, following)

    def _key(self, template: str, subject: Expression) -> Expression:
        return subject if template == "$0" else self.temporary(fill(template, subject))

    def _decide(
        self, tree: Decision, value: Expression, tag: Expression | None, leaf: Callable[[int], None]
    ) -> None:
        """`tag` is the subject's, if that has been read."""
        host = self.host
        if not isinstance(tree, Test):
            assert isinstance(tree, Arm)
            leaf(tree.index)
            return
        template = f"$0 {host.equals} $1" if tree.kind == switches.EQUALS else "$0 < $1"
        if tree.kind == switches.IS_CONSTANT:
            test = fill(host.is_constant, value)
        elif tree.reads == switches.VALUE:
            test = fill(template, value, host.literal(tree.key))
        else:
            if tag is None and isinstance(tree.otherwise, Test):
                tag = self._key(host.block_tag, value)
            test = fill(template, tag or fill(host.block_tag, value), host.literal(tree.key + 1))
        self._branch(
            test,
            lambda: self._decide(tree.then, value, tag, leaf),
            lambda: self._decide(tree.otherwise, value, tag, leaf),
        )

    def _branch(self, test: Expression, *lower_arms: Callable[[], None]) -> None:
        statement = If(test, [], [])
        for out, lower in zip((statement.then, statement.otherwise), lower_arms, strict=True):
            mark = self.enter(out)
            lower()
            self.leave(mark)
        self.out.append(statement)

    def _arm(self, switch: Switch, arm: int, following: Label | None) -> None:
        comparison = self.comparisons.get(switch.subject)
        if comparison is not None and switch.keys in ([0], [1]):
            a, b = comparison.args
            holds = (arm == 0) == (switch.keys[0] == 1)
            known = ranges.after_comparison(comparison.name, holds, self.range(a), self.range(b))
            self.learn(a, known[0])
            self.learn(b, known[1])
        self._body(switch.arms[arm], 0, following)


def _is_search(tree: Decision) -> bool:
    return isinstance(tree, Test) and tree.kind == switches.LESS


def _leaves(tree: Decision) -> list[int]:
    if isinstance(tree, Test):
        return _leaves(tree.then) + _leaves(tree.otherwise)
    assert isinstance(tree, Arm)
    return [tree.index]
