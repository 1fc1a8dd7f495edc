# translate: cython
"""Appends IR statements to the body under construction, and lays out constructed values.

A constructor with no argument is its number. One with an argument is a block whose tag is its
number plus one, and which holds a record's fields flat. A datatype with one constructor is just
that constructor's argument.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.frontend.source import Span
from gvm.ir.library import Library
from gvm.ir.nodes import (
    BLOCK,
    BUILTIN_EXCEPTION,
    COPY,
    EXCEPTION_NAME,
    EXCEPTION_TAG,
    FIELD,
    MAX_FLAT_FIELDS,
    NEW_EXCEPTION,
    PRIMITIVE,
    STRUCTURE_NAME,
    TAG,
    UNIT,
    UNWRAP,
    WRAP,
    Atom,
    Body,
    Const,
    Join,
    Joins,
    Jump,
    Let,
    Raise,
    Site,
    Switch,
    Var,
    Word64,
    append_let,
    is_flat_record,
    new_body,
    new_join,
)
from gvm.primitives import PRIMITIVES
from gvm.primitives.entry import READS, WRITES, Entry

# A larger datatype would run out of tags, so its blocks hold a number and an argument.
MAX_TAGGED_CONSTRUCTORS = 1000


def is_boxed(constructor: typed.Constructor) -> bool:
    """Is its argument sure to be the one field of its block?"""
    return constructor.fields == typed.NEVER_RECORD or constructor.fields > MAX_FLAT_FIELDS


def constant(value: int | float | bytes, is_number: bool) -> Const:
    """The atom for a literal of the typed tree. A large IntInf is longer than 8 bytes."""
    if is_number and isinstance(value, bytes) and len(value) == 8:
        return Const(Word64(int.from_bytes(value, "little")))
    return Const(value, is_number and isinstance(value, bytes))


class Builder:
    __slots__ = (
        "atoms",
        "body",
        "handler",
        "keeps_names",
        "library",
        "matched_blocks",
        "place",
        "unbound",
    )

    def __init__(self, library: Library) -> None:
        self.library = library
        self.atoms: dict[int, Atom] = {}  # By the serial of a typed variable.
        self.body: Body = new_body()
        self.handler: Join | None = None
        self.keeps_names: bool = False  # For heap reports. A constructor's name then has labels.
        self.place: Site = Site("", 0, "", 0)  # The latest in this function.
        self.unbound: Let | None = None  # The latest allocation, while no variable stands for it.
        # By its first field or its argument, the tag, size and name of each block that was matched.
        self.matched_blocks: dict[Atom, tuple[int, int, str]] = {}

    def bind(self, variable: typed.Variable, atom: Atom) -> None:
        if isinstance(atom, Var):
            atom.name = atom.name or variable.name
            atom.representation = atom.representation or variable.representation
        self.unbound = None
        self.atoms[variable.serial] = atom

    def lookup(self, variable: typed.Variable) -> Atom:
        atom = self.atoms.get(variable.serial)
        if atom is None:
            atom = self.library.lookup(variable.serial)
            self.bind(variable, atom)
        return atom

    def site(self, span: Span) -> Site:
        last, span = self.place, span.original()
        self.place = Site(span.source.name, span.start, last.function, last.function_offset)
        return self.place

    def pure(self, op: int, args: list[Atom], number: int) -> Var:
        return self.allocate(op, args, number, "", self.place)

    def call(self, op: int, args: list[Atom], site: Site | None) -> Var:
        let = append_let(self.body, op, args, 0, "")
        let.effect = WRITES
        let.handler = self.handler
        let.site = site
        let.origin = site
        return let.var

    def allocate(self, op: int, args: list[Atom], tag: int, name: str, origin: Site | None) -> Var:
        """`name` is "type.Constructor", a record's "{label, label}", or "" for a tuple."""
        let = append_let(self.body, op, args, tag, name)
        let.origin = origin
        self.unbound = let
        return let.var

    def note_matched_block(self, first: Atom, tag: int, size: int, name: str) -> None:
        if isinstance(first, Var) and self.body.statements[-1:] == [first.definition]:
            self.matched_blocks[first] = (tag, size, name)

    def matched_block(self, parts: list[Atom], tag: int, name: str) -> Atom | None:
        """The block that a pattern took these from, if one made of them would be just like it.

        The tag and the size decide that. The name is compared only to keep heap reports right.
        """
        if self.matched_blocks.get(parts[0]) != (tag, len(parts), name):
            return None
        block: Atom | None = None
        for index, part in enumerate(parts):
            read = part.definition if isinstance(part, Var) else None
            if read is None or (block is not None and read.args[:1] != [block]):
                return None
            if len(parts) > 1 and (read.op != FIELD or read.number != index):
                return None
            block = read.args[0]
        return block

    def record(self, fields: list[Atom]) -> Atom:
        return self.allocate(BLOCK, fields, 0, "", None) if fields else UNIT

    def field(self, block: Atom, index: int, constructor: str = "") -> Atom:
        definition = block.definition if isinstance(block, Var) else None
        if definition is not None and definition.op == BLOCK and definition.number == 0:
            return definition.args[index]
        return self.allocate(FIELD, [block], index, constructor, self.place)

    def fields(self, block: Atom, count: int) -> list[Atom]:
        return [self.field(block, index) for index in range(count)]

    def construct(self, constructor: typed.Constructor, argument: Atom, site: Site | None) -> Atom:
        count = len(constructor.siblings)
        name = constructor.type_name + "." + constructor.name
        if count > MAX_TAGGED_CONSTRUCTORS:
            fields: list[Atom] = [Const(constructor.tag), argument]
            return self.allocate(BLOCK, fields, 1, name, site)
        tag = 0 if count == 1 else constructor.tag + 1
        record = self.unbound
        is_new = record is not None and record.var is argument and record.name != STRUCTURE_NAME
        if record is not None and is_new and is_flat_record(record):
            matched = self.matched_block(record.args, tag, name)
            if matched is not None:
                return matched
            # Nothing else has seen the record.
            record.number, record.name = tag, name + record.name if self.keeps_names else name
            return argument
        if count == 1:
            return argument
        matched = self.matched_block([argument], tag, name)
        if matched is not None:
            return matched
        op = BLOCK if is_boxed(constructor) else WRAP
        return self.allocate(op, [argument], tag, name, site)

    def packet(self, name: Atom, argument: Atom, site: Site | None) -> Var:
        return self.allocate(BLOCK, [name, argument], EXCEPTION_TAG, EXCEPTION_NAME, site)

    def new_exception(self, name: str, argument_type: bytes) -> Var:
        fields: list[Atom] = [Const(name.encode()), Const(argument_type)]
        let = append_let(self.body, NEW_EXCEPTION, fields, EXCEPTION_TAG, "exception")
        let.effect = READS
        return let.var

    def exception_name(self, path: typed.Expr) -> Atom:
        if isinstance(path, typed.Use):
            return self.lookup(path.variable)
        if isinstance(path, typed.Select):
            return self.field(self.exception_name(path.record), path.index)
        assert isinstance(path, typed.BuiltinException)
        return self.pure(BUILTIN_EXCEPTION, [], path.index)

    def raise_builtin(self, index: int, details: Atom, span: Span) -> None:
        packet = self.packet(self.pure(BUILTIN_EXCEPTION, [], index), details, None)
        self.body.exit = Raise(packet, self.handler, self.site(span))

    def declare_join(self, params: list[Var], is_loop: bool) -> Join:
        join = new_join(params)
        self.body.statements.append(Joins([join], is_loop))
        return join

    def branch(self, condition: Atom) -> Body:
        """Go on where `condition` holds, and return the body for when it does not."""
        then, otherwise = new_body(), new_body()
        self.body.exit = Switch(condition, [1], [then, otherwise], 2, -1)
        self.body = then
        return otherwise

    def operate(self, name: str, args: list[Atom], site: Site | None) -> Var:
        let = append_let(self.body, PRIMITIVE, args, 0, name)
        entry: Entry = PRIMITIVES[name]
        let.effect, let.origin, let.var.representation = entry.effect, site, entry.gives
        if entry.raises or entry.feature:  # A script host that lacks the feature raises.
            let.handler = self.handler
            let.site = site
        return let.var

    def primitive(self, name: str, args: list[Atom], site: Site | None) -> Atom:
        """Primitives that only look at a value's layout go no further than this."""
        if name == "cast":
            return self.pure(COPY, args, 0)  # A variable of its own, since it has its own type.
        if name == "exception_name":
            return self.field(self.field(args[0], 0), 0)
        if name == "exception_type":
            return self.field(self.field(args[0], 0), 1)
        if name == "unsafe_exception_argument":
            return self.field(args[0], 1, EXCEPTION_NAME)
        if name == "exception_with_details":
            return self.packet(self.field(args[0], 0), args[1], None)
        if name == "unsafe_constructor_tag" or name == "unsafe_constructor_argument":
            return self._take_apart(args[0], args[1], name == "unsafe_constructor_tag")
        return self.operate(name, args, site)

    def _take_apart(self, value: Atom, count: Atom, wants_number: bool) -> Var:
        done = self.declare_join([Var("")], False)
        several = self.branch(self.operate("identical", [count, Const(1)], None))
        self.body.exit = Jump(done, [UNIT if wants_number else value])
        self.body = several
        boxed = self.branch(self.operate("is_small", [value], None))
        self.body.exit = Jump(done, [value])
        self.body = boxed
        limit = Const(MAX_TAGGED_CONSTRUCTORS)
        tagged = self.branch(self.operate("int_greater", [count, limit], None))
        self.body.exit = Jump(done, [self.field(value, 0 if wants_number else 1)])
        self.body = tagged
        self.body.exit = Jump(done, [self.pure(TAG if wants_number else UNWRAP, [value], 0)])
        self.body = done.body
        return done.params[0]
