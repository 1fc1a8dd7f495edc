"""Translates functions of an image to LLVM: their control flow, calls and exceptions.

Machine code keeps the interpreter's rule that the frames alone hold the state: before a call it
saves what is live, and afterwards it loads that again. So a collector, a trace, a continuation or a
dropped C stack cannot tell the two apart, and either may go on where the other stopped.

A function becomes the handler of its first op, and a copy becomes that of its loops' heads. One
that is called by name has a `body`, which takes its first arguments in registers.
A block that has never run is a *gap*, where the code leaves off and the op's handler goes on.
"""

from __future__ import annotations

from gvm.primitives.layout import CLOSURE_TAG, FAILED, HANDLE, TAG_MASK, TAG_SHIFT, TRUE
from gvm.vm import opcodes
from gvm.vm.image import OP_BYTES
from gvm.vm.jit import numbers, objects
from gvm.vm.jit.bytecode import Bytecode, Function, Op, saves_all
from gvm.vm.jit.objects import stem_of, words_allocated
from gvm.vm.jit.writer import Module, Value, Writer
from gvm.vm.opcodes import MAX_CALL

_MAX_TRACE = 256  # As in state.pxd.
_ARGUMENT_SLOTS = 8  # As in runtime.pxd.
_SHORTCUTS = {"big_add": "add", "big_sub": "sub", "big_mul": "mul"}
_TESTS = numbers.TESTS | {"equal": objects.are_equal}
_MEANINGS = objects.MEANINGS | numbers.VALUES


def translate(code: Bytecode, hot: list[int], offsets: dict[str, int]) -> Module:
    """The code can be entered at each hot op, and at the loops of their functions."""
    heads = code.by_function(hot)
    functions = [each for each in (Function(code, start) for start in heads) if each.is_compilable]
    for function in functions:
        for head in heads[function.start]:  # As a gap, it would lead back to itself for ever.
            if head in function.ops:
                function.ops[head].has_run = True
    hot_starts = {function.start for function in functions} & set(hot)
    module = Module(offsets, hot_starts - code.closure_bodies)
    for function in functions:
        _write_function(module, function, heads[function.start])
    return module


def _write_function(module: Module, function: Function, hot: list[int]) -> None:
    start = function.start
    has_body = start in module.bodies
    function.find_dirt(((1 << min(function.arity, MAX_CALL)) - 1) * has_body)
    heads = {head for head in function.loop_heads if function.ops[head].has_run}
    if start in hot:
        heads.discard(start)
    else:  # It is seldom called, so only its loops or its former gaps matter.
        heads |= function.leaders.intersection(hot)
    if has_body:
        _Translator(module, function).write_body()
        _write_entry(module, function)
    elif start in hot:
        _Translator(module, function).write_handler([start])
    if heads:
        _Translator(module, function).write_handler(sorted(heads))


def _write_entry(module: Module, function: Function) -> None:
    w = Writer(module, function)
    args: list[Value] = [w.load("%r", index) for index in range(min(function.arity, MAX_CALL))]
    w.call(f"@body{function.start}", args, "%r", True)
    module.entries[function.start] = f"handler{function.start}"
    w.define(module.entries[function.start])


def _write_stub(module: Module, caller: Function, call: Op) -> None:
    """Stands in for the body of a function of another piece, until there is one."""
    w = Writer(module, caller)
    for index in range(min(call.arity, MAX_CALL)):
        w.store("%r", index, f"%a{index}")
    w.call_handler(w.link(~call.index), "%r", True)
    module.stubs[call.symbol] = call.index
    w.define(f"stub{call.symbol}")


