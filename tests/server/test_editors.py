"""The set-ups in editors/, in the real editors."""

import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from support import COMMAND, ROOT, program

HERE = Path(__file__).parent
SERVER = [json.dumps(word) for word in [*COMMAND, "lsp"]]
FILES = {
    "a.mlb": "$(SML_LIB)/basis/basis.mlb shape.sml main.sml\n",
    "shape.sml": "structure Shape = struct\n  (* In metres. *)\n  val side = 2\nend\n",
    "main.sml": 'val s = "é😀" val area = Shape.side * true\n',
}


def neovim():
    choice = f"lua vim.g.gvm_command = {{{', '.join(SERVER)}}}"
    options = ["--headless", "-n", "-i", "NONE", "--cmd", choice]
    setup = ROOT / "editors/neovim/gvm.lua"
    return [program("nvim"), *options, "-u", setup, "-S", HERE / "drive_neovim.lua"]


def emacs():
    choice = f"(progn (package-initialize) (setq gvm-command '({' '.join(SERVER)})))"
    setup = ROOT / "editors/emacs/gvm.el"
    return [
        program("emacs"),
        "--batch",
        "--eval",
        choice,
        "-l",
        setup,
        "-l",
        HERE / "drive_emacs.el",
    ]


@pytest.mark.parametrize("editor", [neovim, emacs])
def test_a_session(tmp_path, monkeypatch, editor):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    subprocess.run(editor(), cwd=tmp_path, stdin=subprocess.DEVNULL, timeout=300, check=True)
    assert (tmp_path / "seen").read_text().splitlines() == ["true", "In metres.", "edge"]
    for name, text in FILES.items():
        expected = text.replace("side", "edge").replace("true", "1")
        assert (tmp_path / name).read_text("utf-8") == expected


def test_the_vs_code_extension_packages(tmp_path):
    folder = shutil.copytree(ROOT / "editors/vscode", tmp_path / "vscode")
    for words in ("install --ignore-scripts --no-audit --no-fund", "run package"):
        subprocess.run([program("npm"), *words.split()], cwd=folder, timeout=500, check=True)
    subprocess.run([program("node"), "--check", "extension.js"], cwd=folder, check=True, timeout=60)
    with zipfile.ZipFile(folder / "gvm.vsix") as package:
        manifest = json.loads(package.read("extension/package.json"))
        (language,), (grammar,) = map(manifest["contributes"].get, ("languages", "grammars"))
        for name in (language["configuration"], grammar["path"]):
            assert json.loads(package.read(f"extension/{name[2:]}"))
        assert f"extension/{manifest['main'][2:]}" in package.namelist()
        assert "extension/node_modules/vscode-languageclient/node.js" in package.namelist()
