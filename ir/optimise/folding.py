# translate: cython
"""Folds one statement or switch whose operands are known: `#1 (a, b)` becomes `a`."""

from __future__ import annotations

from gvm.ir.nodes import (
    BLOCK,
    COPY,
    EXCEPTION_NAME,
    FIELD,
    MANY,
    OWN,
    PRIMITIVE,
    READY,
    STRUCTURE_NAME,
    UNWRAP,
    WRAP,
    Atom,
    Const,
    Function,
    Let,
    Switch,
    TopLevel,
    Var,
    is_flat_record,
)
from gvm.ir.optimise.arithmetic import fold_primitive
from gvm.primitives import PRIMITIVES

_LABEL_ALONE = OWN + " #"


def _in_record(field: str, record: str) -> str:
    """For heap reports: inlining may have named a record since its fields were named."""
    return record + field[len(OWN) :] if record.startswith(OWN) else field


def _gives_no_record(primitive: str) -> bool:
    return PRIMITIVES[primitive].result in ("int", "word", "real", "char", "bool", "string")


class Definitions:
    """The top level, whose statements are read or optimised only once they are wanted."""

    __slots__ = ()

    def prepare(self, top: TopLevel) -> None:
        raise NotImplementedError


class Folder:
    __slots__ = ("definitions",)

    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions

    def definition(self, atom: Atom) -> Let | None:
        if not isinstance(atom, Var):
            return None
        if atom.top is not None and atom.top.statement is None:
            self.definitions.prepare(atom.top)
        return atom.definition

    def function(self, atom: Atom) -> Function | None:
        if not isinstance(atom, Var):
            return None
        if atom.top is not None and atom.top.state != READY:
            self.definitions.prepare(atom.top)
        return atom.function

    def fold(self, let: Let) -> Atom | None:
        """Its result, if that is known. Otherwise `let` may have become a simpler operation."""
        op = let.op
        if op == PRIMITIVE:
            return fold_primitive(let)
        if op == FIELD:
            return self._field(let)
        if op == WRAP:
            self._wrap(let)
        elif op == UNWRAP:
            return self._unwrap(let)
        elif op == COPY:
            return let.args[0]
        return None

    def _field(self, let: Let) -> Atom | None:
        if let.name == EXCEPTION_NAME:
            return None  # The test that guards it may fail, and the argument be of another type.
        source = self.definition(let.args[0])
        if source is not None and source.op == WRAP:
            let.args = [source.args[0]]
            source = self.definition(source.args[0])
        if source is not None and source.op == BLOCK and let.number < len(source.args):
            field = source.args[let.number]
            if isinstance(field, Var) and field.name.startswith(_LABEL_ALONE):
                field.name = _in_record(field.name, source.var.name)
            return field
        return None

    def _wrap(self, let: Let) -> None:
        argument = let.args[0]
        source = self.definition(argument)
        if source is None:
            if isinstance(argument, Const):
                let.op = BLOCK
        elif source.op == BLOCK:
            if not is_flat_record(source):
                let.op = BLOCK
            elif source.name == STRUCTURE_NAME:
                return  # Its name keeps joins from taking it apart.
            elif source.var.uses != 1 and source.var.uses < MANY:
                return  # The record is needed anyway, and WRAP shares it.
            else:
                let.op, let.args = BLOCK, source.args.copy()
        elif source.op == WRAP or (source.op == PRIMITIVE and _gives_no_record(source.name)):
            let.op = BLOCK

    def _unwrap(self, let: Let) -> Atom | None:
        source = self.definition(let.args[0])
        if source is not None and source.op == WRAP:
            return source.args[0]
        if source is not None and source.op == BLOCK:
            if len(source.args) == 1:
                return source.args[0]
            if not let.number:
                let.op, let.args = BLOCK, source.args.copy()
        return None

    def simplify_subject(self, switch: Switch) -> None:
        """Switch on what a negation or a comparison with a constant looks at."""
        source = self.definition(switch.subject)
        while source is not None and source.op == PRIMITIVE and switch.count == 2:
            name = source.name
            if name == "not":
                switch.arms.reverse()
            elif name == "identical" or name == "not_identical":
                constant = source.args[1]
                if not (isinstance(constant, Const) and isinstance(constant.value, int)):
                    return
                if (name == "identical") != (switch.keys[0] == 1):
                    switch.arms.reverse()
                switch.keys, switch.count = [constant.value], 0
            else:
                return
            switch.subject = source.args[0]
            source = self.definition(switch.subject)

    def chosen_arm(self, switch: Switch, subject: Atom) -> int:
        """Which arm `subject` selects, or -1."""
        known = subject.key if isinstance(subject, Var) else subject
        if isinstance(known, Const):
            key = known.value
            if not isinstance(key, int):
                return len(switch.keys)
        else:
            source = self.definition(subject)
            if source is None or (source.op != BLOCK and source.op != WRAP):
                return -1
            if switch.count == 0:
                return len(switch.keys)
            key = source.number - 1
        return switch.keys.index(key) if key in switch.keys else len(switch.keys)
