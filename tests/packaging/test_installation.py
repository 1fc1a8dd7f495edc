"""gvm works outside the checkout once installed, and a checkout never runs stale code."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from gvm.buildglue import files, store
from support import ROOT

PIP = [sys.executable, "-m", "pip", "--disable-pip-version-check"]


def call(*command, cwd, status=0):
    """Builds reuse this checkout's finished steps, and see none of its modules."""
    environment = {**os.environ, "GVM_BUILD_STORE": str(store.FOLDER)}
    del environment["PYTHONPATH"]
    process = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert process.returncode == status, process.stdout + process.stderr
    return process.stdout if status == 0 else process.stderr


@pytest.fixture
def clone(tmp_path):
    def left_out(folder, names):
        made = ["build", "dist"] if folder == str(ROOT) else []
        return [*made, *shutil.ignore_patterns(".*", "__pycache__", "*.egg-info")(folder, names)]

    return shutil.copytree(ROOT, tmp_path / "clone", ignore=left_out)


def install_and_use(wheel, clone, tmp_path):
    shutil.rmtree(clone)
    call(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    python, gvm = tmp_path / "venv/bin/python", tmp_path / "venv/bin/gvm"
    call(*PIP, "--python", python, "install", "--no-deps", "--no-index", wheel, cwd=tmp_path)
    assert call(gvm, "run", "-e", "IntInf.pow (2, 70)", cwd=tmp_path) == f"{2**70}\n"
    assert call(gvm, "run", "--backend=c", "-e", "[6 * 7]", cwd=tmp_path) == "[42]\n"
    where = "import gvm.ir.nodes as p, gvm.built as b; print(p.__file__, b.path('libgvm.a'))"
    parser, library = call(python, "-c", where, cwd=tmp_path).split()
    assert parser.endswith(".so")
    assert os.path.exists(library)
    assert list((tmp_path / "venv").rglob("gvm/gc/collector.pxd"))
    assert list((tmp_path / "venv").rglob("gvm/shaders/lexer.wgsl"))


def test_wheel_built_from_the_sdist(clone, tmp_path):
    call(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, cwd=clone)
    [wheel] = tmp_path.glob("*.whl")
    wanted = {
        f"gvm/{path.relative_to(clone)}".replace("gvm/gvm/", "gvm/")
        for folder in ("gvm", *files.FOLDERS)
        for path in (clone / folder).rglob("*.*")
        if path.suffix not in (".pyx", ".pyc")
    }
    install_and_use(wheel, clone, tmp_path)
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    assert [name for name in wanted if not (packages / name).exists()] == []
    (packages / "dependencies.pth").write_text(sysconfig.get_path("platlib"))
    call(tmp_path / "venv/bin/python", ROOT / "tests/packaging/check_installed.py", cwd=tmp_path)


def test_wheel_built_from_a_git_url(clone, tmp_path):
    shutil.copy(ROOT / ".gitignore", clone)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for words in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--no-verify", "-m", "All"]):
        call(*git, *words, cwd=clone)
    options = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]
    call(*PIP, "wheel", *options, f"git+{clone.as_uri()}", cwd=tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    install_and_use(wheel, clone, tmp_path)


def test_edits_in_a_checkout_take_effect_at_once(clone):
    def append(name, text):
        with (clone / name).open("a") as file:
            file.write(text)

    run = [sys.executable, "-m", "gvm", "run", "-e"]
    call(sys.executable, "-m", "gvm.buildglue", cwd=clone)
    assert call(*run, "size (str (chr 65))", cwd=clone) == "1\n"
    (clone / "basis/edit.sml").write_text("fun size (_ : string) = 77")
    append("basis/basis.mlb", "\nedit.sml\n")
    assert call(*run, "size (str (chr 65))", cwd=clone) == "77\n"
    append("frontend/syntax/parser.py", "\nMAX_NESTING = 200\n")
    assert "more than 200 deep" in call(*run, "(" * 300 + "1" + ")" * 300, cwd=clone, status=3)
