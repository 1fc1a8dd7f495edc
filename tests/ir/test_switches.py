"""A decision tree leads each value of a switch's subject to its own arm."""

import random

import pytest

from gvm.ir.low import switches
from gvm.ir.nodes import UNIT, Switch, new_body


def follow(tree, number, is_block, is_machine):
    while not isinstance(tree, switches.Arm):
        is_table = isinstance(tree, switches.Table)
        is_apt = tree.reads == switches.CONSTRUCTOR or (tree.reads == switches.TAG) == is_block
        assert is_machine or not (is_table or tree.reads == switches.CONSTRUCTOR)
        if is_table:
            assert is_apt
            is_inside = 0 <= number - tree.first < len(tree.arms)
            return tree.arms[number - tree.first] if is_inside else tree.default
        if tree.kind == switches.IS_CONSTANT:
            holds = not is_block
        elif tree.kind == switches.EQUALS:
            assert is_apt or is_machine or tree.reads == switches.VALUE
            holds = is_apt and number == tree.key
        else:
            assert is_apt
            holds = number < tree.key
        tree = tree.then if holds else tree.otherwise
    return tree.index


def check(keys, count, constants, numbers, is_machine):
    switch = Switch(UNIT, keys, [new_body() for _ in range(len(keys) + 1)], count, constants)
    tree = switches.decide(switch, is_machine)
    for number in numbers:
        is_block = count > 0 and not constants >> number & 1
        expected = keys.index(number) if number in keys else len(keys)
        assert follow(tree, number, is_block, is_machine) == expected


@pytest.mark.parametrize("is_machine", [False, True])
def test_constructors(is_machine):
    chance = random.Random(1)
    for count in [*range(1, 9), 400] * 40:
        keys = chance.sample(range(count), chance.randrange(min(count, 12)))
        constants = chance.choice([-1, 0, chance.getrandbits(count), chance.getrandbits(count)])
        check(keys, count, constants, range(count), is_machine)


@pytest.mark.parametrize("is_machine", [False, True])
def test_integers(is_machine):
    chance = random.Random(2)
    for spread in [12, 300, 1 << 61] * 60:
        keys = list({chance.randrange(-spread, spread) for _ in range(chance.randrange(20))})
        check(keys, 0, -1, [key + step for key in [0, *keys] for step in (-1, 0, 1)], is_machine)
