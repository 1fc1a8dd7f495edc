# translate: cython, machine-int
"""Code whose meaning a careless translation to Cython would change. Each `case_` is compared."""

from __future__ import annotations

from dataclasses import dataclass

STEP = -1


class Node:
    __slots__ = ()

    def size(self, scale: int = 1) -> int:
        return scale


class Leaf(Node):
    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text


class Pair(Node):
    __slots__ = ("left", "right")

    def __init__(self, left: Node, right: Node) -> None:
        self.left = left
        self.right = right

    def size(self, scale: int = 1) -> int:
        return super().size(scale) + self.left.size(scale) + self.right.size(scale=scale)


class Counter:
    __slots__ = ("count", "items", "seen")

    def __init__(self) -> None:
        self.count = 0
        self.seen = False
        self.items: list[int] = []

    def advance(self) -> int:
        self.count += 1
        self.seen = True
        self.items = []
        return 10

    def itself(self) -> Counter:
        return self


def _both(first: object, second: object, third: object = STEP) -> tuple[object, ...]:
    return first, second, third


def _difference(first: int, second: int) -> int:
    return first - second


def case_fields_are_read_before_later_calls() -> object:
    counter = Counter()
    flags = _both(counter.seen, counter.advance())
    difference = _difference(counter.count, counter.advance())
    counter.count += counter.advance()
    old = counter.items
    counter.items.append(counter.advance())
    counter.itself().count += 100
    return flags, difference, counter.count, old, counter.items


def case_keywords_run_in_the_order_written() -> object:
    counter = Counter()
    return _both(second=counter.advance(), first=counter.count), _both(1, 2, third=3)


def case_overrides_and_defaults() -> object:
    tree: Node = Pair(Leaf("a"), Pair(Leaf("b"), Node()))
    return tree.size(), tree.size(3), list(map(Node.size, [tree]))


def case_a_test_of_class_ends_with_an_assignment() -> object:
    node: Node = Pair(Pair(Leaf("a"), Leaf("b")), Leaf("c"))
    texts = []
    if isinstance(node, Pair):
        for _ in range(3):
            texts.append(type(node).__name__)
            node = node.left if isinstance(node, Pair) else node
    if not isinstance(node, Leaf) or node.text != "a":
        return None
    return texts, [node.text for node in [Leaf("z")]], node.text


def case_integers_behave_as_in_python() -> object:
    bits = len("a" * 70)
    return 1 << bits, bits**bits, -bits // 8, -bits % 8, bits / 8, STEP**2, bits > 1 or bits


def case_a_local_may_hold_unlike_things() -> object:
    found = []
    for index in range(3):
        value = None
        if index:
            value = Leaf("a") if index == 1 else index > 0
        found.append(type(value).__name__)
    return found


@dataclass(slots=True, eq=False)
class Labelled(Leaf):
    count: int
    text: str


def case_a_dataclass_may_restate_a_slot_of_its_base() -> object:
    node = Labelled(1, text="a")
    return node.count, node.text, node.__slots__, node == Labelled(1, "a")


def _first_pair(nodes: list[Node]) -> Pair | None:
    return next((node for node in nodes if isinstance(node, Pair)), None)


def case_one_value_may_go_to_several_fields() -> object:
    first, second = Pair(Node(), Node()), Pair(Node(), Node())
    first.left = second.right = _first_pair([]) or _first_pair([first]) or second
    return first.left is first, second.right is first


def read_field(pair: Pair) -> object:
    return pair.left


def write_field(pair: Pair) -> None:
    pair.left = Node()


def update_field(counter: Counter) -> None:
    counter.count += 1


def call_method(node: Node) -> int:
    return node.size()


def call_final_method(counter: Counter) -> int:
    return counter.advance()


def index_list(nodes: list[Node]) -> Node:
    return nodes[0]


def slice_text(text: str) -> str:
    return text[1:]


def endless(node: Node) -> int:
    return 1 + endless(node)


def doubled(number: int) -> int:
    return number + number
