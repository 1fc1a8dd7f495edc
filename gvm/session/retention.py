"""Frees the globals and the code that neither a visible name nor live code can reach.

A later unit may inline a top-level function or look into a top-level block, so a name keeps its
statement and all that this mentions. Statements mention only earlier ones, so counting is exact.
What a closure's code might still read is kept as doubtful, until a search of the heap decides.
Globals are cleared at once. Code, and what the compiler knows of it, goes in a sweep now and then.

A change that stopped half-way could free what is in use, so make each through `large_stack.call`,
where no signal's handler runs.
"""

from __future__ import annotations

import weakref

from gvm.frontend import typed
from gvm.frontend.statics.bindings import Binding, Functor, Structure, Value
from gvm.ir import nodes
from gvm.ir.nodes import Atom, Functions, Let, TopLevel, Var
from gvm.ir.optimise.mentions import mentioned_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gvm.compile.pipeline import Checked
    from gvm.ir.compiler import Compiler
    from gvm.ir.separate.joining import Load, SessionLibrary
    from gvm.vm.machine import Machine

# Doubts are reviewed again after this much allocation, or as much as is live if that is more.
_REVIEW_BYTES = 16 << 20
_BYTES_PER_STATEMENT = 16 << 10
# A sweep waits for this much new code, and for more if there is much to search.
_SWEEP_BYTES = 256 << 10
_LEAST_UNIT_BYTES = 1 << 10
_HEAP_BYTES_PER_CODE_BYTE = 16
_TRANSPARENT = (nodes.BLOCK, nodes.WRAP, nodes.BUILTIN_EXCEPTION)


class _Held:
    """What is known of one top-level statement of the user's."""

    __slots__ = ("holders", "is_read_by_code", "mentions", "symbols", "texts", "top")

    def __init__(self, top: TopLevel, texts: list[str]) -> None:
        self.top = top
        self.texts = texts  # The names of its unit's texts.
        self.holders = 0
        self.mentions: list[_Held] = []
        self.symbols: list[int] = []  # Of its code and its globals.
        self.is_read_by_code = False


class Pin:
    """While it lives, later units may use some bindings, even shadowed ones."""


