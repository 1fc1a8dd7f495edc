"""Fits an image that was compiled apart to a machine that has symbols of its own."""

from __future__ import annotations

import marshal
from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Place = tuple[str, int, str]  # A file, an offset and a function.

_SITE_NUMBERS = 5  # See image.py for the layout.


def relocated(
    image: bytes, symbol_for: Callable[[int], int], place_for: Callable[[Place], Place]
) -> bytes:
    """`place_for` is asked about each site whose file has a zero in its name."""
    (
        *code,
        functions,
        defined,
        cells,
        written,
        shapes,
        sites,
        texts,
        names,
        origins,
        roots,
        arities,
    ) = marshal.loads(image)
    functions, written = list(map(symbol_for, functions)), list(map(symbol_for, written))
    cells = [symbol_for(cell) if isinstance(cell, int) and cell >= 0 else cell for cell in cells]
    defined, names, origins, arities = [
        {symbol_for(symbol): fact for symbol, fact in table.items()}
        for table in (defined, names, origins, arities)
    ]
    roots = {key if key >= 0 else ~symbol_for(~key): held for key, held in roots.items()}
    sites = _moved_sites(sites, texts, place_for)
    links = (functions, defined, cells, written)
    return marshal.dumps((*code, *links, shapes, sites, texts, names, origins, roots, arities))


def _moved_sites(data: bytes, texts: list[str], place_for: Callable[[Place], Place]) -> bytes:
    """Adds to `texts`."""
    moving = {number for number, text in enumerate(texts) if "\0" in text}
    numbers = {text: number for number, text in enumerate(texts)}
    sites = array("i", data)
    for index, file in enumerate(sites[::_SITE_NUMBERS]):
        if file in moving:
            at = index * _SITE_NUMBERS
            name, sites[at + 1], function = place_for((texts[file], sites[at + 1], ""))
            sites[at] = numbers.setdefault(name, len(numbers))
            sites[at + 2] = numbers.setdefault(function, len(numbers))
    texts[:] = numbers
    return sites.tobytes()
