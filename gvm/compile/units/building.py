"""Gives each checked unit an image, compiling only those whose kept code does not hold.

Kept code holds if the unit's stamp is the same, if each summary that it read is the same, and if it
has shared symbols for all that later units now need. A unit that fails only the last test, or
lacks a summary that a later unit asks for, is *reopened*: compiled again in mid-build.

A session's later inputs may need anything, so its units are *open*: each has a summary and a symbol
for all that its interface leads to. Their code is kept beside that of the others.
"""

from __future__ import annotations

import marshal

from gvm.compile import basis_image, progress
from gvm.compile.units.images import UnitImage, with_sites
from gvm.compile.units.store import CODE, ChangedError, Store, fingerprint
from gvm.frontend.statics.interfaces import FIRST_SERIAL, Interfaces
from gvm.ir.separate.errors import ReentryError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gvm.compile.units.checking import CheckedUnit
    from gvm.ir.library import Library
    from gvm.ir.nodes import Program
    from gvm.ir.separate.compiler import BasisCompiler, UnitCompiler

    Places = list[tuple[int, int]]  # In the Basis.

_BASIS = "<basis>"
_REENTRY = "<reentry>"  # Its record has the stamps of the units that last ruled out a build.


class _Record:
    """What the store has on a unit's code."""

    def __init__(self, fields: Any) -> None:
        self.blobs: tuple[str, str] = fields[0]  # The image, and the summaries.
        self.stamp: bytes = fields[1]
        self.read: dict[str, dict[Any, bytes]] = fields[2]  # One of `digests`, by unit and key.
        self.digests: dict[Any, tuple[bytes, bytes]] = fields[3]  # Of the head, and of the whole.
        self.needs: dict[str, set[Any]] = fields[4]  # The keys that it links to, by unit.
        self.provides: set[Any] = fields[5]
        self.polling: Places = fields[6]  # If its own code asks for polls, their variables.
        self.has_polls: bool = fields[7]
        self.names_reentry: bool = fields[8]


class Part:
    """One unit during a build. It has a `compiler` while it is being compiled."""

    def __init__(self, unit: CheckedUnit, record: _Record | None) -> None:
        self.unit = unit
        self.record = record
        self.compiler: UnitCompiler | None = None
        self.digests: dict[Any, tuple[bytes, bytes]] = {}
        self.summaries: dict[Any, bytes] | None = None
        self.sites: dict[str, list[tuple[str, int, str]]] = {}
        self.needs: dict[str, set[Any]] = {}