class Retention:
    def __init__(
        self,
        compiler: Compiler,
        library: SessionLibrary,
        machine: Machine,
        sources: dict[str, bytes],
    ) -> None:
        self._compiler = compiler
        self._library = library
        self._machine = machine
        self._sources = sources
        self._held: dict[TopLevel, _Held] = {}
        self._loads: dict[TopLevel, Load] = {}  # Each is held, and freed, as one statement.
        # The variable of each name or pinned binding, and the statement that defines it.
        self._names: dict[object, tuple[int, _Held | None]] = {}
        self._unpinned: list[object] = []  # Keys of `_names`. Any thread may add to it.
        self._unheld: list[_Held] = []
        self._doubtful: dict[_Held, None] = {}
        self._dead: list[int] = []  # Symbols, since the last sweep.
        self._witness = -1  # The last unit's, which is read when the next one is compiled.
        self._allocated_at_review = 0
        self._bytes_until_sweep = _SWEEP_BYTES
        self._is_promising = False  # Since the last release, a unit has failed or shadowed a name.

    def pin(self, bindings: Iterable[Binding]) -> Pin:
        """Keep these bindings usable. They must be visible now, or be those of the last unit."""
        pin, keys = Pin(), []
        for binding in bindings:
            keys.append(object())
            self._name(keys[-1], binding)
        weakref.finalize(pin, self._unpinned.extend, keys)
        return pin

    def note_unit(self, unit: Checked, image_bytes: int) -> None:
        """Record a unit before it runs. It counts as failed until it is accepted."""
        texts = list(unit.inputs.texts)
        new = [_Held(top, texts) for top in self._compiler.optimiser.placed]
        self._held.update({held.top: held for held in new})
        for held in new:
            tops = dict.fromkeys(map(self._library.owner, mentioned_by(held.top)))
            held.mentions = [self._held[top] for top in tops if top in self._held]
            for other in held.mentions:
                other.holders += 1
        self._unheld += [held for held in new if not held.holders]
        for top, symbols in self._compiler.symbols.owned.items():
            if top in self._held:
                self._note_linked(self._held[top], symbols)
        self._dead.append(self._witness)
        self._witness = self._compiler.symbols.witness
        self._bytes_until_sweep -= _LEAST_UNIT_BYTES + image_bytes
        self._bytes_until_sweep -= sum(map(len, unit.inputs.sources().values()))
        self._is_promising = True

    def note_load(self, load: Load, symbols: list[int], image_bytes: int) -> None:
        """Record a project's units before they run."""
        held = self._held[load.top] = _Held(load.top, [])
        held.symbols, held.is_read_by_code = symbols, True
        self._loads[load.top] = load
        self._unheld.append(held)
        self._bytes_until_sweep -= image_bytes

    def accept(self, unit: Checked) -> None:
        """The last unit has finished."""
        for top in self._compiler.symbols.owned:
            held, let = self._held.get(top), top.statement
            if held and isinstance(let, Let) and let.op not in _TRANSPARENT:
                let.var.definition = None  # So no later unit finds its operands.
                self._let_go(held.mentions)
                held.mentions = []
        self._is_promising = False
        for namespace, table in enumerate(unit.environment.flattened().tables):
            for name, binding in table.items():
                self._is_promising |= self._name((namespace, name), binding) and name != "it"

    def _note_linked(self, held: _Held, symbols: range) -> None:
        own = [symbol for symbol in symbols if symbol not in self._compiler.symbols.closures]
        held.symbols += own
        statement = held.top.statement
        if isinstance(statement, Functions) and (
            len(own) > 1 or not statement.functions[0].is_thunk
        ):
            _mark_read_by_code(held)

    def _name(self, key: object, binding: Binding | None) -> bool:
        """Gives the name a new meaning, or none. Did it hold a statement before?"""
        _, shadowed = self._names.pop(key, (0, None))
        serial = _variable_of(binding)
        if serial is not None:
            held = self._definition_of(serial)
            self._names[key] = serial, held
            if held:
                held.holders += 1
        if shadowed:
            self._let_go([shadowed])
        return shadowed is not None

    def release(self, thoroughly: bool = False) -> None:
        """Free what is unreachable. The search for live closures may wait, unless `thoroughly`."""
        if self._machine.is_busy():  # The search does not see the code that frames are running.
            return
        while self._unpinned:
            self._is_promising |= self._name(self._unpinned.pop(), None)
        released: list[int] = []
        while self._unheld:
            held = self._unheld.pop()
            if held.holders or self._held.pop(held.top, None) is None:
                continue
            self._let_go(held.mentions)
            if not held.is_read_by_code:
                released += held.symbols
            else:
                self._doubtful[held] = None
                self._is_promising |= self._holds_data(held)
                held.symbols += self._closures_of(self._functions_leaving(held.top))
        self._release(released)
        is_sweep_due = self._bytes_until_sweep <= 0
        if self._doubtful and (thoroughly or is_sweep_due or self._is_review_due()):
            self._review()
        self._is_promising = False
        if is_sweep_due:
            self._sweep()

    def _release(self, symbols: list[int]) -> None:
        self._machine.release_globals(symbols)
        self._dead += symbols

    def _holds_data(self, held: _Held) -> bool:
        return isinstance(held.top.statement, Let) and self._machine.holds_objects(held.symbols)

    def _is_review_due(self) -> bool:
        statistics = self._machine.statistics()
        fresh = abs(statistics["allocated_bytes"] - self._allocated_at_review)
        if fresh > max(_REVIEW_BYTES, statistics["live_bytes"]):
            return True
        # A review's cost grows with the session, and a small heap has little to gain from one.
        size = len(self._held) + len(self._doubtful)
        if not self._is_promising or statistics["heap_bytes"] < _BYTES_PER_STATEMENT * size:
            return False
        return any(map(self._holds_data, self._doubtful))

    def _review(self) -> None:
        """Release each doubtful global that no live closure's code reads."""
        self._allocated_at_review = self._machine.statistics()["allocated_bytes"]
        owners = {symbol: held for held in self._doubtful for symbol in held.symbols}
        kept: dict[_Held, None] = {}

        def reach(function: int) -> list[int]:
            symbols = []
            pending = [owners[function]] if function in owners else []
            while pending:
                held = pending.pop()
                if held in self._doubtful and held not in kept:
                    kept[held] = None
                    symbols += held.symbols
                    pending += held.mentions
            return symbols

        if self._machine.search_code(owners, reach):
            self._release([s for s, held in owners.items() if held not in kept])
            self._doubtful = kept

    def _sweep(self) -> None:
        dead, self._dead = set(self._dead), []
        symbols, lowering = self._compiler.symbols, self._compiler.lowering
        symbols.codes = {v: c for v, c in symbols.codes.items() if c.function.symbol not in dead}
        symbols.globals = {v: symbol for v, symbol in symbols.globals.items() if symbol not in dead}
        symbols.closures -= dead
        named = {serial for serial, _ in self._names.values()}
        lowering.atoms = {serial: a for serial, a in lowering.atoms.items() if serial in named}
        lowering.workers = {serial: w for serial, w in lowering.workers.items() if serial in named}
        texts = self._machine.unload(dead).union(*[held.texts for held in self._held.values()])
        for name in self._sources.keys() - texts:
            if name.startswith("<"):  # Files are few, and have no new name each time.
                del self._sources[name]
        searched = len(self._held) + len(self._doubtful) + len(self._names)
        self._bytes_until_sweep = (
            _SWEEP_BYTES
            + searched * _LEAST_UNIT_BYTES // 2
            + self._machine.statistics()["live_bytes"] // _HEAP_BYTES_PER_CODE_BYTE
        )

    def _functions_leaving(self, top: TopLevel) -> list[Var]:
        """No later unit can use the statement, or the load."""
        if top in self._loads:
            return self._library.forget(self._loads.pop(top))
        statement = top.statement
        return (
            [each.var for each in statement.functions] if isinstance(statement, Functions) else []
        )

    def _closures_of(self, functions: list[Var]) -> list[int]:
        """The globals for them as values, which any later statement may have made."""
        codes = map(self._compiler.symbols.codes.get, functions)
        return [code.closure for code in codes if code is not None and code.closure >= 0]

    def _let_go(self, statements: list[_Held]) -> None:
        for held in statements:
            held.holders -= 1
            if not held.holders:
                self._unheld.append(held)

    def _holder_of(self, atom: Atom) -> _Held | None:
        atom = nodes.resolve(atom)
        top = atom.top if isinstance(atom, Var) else None
        return None if top is None else self._held.get(self._library.owner(top))

    def _definition_of(self, serial: int) -> _Held | None:
        lowering = self._compiler.lowering
        if serial in self._library.exports:
            return self._held.get(self._library.exports[serial][0].load.top)
        if serial in lowering.workers:
            return self._holder_of(lowering.workers[serial].function.var)
        return self._holder_of(lowering.atoms.get(serial, nodes.UNIT))


def _variable_of(binding: Binding | None) -> int | None:
    """The serial of the variable in which its value lies."""
    if not isinstance(binding, (Value, Structure, Functor)):
        return None
    root = typed.root_variable(binding.access)
    return None if root is None else root.serial


def _mark_read_by_code(code: _Held) -> None:
    pending = [code]
    while pending:
        held = pending.pop()
        if not held.is_read_by_code:
            held.is_read_by_code = True
            pending += held.mentions
