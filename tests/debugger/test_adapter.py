"""`gvm debug --dap`, with a real client."""

import os
import shlex
import subprocess
from pathlib import Path

from support import COMMAND, gvm, program

HERE = Path(__file__).parent
CLIENT = "@vscode/debugadapter-testsupport@1.68.0"
ENDLESS = 'fun spin n = spin (n + 1)\nval _ = (OS.Process.system "echo child"; spin 0)\n'


def test_sessions_with_the_reference_client(tmp_path):
    install = [program("npm"), "install", "--ignore-scripts", "--no-audit", "--no-fund", CLIENT]
    (tmp_path / "package.json").write_text("{}")
    subprocess.run(install, cwd=tmp_path, timeout=300, check=True)
    adapter, endless = tmp_path / "adapter", tmp_path / "endless.sml"
    adapter.write_text(f"exec {shlex.join(COMMAND)} debug --dap\n")
    endless.write_text(ENDLESS)
    command = [program("node"), HERE / "drive_adapter.js", adapter, HERE / "course.sml", endless]
    env = {**os.environ, "NODE_PATH": str(tmp_path / "node_modules")}
    result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    assert result.stdout.endswith("done\n"), result.stderr


def test_input_that_is_not_the_protocol():
    assert gvm("debug", "--dap") == (0, "", "")
    for text in ("hello\n", "Content-Length: 5\r\n\r\n{", "Content-Length: -1\r\n\r\n"):
        result = gvm("debug", "--dap", stdin=text)
        assert result.status == 2 and "not in the Debug Adapter Protocol" in result.err
