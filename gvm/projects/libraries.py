"""Finds the standard libraries: in the user's `SML_LIB` if they are there, or else in `lib/`."""

from __future__ import annotations

import os

import gvm
from gvm.projects.files import Files

FOLDER = os.path.join(gvm.__path__[-1], "lib")
BASIS = "basis/basis"
GENERATOR_LIBRARIES = {
    "ml-yacc": os.path.join(FOLDER, "mlyacc-lib", "mlyacc-lib.mlb"),
    **dict.fromkeys(("ml-ulex", "ml-antlr"), os.path.join(FOLDER, "mllpt-lib", "mllpt-lib.mlb")),
}

_SMLNJ_LIB = """
    Util/smlnj-lib Controls/controls-lib HashCons/hash-cons-lib HTML/html-lib HTML4/html4-lib
    INet/inet-lib JSON/json-lib PP/pp-lib PP/pp-extras-lib Reactive/reactive-lib RegExp/regexp-lib
    SExp/sexp-lib Unix/unix-lib UUID/uuid-lib XML/xml-lib
"""
# Where each library of SML/NJ lies under SML_LIB, less the suffix, by the name of its description.
_LIBRARIES = {
    **{f"{os.path.basename(stem)}.cm": f"smlnj-lib/{stem}" for stem in _SMLNJ_LIB.split()},
    "basis.cm": BASIS,
    "ml-lpt-lib.cm": "mllpt-lib/mllpt-lib",
    "ml-yacc-lib.cm": "mlyacc-lib/mlyacc-lib",
    "cml.cm": "cml/cml",
    "cml-lib.cm": "cml/cml-lib/cml-lib",
    "trace-cml.cm": "cml/cml-lib/trace-cml",
}
# Besides its own name, a library may be reached through one of these.
_STANDARD_ANCHORS = """
    basis cml cml-lib smlnj smlnj-lib smlnj-lib.cm smlnj-tdp SMLNJ-BASIS SMLNJ-LIB SMLNJ-ML-YACC-LIB
"""


def standard_library(anchor: str, rest: str) -> str | None:
    """The place under SML_LIB, less the suffix, of what SML/NJ has at `$anchor/rest`."""
    name = os.path.basename(rest)
    if anchor != name and anchor not in _STANDARD_ANCHORS.split():
        return None
    if (anchor, name) == ("cml", "basis.cm"):
        return "cml/basis"
    if name in _LIBRARIES:
        return _LIBRARIES[name]
    # The rest are SML/NJ's compiler and tools. What gvm has of those is in its Basis.
    return BASIS if anchor in ("smlnj", "smlnj-tdp") else None


def find_library(files: Files, users_folders: list[str], names: list[str]) -> str | None:
    """`names` are the paths under SML_LIB that would do."""
    folders = [*users_folders, FOLDER]
    paths = [files.within(folder, name) for folder in folders for name in names]
    return next(filter(files.exists, paths), None)
