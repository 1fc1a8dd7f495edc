# translate: cython
"""Turns a function's bodies into blocks of instructions."""

from __future__ import annotations

from gvm.ir import nodes
from gvm.ir.nodes import (
    Atom,
    Body,
    Function,
    Join,
    Joins,
    Jump,
    Let,
    Raise,
    Return,
    Site,
    Switch,
    TailCall,
    Var,
)
from gvm.vm import words
from gvm.vm.emit.graph import Block, Instruction, Virtual
from gvm.vm.emit.loads import gather_loads
from gvm.vm.emit.operands import Builder, word_of
from gvm.vm.emit.operations import define_unit, select_field, select_primitive
from gvm.vm.emit.survey import Survey
from gvm.vm.emit.switches import select_extreme, select_switch
from gvm.vm.image import ImageWriter
from gvm.vm.opcodes import MAX_APPLY, MAX_BLOCK, MAX_CALL, MAX_CAPTURES


def select(function: Function, survey: Survey, image: ImageWriter) -> list[Block]:
    """The first block is the entry."""
    return Selector(Builder(image, survey.values)).select(function, survey.bodies)


def _first_origin(body: Body, looks_in_arms: bool) -> Site | None:
    for statement in body.statements:
        if isinstance(statement, Let):
            return statement.origin
    if looks_in_arms and isinstance(body.exit, Switch):
        for arm in body.exit.arms:
            origin = _first_origin(arm, False)
            if origin is not None:
                return origin
    return None


