"""A request's files, loaded once however often they must be checked."""

from __future__ import annotations

from gvm.compile import basis_image
from gvm.compile.units.loading import OutlineLoader
from gvm.compile.units.store import ChangedError, DamagedError
from gvm.ir.separate.errors import UnsuitedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from gvm.compile.pipeline import FrontEnd
    from gvm.compile.units.front_end import UnitFrontEnd
    from gvm.program import Request

    Result = TypeVar("Result")

# A program is compiled in units if its sources, apart from the largest, have this many bytes. A
# smaller one takes about as long to compile whole as a unit's bookkeeping would save.
LEAST_BYTES = 128 << 10


class Project:
    def __init__(self, front: FrontEnd, request: Request) -> None:
        self.request = request
        self._front = front
        loader = OutlineLoader(front.fixities, request.options, basis_image.fixities())
        self.loaded = [(loader, front.load(request, loader))]  # Emptied, so that trees are freed.
        self.store, self.old_warnings = loader.store(), loader.old_warnings
        self.is_large = sum(sorted(loader.sizes.values())[:-1]) >= LEAST_BYTES

    def in_units(self, attempt: Callable[[], Result | None]) -> Result | None:
        """What `attempt` gives once the store is sound; or None, if units will not do."""
        if not self.is_large:
            return None
        try:
            while True:
                try:
                    return attempt()
                except UnsuitedError:
                    return None
                except DamagedError:
                    self.store.drop_damaged()
                except ChangedError:
                    continue
        finally:
            self.store.save()

    def unit_front_end(self) -> UnitFrontEnd:
        from gvm.compile.units.front_end import UnitFrontEnd
        from gvm.frontend.statics.interfaces import Interfaces

        return UnitFrontEnd(self.store, Interfaces(self._front.saved_basis), self.loaded[0])

    def whole(self) -> FrontEnd:
        """The front end, ready to check the request in one piece."""
        self._front.loaded = self.loaded.pop()
        return self._front
