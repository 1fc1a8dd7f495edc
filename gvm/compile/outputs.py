"""Writes the files that gvm makes. Each is replaced in one step or not at all."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypeVar

    Made = TypeVar("Made")

_SOURCE_SUFFIXES = (".sml", ".sig", ".fun", ".mlb", ".cm")
_STREAMS = ("/dev/stdout", "/dev/stderr")
_EXECUTABLE = 0o111


class OutputError(Exception):
    """A file must not or cannot be written. The message is for the user."""


def check(path: str, sources: Iterable[str] = ()) -> None:
    """Refuse a name that the user chose, before the long work, if writing would fail or do harm."""
    target = os.path.realpath(path)
    if any(name.lower().endswith(_SOURCE_SUFFIXES) for name in (path, target)):
        raise OutputError(f"the output {path} is named like a source file")
    if not os.path.basename(path) or (os.path.exists(path) and not os.path.isfile(path)):
        raise OutputError(f"the output {path!r} is not an ordinary file")
    if not os.path.isdir(os.path.dirname(target)):
        raise OutputError(f"cannot write {path}: its folder does not exist")
    if not os.access(os.path.dirname(target), os.W_OK):
        raise OutputError(f"cannot write {path}: its folder is read-only")
    if os.path.exists(target):
        for source in filter(os.path.exists, sources):
            if os.path.samefile(source, target):
                raise OutputError(f"the output {path} would overwrite the source {source}")
        if any(os.path.samefile(name, target) for name in filter(os.path.exists, _STREAMS)):
            raise OutputError(f"the output {path} is also the standard output or error")
        if not os.access(target, os.W_OK):
            raise OutputError(f"cannot write {path}: it is read-only")


def write(path: str, data: bytes) -> None:
    def fill(draft: str) -> None:
        with open(draft, "wb") as file:
            file.write(data)

    replace(path, fill)


def replace(path: str, make: Callable[[str], Made]) -> Made:
    """`make` writes a draft with the same base name, alone in a scratch folder.

    A link is followed, and an old file passes on its permissions.
    """
    target = os.path.realpath(path)
    scratch = os.path.join(os.path.dirname(target), f".gvm-{os.urandom(6).hex()}")
    draft = os.path.join(scratch, os.path.basename(path))
    try:
        os.mkdir(scratch, 0o700)
        made = make(draft)
        if os.path.exists(target):
            os.chmod(draft, os.stat(target).st_mode & 0o666 | os.stat(draft).st_mode & _EXECUTABLE)
        os.replace(draft, target)
        os.rmdir(scratch)
        return made
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        discard(scratch)


def discard(scratch: str) -> None:
    """Remove a scratch folder, if it is there."""
    if os.path.exists(scratch):
        import shutil

        shutil.rmtree(scratch, ignore_errors=True)
