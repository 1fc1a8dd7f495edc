"""Gives each checked unit an image, compiling only those whose kept code does not hold.

Kept code holds if the unit's stamp is the same, if each summary that it read is the same, and if it
has shared symbols for all that later units now need. A unit that fails only the last test, or
lacks a summary that a later unit asks for, is *reopened*: compiled again in mid-build.
"""

from __future__ import annotations

import marshal

from gvm.compile import basis_image, progress
from gvm.compile.units.images import UnitImage, with_sites
from gvm.compile.units.store import CODE, Store, fingerprint
from gvm.frontend.statics.interfaces import FIRST_SERIAL, Interfaces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gvm.compile.units.checking import CheckedUnit
    from gvm.ir.library import Library
    from gvm.ir.nodes import Program
    from gvm.ir.separate.compiler import UnitCompiler

_BASIS = "<basis>"


class ChangedError(Exception):
    """A reopened unit has come out differently, so what was built on its old code must be redone.

    That takes a callee that has since become small enough to inline.
    """


class _Record:
    """What the store has on a unit's code."""

    def __init__(self, fields: Any) -> None:
        self.blobs: tuple[str, str] = fields[0]  # The image, and the summaries.
        self.stamp: bytes = fields[1]
        self.read: dict[str, dict[Any, bytes]] = fields[2]  # One of `digests`, by unit and key.
        self.digests: dict[Any, tuple[bytes, bytes]] = fields[3]  # Of the head, and of the whole.
        self.needs: dict[str, set[Any]] = fields[4]  # The keys that it links to, by unit.
        self.provides: set[Any] = fields[5]


class _Part:
    """One unit during a build. It has a `compiler` while it is open."""

    def __init__(self, unit: CheckedUnit, record: _Record | None) -> None:
        self.unit = unit
        self.record = record
        self.compiler: UnitCompiler | None = None
        self.digests: dict[Any, tuple[bytes, bytes]] = {}
        self.summaries: dict[Any, bytes] | None = None
        self.sites: dict[str, list[tuple[str, int, str]]] = {}


class Builder:
    def __init__(self, store: Store, interfaces: Interfaces) -> None:
        self._store = store
        self._interfaces = interfaces
        self._parts: dict[str, _Part] = {}
        self._basis: Library | None = None

    def build(self, units: list[CheckedUnit]) -> list[UnitImage]:
        """The images in the order in which they run, starting with one for the Basis."""
        for unit in units:
            fields = self._store.get(CODE, unit.source, unit.occasion)
            part = self._parts[unit.name] = _Part(unit, fields and _Record(fields))
            if part.record is not None and self._holds(part.record, unit):
                part.digests = part.record.digests
            else:
                self._open(part)
        demands: dict[str, set[Any]] = {name: set() for name in (_BASIS, *self._parts)}
        blobs = []
        for name, part in reversed(self._parts.items()):
            record = self._finish(part, demands[name])
            for other, keys in record.needs.items():
                demands[other] |= keys
            blobs.append((name, record.blobs[0]))
        blobs.append((_BASIS, self._basis_blob(demands[_BASIS])))
        store = self._store
        return [UnitImage(name, store.path(blob), store.blob(blob)) for name, blob in blobs[::-1]]

    def _holds(self, record: _Record, unit: CheckedUnit) -> bool:
        if record.stamp != unit.stamp:
            return False
        for name, read in record.read.items():
            other = self._parts.get(name)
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

    def _open(self, part: _Part) -> None:
        from gvm.ir.separate.compiler import UnitCompiler
        from gvm.ir.separate.summaries import Imports

        unit, variables = part.unit, self._interfaces.variables
        progress.note(f"optimising {unit.source}")
        declarations, exported = unit.elaborate()
        imports = Imports(self._library(), self._ask, lambda n: variables[FIRST_SERIAL - n])
        part.compiler, part.digests, part.summaries = UnitCompiler(unit.name, imports), {}, {}
        part.compiler.place(declarations, exported, unit.result, unit.is_library)
        unit.is_new = True

    def _reopen(self, part: _Part) -> None:
        promised, was_new = part.digests, part.unit.is_new
        self._open(part)
        part.unit.is_new = was_new
        for key in promised:
            self._summarise(part, key)
        if part.digests != promised:
            self._store.put(CODE, part.unit.source, part.unit.occasion, None)
            raise ChangedError

    def _ask(self, name: str, key: Any) -> Any:
        part = self._parts[name]
        if key not in part.digests and part.compiler is None:
            self._reopen(part)
        if key not in part.digests:
            self._summarise(part, key)
        if part.summaries is None:
            assert part.record is not None
            part.summaries = marshal.loads(self._store.blob(part.record.blobs[1]))
        return marshal.loads(part.summaries[key])

    def _summarise(self, part: _Part, key: Any) -> None:
        assert part.compiler is not None and part.summaries is not None
        if (answer := part.compiler.answer(key)) is not None:
            summary, sites = answer
            data = part.summaries[key] = marshal.dumps(summary, 2)
            whole = fingerprint(data)
            part.digests[key] = (whole if isinstance(key, int) else fingerprint(summary[0]), whole)
            if sites:
                part.sites[key] = sites

    def _finish(self, part: _Part, demand: set[Any]) -> _Record:
        if part.compiler is None:
            assert part.record is not None
            if demand <= part.record.provides:
                return part.record
            self._reopen(part)
        assert part.compiler is not None
        unit, compiler, part.compiler = part.unit, part.compiler, None
        progress.note(f"compiling {unit.source}")
        program = compiler.close(sorted(demand))
        has_code = program.functions or program.main.body.statements or unit.is_last
        image = with_sites(_emit(program) if has_code else b"", part.sites)
        read: dict[str, dict[Any, bytes]] = {}
        for (name, key), function in compiler.imports.was_read.items():
            is_copied = function is None or function.is_copied
            read.setdefault(name, {})[key] = self._parts[name].digests[key][is_copied]
        needs: dict[str, set[Any]] = {}
        for owner, key in compiler.needs:
            name, key = (owner, key) if isinstance(owner, str) else (_BASIS, (owner, key))
            needs.setdefault(name, set()).add(key)
        blobs = (self._store.add_blob(image), self._store.add_blob(marshal.dumps(part.summaries)))
        fields = (blobs, unit.stamp, read, part.digests, needs, demand)
        self._store.put(CODE, unit.source, unit.occasion, fields)
        return _Record(fields)

    def _basis_blob(self, demand: set[Any]) -> str:
        """Its state must be in one place, so all that any unit needs of it is in one image."""
        (blob,), provides = self._store.get(CODE, _BASIS, 0) or (("",), set())
        if not (blob and demand <= provides):
            from gvm.ir.separate.compiler import BasisCompiler

            program = BasisCompiler(basis_image.library()).close(sorted(demand))
            blob = self._store.add_blob(with_sites(_emit(program), {}))
            self._store.put(CODE, _BASIS, 0, ((blob,), demand))
        return str(blob)


def _emit(program: Program) -> bytes:
    from gvm.vm.emit.emitter import emit

    return emit([program], False)[0]
