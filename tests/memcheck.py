"""Runs the golden programs under valgrind: `python tests/memcheck.py [--gc-stress] [COLLECTOR...]`.

The programs are compiled first and then share one process, which spares valgrind the compiler.
Every other run is profiled, so that the code behind heap reports is checked too.
"""

import marshal
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from gvm.backends.settings import Settings
from gvm.gc.registry import BUILT_IN

PROGRAMS = sorted(Path(__file__).resolve().with_name("golden").rglob("*.sml"))


def check(words):
    from gvm.program import Request
    from gvm.session.runner import compiled

    Settings().open_machine().close()  # Builds it, if that is needed.
    programs = {
        str(path): compiled(Request([str(path)]), use_cache=False, names_roots=True).images
        for path in PROGRAMS
        if path.with_suffix(".out").exists()
    }
    suppressions = f"--suppressions={Path(__file__).with_suffix('.supp')}"
    command = ["valgrind", "--quiet", "--error-exitcode=1", suppressions]
    command += [sys.executable, __file__, "--inside"]
    environment = {**os.environ, "PYTHONMALLOC": "malloc"}
    run = subprocess.run([*command, *words], input=marshal.dumps(programs), env=environment)
    return run.returncode


def output_of(images, settings, is_profiled):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        os.chdir(folder)
        os.dup2(output.fileno(), 1)
        machine = settings.open_machine()
        if is_profiled:
            machine.start_profile()
        if machine.run(images[0]).kind == "finished":
            machine.run(images[1])
        machine.heap_profile()
        machine.close()
        output.seek(0)
        return output.read()


def run_all(words):
    programs = marshal.loads(sys.stdin.buffer.read())
    failures = 0
    for turn, collector in enumerate([word for word in words if word[0] != "-"] or BUILT_IN):
        for number, (path, images) in enumerate(programs.items(), turn):
            settings = Settings(collector=collector, stress="--gc-stress" in words)
            settings.program_name = os.fsencode(path)
            output = output_of(images, settings, number % 2)
            # Valgrind's arithmetic always rounds to nearest.
            is_comparable = b"setRoundingMode" not in Path(path).read_bytes()
            if is_comparable and output != Path(path).with_suffix(".out").read_bytes():
                print(f"{path} printed something else with {collector}", file=sys.stderr)
                failures += 1
        print(f"{collector}: ran {len(programs)} programs", file=sys.stderr)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit((run_all if "--inside" in sys.argv else check)(sys.argv[1:]))
