"""Prints one routine as a C function."""

from __future__ import annotations

from gvm.backends.c import graph, operations
from gvm.backends.c.calls import gives_place, may_raise
from gvm.backends.c.graph import CAUGHT, REAL, WIDE, Block, Edge, Local, Moves, Routine, Step
from gvm.backends.c.spelling import identifier, place_literal
from gvm.backends.c.symbols import EXTRA_MEMBERS, TYPES, Symbols, argument_list, split_arguments
from gvm.primitives import BUILTIN_EXCEPTIONS

_MAX_NESTING = 12


class FunctionPrinter:
    def __init__(self, routine: Routine, symbols: Symbols) -> None:
        self._routine = routine
        self._symbols = symbols
        self._names: dict[graph.Operand, str] = {}
        self._lines: list[str] = []
        self._indent = "    "
        self._labelled: set[Block] = set()
        self._arrivals = dict.fromkeys(routine.blocks, 0)
        for step in graph.steps_of(routine):
            for edge in step.edges:
                self._arrivals[edge.target] += 1

    def text(self) -> str:
        routine = self._routine
        in_registers, in_memory = split_arguments(routine.params, routine.params)
        names = [self._operand(param) for param in in_registers]
        for at, param in enumerate(in_memory):
            if param.uses:
                self._line(f"{self._operand(param)} = extra[{at}].{EXTRA_MEMBERS[param.form]};")
        self._block(routine.blocks[0])
        for block in routine.blocks:
            if block in self._labelled:
                self._lines.append(f"join_{block.order}:")
                self._block(block)
        declared: dict[str, list[str]] = {}
        for local, name in list(self._names.items())[len(names) :]:
            declared.setdefault(TYPES[local.form], []).append(name)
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

    def _operand(self, operand: graph.Operand) -> str:
        name = self._names.get(operand)
        if name is None:
            if not isinstance(operand, Local):
                return self._symbols.operand(operand)
            name = self._names[operand] = identifier(operand.name, "t", len(self._names))
        return name

    def _application(self, step: Step, *more: str) -> str:
        args = [*map(self._operand, step.sources), *more]
        if step.name in ("field", "variable", "set_variable"):
            args.append(str(step.number))
        elif step.name == "raised_at":
            args.append(place_literal(step.place))
        if operations.is_library_function(step.name):
            return f"{self._symbols.library_function(step.name)}({', '.join(args)})"
        return f"{step.name}({', '.join(args)})"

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
            test = steps.pop() if steps and _is_test_of(steps[-1], last) else None
            for step in steps:
                self._load(step.loads)
                self._step(step)
            self._load(test.loads if test else last.loads)
            block = self._exit(last, test)

    def _follow(self, edge: Edge, caught: str = "") -> Block | None:
        """Gives the target, if it is for the caller to print."""
        self._load(edge.loads)
        self._save(edge.saves)
        pairs = [(p, a) for p, a in zip(edge.target.params, edge.args, strict=True) if p is not a]
        moves = [
            (self._operand(param), caught if arg is CAUGHT else self._operand(arg))
            for param, arg in pairs
        ]
        order = {param: at for at, (param, _) in enumerate(pairs)}
        if any(isinstance(a, Local) and order.get(a, at) < at for at, (_, a) in enumerate(pairs)):
            self._open("")
            for (param, _), (name, value) in zip(pairs, moves, strict=True):
                self._line(f"{TYPES[param.form]} {name}_next = {value};")
            self._line(", ".join(f"{name} = {name}_next" for name, _ in moves) + ";")
            self._close()
        elif moves:
            self._line(", ".join(f"{name} = {value}" for name, value in moves) + ";")
        if self._arrivals[edge.target] == 1 and len(self._indent) <= 4 * _MAX_NESTING:
            return edge.target
        self._labelled.add(edge.target)
        self._line(f"goto join_{edge.target.order};")
        return None

    def _follow_here(self, edge: Edge, caught: str = "") -> None:
        target = self._follow(edge, caught)
        if target is not None:
            self._block(target)

    def _exit(self, step: Step, test: Step | None) -> Block | None:
        if step.kind == graph.JUMP:
            return self._follow(step.edges[0])
        if step.kind == graph.BRANCH:
            condition = self._application(test or step)
            is_negated = test is not None and step.name != "is_true"
            self._open(f"if ({'!' * is_negated}{condition})")
            self._follow_here(step.edges[0])
            self._close()
            return self._follow(step.edges[1])
        if step.kind == graph.SWITCH:
            self._open(f"switch ({self._application(step)})")
            for at, edge in enumerate(step.edges):
                self._open(f"case {step.keys[at]}:" if at < len(step.keys) else "default:")
                self._follow_here(edge)
                self._close()
            self._close()
        elif step.kind == graph.RETURN:
            self._return(step)
        elif step.kind == graph.RAISE:
            self._raise(step)
        else:
            assert step.is_tail and step.callee is not None
            is_sure = self._routine.is_uniform and step.callee.is_uniform
            call = self._call_expression(step)
            self._line(f"JUMP({call});" if is_sure else f"return {call};")
        return None

    def _return(self, step: Step) -> None:
        first, *others = map(self._operand, step.sources)
        for at, other in enumerate(others):
            self._line(
                f"extra[{at}].{EXTRA_MEMBERS[self._routine.results[at + 1].form]} = {other};"
            )
        self._line(f"return hidden({first});" if self._routine.is_uniform else f"return {first};")

    def _raise(self, step: Step) -> None:
        throw = f"throw({self._operand(step.sources[0])})"
        self._line(f"return {throw};" if self._routine.returns_exceptions else f"{throw}, die();")

    def _step(self, step: Step) -> None:
        kind = step.kind
        if kind in (graph.PURE, graph.BOX, graph.EFFECT):
            value = self._application(step)
            value = f"BOOL({value})" if operations.is_test(step.name) else value
            self._line("".join(f"{self._operand(x)} = " for x in step.results) + f"{value};")
        elif kind == graph.CHECK:
            self._check(step)
        elif kind == graph.BLOCK:
            self._new_block(step)
        elif kind == graph.RESERVE:
            self._reserve(step)
        elif kind == graph.NATIVE:
            self._native(step)
        elif kind == graph.SHORTCUT:
            self._shortcut(step)
        else:
            self._save(step.collection.saves if step.collection else [])
            self._call(step)

    def _check(self, step: Step) -> None:
        test = self._application(step, *[f"&{self._operand(result)}" for result in step.results])
        which = BUILTIN_EXCEPTIONS[step.number].upper()
        place = place_literal(step.place)
        self._open(f"if (UNLIKELY({test}))")
        if step.edges:
            self._line(f"raised_at({place});")
            self._follow_here(step.edges[0], f"CELL({which})")
        elif self._routine.returns_exceptions:
            self._line(f"return throw_builtin({which}, {place});")
        else:
            self._line(f"die_of({which}, {place});")
        self._close()

    def _new_block(self, step: Step) -> None:
        size = len(step.sources)
        is_large = size > graph.MAX_SMALL_BLOCK
        stores = [f"NEW({at + is_large}) = {self._operand(x)}" for at, x in enumerate(step.sources)]
        for start in range(0, size, 4):
            self._line(", ".join(stores[start : start + 4]) + ";")
        form = "REF" if step.name == "ref" else f"FORM({step.number}, {size})"
        block = f"seal_large({size}, {step.number})" if is_large else f"seal({size}, {form})"
        self._line(f"{self._operand(step.results[0])} = {block};")

    def _slow_path(self, step: Step, test: str) -> graph.Collection:
        collection = step.collection
        assert collection is not None
        self._save([] if collection.is_rare else collection.saves)
        self._open(f"if ({test})")
        self._save(collection.saves if collection.is_rare else [])
        return collection

    def _reserve(self, step: Step) -> None:
        collection = self._slow_path(step, f"lacks_room({step.number})")
        self._line(f"refill({step.number}, {collection.frame});")
        self._load(collection.reloads)
        self._close()

    def _shortcut(self, step: Step) -> None:
        test = self._application(step, f"&{self._operand(step.results[0])}")
        self._slow_path(step, f"UNLIKELY({test})")
        self._call(step)
        self._close()

    def _native(self, step: Step) -> None:
        result = self._operand(step.results[0])
        for at, source in enumerate(step.sources):
            self._line(f"ARGUMENT({at}) = {self._operand(source)};")
        caller = "native_system" if operations.native_uses_system(step.name) else "native"
        self._line(f"{result} = {caller}({self._symbols.primitive(step)});")
        failure = "return gvm_native_fail();" if may_raise(step) else "gvm_native_fail(), die();"
        self._line(f"if (UNLIKELY({result} == RAISED)) {failure}")

    def _pass_on(self, call: Step) -> None:
        """The callee has returned with an exception."""
        marker = f"raised_within({place_literal(call.place)})" if gives_place(call) else "RAISED"
        if self._routine.returns_exceptions and not call.edges:
            self._line(f"return {marker};")
            return
        if gives_place(call):
            self._line(f"{marker};")
        if not call.edges:
            self._line("die();")
            return
        (edge,) = call.edges
        if not edge.args:
            self._line("caught();")
        self._follow_here(edge, "caught()")

    def _call_expression(self, step: Step) -> str:
        callee = step.callee
        assert callee is not None
        receivers = [Local("")] * len(step.sources) if step.kind == graph.APPLY else callee.params
        in_registers, in_memory = split_arguments(step.sources, receivers)
        for at, source in enumerate(in_memory):
            self._line(f"extra[{at}].{EXTRA_MEMBERS[source.form]} = {self._operand(source)};")
        self._symbols.note_extras(len(in_memory))
        if step.kind == graph.APPLY:
            closure = self._operand(step.sources[-1])
            code = self._symbols.closure_code(closure, len(step.sources) - 1)
        else:
            code = self._symbols.function(callee)
        return f"{code}({argument_list(callee, [*map(self._operand, in_registers)])})"

    def _call(self, step: Step) -> None:
        callee = step.callee
        assert callee is not None
        collection = step.collection or graph.Collection(False)
        call = self._call_expression(step)
        first, *others = step.results
        is_bare = first.form in (REAL, WIDE)
        if first.uses or (callee.signals and not is_bare):
            call = f"{self._operand(first)} = {call}"
        frame = collection.frame
        self._line(f"roots += {frame}, {call}, roots -= {frame};" if frame else f"{call};")
        self._load(collection.reloads)
        if callee.signals:
            has_raised = "PENDING" if is_bare else f"{self._operand(first)} == RAISED"
            self._open(f"if (UNLIKELY({has_raised}))")
            self._pass_on(step)
            self._close()
        for at, other in enumerate(others):
            if other.uses:
                self._line(f"{self._operand(other)} = extra[{at}].{EXTRA_MEMBERS[other.form]};")


def _is_test_of(step: Step, branch: Step) -> bool:
    """Does the branch merely ask for the outcome of this step?"""
    if branch.kind != graph.BRANCH or step.kind != graph.PURE or not operations.is_test(step.name):
        return False
    asks = branch.name == "is_true" or (
        branch.name == "identical" and getattr(branch.sources[1], "value", None) == 0
    )
    return asks and branch.sources[0] is step.results[0] and step.results[0].uses == 1
