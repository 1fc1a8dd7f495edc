"""Finds each `(a * b + c) mod m`, and passes `c` and `m` to the product as two more operands.

Where the product is too wide for a double, the runtime can then give its remainder instead, and so
make no bigint. Random numbers, hashes and modular powers all have this form.
"""

from __future__ import annotations

from gvm.backends.scripting.survey import Survey
from gvm.backends.scripting.walking import bodies_of, lets_of
from gvm.ir.nodes import PRIMITIVE, Atom, Const, Function, Let

REDUCED_PRODUCT = "int_mul_modulo"  # Its name in the runtime of a host that wants it.


def note_moduli(function: Function) -> None:
    uses = None
    for body in bodies_of(function.body):
        lets = lets_of(body)
        for index, last in enumerate(lets):
            if not (_is(last, "int_mod") or _is(last, "int_rem")) or index == 0:
                continue
            # They must be adjacent, so that `c` and `m` have their values at the product.
            product, value, modulus = lets[index - 1], *last.args
            addend: Atom = Const(0)
            if _is(product, "int_add") and product.var is value and index > 1:
                total, product = product, lets[index - 2]
                value, addend = total.args if total.args[0] is product.var else total.args[::-1]
            if _is(product, "int_mul") and product.var is value:
                uses = uses or Survey(function).uses
                if uses[value] == uses[last.args[0]] == 1:
                    product.args = [*product.args, addend, modulus]


def _is(let: Let, name: str) -> bool:
    return let.op == PRIMITIVE and let.name == name
