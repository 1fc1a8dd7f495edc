# translate: cython
"""The values that a `Match` or a `Bind` carries, for the report if it is not caught.

They take the place of the packet's argument, which no handler of those exceptions reads: a list
of pairs of a type's description and a value. basis/extensions/show.sml prints them.
"""

from __future__ import annotations

from gvm.frontend import typed
from gvm.ir.lowering.builder import Builder
from gvm.ir.lowering.sequences import NIL, cons
from gvm.ir.nodes import MAX_SPREAD, UNIT, Atom, Const


def unmatched_values(
    builder: Builder,
    subjects: list[Atom],
    rows: list[list[typed.Pattern]],
    types: list[bytes] | None,
) -> Atom:
    """`types` describes the last of the subjects."""
    if types is None:
        return UNIT
    values: Atom = NIL
    for back in range(1, len(types) + 1):
        value = _rebuilt(builder, subjects[-back], [row[-back] for row in rows])
        pair = builder.record([Const(types[-back]), value])
        values = cons(builder, pair, values, builder.place)
    return values


def _rebuilt(builder: Builder, value: Atom, patterns: list[typed.Pattern]) -> Atom:
    """A copy of each record that the patterns take apart, so that a match that succeeds need
    never make the original.
    """
    records: list[typed.RecordPattern] = []
    for pattern in patterns:
        while isinstance(pattern, typed.ConstructorPattern) and pattern.argument is not None:
            if len(pattern.constructor.siblings) > 1:
                return value
            pattern = pattern.argument
        if isinstance(pattern, typed.RecordPattern):
            records.append(pattern)
    if not (records and 2 <= len(records[0].fields) <= MAX_SPREAD):
        return value
    fields: list[Atom] = []
    for index in range(len(records[0].fields)):
        column = [record.fields[index] for record in records]
        fields.append(_rebuilt(builder, builder.field(value, index), column))
    return builder.record(fields)
