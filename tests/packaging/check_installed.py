"""Uses each part of an installed gvm, with no compiler to be found and no checkout in sight.

Run it with the Python that has gvm installed. It needs nothing else, so it can check a new wheel.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
GVM = Path(sys.executable).with_name("gvm")
SCRIPT_HOSTS = {"js": shutil.which("node"), "lua": shutil.which("lua5.4")}
SPINNING = """
    fun spin 0 = () | spin n = spin (n - 1)
    val () = while not (OS.FileSys.access ("stop", [])) do spin 100000
"""


def call(*command, stdin="", status=0):
    process = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)
    assert process.returncode == status, f"{command}\n{process.stdout}{process.stderr}"
    return process.stdout + process.stderr


def gvm(*words, **settings):
    return call(GVM, *words, **settings)


def check_running():
    for backend in ("vm", "reference"):
        assert gvm("run", f"--backend={backend}", "-e", "IntInf.pow (2, 70)") == f"{2**70}\n"
    report = gvm("run", "-e", "1 + hd []", status=1)
    assert "uncaught exception Empty" in report
    assert " at <basis>/" in report
    assert "val it = 42 : int" in gvm("repl", stdin="6 * 7;\n")
    assert gvm("run", "-e", '(_import "abs" : Int32.int -> Int32.int;) ~5') == "5\n"


def check_jit():
    """Where there is one, a hot loop's machine code is installed and then cached."""
    Path("spin.sml").write_text(SPINNING)
    deadline = time.monotonic() + 60
    with subprocess.Popen([GVM, "run", "spin.sml"]) as process:
        try:
            while sys.platform == "linux" and not list(Path().rglob("*-jit")):
                assert time.monotonic() < deadline
                time.sleep(0.02)
        finally:
            Path("stop").touch()
    assert process.returncode == 0


def check_projects():
    Path("map.sml").write_text(
        'val () = print (IntRedBlackMap.lookup (IntRedBlackMap.singleton (1, "one"), 1))'
    )
    Path("map.mlb").write_text(
        "$(SML_LIB)/basis/basis.mlb $(SML_LIB)/smlnj-lib/Util/smlnj-lib.mlb map.sml"
    )
    assert gvm("run", "map.mlb") == "one"
    gvm("check", shutil.copytree(EXAMPLES / "grammar", "grammar") + "/sources.cm")


def check_language_server():
    def framed(**message):
        body = json.dumps({"jsonrpc": "2.0", **message})
        return f"Content-Length: {len(body)}\r\n\r\n{body}".encode()

    document = {"uri": Path("a.sml").absolute().as_uri(), "languageId": "sml", "version": 1}
    with subprocess.Popen([GVM, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(framed(id=1, method="initialize", params={"capabilities": {}}))
        opened = {"textDocument": {**document, "text": "val x = absent"}}
        server.stdin.write(framed(method="textDocument/didOpen", params=opened))
        server.stdin.flush()
        received = b""
        while b"absent" not in received:
            more = server.stdout.read1()
            assert more, received
            received += more
        server.kill()


def check_other_targets():
    Path("answer.sml").write_text("val () = print (Int.toString (6 * 7))")
    for backend, host in SCRIPT_HOSTS.items():
        gvm("build", "answer.sml", f"--backend={backend}", "-o", f"answer.{backend}")
        if host:
            assert call(host, f"answer.{backend}") == "42"
    assert "needs a C compiler" in gvm("run", "--backend=c", "answer.sml", status=2)


def check_python():
    script = "import gvm; assert not gvm.IN_CHECKOUT; print(gvm.Session().eval('[6 * 7]'))"
    assert call(sys.executable, "-c", script) == "[42]\n"


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # With GVM_VERIFY_IR, a JIT that fails says why.
        os.environ.update(PATH=folder, XDG_CACHE_HOME=f"{folder}/cache", GVM_VERIFY_IR="1")
        for name in ("CC", "PYTHONPATH"):
            os.environ.pop(name, None)
        for name, check in globals().items():
            if name.startswith("check_"):
                check()
                print(name, "passed", flush=True)


if __name__ == "__main__":
    main()
