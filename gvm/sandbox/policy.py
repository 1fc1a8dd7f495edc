"""Which paths a sandboxed program may use."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class Sandbox:
    """Paths are compared after their links are followed. What may be written may be read."""

    def __init__(self, readable: Iterable[str] = (), writable: Iterable[str] = ()) -> None:
        """Raises ValueError unless each path is a folder, or a file that is only to be read."""
        self.writable = [_existing(path) for path in writable]
        self.readable = [*map(_existing, readable), *self.writable]
        for path in self.writable:
            if not os.path.isdir(path):
                raise ValueError(f"cannot allow writing in `{path}`: it is not a folder")

    def may_read(self, path: str) -> bool:
        return is_within(real_path(path), self.readable)

    def may_write(self, path: str) -> bool:
        """Both the name and what it links to must lie inside, and an allowed folder must stay."""
        folder, target = real_path(os.path.dirname(path.rstrip("/")) or "."), real_path(path)
        return (
            is_within(folder, self.writable)
            and is_within(target, self.writable)
            and target not in self.writable
        )


def is_within(path: str | None, places: Iterable[str]) -> bool:
    return path is not None and any(os.path.commonpath([path, each]) == each for each in places)


def real_path(path: str) -> str | None:
    """None if the system might reach another place than this would, as for a very long path."""
    try:
        try:
            return os.path.realpath(path, strict=True)
        except (FileNotFoundError, NotADirectoryError):
            return os.path.realpath(path)
    except (OSError, ValueError):
        return None


def _existing(path: str) -> str:
    try:
        return os.path.realpath(path, strict=True)
    except OSError as error:
        raise ValueError(f"cannot allow `{path}`: {error.strerror}") from None
