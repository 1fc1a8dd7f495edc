"""Fits the images of a project that was built in units to a session's machine."""

from __future__ import annotations

from gvm.ir.separate.compiler import FIRST_SHARED_SYMBOL, shared_symbol
from gvm.ir.separate.joining import JoinedUnit, Load, place_of
from gvm.vm.relocation import relocated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.compile.units.images import UnitImage
    from gvm.compile.units.sessions import BuiltProject
    from gvm.ir.compiler import Compiler
    from gvm.ir.separate.joining import SessionLibrary
    from gvm.session.retention import Retention


class Joiner:
    """Each load takes new symbols, so what was compiled against an earlier load keeps to that."""

    def __init__(
        self,
        project: BuiltProject,
        compiler: Compiler,
        library: SessionLibrary,
        retention: Retention,
    ) -> None:
        self._project = project
        self._symbols = compiler.symbols
        self._library = library
        self._retention = retention
        self._libraries = Load()

    def library_images(self) -> list[bytes]:
        """The session must by now have run what the project needs of the Basis."""
        load = self._libraries
        load.units |= self._project.session.joined
        for earlier in {unit.load for unit in load.units.values()}:
            load.symbols |= earlier.symbols
        for place in self._project.basis_places:
            var = self._library.variable(place)
            code = self._symbols.codes.get(var)
            symbol = self._symbols.globals[var] if code is None else code.function.symbol
            load.symbols[shared_symbol(place)] = symbol
        return self._join(load, self._project.library_images)

    def own_images(self) -> list[bytes]:
        """The library images must by now have run."""
        project, libraries, load = self._project, self._libraries, Load()
        project.adopt_libraries({i.name: libraries.units[i.name] for i in project.library_images})
        load.units, load.symbols = dict(libraries.units), dict(libraries.symbols)
        first = self._symbols.count
        images = self._join(load, project.own_images)
        for serial, (name, number) in project.exports.items():
            self._library.exports[serial] = (load.units[name], number)
        symbols = list(range(first, self._symbols.count))
        self._retention.note_load(load, symbols, sum(map(len, images)))
        return images

    def _join(self, load: Load, images: list[UnitImage]) -> list[bytes]:
        for image in images:
            summaries = self._project.summaries[image.name]
            load.units[image.name] = JoinedUnit(load, image.name, summaries, image.sites())
        return [self._relocated(load, image) for image in images if image.code_bytes]

    def _relocated(self, load: Load, image: UnitImage) -> bytes:
        private: dict[int, int] = {}

        def symbol_for(symbol: int) -> int:
            table = load.symbols if symbol >= FIRST_SHARED_SYMBOL else private
            if symbol not in table:
                table[symbol] = self._symbols.fresh()
            return table[symbol]

        return relocated(image.data, symbol_for, lambda place: place_of(place, load))
