"""Every mutant must end in a diagnostic or in bytecode that does what the reference does.

For a long search, which keeps each failure in the current folder:

    python tests/robustness/fuzzing.py SECONDS FIRST_SEED [STEP]
"""

import collections
import itertools
import os
import random
import re
import resource
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

import tangles
from mutants import PROJECT_WORDS, mutate

from gvm.backends.settings import Settings
from gvm.compile import large_stack, pipeline
from gvm.frontend.diagnostics import StaticError
from gvm.gc.registry import BUILT_IN as COLLECTORS
from gvm.program import CompileOptions, Request
from gvm.session import Session
from gvm.session.runner import ImageRunner

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = sorted([*ROOT.glob("tests/golden/**/*.sml"), *ROOT.glob("examples/*.sml")])
PROJECT = {
    "a.sml": b"signature S = sig val x : int end infix 5 ++ structure A : S = struct val x = 1 end",
    "b.sml": b"functor F (X : S) = struct open X val y = x + A.x end",
    "c d.sml": b'structure C = let structure B = F (A) in struct val () = print "c" end end',
    "lib.mlb": b"$(SML_LIB)/basis/basis.mlb a.sml",
    "lib.cm": b"Group (owner.cm) is a.sml : sml (setup: (x y)) ; a comment\n",
    "main.mlb": b"""(* All of it. *) basis one = bas lib.mlb end and two = let lib.cm in bas end end
        local open one two ann "redundantMatch error" "other" in $(HERE)/b.sml end "c d.sml"
        in structure D = C and A signature T = S functor F end""",
    "main.cm": b"""Library (1.0) structure C (source(-) - functor F) group(lib.cm) * signature S
is $/basis.cm lib.cm\n#if defined(GVM) andalso (SIZE_64 + 2 * 3 div 1 >= 7 orelse not 0 = 1)
  "c d.sml" $HERE/b.sml\n#elif NEW_CM\n#error no\n#else\n  lib.mlb\n#endif\n""",
    "main.sml": b'use "a.sml"; val _ = use "b.sml"; use "c d.sml"',
}
# A mutant that can touch files, or see the clock or the heap, is compiled but not run.
_NOT_RUN = re.compile(rb"OS\b|Posix|BinIO|open(Out|App)|Unsafe|_import|Time|Date|Gc")
_LIMITS = {"max_heap": 64 << 20, "max_stack": 16 << 20}
TANGLE_PERIOD = 100  # Seeds that this divides give a whole new program instead of a mutant.
_RUN_SECONDS = 2
_COMPILE_SECONDS = 20
_OUTPUT_BYTES = 16 << 20


def write_mutant(seed, folder):
    """The file to compile, and the one that was damaged."""
    chance, path = random.Random(seed), folder / "mutant.sml"
    if seed % TANGLE_PERIOD == 0:
        path.write_text(tangles.generate(seed))
        return path, path
    if chance.random() < 0.4:
        for name, text in PROJECT.items():
            (folder / name).write_bytes(text)
        main = chance.choice(["main.mlb", "main.cm"] * 3 + ["main.sml"])
        name = chance.choice([main] * 8 + list(PROJECT))
        (folder / name).write_bytes(mutate(PROJECT[name], chance, PROJECT_WORDS * 3))
        return folder / main, folder / name
    path.write_bytes(mutate(chance.choice(PROGRAMS).read_bytes(), chance))
    return path, path


def compile_mutant(path):
    """The request and its bytecode, or None after a diagnostic."""
    request = Request(
        [str(path)], options=CompileOptions(path_variables={"HERE": str(path.parent)})
    )
    try:
        return request, large_stack.call(lambda: pipeline.compile_program(request))
    except StaticError as error:
        assert "error: " in str(error)
        return None


def observe(run):
    """What a run prints and how it ends, in a child process; None if it met a limit."""
    with tempfile.TemporaryFile() as output:
        child = os.fork()
        if child == 0:
            try:
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                os.dup2(output.fileno(), 1)
                resource.setrlimit(resource.RLIMIT_FSIZE, (_OUTPUT_BYTES, _OUTPUT_BYTES))
                signal.signal(signal.SIGPROF, signal.SIG_DFL)
                signal.setitimer(signal.ITIMER_PROF, _RUN_SECONDS)
                outcome = run()
                if os.fstat(1).st_size >= _OUTPUT_BYTES:
                    os._exit(3)
                os.write(1, f"\n{outcome.kind} {outcome.exception_name}".encode())
                os._exit(3 if outcome.kind in ("heap", "stack") else 0)
            except BaseException:
                os.write(1, traceback.format_exc().encode())
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        output.seek(0)
        printed = output.read()
    assert status in (0, 3, -signal.SIGPROF), f"status {status}: {printed[-2000:]}"
    return printed if status == 0 else None


class Fuzzer:
    def __init__(self, folder):
        self.folder = folder
        self.reference = Session(Settings(backend="reference", **_LIMITS))

    def try_seed(self, seed):
        """Says how far the mutant got."""
        main, self.damaged = write_mutant(seed, self.folder)
        compiled = compile_mutant(main)
        if compiled is None:
            return "refused"
        request, program = compiled
        if any(map(_NOT_RUN.search, program.inputs.files.values())):
            return "compiled"
        collector = random.Random(seed).choice(COLLECTORS)
        settings = Settings(collector=collector, stress=seed % TANGLE_PERIOD == 0, **_LIMITS)
        actual = observe(lambda: _run_and_close(ImageRunner(program, settings)))
        expected = actual and observe(
            lambda: _run_and_close(self.reference, self.reference.check(request))
        )
        if expected is None:
            return "stopped"
        assert actual == expected, "the VM and the reference disagree"
        return "compared"


def _run_and_close(runner, *unit):
    outcome = runner.run(*unit)
    runner.close()
    return outcome


def search(seconds, first_seed, step=1):
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    counts, end = collections.Counter(), time.monotonic() + seconds
    with tempfile.TemporaryDirectory() as folder:
        fuzzer = Fuzzer(Path(folder))
        for seed in itertools.count(first_seed, step):
            if time.monotonic() > end:
                break
            Path("latest-seed").write_text(f"{seed} {dict(counts)}\n")
            signal.setitimer(signal.ITIMER_PROF, _COMPILE_SECONDS)  # A hang ends the search.
            try:
                counts[fuzzer.try_seed(seed)] += 1
            except Exception:
                counts["failed"] += 1
                Path(f"{seed}{fuzzer.damaged.suffix}").write_bytes(fuzzer.damaged.read_bytes())
                Path(f"{seed}.log").write_text(traceback.format_exc())
    print(dict(counts))
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(search(*map(int, sys.argv[1:])))
