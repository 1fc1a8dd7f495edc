"""After any edits, and whatever has happened to the cache, a result equals a whole program's."""

import os
import random
import signal
import sys
from pathlib import Path

import pytest
from random_projects import FORMS, Project
from unit_support import SEEDS, check, run

from gvm.compile import cache


def cached_files():
    return sorted(path for path in Path(cache.folder()).rglob("*") if path.is_file())


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("form", FORMS)
def test_edits(form, seed, capfd):
    chance = random.Random(f"{form} {seed}")
    project, finished = Project(chance, form), 0
    for step in range(11):
        files = project.write()
        if chance.random() < 0.2:
            assert check(files, True) == check(files, False), step
        expected = run(files, capfd, False)
        assert run(files, capfd, True) == expected, step
        finished += isinstance(expected, tuple)
        if step and isinstance(expected, list):
            project.undo()
        project.edit()
    assert finished > 4
    assert any(path.name == "manifest" for path in cached_files())


def damage(path, chance):
    data = path.read_bytes()
    at = chance.randrange(len(data))
    kind = chance.randrange(5)
    if kind == 0:
        path.unlink()
    elif kind == 1:
        path.write_bytes(data[:at])
    elif kind == 2:
        path.write_bytes(data + b"\0")
    elif kind == 3:
        path.write_bytes(chance.choice(cached_files()).read_bytes())
    else:
        path.write_bytes(data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :])


@pytest.mark.parametrize("seed", SEEDS)
def test_damage(seed, capfd):
    chance = random.Random(seed)
    project = Project(chance, "mlb")
    run(project.write(), capfd, True)
    for step in range(10):
        files = [path for path in cached_files() if path.stat().st_size]
        for path in chance.sample(files, chance.choice([1, 3, 20])):
            damage(path, chance)
        if step % 2:
            project.edit()
        files = project.write()
        assert run(files, capfd, True) == run(files, capfd, False), step


def run_until_killed(files, capfd, changes):
    """A child compiles, and is killed just before it makes one more change to the file system."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] != 0
    try:

        def count(event, arguments):
            nonlocal changes
            is_write = event == "open" and arguments[2] & os.O_CREAT
            if is_write or event in ("os.rename", "os.remove", "os.rmdir"):
                changes -= 1
                if changes < 0:
                    if is_write:  # It has made the file, but not filled it.
                        changes = 2
                        Path(arguments[0]).write_bytes(b"")
                    os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(count)
        run(files, capfd, True)
    finally:
        os._exit(0)


@pytest.mark.parametrize("seed", SEEDS)
def test_kills(seed, capfd):
    chance = random.Random(seed)
    project, kills = Project(chance, "cm"), 0
    for step in range(8):
        kills += run_until_killed(project.write(), capfd, step)
        capfd.readouterr()
        if step % 2:
            project.edit()
        files = project.write()
        assert run(files, capfd, True) == run(files, capfd, False), step
        project.edit()
    assert kills > 3
