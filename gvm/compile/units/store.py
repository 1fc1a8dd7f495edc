"""What is kept of one project between compilations: a folder with a manifest and its blobs.

The manifest has tables of records, by the name of their source. A record's first item names its
blobs, which hold whatever is large or seldom wanted. A blob's name has its checksum. Each record
says what it was made from, and is checked against that when it is used, so any mix of old and new
records is safe, whoever wrote them and wherever a writer was killed.
"""

from __future__ import annotations

import marshal
import os

from gvm import built
from gvm.compile import cache
from gvm.frontend.digest import digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The tables.
OUTLINES = 0
INTERFACES = 1
CODE = 2

MAX_PROJECTS = 64
MAX_BYTES = 1 << 30
_MANIFEST = "manifest"
_DIGEST_BYTES = 16


class DamagedError(Exception):
    """A blob is missing or is not what its name says."""


class ChangedError(Exception):
    """Some kept code has turned out not to hold, after other code was built on it.

    That takes a callee that has become small enough to inline, or a change in whether the program
    polls. The build must start again.
    """


def fingerprint(*facts: Any) -> bytes:
    # Later versions of marshal depend on reference counts.
    return digest(marshal.dumps(facts, 2), _DIGEST_BYTES)


class Store:
    """It is empty until it has been opened."""

    def __init__(self) -> None:
        self.folder = ""
        self._is_on_disk = False
        self._tables: list[dict[str, dict[Any, Any]]] = [{}, {}, {}]
        self._outlines: dict[str, dict[Any, Any]] = {}  # Those that this compilation has used.
        self._new_blobs: dict[str, bytes] = {}
        self._has_changed = False

    def open(self, project: str) -> None:
        """`project` is the path of a file that stands for it."""
        place = "" if os.path.isabs(project) else os.getcwd()
        name = fingerprint(built.read("identity"), place, project).hex()
        self.folder = os.path.join(cache.folder(), "units", name)
        if (saved := cache.read_checked(self.path(_MANIFEST))) is not None:
            self._tables, self._is_on_disk = marshal.loads(saved), True

    def get(self, table: int, source: str, key: object) -> Any:
        record = self._tables[table].get(source, {}).get(key)
        if table == OUTLINES and record is not None:
            self._outlines.setdefault(source, {})[key] = record
        return record

    def put(self, table: int, source: str, key: object, record: Any) -> None:
        """A record of None removes the old one."""
        records = self._tables[table].setdefault(source, {})
        records[key], self._has_changed = record, True
        if record is None:
            del records[key]
        elif table == OUTLINES:
            self._outlines.setdefault(source, {})[key] = record

    def add_blob(self, data: bytes) -> str:
        name = cache.blob_name(data)
        self._new_blobs[name] = data
        return name

    def blob(self, name: str) -> bytes:
        data = self._new_blobs.get(name) or cache.read_blob(self.path(name))
        if data is None:
            raise DamagedError(name)
        return data

    def path(self, blob: str) -> str:
        return os.path.join(self.folder, blob)

    def drop_damaged(self) -> None:
        """Read every blob now, and forget the records whose blobs are not whole."""
        for table, sources in enumerate(self._tables):
            for source, records in sources.items():
                for key, record in list(records.items()):
                    try:
                        self._new_blobs |= {name: self.blob(name) for name in record[0]}
                    except DamagedError:
                        self.put(table, source, key, None)

    def save(self) -> None:
        """As with the rest of the cache, a failure only costs time."""
        if not self._has_changed:
            return
        self._tables[OUTLINES].update(self._outlines)
        self._drop_deleted_sources()
        wanted = {
            name
            for sources in self._tables
            for records in sources.values()
            for record in records.values()
            for name in record[0]
        }
        if not cache.make_folder(self.path(_MANIFEST)):
            return
        try:
            for name in wanted.intersection(self._new_blobs):
                with open(self.path(name), "wb") as file:
                    file.write(self._new_blobs[name])
            cache.write_checked(self.path(_MANIFEST), marshal.dumps(self._tables))
            self._remove_all_but(wanted | {_MANIFEST})
            if not self._is_on_disk:
                _make_room(os.path.dirname(self.folder))
        except OSError:
            pass
        self._has_changed, self._new_blobs = False, {}

    def _drop_deleted_sources(self) -> None:
        """A name in angle brackets is gvm's own. A generator's output is named after its input."""
        for source in {name for table in self._tables for name in table} - self._outlines.keys():
            files = (source, os.path.splitext(source)[0])
            if not (source.startswith("<") or any(map(os.path.exists, files))):
                for table in self._tables:
                    table.pop(source, None)

    def _remove_all_but(self, wanted: set[str]) -> None:
        from gvm.compile import outputs

        for name in os.listdir(self.folder):
            if name.removesuffix(cache.MACHINE_CODE_SUFFIX) not in wanted:
                path = self.path(name)
                (outputs.discard if os.path.isdir(path) else os.unlink)(path)


def _make_room(place: str) -> None:
    """Drop the least recently used projects."""
    from gvm.compile import outputs

    with os.scandir(place) as listing:
        projects = sorted(listing, key=lambda entry: -entry.stat().st_mtime_ns)
    size = 0
    for count, project in enumerate(projects):
        with os.scandir(project.path) as files:
            size += sum(file.stat().st_size for file in files)
        if count >= MAX_PROJECTS or (count and size > MAX_BYTES):
            outputs.discard(project.path)
