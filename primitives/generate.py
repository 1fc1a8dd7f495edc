"""`python -m gvm.primitives.generate` copies layout.py into the files that Cython and C read.

Each copy stands between a line `NAME: begin` and a line `NAME: end`, both in comments. The copies
are kept in the source, since a collector plug-in's author reads and cimports those files.
"""

from __future__ import annotations

import re
import textwrap
from pathlib import Path

from gvm.primitives import layout

_ROOT = Path(__file__).resolve().parent.parent
_FILES = (
    *("gc/value.pxd", "gc/collector.pxd", "runtime/native/state.pxd"),
    *("runtime/native/settings.pxd", "backends/c/layout.h"),
)
_REGION = re.compile(r"^( *)(?:#|//) (\w+): begin.*\n((?:.*\n)*?)(?= *(?:#|//) \2: end)", re.M)


def _regions() -> dict[str, str]:
    source = (_ROOT / "primitives/layout.py").read_text("utf-8")
    constants = {match[2]: match[3] for match in _REGION.finditer(source)}
    return constants | {name: fields.lstrip() for name, fields in layout.STRUCTURES.items()}


def _as_cython(text: str) -> str:
    return re.sub(r"\b(Field|Root|Cell|Variable)\*", "Value*", text)


def _as_c(text: str) -> str:
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    return "".join(line + (",\n" if "=" in line else ";\n") for line in lines if line)


def current_texts() -> dict[Path, str]:
    """What each file should hold."""
    regions = _regions()

    def filled(path: Path) -> str:
        spell = _as_c if path.suffix == ".h" else _as_cython
        return _REGION.sub(
            lambda match: (
                match[0].removesuffix(match[3])
                + textwrap.indent(spell(regions[match[2]]), match[1])
            ),
            path.read_text("utf-8"),
        )

    return {_ROOT / name: filled(_ROOT / name) for name in _FILES}


if __name__ == "__main__":
    for file, text in current_texts().items():
        file.write_text(text, "utf-8")
