"""Files that give names to folders: MLton's path maps and CM's `pathconfig` files.

Both have a name and a path on each line.
"""

from __future__ import annotations

import os
import re

from gvm.frontend.diagnostics import WARNING, Diagnostic, check_encoding
from gvm.frontend.source import BYTE_ORDER_MARK, Source, Span
from gvm.projects.context import Context

_LINE = re.compile(rb"\S[^\r\n]*")


def read_path_map(context: Context, path: str) -> list[list[str]]:
    """The one or two words of each line."""
    source = context.files.read(path, None)
    check_encoding(source)
    start = len(BYTE_ORDER_MARK) if source.data.startswith(BYTE_ORDER_MARK) else 0
    lines = []
    for line in _LINE.finditer(source.data, start):
        words = line[0].split()
        if len(words) <= 2 and b"\0" not in line[0]:
            lines.append(list(map(os.fsdecode, words)))
        else:
            message = "this line is ignored: it should hold a name and a path, with no other spaces"
            context.warnings.append(Diagnostic(WARNING, Span(source, *line.span()), message))
    return lines


def nearby_maps(context: Context, project: Source, names: tuple[str, ...]) -> list[str]:
    """The files of these names in the project file's folder and those above it, nearest first.

    The search ends at the top of a repository, and passes over another user's files.
    """
    files = context.files
    owner = files.owner(project.name)
    folder, found = files.beside(project, "."), []
    while True:
        paths = [files.within(folder, name) for name in names]
        found += [
            path for path in paths if files.owner(path) == owner and not files.is_folder(path)
        ]
        above = files.within(folder, "..")
        is_root = files.identity(above) == files.identity(folder)
        if is_root or files.exists(os.path.join(folder, ".git")):
            return found
        folder = above