class _Translator:
    def __init__(self, module: Module, function: Function) -> None:
        self.function = function
        self.w = Writer(module, function)
        self._reached: set[int] = set()
        self._pending: list[int] = []

    def write_body(self) -> None:
        w, function = self.w, self.function
        passed = min(function.arity, MAX_CALL)
        w.restore(w.op.live >> passed << passed)
        for register in range(passed):
            w.put(register, f"%a{register}")
        self._go(function.start, (1 << passed) - 1)
        self._write_blocks()
        w.define(f"body{function.start}")

    def write_handler(self, heads: list[int]) -> None:
        """A copy of the function that can begin at any of these ops."""
        w, function = self.w, self.function
        name = f"handler{heads[0]}"
        cases = " ".join(f"i64 {head * OP_BYTES}, label %from{head}" for head in heads[1:])
        w.line(f"switch i64 {w.do('sub', '%a0', w.link(0))}, label %from{heads[0]} [{cases}]")
        for head in heads:
            w.label(f"from{head}")
            w.restore(function.ops[head].live)
            self._go(head, 0)
            w.module.entries[head] = name
        self._write_blocks()
        w.define(name)

    def _go(self, target: int, dirty: int) -> None:
        following = self.function.ops[target]
        self.w.save(dirty & following.live & ~following.dirty)
        self.w.line(f"br label %op{target}")
        if target not in self._reached:
            self._reached.add(target)
            self._pending.append(target)

    def _write_blocks(self) -> None:
        w, function = self.w, self.function
        while self._pending:
            w.op, w.room = function.ops[self._pending.pop()], 0
            w.label(f"op{w.op.index}")
            if not w.op.has_run:
                w.module.gaps.add(w.op.index)
                w.line(f"br label %{w.exit_to('resume')}")
                continue
            if w.op.index in function.loop_heads:
                self._poll()
            while self._write_op(w.op):
                if w.op.index + 1 in function.leaders:
                    self._go(w.op.index + 1, function.dirty_after(w.op))
                    break
                w.op = function.ops[w.op.index + 1]

    def _stack_limit(self) -> str:
        return self.w.value(f"load volatile ptr, ptr {self.w.field_of_state('stack_limit')}")

    def _poll(self) -> None:
        """An interrupt clears the stack's limit, so calls notice it as they test that."""
        self.w.give_up_if(self.w.value(f"icmp eq ptr {self._stack_limit()}, null"))

    def _make_room(self, op: Op) -> None:
        """One test serves the allocations from here to the next call or branch."""
        w, needed = self.w, words_allocated(op)
        if needed > w.room:
            w.room, later = needed, op
            while (
                later.successors == [later.index + 1]
                and later.index + 1 not in self.function.leaders
            ):
                later = self.function.ops[later.index + 1]
                if saves_all(later) or later.opcode.name in _SHORTCUTS:
                    break
                w.room += words_allocated(later)
            w.need_room(w.room)
        w.room -= needed

    def _write_op(self, op: Op) -> bool:
        """Whether the next op may follow."""
        w, name, stem = self.w, op.opcode.name, stem_of(op)
        self._make_room(op)
        args: list[Value] = [w.get(source) for source in op.sources]
        args += [op.constant] * op.opcode.has_constant
        sense, _, test = name.partition("_")
        results: Value | list[Value] | None = None
        if op.opcode.flow != opcodes.FALLS:
            self._write_exit(op, stem, args)
            return False
        if sense in ("if", "unless"):
            truth = _TESTS[test](w, *args)
            taken = w.begin_if(truth if sense == "if" else w.negated(truth), False)
            self._go(op.link, op.dirty)
            w.label(taken)
        elif sense == "is":
            results = w.choose(_TESTS[test](w, *args), TRUE, 0)
        elif stem == "move":
            results = args
        elif stem in ("call", "apply"):
            results = self._call(op, args)
        elif stem == "primitive":
            results = self._primitive(op, args)
        elif name in _SHORTCUTS:
            results = self._shortcut(op, args)
        elif name in _MEANINGS or stem in _MEANINGS:
            results = _MEANINGS[name if name in _MEANINGS else stem](w, *args)
        else:
            results = self._use_machine(op, stem, args)
        values = results if isinstance(results, list) else [] if results is None else [results]
        for register, value in zip(op.results, values, strict=False):
            w.put(register, value)
        return True

    def _use_machine(self, op: Op, stem: str, args: list[Value]) -> list[Value]:
        w = self.w
        if stem == "pass":
            for index, value in enumerate(args):
                w.store(w.field_of_state("results"), index, value)
        elif stem == "receive":
            return [w.load(w.field_of_state("results"), n) for n in range(len(op.results))]
        elif stem == "catch":
            return [w.state("exception")]
        elif stem == "trace":
            w.set_state("trace", w.link(op.index))
            w.set_state("trace_length", 1)
        else:
            w.give_up()
        return []

    def _write_exit(self, op: Op, stem: str, args: list[Value]) -> None:
        w = self.w
        if stem in ("return", "return_k"):
            w.line(f"ret i64 {args[0]}")
        elif stem == "jump":
            if op.link < 0:
                self._poll()
            for register, value in zip(op.results, args, strict=True):
                w.put(register, value)
            if op.link >= 0:
                self._go(op.link, self.function.dirty_after(op))
            else:
                self._enter(op, [w.get(register) for register in range(op.arity)], "%r", True)
        elif stem == "tail_apply":
            self._apply(args, "%r", True)
        elif stem in ("raise", "reraise"):
            w.set_state("exception", args[0])
            if stem == "raise":
                w.set_state("trace_length", 0)
            w.line(f"br label %{w.exit_to('unwind')}")
        else:
            self._switch(op, args[0])

    def _switch(self, op: Op, subject: Value) -> None:
        w = self.w
        keys = range(len(op.successors))
        if op.opcode.name == "switch_int":
            keys = range(op.constant, op.constant + 2 * len(keys), 2)
        elif op.opcode.name == "switch_tag":
            subject = objects.constructor_of(w, subject)
        else:
            subject = objects.either_constructor(w, subject)
        labels = {target: w.fresh("case") for target in op.successors}
        default = op.successors[-1]
        cases = " ".join(
            f"i64 {key}, label %{labels[target]}"
            for key, target in zip(keys, op.successors, strict=True)
            if target != default
        )
        w.line(f"switch i64 {subject}, label %{labels[default]} [{cases}]")
        for target, label in labels.items():
            w.label(label)
            self._go(target, op.dirty)

    def _enter(self, op: Op, args: list[Value], frame: str, is_tail: bool) -> str:
        """Runs the function that the op names."""
        w = self.w
        for index in range(MAX_CALL, len(args)):
            w.store(frame, index, args[index])
        if op.callee in w.module.bodies:
            return w.call(f"@body{op.callee}", args[:MAX_CALL], frame, is_tail)
        if op.symbol not in w.module.stubs:
            _write_stub(w.module, self.function, op)
        return w.call(w.pointer(w.link((op.symbol,))), args[:MAX_CALL], frame, is_tail)

    def _apply(self, operands: list[Value], frame: str, is_tail: bool) -> str:
        """A closure's tag says whether it takes its argument whole or as fields.

        If it wants the other form, one of the machine's adaptors is called instead.
        """
        w = self.w
        closure, *args = operands
        wanted = CLOSURE_TAG + (len(args) if len(args) > 1 else 0) << TAG_SHIFT
        entry = w.load(w.fields(closure), 0)
        w.assign("%entry", entry)
        w.assign("%handler", w.value(f"load volatile i64, ptr {w.pointer(entry)}"))
        adapted = w.begin_if(w.negated(w.has_bits(closure, TAG_MASK, wanted)), True)
        if len(args) > 1:
            w.need_room(len(args))
            w.assign("%entry", len(args))
        w.assign("%handler", w.link("gather" if len(args) > 1 else "spread"))
        w.end_if(adapted)
        self._prepare_frame(frame, [*args, closure], is_tail)
        heap = w.value(f"ptrtoint ptr {w.heap()} to i64")
        return w.call(w.pointer(w.read("%handler")), [w.read("%entry"), heap], frame, is_tail)

    def _prepare_frame(self, frame: str, args: list[Value], is_tail: bool) -> None:
        """After this the op cannot be given up, since the new frame overlaps its operands."""
        w = self.w
        if not is_tail:
            w.save(w.op.dirty & w.op.kept)
            w.store(frame, -1, w.link(w.op.index))
        for index, value in enumerate(args):
            w.store(frame, index, value)

    def _call(self, op: Op, args: list[Value]) -> str:
        w = self.w
        frame = w.word_at("%r", op.numbers[0])
        if not op.follows_call:  # The stack's margin has room for the longer slide of a later call.
            w.give_up_if(w.value(f"icmp ugt ptr {frame}, {self._stack_limit()}"))
        if op.opcode.link == opcodes.CODE:
            args += [w.get(op.numbers[0] + index) for index in range(MAX_CALL, op.arity)]
            self._prepare_frame(frame, [], False)
            result = self._enter(op, args, frame, False)
        else:
            result = self._apply(args, frame, False)
        has_failed = w.holds("eq", result, FAILED)
        if op.handler < 0:
            w.go_if(has_failed, w.exit_to("pass_failure"), True)
        else:
            succeeded = w.begin_if(has_failed, False)
            self._catch(op)
            w.label(succeeded)
        w.restore(op.kept)
        return result

    def _catch(self, op: Op) -> None:
        """As `gvm_pass_failure` does, but the handler runs here."""
        w = self.w
        flag = w.field_of_state("is_unwinding")
        is_unwinding = w.value(f"load i32, ptr {flag}")
        w.go_if(w.value(f"icmp eq i32 {is_unwinding}, 0"), w.exit_to("pass_failure"), True)
        w.line(f"store i32 0, ptr {flag}")
        length = w.state("trace_length")
        has_room = w.begin_if(w.holds("ult", length, _MAX_TRACE), False)
        w.store(w.field_of_state("trace"), length, w.link(op.index))
        w.end_if(has_room)
        w.set_state("trace_length", w.do("add", length, 1))
        w.restore(self.function.ops[op.handler].live)
        self._go(op.handler, 0)

    def _primitive(self, op: Op, args: list[Value]) -> str:
        w = self.w
        w.save(op.dirty & op.kept)
        w.set_state("op", w.link(op.index))
        w.set_state("r", w.value("ptrtoint ptr %r to i64"))
        slots = w.field_of_state("arguments")
        for index, value in enumerate(args):
            w.store(slots, index, value)
        if unused := _ARGUMENT_SLOTS - len(args):
            rest = w.word_at(slots, len(args))
            w.line(f"call void @llvm.memset.p0.i64(ptr {rest}, i8 0, i64 {8 * unused}, i1 0) #0")
        result = w.value(f"call i64 {w.pointer(w.link(~op.index))}(ptr %m) #0")
        w.go_if(w.holds("eq", result, FAILED), w.exit_to("fail"), True)
        w.restore(op.kept)
        return result

    def _shortcut(self, op: Op, args: list[Value]) -> str:
        """IntInf arithmetic, which is a primitive only for large numbers."""
        w, (x, y), name = self.w, args, _SHORTCUTS[op.opcode.name]
        result, is_wrong = numbers.overflows(w, name, x, w.do("ashr", y, 1) if name == "mul" else y)
        w.assign("%number", result)
        is_large = w.has_bits(w.do("or", x, y), HANDLE, HANDLE)
        slow = w.begin_if(w.value(f"or i1 {is_large}, {is_wrong}"), True)
        w.assign("%number", self._primitive(op, args))
        w.end_if(slow)
        return w.read("%number")
