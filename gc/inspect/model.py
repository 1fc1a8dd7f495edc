"""A random mutator that does each step twice: on a real heap, and on a graph of Python objects."""

from __future__ import annotations

from random import Random

from gvm.gc.inspect.mutator import Mutator

ROOTS = 24
_FORM_MASK = 0xFFFFFFFF


class Mismatch(Exception):
    """The collector broke the contract; the message says how."""


def require(condition: bool, complaint: str) -> None:
    if not condition:
        raise Mismatch(complaint)


class Node:
    __slots__ = ("data", "fields", "form")

    def __init__(self, handle: int, fields: list[Node | int], data: bytes | None = None) -> None:
        self.form = handle & _FORM_MASK
        self.fields = fields
        self.data = data


class RandomMutator:
    def __init__(self, heap: Mutator, seed: int, largest: int) -> None:
        """`largest` bounds an object's size in words."""
        self.heap = heap
        self.random = Random(seed)
        self.largest = largest
        self.roots: list[Node | int] = [0] * ROOTS
        self.weak: list[Node | int] = [0] * ROOTS

    def run(self, steps: int, is_restless: bool = False) -> None:
        """Compares the heap with the model after each collection.

        A restless mutator often moves the only handle to an object, and asks for steps in between.
        """
        weights = {
            self._new_block: 300,
            self._new_array: 40,
            self._new_bytes: 40,
            self._new_immediate: 30,
            self._load: 200,
            self._store: 300,
            self._copy: 40,
            self._hold_weakly: 20,
            self._make_garbage: 10,
            self._collect: 1,
        }
        if is_restless:
            weights |= {self._move: 400, self._graft: 300, self._step: 200}
        collections = 0
        for step in self.random.choices(list(weights), list(weights.values()), k=steps):
            try:
                step(self._any_root())
            except MemoryError:
                self.compare()
                for root in self.random.sample(range(ROOTS), ROOTS // 2):
                    self._new_immediate(root)
            previous, collections = collections, self.heap.statistics()["collections"]
            if collections != previous:
                self.compare()
        self._collect(0)

    def compare(self) -> dict[Node, int]:
        """Check that the two graphs are the same, sharing included. Returns each node's handle."""
        handles: dict[Node, int] = {}
        pending = [(node, self.heap.root(root)) for root, node in enumerate(self.roots)]
        while pending:
            node, value = pending.pop()
            if isinstance(node, int):
                require(value == node, "an integer or a real changed")
            elif node in handles:
                require(handles[node] == value, "a shared object became two")
            else:
                handles[node] = value
                require(value & _FORM_MASK == node.form, "a handle changed outside its index")
                contents = self.heap.contents(value)
                if isinstance(contents, list):
                    require(len(contents) == len(node.fields), "an array's length changed")
                    pending += zip(node.fields, contents, strict=True)
                else:
                    require(contents is not None, "a handle points outside the heap")
                    require(contents == node.data, "raw bytes changed")
        require(len({h >> 32 for h in handles.values()}) == len(handles), "two objects became one")
        for root, node in enumerate(self.weak):
            if isinstance(node, Node) and node in handles:
                require(self.heap.weak(root) == handles[node], "`survived` lost a live object")
        return handles

    def _any_root(self) -> int:
        # Low roots change often and high ones seldom, so objects die at all ages.
        return int(ROOTS * self.random.random() ** 2)

    def _any_size(self) -> int:
        return int(self.largest ** (self.random.random() ** 6) + self.random.uniform(-1, 8))

    def _fields(self, root: int) -> list[Node | int]:
        node = self.roots[root]
        return node.fields if isinstance(node, Node) else []

    def _new_block(self, root: int) -> None:
        size = self.random.choice((1, 2, 2, 2, 3, 3, 4, 5, self.random.randint(6, 62)))
        sources = self.random.choices(range(ROOTS), k=size)
        self.heap.new_block(root, sources, tag=self.random.randrange(1 << 22))
        self.roots[root] = Node(self.heap.root(root), [self.roots[source] for source in sources])

    def _new_array(self, root: int) -> None:
        length, source = self._any_size(), self._any_root()
        self.heap.new_array(root, length, source)
        self.roots[root] = Node(self.heap.root(root), [self.roots[source]] * length)

    def _new_bytes(self, root: int) -> None:
        # Bytes that look like a live handle must be neither followed nor updated.
        decoy = self.heap.root(self._any_root()).to_bytes(8, "little", signed=True)
        data = decoy * self._any_size() + self.random.randbytes(self.random.randrange(16))
        self.heap.new_bytes(root, data)
        self.roots[root] = Node(self.heap.root(root), [], data)

    def _new_immediate(self, root: int) -> None:
        value = self.random.randrange(-(1 << 61), 1 << 61) << 2 | self.random.choice((0, 2, 3))
        self.heap.set_root(root, value)
        self.roots[root] = value

    def _load(self, root: int) -> None:
        holder = self.random.randrange(ROOTS)
        if fields := self._fields(holder):
            field = self.random.randrange(len(fields))
            self.heap.set_root(root, self.heap.field(self.heap.root(holder), field))
            self.roots[root] = fields[field]

    def _store(self, root: int) -> None:
        holder = self.random.randrange(ROOTS)
        if fields := self._fields(holder):
            field = self.random.randrange(len(fields))
            self.heap.store(self.heap.root(holder), field, self.heap.root(root))
            fields[field] = self.roots[root]

    def _any_slot(self) -> tuple[int, list[Node | int], int] | None:
        """The handle, the fields and a field's number of an object at the end of a random path."""
        root, found = self.random.randrange(ROOTS), None
        node, value = self.roots[root], self.heap.root(root)
        while isinstance(node, Node) and node.fields and (not found or self.random.random() < 0.9):
            field = self.random.randrange(len(node.fields))
            found = value, node.fields, field
            node, value = node.fields[field], self.heap.field(value, field)
        return found

    def _move(self, root: int) -> None:
        """From one object to another, as would hide it from a marker that had no barrier."""
        source, target = self._any_slot(), self._any_slot()
        if source and target:
            (giver, given, field), (taker, taken, place) = source, target
            self.heap.store(taker, place, self.heap.field(giver, field))
            self.heap.store(giver, field, 0)
            taken[place], given[field] = given[field], 0

    def _graft(self, root: int) -> None:
        """Leaves an object that only the heap holds, in a slot that held none."""
        self._new_block(root)
        if slot := self._any_slot():
            holder, fields, field = slot
            if isinstance(fields[field], int):
                self.heap.store(holder, field, self.heap.root(root))
                fields[field] = self.roots[root]
                self._new_immediate(root)

    def _step(self, root: int) -> None:
        self.heap.step()

    def _copy(self, root: int) -> None:
        holder = self.random.randrange(ROOTS)
        source, target = self._fields(root), self._fields(holder)
        if source and target:
            count = self.random.randint(0, min(len(source), len(target)))
            start = self.random.randint(0, len(source) - count)
            at = self.random.randint(0, len(target) - count)
            self.heap.copy(self.heap.root(root), start, self.heap.root(holder), at, count)
            target[at : at + count] = source[start : start + count]

    def _hold_weakly(self, root: int) -> None:
        self.heap.set_weak(root, self.heap.root(root))
        self.weak[root] = self.roots[root]

    def _make_garbage(self, root: int) -> None:
        self._new_immediate(root)
        try:
            self.heap.new_block(root, [root] * 3, count=self.random.randint(1, self.largest // 8))
        finally:
            self._new_immediate(root)

    def _collect(self, root: int) -> None:
        self.heap.collect()
        handles = self.compare()
        if self.heap.frees_memory:
            for slot, node in enumerate(self.weak):
                if isinstance(node, Node) and node not in handles:
                    require(self.heap.weak(slot) == 0, "a full collection kept a dead object")
