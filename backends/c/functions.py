"""Prints one routine as a C function. prelude.h defines each operation under its own name."""

from __future__ import annotations

from collections import Counter

from gvm.backends.c import native
from gvm.backends.c.calls import gives_place
from gvm.backends.c.roots import Collection, Moves, Roots, Transfer
from gvm.backends.c.spelling import identifier
from gvm.backends.c.symbols import EXTRA_MEMBERS, TYPES, Symbols, argument_list, split_arguments
from gvm.ir.low import graph, operations
from gvm.ir.low.graph import Block, Local, Operand, Routine, Step
from gvm.primitives import BUILTIN_EXCEPTIONS
from gvm.primitives.entry import ANY, INTEGER, ON_DOUBLES, REAL
from gvm.primitives.layout import MAX_SMALL_SIZE

_MAX_NESTING = 12
_WITH_NUMBER = {
    *(operations.FIELD, operations.SET_FIELD, operations.WRAP, operations.HAS_CONSTRUCTOR),
    *(native.GET_VARIABLE, native.SET_VARIABLE),
}
_STORES = ("ref_set", "array_set")  # Each has a twin for an integer, which needs no barrier.


class FunctionPrinter:
    def __init__(self, routine: Routine, symbols: Symbols) -> None:
        self._routine = routine
        self._symbols = symbols
        self._module = symbols.module
        self._returns_exceptions = routine in symbols.module.returning_exceptions
        self._roots = Roots(symbols.module, routine)
        self._names: dict[Operand, str] = {}
        self._lines: list[str] = []
        self._indent = "    "
        self._labelled: set[Block] = set()
        self._arrivals = Counter(
            target for step in graph.steps_of(routine) for target in graph.successors_of(step)
        )

    def text(self) -> str:
        routine = self._routine
        in_registers, in_memory = split_arguments(routine.params, routine.params)
        names = [self._operand(param) for param in in_registers]
        for at, param in enumerate(in_memory):
            if param.uses:
                self._line(f"{self._operand(param)} = {_extra(at, param)};")
        self._block(routine.blocks[0])
        for block in routine.blocks:
            if block in self._labelled:
                self._lines.append(f"join_{block.order}:")
                self._block(block)
        declared: dict[str, list[str]] = {}
        for local, name in list(self._names.items())[len(names) :]:
            declared.setdefault(TYPES[local.representation], []).append(name)
        declarations = [
            f"    {kind} {', '.join(some[start : start + 8])};"
            for kind, some in declared.items()
            for start in range(0, len(some), 8)
        ]
        head = self._symbols.signature(routine, names) + " {"
        return "\n".join([head, *declarations, *self._lines, "}\n"])

    def _line(self, text: str) -> None:
        self._lines.append(self._indent + text)

    def _open(self, text: str) -> None:
        self._line(f"{text} {{".lstrip())
        self._indent += "    "

    def _close(self) -> None:
        self._indent = self._indent[4:]
        if self._lines[-2].endswith("{") and self._lines[-2].lstrip().startswith(("if", "case")):
            only = self._lines.pop().lstrip()
            self._lines[-1] = self._lines[-1][:-1] + only
        else:
            self._line("}")

    def _operand(self, operand: Operand) -> str:
        name = self._names.get(operand)
        if name is None:
            if not isinstance(operand, Local):
                return self._symbols.operand(operand)
            name = self._names[operand] = identifier(operand.name, "t", len(self._names))
        return name

    def _application(self, step: Step, *more: str) -> str:
        operation, name = step.operation, step.operation.name
        args = [*map(self._operand, step.sources), *more]
        if operation in _WITH_NUMBER:
            args.append(str(step.number))
        elif operation is operations.START_TRACE:
            args.append(self._symbols.place(step))
        elif operation.made == ON_DOUBLES:
            name = self._symbols.library_function(operation)
        elif name in _STORES and step.sources[-1].representation == INTEGER:
            name += "_word"
        return f"{name}({', '.join(args)})"

    def _load(self, loads: Moves) -> None:
        if loads:
            self._line(", ".join(f"{self._operand(x)} = ROOT({slot})" for slot, x in loads) + ";")

    def _save(self, saves: Moves) -> None:
        if saves:
            self._line(", ".join(f"ROOT({slot}) = {self._operand(x)}" for slot, x in saves) + ";")

    def _block(self, first: Block) -> None:
        """Prints each block that only one edge reaches in the place of that edge."""
        block: Block | None = first
        while block is not None:
            *steps, last = block.steps
            for step in steps:
                self._load(self._roots.loads.get(step, []))
                self._step(step)
            self._load(self._roots.loads.get(last, []))
            block = self._exit(last)

    def _follow(self, step: Step, target: Block) -> Block | None:
        """Gives the target, if it is for the caller to print."""
        transfer = self._roots.transfers.get((step, target)) or Transfer()
        self._load(transfer.loads)
        self._save(transfer.saves)
        if step.kind == graph.JUMP:
            self._pass(target.params, step.sources)
        if self._arrivals[target] == 1 and len(self._indent) <= 4 * _MAX_NESTING:
            return target
        self._labelled.add(target)
        self._line(f"goto join_{target.order};")
        return None

    def _pass(self, params: list[Local], args: list[Operand]) -> None:
        pairs = [(param, arg) for param, arg in zip(params, args, strict=True) if param is not arg]
        moves = [(self._operand(param), self._operand(arg)) for param, arg in pairs]
        order: dict[Operand, int] = {param: at for at, (param, _) in enumerate(pairs)}
        if any(order.get(arg, at) < at for at, (_, arg) in enumerate(pairs)):
            self._open("")
            for (param, _), (name, value) in zip(pairs, moves, strict=True):
                self._line(f"{TYPES[param.representation]} {name}_next = {value};")
            self._line(", ".join(f"{name} = {name}_next" for name, _ in moves) + ";")
            self._close()
        elif moves:
            self._line(", ".join(f"{name} = {value}" for name, value in moves) + ";")

    def _follow_here(self, step: Step, target: Block) -> None:
        block = self._follow(step, target)
        if block is not None:
            self._block(block)

    def _exit(self, step: Step) -> Block | None:
        if step.kind == graph.JUMP:
            return self._follow(step, step.targets[0])
        if step.kind == graph.BRANCH:
            self._open(f"if ({self._application(step)})")
            self._follow_here(step, step.targets[0])
            self._close()
            return self._follow(step, step.targets[1])
        if step.kind == graph.SWITCH:
            self._switch(step)
        elif step.kind == graph.RETURN:
            self._return(step)
        elif step.kind == graph.RAISE:
            throw = f"throw({self._operand(step.sources[0])})"
            self._line(f"return {throw};" if self._returns_exceptions else f"{throw}, die();")
        else:
            assert step.is_tail and step.callee is not None
            is_sure = self._routine.is_uniform and step.callee.is_uniform
            call = self._call_expression(step)
            self._line(f"JUMP({call});" if is_sure else f"return {call};")
        return None

    def _switch(self, step: Step) -> None:
        labels: dict[Block, list[str]] = {}
        for key, target in enumerate(step.targets, step.number):
            if target is not step.targets[-1]:
                labels.setdefault(target, []).append(f"case {key}:")
        labels[step.targets[-1]] = ["default:"]
        self._open(f"switch (int_of({self._application(step)}))")
        for target, cases in labels.items():
            self._open(" ".join(cases))
            self._follow_here(step, target)
            self._close()
        self._close()

    def _return(self, step: Step) -> None:
        first, *others = map(self._operand, step.sources)
        for at, other in enumerate(others):
            self._line(f"{_extra(at, self._routine.results[at + 1])} = {other};")
        self._line(f"return hidden({first});" if self._routine.is_uniform else f"return {first};")

    def _step(self, step: Step) -> None:
        kind = step.kind
        if kind == graph.OPERATE:
            value = self._application(step)
            value = f"BOOL({value})" if step.operation.is_test else value
            targets = (f"{self._operand(x)} = " if x.uses else "(void)" for x in step.results)
            self._line(f"{''.join(targets)}{value};")
        elif kind == native.CHECK:
            self._check(step)
        elif kind == graph.BLOCK:
            self._new_block(step)
        elif kind == native.RESERVE:
            collection = self._slow_path(step, f"lacks_room({step.number})")
            self._line(f"refill({step.number}, {collection.frame});")
            self._load(collection.reloads)
            self._close()
        elif kind == native.NATIVE:
            self._native(step)
        elif kind == native.SHORTCUT:
            test = self._application(step, f"&{self._operand(step.results[0])}")
            self._slow_path(step, f"UNLIKELY({test})")
            self._call(step)
            self._close()
        else:
            self._save(self._collection(step).saves)
            self._call(step)

    def _check(self, step: Step) -> None:
        test = self._application(step, *[f"&{self._operand(result)}" for result in step.results])
        exception = f"{BUILTIN_EXCEPTIONS[step.number].upper()}, {self._symbols.place(step)}"
        self._open(f"if (UNLIKELY({test}))")
        if step.handler is not None:
            self._line(f"throw_here({exception});")
            self._follow_here(step, step.handler)
        elif self._returns_exceptions:
            self._line(f"return throw_builtin({exception});")
        else:
            self._line(f"die_of({exception});")
        self._close()

    def _new_block(self, step: Step) -> None:
        size = len(step.sources)
        is_large = size > MAX_SMALL_SIZE
        if is_large:  # Its fields may be mostly zeros, to be filled later.
            self._line(f"clear_new({size + 1});")
        stores = [
            f"NEW({at + is_large}) = {self._operand(source)}"
            for at, source in enumerate(step.sources)
            if source is not graph.UNIT or not is_large
        ]
        for start in range(0, len(stores), 4):
            self._line(", ".join(stores[start : start + 4]) + ";")
        form = f"FORM({step.number}, {size})"
        block = f"seal_large({size}, {step.number})" if is_large else f"seal({size}, {form})"
        self._line(f"{self._operand(step.results[0])} = {block};")

    def _collection(self, step: Step) -> Collection:
        return self._roots.collections.get(step) or Collection(False)

    def _slow_path(self, step: Step, test: str) -> Collection:
        collection = self._collection(step)
        self._save([] if collection.is_rare else collection.saves)
        self._open(f"if ({test})")
        self._save(collection.saves if collection.is_rare else [])
        return collection

    def _native(self, step: Step) -> None:
        result = self._operand(step.results[0])
        for at, source in enumerate(step.sources):
            self._line(f"ARGUMENT({at}) = {self._operand(source)};")
        caller = "native_system" if step.operation.is_system else "native"
        self._line(f"{result} = {caller}({self._symbols.primitive(step)});")
        fail = "gvm_native_fail()"
        failure = f"return {fail};" if step.operation.raises else f"{fail}, die();"
        self._line(f"if (UNLIKELY({result} == RAISED)) {failure}")

    def _pass_on(self, call: Step) -> None:
        """The callee has returned with an exception."""
        is_placed = gives_place(self._module, call)
        marker = f"raised_within({self._symbols.place(call)})" if is_placed else "RAISED"
        if self._returns_exceptions and call.handler is None:
            self._line(f"return {marker};")
            return
        if is_placed:
            self._line(f"{marker};")
        if call.handler is None:
            self._line("die();")
        else:
            self._follow_here(call, call.handler)

    def _call_expression(self, step: Step) -> str:
        callee = step.callee
        assert callee is not None
        is_application = step.kind == graph.APPLY
        receivers = [Local("", ANY)] * len(step.sources) if is_application else callee.params
        in_registers, in_memory = split_arguments(step.sources, receivers)
        for at, source in enumerate(in_memory):
            self._line(f"{_extra(at, source)} = {self._operand(source)};")
        self._symbols.note_extras(len(in_memory))
        if is_application:
            closure = self._operand(step.sources[-1])
            code = self._symbols.closure_code(closure, len(step.sources) - 1)
        else:
            code = self._symbols.function(callee)
        return f"{code}({argument_list(callee, [*map(self._operand, in_registers)])})"

    def _call(self, step: Step) -> None:
        collection = self._collection(step)
        call = self._call_expression(step)
        first, *others = step.results
        is_bare = first.representation >= REAL
        signals = step.callee in self._module.signalling
        if first.uses or (signals and not is_bare):
            call = f"{self._operand(first)} = {call}"
        frame = collection.frame
        self._line(f"roots += {frame}, {call}, roots -= {frame};" if frame else f"{call};")
        self._load(collection.reloads)
        if signals:
            has_raised = "PENDING" if is_bare else f"{self._operand(first)} == RAISED"
            self._open(f"if (UNLIKELY({has_raised}))")
            self._pass_on(step)
            self._close()
        for at, other in enumerate(others):
            if other.uses:
                self._line(f"{self._operand(other)} = {_extra(at, other)};")


def _extra(index: int, operand: Operand) -> str:
    return f"extra[{index}].{EXTRA_MEMBERS[operand.representation]}"