class Selector:
    """Leaves in each join's `number` its index in `targets`."""

    __slots__ = ("blocks_of", "catchers", "code", "targets")

    def __init__(self, code: Builder) -> None:
        self.code = code
        self.targets: list[Block] = []
        self.blocks_of: dict[Body, Block] = {}
        self.catchers: dict[Block, Block] = {}  # The way in to a handler, for exceptions.

    def select(self, function: Function, bodies: list[Body]) -> list[Block]:
        self.code.origin = function.origin
        self._block_for(function.body, function.params, None)
        for body in bodies:
            if body in self.blocks_of:  # Unless it is an arm that `select_extreme` did away with.
                self._select_body(body)
        for block in self.code.blocks:
            gather_loads(block)
        return self.code.blocks

    def _block_for(self, body: Body, params: list[Var], loop: Block | None) -> Block:
        block = self.blocks_of[body] = Block(loop)
        block.origin = self.code.origin
        for param in params:
            value = self.code.virtual(param)
            value.block = block
            block.params.append(value)
        return block

    def _select_body(self, body: Body) -> None:
        code = self.code
        block: Block = self.blocks_of[body]
        if block in self.catchers:
            self._catch(self.catchers[block], block)
        code.start(block)
        code.site = None
        code.origin = block.origin = _first_origin(body, block.is_loop) or block.origin
        for param in block.params:
            code.untag_if_needed(param)
        for statement in body.statements:
            if isinstance(statement, Let):
                self._select_let(statement)
            elif isinstance(statement, Joins):
                for join in statement.joins:
                    self._declare(join, statement.is_loop)
        exit = body.exit
        if isinstance(exit, Jump):
            self._jump(exit.join, exit.args)
        elif isinstance(exit, Switch):
            jump = select_extreme(code, exit)
            if jump is not None:
                self._jump(jump.join, jump.args)
            else:
                arms = [self._block_for(arm, [], block.loop) for arm in exit.arms]
                select_switch(code, exit, arms)
        elif isinstance(exit, Return):
            self._return(exit.value)
        elif isinstance(exit, TailCall):
            self._tail_call(exit.call)
        else:
            assert isinstance(exit, Raise)
            self._raise(exit)

    def _declare(self, join: Join, is_loop: bool) -> None:
        block = self._block_for(join.body, join.params, self.code.block.loop)
        join.number = len(self.targets)
        self.targets.append(block)
        if is_loop:
            block.is_loop = True
            block.loop = block
        if join.is_handler:
            self.catchers[block] = self.code.handlers[join.number] = Block(block.loop)

    def _catch(self, catcher: Block, handler: Block) -> None:
        exception = Virtual(False)
        exception.hint = handler.params[0]
        self.code.start(catcher)
        self.code.add("catch", exception, [])
        catcher.arguments.append(exception)
        self.code.lead_to(handler)

    def _jump(self, join: Join, args: list[Atom]) -> None:
        code = self.code
        target: Block = self.targets[join.number]
        for index, arg in enumerate(args):
            param: Virtual = target.params[index]
            value = code.argument(arg, param)
            if value is not param and (value.hint is None or target.is_loop):
                value.hint = param
            code.block.arguments.append(value)
        code.lead_to(target)

    def _return(self, atom: Atom) -> None:
        word = word_of(atom)
        if word is None:
            self.code.end("return", [self.code.value(atom)])
        else:
            self.code.end("return_k", []).constant = word

    def _raise(self, exit: Raise) -> None:
        code = self.code
        code.site = exit.site
        if exit.handler is None:
            code.end("reraise" if exit.site is None else "raise", [code.value(exit.exception)])
            code.block.is_cold = True
        else:
            if exit.site is not None:
                code.add("trace", None, [])
            self._jump(exit.handler, [exit.exception])

    def _tail_call(self, let: Let) -> None:
        code = self.code
        code.site = let.site
        if let.origin is not None:
            code.origin = let.origin
        if let.op == nodes.APPLY:
            sources = self._application(let)
            code.end(f"tail_apply{len(sources) - 1}", sources).slots.extend((0, 0))
            return
        code.block.callee = self._link_to(let)
        for index, arg in enumerate(let.args):
            value = code.argument(arg, None)
            value.wanted = index
            code.block.arguments.append(value)

    def _link_to(self, let: Let) -> int:
        assert let.callee is not None
        return self.code.image.function_link(let.callee.symbol)

    def _select_let(self, let: Let) -> None:
        code = self.code
        result = code.virtual(let.var)
        op = let.op
        if let.site is not None:
            code.site = let.site
        if let.origin is not None:
            code.origin = let.origin
        if op == nodes.FIELD:
            select_field(code, result, let.args[0], let.number)
        elif op == nodes.PRIMITIVE:
            select_primitive(code, let, result)
        elif op == nodes.BLOCK:
            self._new_block(result, code.all_values(let.args), let.number, let.name)
        elif op == nodes.CALL or op == nodes.APPLY:
            code.cover(self._call(let, result), let)
        elif op == nodes.GET_GLOBAL:
            code.add("cell", result, []).link = code.image.global_cell(let.number, False)
        elif op == nodes.TAKE_GLOBAL:
            cell = code.image.global_cell(let.number, False)
            code.add("cell", result, []).link = cell
            code.add("set_cell", None, [code.value(nodes.UNIT)]).link = cell
        elif op == nodes.SET_GLOBAL:
            cell = code.image.global_cell(let.number, True)
            kept = let.args[0]
            code.image.label(let.number, kept.name if isinstance(kept, Var) else "", None)
            code.add("set_cell", None, [code.value(kept)]).link = cell
            define_unit(code, result)
        elif op == nodes.CLOSURE:
            self._new_closure(let, result)
        elif op == nodes.WRAP:
            form = self._form(0, let.number, let.name)
            code.add("wrap", result, [code.value(let.args[0])]).link = form
        elif op == nodes.UNWRAP:
            code.add("unwrap", result, [code.value(let.args[0])])
        elif op == nodes.TAG:
            code.add("constructor", result, [code.value(let.args[0])])
        else:
            assert op == nodes.BUILTIN_EXCEPTION
            code.add("cell", result, []).link = code.image.exception_cell(let.number)
        code.untag_if_needed(result)

    def _call(self, let: Let, result: Virtual) -> Instruction:
        code = self.code
        code.site = let.site
        if let.op == nodes.APPLY:
            sources = self._application(let)
            return code.add(f"apply{len(sources) - 1}", result, sources)
        call = code.add(f"call{min(len(let.args), MAX_CALL)}", result, code.all_values(let.args))
        call.link = self._link_to(let)
        return call

    def _application(self, let: Let) -> list[Virtual]:
        sources = self.code.all_values(let.args)
        if len(sources) - 1 <= MAX_APPLY:
            return sources
        record = Virtual(False)
        self._new_block(record, sources[1:], 0, "")
        return [sources[0], record]

    def _form(self, size: int, tag: int, name: str) -> int:
        shape = self.code.image.shape(name) << words.SHAPE_SHIFT
        return words.HANDLE | size << words.SIZE_SHIFT | tag << words.TAG_SHIFT | shape

    def _new_block(self, result: Virtual, fields: list[Virtual], tag: int, name: str) -> None:
        code = self.code
        size = len(fields)
        is_small = size <= words.MAX_SMALL_SIZE
        form = self._form(size if is_small else 0, tag, name)
        if size <= MAX_BLOCK:
            code.add(f"block{size}", result, fields).link = form
            return
        if not is_small:
            fields.insert(0, code.load(2 * size, False))
        code.add("reserve", None, []).constant = len(fields)
        for start in range(0, len(fields), MAX_BLOCK):
            part = fields[start : start + MAX_BLOCK]
            code.add(f"fill{len(part)}", None, part)
        seal = code.add("seal", result, [])
        seal.constant = size
        seal.link = form

    def _new_closure(self, let: Let, result: Virtual) -> None:
        code = self.code
        assert let.callee is not None
        spread = let.callee.spread
        fields = code.all_values(let.args)
        if len(fields) <= MAX_CAPTURES:
            closure = code.add(f"closure{len(fields)}", result, fields)
            closure.slots.append(spread << words.TAG_SHIFT)
            closure.link = self._link_to(let)
        else:
            address = Virtual(False)
            code.add("code", address, []).link = self._link_to(let)
            fields.insert(0, address)
            self._new_block(result, fields, words.CLOSURE_TAG + spread, "")
