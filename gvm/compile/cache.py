"""Keeps compiled programs in the user's cache folder, so that a second run skips the compiler.

An entry is named by a digest of the request and of gvm itself, and lists whatever else the compiler
learnt. It carries a checksum and appears by a rename, so a reader needs no lock. The cache is only
an optimisation: whatever goes wrong with it counts as a miss.
"""

from __future__ import annotations

import marshal
import os

from gvm import built
from gvm.frontend.digest import digest  # hashlib would load OpenSSL.
from gvm.program import CompiledProgram, Inputs, Request

_DIGEST_BYTES = 24
# Entries are spread over folders that are trimmed one at a time, which keeps a write quick.
FOLDERS = 64
MAX_FOLDER_ENTRIES = 64
MAX_FOLDER_BYTES = 4 << 20
MACHINE_CODE_SUFFIX = "-jit"
_LONG_RUN_SUFFIX = "-long"


def folder() -> str:
    home = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(home):  # The XDG specification says to ignore a relative path.
        home = os.path.expanduser("~/.cache")
    return os.path.join(home, "gvm")


def entry_path(request: Request, variant: str = "") -> str | None:
    """Where the request's entry belongs; None if a file is missing, or is a pipe."""
    try:
        files = [
            (file, _digest_file(file)) if isinstance(file, str) else (file.name, file.data)
            for file in request.files
        ]
        # An entry is valid in any folder that passes its checks. This only keeps apart the entries
        # of like-named programs, and lets one that is named in full be run from anywhere.
        is_placed = files and all(os.path.isabs(name) for name, _ in files)
        place = "" if is_placed else os.getcwd()
    except OSError:
        return None
    identity = built.read("identity")
    options = dict(vars(request.options))
    if options["warnings"] == "all":  # It differs from "new" only in what is shown of an entry.
        options["warnings"] = "new"
    facts = (identity, place, files, request.expression, ascii(options))
    # Later versions of marshal depend on reference counts.
    key = _digest(marshal.dumps((facts, variant, request.is_profiled), 2))
    return os.path.join(folder(), f"{key[0] % FOLDERS:02}", key.hex())


def load(path: str, request: Request, accepts_units: bool = False) -> CompiledProgram | None:
    """The entry, if it is whole and still valid. Its warnings come only with `--warnings=all`."""
    payload = read_checked(path)
    if payload is None:
        return None
    inputs = Inputs()
    images, warnings, digests, units, *rest = marshal.loads(payload)
    inputs.texts, inputs.observations, inputs.imports = rest
    if units and not accepts_units:
        return None
    try:
        for name, expected in digests.items():
            inputs.files[name] = _read_regular_file(name)
            if _digest(inputs.files[name]) != expected:
                return None
    except OSError:
        return None
    if not inputs.observations_hold():
        return None
    program = CompiledProgram(images, warnings if request.options.warnings == "all" else [], inputs)
    if units and not _load_units(program, units):
        return None
    _touch(path)
    return program


def _load_units(program: CompiledProgram, units: list[tuple[str, str]]) -> bool:
    from gvm.compile.units.images import UnitImage

    place = folder()
    for name, blob in units:
        path = os.path.join(place, blob)
        if (data := read_blob(path)) is None:
            return False
        program.units.append(UnitImage(name, path, data))
    _touch(os.path.dirname(path))
    return True


def note_long_run(entry: str) -> None:
    write_checked(entry + _LONG_RUN_SUFFIX, b"")


def take_long_run(entry: str) -> bool:
    """Has there been one since the entry was written? Only one caller is told so."""
    try:
        os.unlink(entry + _LONG_RUN_SUFFIX)
    except OSError:
        return False
    return True


def _touch(path: str) -> None:
    try:
        os.utime(path)
    except OSError:
        pass


def read_checked(path: str) -> bytes | None:
    """What `write_checked` wrote there, unless it is damaged."""
    try:
        with open(path, "rb") as file:
            checksum, payload = file.read(_DIGEST_BYTES), file.read()
    except OSError:
        return None
    return payload if checksum == _checksum(path, payload) else None


