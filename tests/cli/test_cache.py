"""A second run skips the compiler, and the cache never changes what a program does."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from gvm.compile import cache
from gvm.program import CompiledProgram, Inputs, Request
from support import gvm

HELLO = 'val () = print "hello"'


class Folder:
    """A working folder and a cache of its own."""

    def __init__(self, root):
        self.cache = root / "cache"
        self.path = root / "work"
        self.path.mkdir()
        self.write("main.sml", HELLO)

    def write(self, name, text):
        (self.path / name).parent.mkdir(exist_ok=True)
        (self.path / name).write_text(text)

    def run(self, *words, **variables):
        environment = {"XDG_CACHE_HOME": str(self.cache), **variables}
        return gvm("run", *(words or ["main.sml"]), cwd=self.path, env=environment)

    def imports(self, *words):
        result = self.run(*words, PYTHONPROFILEIMPORTTIME="1")
        assert result[:2] == (0, "hello")
        return {line.rpartition("|")[2].strip() for line in result.err.splitlines()}

    def entries(self):
        return [path for path in self.cache.rglob("*") if path.is_file()]


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def test_second_run_imports_no_part_of_the_compiler(folder):
    assert "gvm.frontend.syntax.parser" in folder.imports()
    imported = folder.imports() - {"gvm.frontend", "gvm.frontend.digest"}
    assert not [name for name in imported if name.startswith(("gvm.frontend", "gvm.ir"))]
    assert os.listdir(folder.path) == ["main.sml"]


def test_first_run_imports_no_slow_library(folder):
    folder.run("-e", "0")  # A checkout may have to rebuild itself first.
    imported = folder.imports()
    assert not imported & {"argparse", "dataclasses", "hashlib", "psutil", "rich", "sly"}
    assert not imported & {"enum", "re", "typing"}
    assert not imported & {"gvm.ir.low.spilling", "gvm.ir.low.representations"}
    assert not imported & {"gvm.vm.emit.places", "gvm.vm.emit.root_names"}


def test_a_program_that_is_named_in_full_is_cached_for_every_folder(folder):
    script = str(folder.path / "main.sml")
    folder.write("main.sml", 'use "found.sml";')
    for name, word in [("one", "hello"), ("two", "hello"), ("three", "other")]:
        folder.path = folder.path.with_name(name)
        folder.write("found.sml", f'print "{word}";')
        assert folder.run(script).out == word
    assert len(folder.entries()) == 1


def test_no_cache_neither_reads_nor_writes(folder):
    folder.run("main.sml", "--no-cache")
    assert not folder.cache.exists()
    folder.run()
    assert "gvm.frontend.syntax.parser" in folder.imports("main.sml", "--no-cache")


def test_edit_that_keeps_size_and_time_is_noticed(folder):
    folder.write("main.sml", 'use "a.sml";')
    folder.write("a.sml", 'use "b.sml";')
    for word in ("one", "two", "one"):
        folder.write("b.sml", f'val () = print "{word}"')
        os.utime(folder.path / "b.sml", ns=(0, 0))
        assert folder.run() == (0, word, "")
    (folder.path / "b.sml").unlink()
    assert folder.run().status == 1


def test_new_file_that_hides_another_is_noticed(folder):
    folder.write("sub/start.sml", 'use "main.sml";')
    assert folder.run("sub/start.sml").out == "hello"
    folder.write("sub/main.sml", 'val () = print "nearer"')
    assert folder.run("sub/start.sml").out == "nearer"


def test_path_variables_are_part_of_the_key(folder):
    folder.write("p.mlb", "$(SML_LIB)/basis/basis.mlb $(PLACE)/say.sml")
    for place in ("north", "south"):
        folder.write(f"{place}/say.sml", f'val () = print "{place}"')
    for place in ("north", "south"):
        assert folder.run("p.mlb", PLACE=place).out == place
        assert folder.run("p.mlb", f"--path-var=PLACE={place}").out == place


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data + b"\0",
        lambda data: data.replace(b"hello", b"jello"),
    ],
    ids=["empty", "half", "longer", "altered"],
)
def test_damaged_entry_is_rebuilt(folder, damage):
    folder.run()
    [entry] = folder.entries()
    damaged = damage(entry.read_bytes())
    assert damaged != entry.read_bytes()
    entry.write_bytes(damaged)
    assert folder.run() == (0, "hello", "")
    assert "gvm.frontend.syntax.parser" not in folder.imports()


def test_unusable_cache_folder_is_harmless(folder):
    folder.cache.write_text("a file is in the way")
    assert folder.run() == (0, "hello", "")


def test_relative_cache_home_is_ignored(folder, tmp_path):
    folder.run(XDG_CACHE_HOME="here", HOME=str(tmp_path))
    assert os.listdir(folder.path) == ["main.sml"]
    assert (tmp_path / ".cache/gvm").is_dir()


def test_concurrent_runs_agree(folder):
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: folder.run(), range(16))) == {(0, "hello", "")}
    assert len(folder.entries()) == 1


@pytest.mark.parametrize(
    ("image_bytes", "kept"), [(10, cache.MAX_FOLDER_ENTRIES), (cache.MAX_FOLDER_BYTES // 4, 3)]
)
def test_least_recently_used_entries_go_first(image_bytes, kept, tmp_path):
    program = CompiledProgram((bytes(image_bytes), b""), [], Inputs())
    for number in range(kept + 5):
        cache.save(str(tmp_path / str(number)), program)
        os.utime(tmp_path / str(number), (number, number))
        assert cache.load(str(tmp_path / "0"), Request())
    assert sorted(map(int, os.listdir(tmp_path))) == [0, *range(6, kept + 5)]
