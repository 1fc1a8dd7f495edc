"""The latest inputs, kept from one run to the next: a JSON string on each line of a file."""

from __future__ import annotations

import json
import os
from collections.abc import AsyncGenerator, Iterable
from pathlib import Path

from prompt_toolkit.history import History

from gvm.compile import outputs

# The editor copies all of them for each prompt, so their number is bounded.
_KEPT = 1000


class SavedHistory(History):
    """If the file cannot be read or written, the history lasts for one run."""

    def __init__(self) -> None:
        super().__init__()
        folder = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
        self._path = Path(folder, "gvm", "history")
        self._entries = self._read()

    def _read(self) -> list[str]:
        try:
            lines = self._path.read_bytes().splitlines(keepends=True)
            if len(lines) > 2 * _KEPT:
                outputs.write(str(self._path), b"".join(lines[-_KEPT:]))
        except (OSError, outputs.OutputError):
            return []
        return [entry for entry in map(_decoded, lines[-_KEPT:]) if isinstance(entry, str)]

    async def load(self) -> AsyncGenerator[str, None]:
        for entry in self.load_history_strings():
            yield entry

    def load_history_strings(self) -> Iterable[str]:
        return self._entries[::-1]

    def get_strings(self) -> list[str]:
        return self._entries

    def append_string(self, string: str) -> None:
        self._entries = [*self._entries[1 - _KEPT :], string]
        self.store_string(string)

    def store_string(self, string: str) -> None:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._path.open("a", encoding="ascii") as file:
                file.write(json.dumps(string) + "\n")
        except OSError:
            pass


def _decoded(line: bytes) -> object:
    try:
        return json.loads(line)
    except ValueError:
        return None
