"""Loads what the build made of the Basis library. Each part is read only when it is needed."""

from __future__ import annotations

import marshal
import os

import gvm
from gvm import built

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.frontend.statics.loading import SavedBasis
    from gvm.frontend.typed import Declaration
    from gvm.ir.library import Library

FOLDER = os.path.join(gvm.__path__[-1], "basis")
# Stands for FOLDER in the names of sources, so that built files do not depend on where gvm lies.
SOURCE_PREFIX = "<basis>/"

_images: dict[str, memoryview] = {}  # For all sessions to share.


def _image(name: str) -> memoryview:
    if name not in _images:
        _images[name] = built.mapped(name)
    return _images[name]


def fixities() -> dict[str, int]:
    table: dict[str, int] = marshal.loads(built.read("fixities"))
    return table


def environment() -> SavedBasis:
    from gvm.frontend.statics.loading import SavedBasis

    return SavedBasis(_image("environment"))


def library() -> Library:
    from gvm.ir.library import Library

    return Library(_image("library"))


def declarations() -> list[Declaration]:
    import pickle

    typed: list[Declaration] = pickle.loads(built.read("declarations"))
    return typed


def source_text(name: str) -> bytes | None:
    """None if `name` is not that of a source of the Basis or of a built-in library."""
    folder, _, path = name.partition("/")
    if folder not in ("<basis>", "<lib>"):
        return None
    with open(os.path.join(gvm.__path__[-1], folder.strip("<>"), path), "rb") as file:
        return file.read()
