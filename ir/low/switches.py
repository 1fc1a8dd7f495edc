# translate: cython
"""Turns a `Switch` into a decision tree of abstract tests, which each back end then spells out.

    case n of 1 => a | 2 => b | 900 => c | _ => d

    Test(LESS, 2)  then  Test(EQUALS, 1) then a otherwise d
              otherwise  Test(EQUALS, 2) then b otherwise Test(EQUALS, 900) then c otherwise d

Only the last arm, which takes the remaining keys, may stand at more than one leaf.
"""

from __future__ import annotations

from gvm.ir.nodes import Switch

# What a node reads from the subject.
VALUE = 0  # The subject itself, as an integer. A block or a large IntInf equals no key.
TAG = 1  # The constructor number of a block. On a machine, EQUALS takes an integer too, and fails.
CONSTRUCTOR = 2  # The constructor number of an integer or a block. Only on a machine.

# Kinds of test.
EQUALS = 0
LESS = 1
IS_CONSTANT = 2  # Whether the subject is an integer rather than a block.

NO_ARM = -1

_MAX_CHAIN = 2  # More tests in a row than this give way to a table or a binary search.
_MAX_TABLE = 0xFFFF


class Decision:
    __slots__ = ()


class Arm(Decision):
    """Runs `switch.arms[index]`."""

    __slots__ = ("index",)

    def __init__(self, index: int) -> None:
        self.index = index


class Test(Decision):
    """Compares what it `reads` with `key`."""

    __slots__ = ("key", "kind", "otherwise", "reads", "then")

    def __init__(
        self, kind: int, reads: int, key: int, then: Decision, otherwise: Decision
    ) -> None:
        self.kind = kind
        self.reads = reads
        self.key = key
        self.then = then
        self.otherwise = otherwise


class Table(Decision):
    """Runs the arm `arms[n - first]`, where n is what it `reads`, or else the arm `default`.

    A table of all the type's constructors starts at 0, and its default is NO_ARM.
    """

    __slots__ = ("arms", "default", "first", "reads")

    def __init__(self, reads: int, first: int, arms: list[int], default: int) -> None:
        self.reads = reads
        self.first = first
        self.arms = arms
        self.default = default


def decide(switch: Switch, is_machine: bool) -> Decision:
    """A machine has jump tables, and can read a tag from any value. Lua and JavaScript cannot."""
    return _Decider(switch, is_machine).tree()


def _is_dense(entries: int, keys: int) -> bool:
    return entries <= min(8 * keys + 104, _MAX_TABLE)


class _Decider:
    __slots__ = ("arms", "default", "is_machine", "switch")

    def __init__(self, switch: Switch, is_machine: bool) -> None:
        self.switch = switch
        self.is_machine = is_machine
        self.arms: dict[int, int] = {key: index for index, key in enumerate(switch.keys)}
        self.default: int = len(switch.keys)

    def tree(self) -> Decision:
        switch = self.switch
        if switch.count == 0 or not switch.keys:
            return self._search(VALUE, sorted(switch.keys), False)
        everything = list(range(switch.count))
        constants = [key for key in everything if switch.constants >> key & 1]
        blocks = [key for key in everything if not switch.constants >> key & 1]
        if not blocks:
            return self._among(VALUE, constants)
        if not constants:
            return self._among(TAG, blocks)
        if len(switch.keys) <= _MAX_CHAIN and self.is_machine:
            return self._mixed_chain(constants, blocks)
        if self.is_machine:
            return self._among(CONSTRUCTOR, everything)
        if self._is_short(len(switch.keys), False) and set(switch.keys) <= set(constants):
            return self._chain(VALUE, switch.keys, Arm(self.default))
        if len(constants) <= _MAX_CHAIN:
            return self._chain(VALUE, constants, self._among(TAG, blocks))
        return Test(IS_CONSTANT, VALUE, 0, self._among(VALUE, constants), self._among(TAG, blocks))

    def _arm(self, key: int) -> int:
        return self.arms.get(key, self.default)

    def _is_short(self, keys: int, is_complete: bool) -> bool:
        """Without tables, a chain of three tests is no worse than a search."""
        return keys <= _MAX_CHAIN + (1 if is_complete or not self.is_machine else 0)

    def _mixed_chain(self, constants: list[int], blocks: list[int]) -> Decision:
        """The only constant or the only block is told by its kind, which is the cheapest test."""
        tree: Decision = Arm(self.default)
        for key in reversed(self.switch.keys):
            arm = Arm(self._arm(key))
            if constants == [key]:
                tree = Test(IS_CONSTANT, VALUE, 0, arm, tree)
            elif blocks == [key]:
                tree = Test(IS_CONSTANT, VALUE, 0, tree, arm)
            else:
                tree = Test(EQUALS, VALUE if key in constants else TAG, key, arm, tree)
        return tree

    def _chain(self, reads: int, keys: list[int], last: Decision) -> Decision:
        for key in reversed(keys):
            last = Test(EQUALS, reads, key, Arm(self._arm(key)), last)
        return last

    def _among(self, reads: int, possible: list[int]) -> Decision:
        """What is read is known to be one of `possible`."""
        keys = [key for key in possible if key in self.arms]
        if self.is_machine and len(keys) > _MAX_CHAIN and _is_dense(len(possible), len(keys)):
            return Table(reads, 0, [self._arm(key) for key in possible], NO_ARM)
        is_complete = len(keys) + 1 >= len(possible)
        return self._search(reads, possible if is_complete else keys, is_complete)

    def _search(self, reads: int, keys: list[int], is_complete: bool) -> Decision:
        """`keys` ascend. If they are complete, no other is possible, and the last needs no test."""
        if self._is_short(len(keys), is_complete):
            if is_complete:
                return self._chain(reads, keys[:-1], Arm(self._arm(keys[-1])))
            return self._chain(reads, keys, Arm(self.default))
        if self.is_machine and _is_dense(keys[-1] - keys[0] + 1, len(keys)):
            arms = [self._arm(key) for key in range(keys[0], keys[-1] + 1)]
            return Table(reads, keys[0], arms, self.default)
        middle = len(keys) // 2
        below = self._search(reads, keys[:middle], is_complete)
        above = self._search(reads, keys[middle:], is_complete)
        return Test(LESS, reads, keys[middle], below, above)
