"""ML types at run time. A `Shape` is a type with what a conversion must know of it close at hand.

Each call from Python is checked by unification, as ML would check it. To unify or print shapes,
they are turned back into new types of the front end's, so a failure leaves nothing to undo there.
"""

cimport cython

from gvm.ffi.recursion cimport enter_recursion, leave_recursion

from gvm.ffi.descriptions import is_described, layout_of
from gvm.frontend.statics import builtin, types
from gvm.frontend.statics.unification import Unifier

_OBJECT = types.TypeName("a Python object", 0, types.NEVER, 0, None)
_LEAVES = {
    "real": REAL, "bool": BOOL, "word": WORD, "int64": INT64, "word64": WORD64, "intinf": INTINF,
    "char": CHAR, "string": TEXT, "byte_vector": BYTE_VECTOR, "bytes": BYTE_ARRAY, "exn": EXCEPTION,
}
_RANGES = {
    **{name: (-2**62, 2**62 - 1) for name in ("int", "pointer")},
    **{f"int{bits}": (-2 ** (bits - 1), 2 ** (bits - 1) - 1) for bits in [8, 16, 31, 32]},
    **{f"word{bits}": (0, 2**bits - 1) for bits in [8, 16, 31, 32]},
}
_HEADS = {
    types.ARROW: FUNCTION, builtin.LIST: LIST, builtin.VECTOR: SEQUENCE, builtin.REF: REFERENCE,
    builtin.ARRAY: MUTABLE_ARRAY, builtin.UNIT.head: NOTHING, _OBJECT: OBJECT,
}
_LEVEL = types.GENERIC - 1  # Of every variable, so that each may stand for any type.
_undetermined = {}  # For each type that the value restriction left open at the top level.


@cython.final
cdef class Shape:
    cdef Shape case(self, Py_ssize_t tag):
        """A constructor's argument, or None."""
        if self.cases is None:
            known = dict(zip(self.head.parameters, self.arguments))
            self.cases = [each and convert(each, known) for each in self.head.cases.values()]
        return self.cases[tag]

    def __str__(self):
        from gvm.frontend.statics.printing import format_type

        cdef dict made = {}
        cdef Shape shape
        subject = type_of(self, made, {})
        for number, shape in enumerate([shape for shape in made if shape.kind >= UNKNOWN]):
            prefix = "'" * (1 + shape.needs_equality) + "_" * (shape.kind == UNKNOWN)
            made[shape].name = prefix + chr(ord("a") + number % 26)
        return format_type(subject)


cdef type_of(Shape shape, dict made, dict renamed):
    """`made` gains the type of each part. `renamed` gives the heads to use in place of some."""
    shape = resolve(shape)
    if shape in made:
        return made[shape]
    if shape.kind >= UNKNOWN:  # A variable with a name stands for no other type.
        name = "'a" if shape.kind == QUANTIFIED else ""
        return made.setdefault(shape, types.Variable(_LEVEL, shape.needs_equality, name))
    enter_recursion(" in an ML type")
    try:
        arguments = [type_of(each, made, renamed) for each in shape.arguments[:shape.head.arity]]
    finally:
        leave_recursion()
    return made.setdefault(shape, types.applied(renamed.get(shape.head, shape.head), arguments))


cdef Shape variable(Kind kind, bint needs_equality):
    cdef Shape shape = Shape.__new__(Shape)
    shape.kind, shape.needs_equality, shape.arguments = kind, needs_equality, ()
    shape.is_open, shape.is_generic = True, kind == QUANTIFIED
    return shape


cdef Shape unknown():
    return variable(UNKNOWN, False)


cdef Shape shape_like(Shape model, tuple arguments):
    cdef Shape argument, shape = Shape.__new__(Shape)
    shape.kind, shape.head, shape.arguments = model.kind, model.head, arguments
    shape.low, shape.high = model.low, model.high
    for argument in arguments:
        shape.is_generic |= argument.is_generic
        shape.is_open |= argument.is_open
    return shape


def shape_of(subject):
    return resolve(convert(subject, {}))


def object_shape():
    return shape_of(types.applied(_OBJECT, []))


def builtin_shape(name):
    return shape_of(types.applied(builtin.BUILTIN_NAMES[name], []))


def cells_shape(Shape matrix):
    """That of the flat array inside an `Array2.array`. It keeps the head, and so the name."""
    cdef Shape cells = shape_like(matrix, matrix.arguments)
    cells.kind = MUTABLE_ARRAY
    return cells