def write_checked(path: str, payload: bytes) -> None:
    from gvm.compile import outputs

    try:
        outputs.write(path, _checksum(path, payload) + payload)
    except outputs.OutputError:
        pass


def blob_name(data: bytes) -> str:
    """A digest, to tell blobs apart, and then a checksum, which is ten times as quick to test."""
    return _digest(data).hex() + _crc(data)


def read_blob(path: str) -> bytes | None:
    """A file that is named by `blob_name`, unless it is damaged."""
    try:
        with open(path, "rb", buffering=0) as file:
            data = file.read()
    except OSError:
        return None
    return data if path.endswith(_crc(data)) else None


def _crc(data: bytes) -> str:
    import zlib

    return f"-{len(data):x}-{zlib.crc32(data):08x}"


class MachineCode:
    """What the JIT has made of an image. It lies beside the image's entry, or else its blob."""

    def __init__(self, entry: str, image: bytes | None) -> None:
        """A blob's name stands for its `image`."""
        self._entry, self._path, self._image = entry, entry + MACHINE_CODE_SUFFIX, image

    def load(self) -> bytes | None:
        payload = read_checked(self._path)
        if payload is None or not payload.startswith(owner := self._owner()):
            return None
        _touch(self._path)
        return payload[len(owner) :]

    def save(self, data: bytes) -> None:
        if self._image is None:
            write_checked(self._path, data)
        else:
            _write(self._path, self._owner() + data, self._entry)

    def _owner(self) -> bytes:
        return b"" if self._image is None else _digest(self._image)


def touch_companion(path: str) -> bytes | None:
    """Mark a file that lies beside an entry as used, and give its digest."""
    try:
        os.utime(path)
        return _digest_file(path)
    except OSError:
        return None


def make_folder(path: str) -> bool:
    """Can the entry `path` be written?"""
    try:
        os.makedirs(folder(), mode=0o700, exist_ok=True)
        os.makedirs(os.path.dirname(path), exist_ok=True)
    except OSError:
        return False
    return os.access(os.path.dirname(path), os.W_OK)


def save(path: str, program: CompiledProgram, companion: str = "") -> None:
    """A `companion` is a built executable or script, whose digest stands in for the bytecode."""
    inputs = program.inputs
    if not inputs.is_repeatable:
        return
    take_long_run(path)
    if companion:
        program.images = (touch_companion(companion) or b"", b"")
    digests = {name: _digest(data) for name, data in inputs.files.items()}
    place = folder() + os.sep
    units = [(unit.name, unit.path.removeprefix(place)) for unit in program.units]
    rest = (inputs.texts, inputs.observations, inputs.imports)
    _write(
        path, marshal.dumps((program.images, program.warnings, digests, units, *rest)), companion
    )


def _write(path: str, payload: bytes, spared: str) -> None:
    try:
        make_folder(path)
        _make_room(os.path.dirname(path), _DIGEST_BYTES + len(payload), spared)
    except OSError:
        return
    write_checked(path, payload)


def _make_room(place: str, size: int, spared: str) -> None:
    """Drop the least recently used entries, and with them the drafts of killed runs."""
    from gvm.compile import outputs

    with os.scandir(place) as listing:
        entries = sorted(listing, key=lambda entry: -entry.stat().st_mtime_ns)
    for count, entry in enumerate(entries, 2):
        size += entry.stat().st_size
        if (count > MAX_FOLDER_ENTRIES or size > MAX_FOLDER_BYTES) and entry.path != spared:
            (outputs.discard if entry.is_dir() else os.unlink)(entry.path)


def _read_regular_file(path: str) -> bytes:
    if not os.path.isfile(path):
        raise FileNotFoundError(path)
    with open(path, "rb") as file:
        return file.read()


def _digest_file(path: str) -> bytes:
    return _digest(_read_regular_file(path))


def _checksum(path: str, payload: bytes) -> bytes:
    """It covers the name too, so an entry under another's name counts as damaged."""
    return _digest(os.fsencode(os.path.basename(path)) + payload)


def _digest(data: bytes) -> bytes:
    return digest(data, _DIGEST_BYTES)
