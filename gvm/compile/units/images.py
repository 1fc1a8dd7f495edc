"""A unit's image as the cache keeps it, followed by the places of the code that others copied."""

from __future__ import annotations

import marshal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.vm.outcome import Frame

_LENGTH_BYTES = 4


def with_sites(image: bytes, sites: dict[str, list[tuple[str, int, str]]]) -> bytes:
    """A machine ignores what follows an image. See ir/separate/summaries.py for the `sites`."""
    return image + marshal.dumps(sites) + len(image).to_bytes(_LENGTH_BYTES, "little")


class UnitImage:
    __slots__ = ("data", "name", "path")

    def __init__(self, name: str, path: str, data: bytes) -> None:
        self.name = name
        self.path = path
        self.data = data

    @property
    def code_bytes(self) -> int:
        return int.from_bytes(self.data[-_LENGTH_BYTES:], "little")

    def sites(self) -> dict[str, list[tuple[str, int, str]]]:
        return dict(marshal.loads(memoryview(self.data)[self.code_bytes :]))


def locate(trace: list[Frame], units: list[UnitImage]) -> None:
    """Give the frames of code that was copied from another unit their places in its source."""
    by_name = {unit.name: unit for unit in units}
    tables = {}
    for frame in trace:
        while "\0" in frame.file:
            name, key = frame.file.split("\0")
            if name not in tables:
                tables[name] = by_name[name].sites()
            frame.file, frame.offset, frame.function = tables[name][key][frame.offset]