def constructor_shape(head, tag):
    result = types.applied(head, head.parameters)
    argument = list(head.cases.values())[tag]
    return shape_of(result if argument is None else types.function_type(argument, result))


cdef Shape convert(subject, dict known):
    subject = types.resolve(subject)
    if subject in known:
        return known[subject]
    if isinstance(subject, types.Variable):
        is_bound = subject.level == types.GENERIC
        known[subject] = variable(QUANTIFIED, subject.equality) if is_bound else rigid_type(False)
        return known[subject]
    if subject.head.name.startswith("_"):  # ML knows nothing of it, so Python may choose it, once.
        needs_equality = subject.head.equality != types.NEVER
        return _undetermined.setdefault(subject.head, variable(UNKNOWN, needs_equality))
    cdef Shape model = Shape.__new__(Shape)
    model.head = head = subject.head
    leaf, arguments = builtin.leaf_name(head), subject.arguments
    if leaf in _RANGES:
        model.kind = INTEGER
        model.low, model.high = _RANGES[leaf]
    elif leaf or head in _HEADS:
        model.kind = _LEAVES[leaf] if leaf else _HEADS[head]
    elif head.labels is not None:
        model.kind = TUPLE if types.is_tuple(head) else RECORD
    elif builtin.is_option(head):
        model.kind = OPTION
    else:
        model.kind = DATA if head.cases else OPAQUE
    if model.kind == BYTE_ARRAY:  # Its items, as if it had a parameter.
        item = "word8" if head.name.startswith("Word8") else "char"
        arguments = [types.applied(builtin.BUILTIN_NAMES[item], [])]
    enter_recursion(" in an ML type")
    try:
        known[subject] = shape_like(model, tuple([convert(each, known) for each in arguments]))
    finally:
        leave_recursion()
    return known[subject]


cdef Shape rigid_type(bint has_equality):
    equality = types.WITH_ARGUMENTS if has_equality else types.NEVER
    return convert(types.applied(types.TypeName("?", 0, equality, 0, None), []), {})


cdef Shape instantiate(Shape shape, dict chosen, bint rigid):
    """Each QUANTIFIED variable becomes an unknown, or a new abstract type if `rigid`."""
    if not shape.is_generic:
        return shape
    cdef Shape found = chosen.get(shape)
    if found is not None:
        return found
    if shape.kind != QUANTIFIED:
        arguments = [instantiate(each, chosen, rigid) for each in shape.arguments]
        found = shape_like(shape, tuple(arguments))
    else:
        found = rigid_type(shape.needs_equality) if rigid else unknown()
        found.needs_equality = shape.needs_equality
    chosen[shape] = found
    return found


cdef Shape settled(Shape shape, int depth):
    shape = resolve(shape)
    if not shape.is_open:
        return shape
    if shape.kind >= UNKNOWN or not depth:
        return None
    cdef list arguments = []
    for argument in shape.arguments:
        arguments.append(settled(argument, depth - 1))
        if arguments[len(arguments) - 1] is None:
            return None
    return shape_like(shape, tuple(arguments))


cdef bint unify(Shape first, Shape second, list trail) except -1:
    first, second = resolve(first), resolve(second)
    if first.kind == UNKNOWN and not first.needs_equality and not second.is_open:
        first.link = second  # The usual case: a type variable meets a plain value.
        trail.append(first)
        return True
    cdef dict made = {}
    if not unify_types(first, second, made, {}):
        renamed, made = namesakes_in(made), {}
        if not (renamed and unify_types(first, second, made, renamed)):
            return False
    cdef Shape shape
    cdef dict shapes = {subject: shape for shape, subject in made.items()}
    for shape, subject in made.items():
        if shape.kind != UNKNOWN:
            continue
        if subject.link is None:
            shape.needs_equality = subject.equality
        else:
            shape.link = shapes[types.resolve(subject)]
            trail.append(shape)
    return True


cdef bint unify_types(Shape first, Shape second, dict made, dict renamed) except -1:
    return Unifier(_LEVEL).unify(type_of(first, made, renamed), type_of(second, made, renamed))


cdef dict namesakes_in(dict made):
    """For each datatype that is known only by its description, another with that layout."""
    cdef Shape shape
    heads = [shape.head for shape in made if shape.kind == DATA or shape.kind == OPTION]
    described = [head for head in heads if is_described(head)]
    if not described:
        return {}
    by_layout = {layout_of(head): head for head in described}
    by_layout |= {layout_of(head): head for head in heads if head not in described}
    return {head: by_layout[layout_of(head)] for head in described if layout_of(head)}
