"""What the JIT knows of one unit, and keeps of it from run to run."""

from __future__ import annotations

import marshal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.vm.jit.interface import LoadedUnit, Piece


class Progress:
    def __init__(self, unit: LoadedUnit) -> None:
        self.unit = unit
        self.hot: dict[int, float] = {}  # With the time at which each became so.
        self.taken: set[int] = set()  # The hot ops that have been given to a helper.
        self.earlier_seconds = 0.0  # Of the runs that ended while hot ops lacked code.
        self.has_changed = False  # Since it was saved.
        self._pieces: dict[int, Piece] = {}  # By hot op, the latest last.
        self._ops_run = b""

    def restore(self, saved: bytes, layout: dict[str, int]) -> list[Piece]:
        theirs, pieces, hot, ops_run, seconds = marshal.loads(saved)
        if theirs != (layout, self.unit.shapes):
            return []
        self.hot, self._ops_run, self.earlier_seconds = hot, ops_run, seconds
        return list(pieces)

    def save(self, layout: dict[str, int], seconds: float) -> None:
        if self.unit.cache is not None:
            seconds = 0 if self.is_complete() else self.earlier_seconds + seconds
            parts = (self._current_pieces(), self.hot, self.ops_run(), seconds)
            self.unit.cache.save(marshal.dumps(((layout, self.unit.shapes), *parts)))
        self.has_changed = False

    def add(self, piece: Piece) -> None:
        for op in piece[0]:
            self._pieces.pop(op, None)
            self._pieces[op] = piece
        self.taken.update(piece[0])

    def is_complete(self) -> bool:
        return all(op in self._pieces for op in self.hot)

    def waiting(self) -> list[int]:
        return [op for op in self.hot if op not in self.taken]

    def take(self, ops: list[int]) -> list[int]:
        """An op that is a piece's gap brings the rest of that piece along."""
        self.taken.update(ops)
        fresh = set(ops)
        stale = [piece for piece in self._current_pieces() if not fresh.isdisjoint(piece[-1])]
        return [*(op for piece in stale for op in piece[0]), *ops]

    def ops_run(self) -> bytes:
        """A flag for each op that this run or an earlier one has reached."""
        flags = self.unit.ops_run()
        both = int.from_bytes(flags, "little") | int.from_bytes(self._ops_run, "little")
        return both.to_bytes(len(flags), "little")

    def _current_pieces(self) -> list[Piece]:
        return list({id(piece): piece for piece in self._pieces.values()}.values())


def progress_of(unit: LoadedUnit) -> Progress:
    if not isinstance(unit.progress, Progress):
        unit.progress = Progress(unit)
    return unit.progress