class Builder:
    """For a session, `running` has the parts that are there already, by name."""

    def __init__(
        self, store: Store, interfaces: Interfaces, running: dict[str, Part] | None = None
    ) -> None:
        self.parts = dict(running or {})
        self.polled: Places = []  # If the program polls, the variables that it does so with.
        self.basis_needs: set[tuple[int, int]] = set()
        self._store = store
        self._interfaces = interfaces
        self._is_open = running is not None
        self._basis: Library | None = None

    def build(self, units: list[CheckedUnit]) -> list[UnitImage]:
        """The images in the order in which they run, starting with one for the Basis."""
        stamps = self._store.get(CODE, _REENTRY, self._is_open)
        if stamps is not None and stamps[1] <= {unit.stamp for unit in units}:
            raise ReentryError
        parts = [self._place(unit) for unit in units]
        demands: dict[str, set[Any]] = {name: set() for name in self.parts}
        demands[_BASIS] = self.basis_needs
        try:
            for part in reversed(parts):
                self._link(part, demands[part.unit.name])
                for other, keys in part.needs.items():
                    demands[other] |= keys
            blobs = [(_BASIS, self._basis_blob())]
        except ReentryError:
            self._note_reentry(parts)
            raise
        self._drop_otherwise_polled(parts)
        blobs += [(p.unit.name, self._close(p, demands[p.unit.name]).blobs[0]) for p in parts]
        store = self._store
        return [UnitImage(name, store.path(blob), store.blob(blob)) for name, blob in blobs]

    def summaries(self, part: Part) -> dict[Any, bytes]:
        if part.summaries is None:
            assert part.record is not None
            part.summaries = marshal.loads(self._store.blob(part.record.blobs[1]))
        return part.summaries

    def _place(self, unit: CheckedUnit) -> Part:
        fields = self._store.get(CODE, unit.source, (unit.occasion, self._is_open))
        part = self.parts[unit.name] = Part(unit, fields and _Record(fields))
        if part.record is not None and self._holds(part.record, unit):
            part.digests = part.record.digests
        else:
            self._open(part)
        return part

    def _keep(self, unit: CheckedUnit, fields: Any) -> None:
        self._store.put(CODE, unit.source, (unit.occasion, self._is_open), fields)

    def _holds(self, record: _Record, unit: CheckedUnit) -> bool:
        if record.stamp != unit.stamp:
            return False
        for name, read in record.read.items():
            other = self.parts.get(name)
            if other is None:
                return False
            for key, digest in read.items():
                if other.compiler is not None and key not in other.digests:
                    self._summarise(other, key)
                if digest not in other.digests.get(key, ()):
                    return False
        return True

    def _library(self) -> Library:
        if self._basis is None:
            self._basis = basis_image.library()
        return self._basis

    def _open(self, part: Part) -> None:
        from gvm.ir.separate.compiler import UnitCompiler
        from gvm.ir.separate.summaries import Imports

        unit, variables = part.unit, self._interfaces.variables
        progress.note(f"optimising {unit.source}")
        declarations, exported = unit.elaborate()
        imports = Imports(self._library(), self._ask, lambda n: variables[FIRST_SERIAL - n])
        part.compiler = UnitCompiler(unit.name, imports, self._is_open)
        part.compiler.place(declarations, exported, unit.result, unit.is_library)
        part.digests, part.summaries, unit.is_new = {}, {}, True
        pending: list[Any] = list(exported) if self._is_open else []
        while pending:
            if (key := pending.pop()) not in part.digests:
                pending += self._summarise(part, key)

    def _reopen(self, part: Part) -> None:
        promised, was_new = part.digests, part.unit.is_new
        self._open(part)
        part.unit.is_new = was_new
        for key in promised:
            self._summarise(part, key)
        if part.digests != promised:
            self._keep(part.unit, None)
            raise ChangedError

    def _ask(self, name: str, key: Any) -> Any:
        part = self.parts[name]
        if key not in part.digests and part.compiler is None:
            self._reopen(part)
        if key not in part.digests:
            self._summarise(part, key)
        return marshal.loads(self.summaries(part)[key])

    def _summarise(self, part: Part, key: Any) -> list[str]:
        """Gives the unit's keys that the summary mentions."""
        assert part.compiler is not None and part.summaries is not None
        summary, sites, mentioned = part.compiler.answer(key) or (None, [], [])
        if summary is not None:
            data = part.summaries[key] = marshal.dumps(summary, 2)
            whole = fingerprint(data)
            part.digests[key] = (whole if isinstance(key, int) else fingerprint(summary[0]), whole)
        if sites:
            part.sites[key] = sites
        return list(mentioned)

    def _link(self, part: Part, demand: set[Any]) -> None:
        if self._is_open:
            demand.update(key for key in part.digests if isinstance(key, str))
        if part.compiler is None:
            assert part.record is not None
            if demand <= part.record.provides:
                part.needs, self.polled = part.record.needs, self.polled or part.record.polling
                return
            self._reopen(part)
        assert part.compiler is not None
        progress.note(f"optimising {part.unit.source}")
        for owner, key in part.compiler.link(sorted(demand)):
            name, key = (owner, key) if isinstance(owner, str) else (_BASIS, (owner, key))
            part.needs.setdefault(name, set()).add(key)
        self.polled = self.polled or part.compiler.polled_places()

    def _note_reentry(self, parts: list[Part]) -> None:
        """While the units that name such a continuation stay the same, no build is tried."""
        facts = [(part.unit.stamp, part.compiler or part.record) for part in parts]
        stamps = {stamp for stamp, known in facts if known is not None and known.names_reentry}
        if stamps:
            self._store.put(CODE, _REENTRY, self._is_open, ((), stamps))

    def _drop_otherwise_polled(self, parts: list[Part]) -> None:
        kept = [(part.unit, part.record) for part in parts if part.compiler is None]
        stale = [unit for unit, record in kept if record and record.has_polls != bool(self.polled)]
        for unit in stale:
            self._keep(unit, None)
        if stale:
            raise ChangedError

    def _close(self, part: Part, demand: set[Any]) -> _Record:
        if part.compiler is None:
            assert part.record is not None
            return part.record
        unit, compiler, part.compiler = part.unit, part.compiler, None
        progress.note(f"compiling {unit.source}")
        polling = compiler.polled_places()
        program = compiler.close(self.polled)
        has_code = program.functions or program.main.body.statements or unit.is_last
        image = with_sites(self._emit(program) if has_code else b"", part.sites)
        read: dict[str, dict[Any, bytes]] = {}
        for (name, key), function in compiler.imports.was_read.items():
            is_copied = function is None or function.is_copied
            read.setdefault(name, {})[key] = self.parts[name].digests[key][is_copied]
        blobs = (self._store.add_blob(image), self._store.add_blob(marshal.dumps(part.summaries)))
        control = (polling, bool(self.polled), compiler.names_reentry)
        fields = (blobs, unit.stamp, read, part.digests, part.needs, demand, *control)
        self._keep(unit, fields)
        return _Record(fields)

    def _basis_blob(self) -> str:
        """Its state must be in one place, so all that any unit needs of it is in one image.

        A session links the Basis for itself, and only needs to know whether that calls for polls.
        """
        demand = self.basis_needs
        record = self._store.get(CODE, _BASIS, self._is_open)
        if record is not None:
            (blob,), provides, polling = record
            # More than is needed does no harm, unless it makes the whole program poll.
            if demand.union(polling) == provides if polling else demand <= provides:
                self.polled = self.polled or polling
                demand.update(self.polled)
                if demand <= provides:
                    return str(blob)
        compiler = self._linked_basis()
        polling = compiler.polled_places()
        self.polled = self.polled or polling
        if not demand.issuperset(self.polled):
            demand.update(self.polled)
            compiler = self._linked_basis()
        blob = self._store.add_blob(with_sites(self._emit(compiler.close(self.polled)), {}))
        self._store.put(CODE, _BASIS, self._is_open, ((blob,), demand, polling))
        return blob

    def _linked_basis(self) -> BasisCompiler:
        from gvm.ir.separate.compiler import BasisCompiler

        compiler = BasisCompiler(basis_image.library())
        compiler.link(sorted(self.basis_needs))
        return compiler

    def _emit(self, program: Program) -> bytes:
        from gvm.vm.emit.emitter import emit

        return emit([program], self._is_open)[0]


def forget_reentry(store: Store) -> None:
    """For when compiling the program whole has shown that it could have been built in units."""
    if store.get(CODE, _REENTRY, False) is not None:
        store.put(CODE, _REENTRY, False, None)
