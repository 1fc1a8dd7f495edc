"""Runs random programs on each back end, and shrinks any that differs from the reference.

    python tests/language/differential.py FIRST LAST [--backends=vm,jit,c,lua,luajit,js] [--verify]

Programs are joined into batches, and each batch runs in a fork of this process, which has the
compiler and the reference's Basis loaded. The VM and C take turns with the collectors. `jit` is
the VM with everything compiled, or, in every third batch, a random half of the functions.
"""

import argparse
import os
import random
import signal
import sys
import tempfile
import traceback
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2]))

from random_programs import declarations
from random_types import PRELUDE

from gvm.backends.settings import SCRIPTS, Settings
from gvm.backends.target import target_for
from gvm.compile import building
from gvm.gc.registry import BUILT_IN as COLLECTORS
from gvm.program import Request, Text
from gvm.session import runner
from gvm.session.incremental import Session
from gvm.vm.jit.tier import Tier

SECONDS_FOR_A_BATCH = 300


def in_child(work):
    """The exit status and the output of a process that does `work`."""
    with tempfile.TemporaryFile() as output:
        child = os.fork()
        if child == 0:
            try:
                signal.alarm(SECONDS_FOR_A_BATCH)
                os.dup2(output.fileno(), sys.stdout.fileno())
                os._exit(work().kind != "finished")
            except BaseException:
                traceback.print_exc(limit=-3)
                os._exit(2)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        output.seek(0)
        return status, output.read()


def request_for(texts):
    return Request([Text("random.sml", (PRELUDE + "\n".join(texts)).encode())])


def settings_for(backend, collector, turn):
    if backend == "jit":  # Under stress, machine code leaves every allocation to the interpreter.
        settings = Settings(collector=collector, stress=turn % 3 == 0, jit="eager")
    else:
        stress = backend not in SCRIPTS
        settings = Settings(backend=backend, collector=collector, stress=stress, jit="off")
    settings.is_half_compiled = backend == "jit" and turn % 3 == 1
    return settings


def compile_half(tier, machine, unit):
    """Random functions and blocks, so that the tiers change places at random moments."""
    chance = random.Random(len(unit.image))
    for _ in range(2):
        hot = chance.sample(unit.starts, len(unit.starts) // 3 + 1)
        hot += chance.sample(range(unit.op_count), unit.op_count // 8)
        flags = [chance.random() < 0.8 for _ in range(unit.op_count)]
        tier.compile_now(machine, unit, hot, bytes(flags))


def result_on(settings, texts):
    def ignore(_warning):
        pass

    def execute(path):
        if settings.backend == "vm":
            if settings.is_half_compiled:
                Tier.compile_all = compile_half
            return runner.prepare(request_for(texts), settings, False, ignore).run()
        building.build(request_for(texts), settings, path, ignore)
        command, variables = target_for(settings.backend).invocation(path, settings)
        return os.execve(command[0], command, os.environ | variables)

    with tempfile.TemporaryDirectory() as folder:
        return in_child(lambda: execute(f"{folder}/program"))


def shrink(parts, fails):
    """Drop ever shorter runs of parts, for as long as what is left fails."""
    size = len(parts) // 2
    while size:
        for start in reversed(range(0, len(parts), size)):
            rest = parts[:start] + parts[start + size :]
            parts = rest if fails(rest) else parts
        size //= 2
    return parts


class Oracle:
    def __init__(self):
        self.session = Session(Settings(backend="reference"))
        runner.compiled(request_for([]), use_cache=False)  # So that no child imports the compiler.

    def result(self, texts):
        return in_child(lambda: self.session.run(self.session.check(request_for(texts))))

    def refutes(self, settings, texts):
        expected = self.result(texts)
        return expected[0] == 0 and result_on(settings, texts) != expected

    def smallest_failure(self, settings, programs):
        with open(os.devnull, "w") as nowhere:  # Most attempts do not compile.
            os.dup2(nowhere.fileno(), sys.stderr.fileno())
        programs = shrink(programs, lambda rest: self.refutes(settings, joined(rest)))
        return shrink(joined(programs), lambda rest: self.refutes(settings, rest))


def joined(programs):
    return [text for program in programs for text in program]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("first", type=int)
    parser.add_argument("last", type=int)
    parser.add_argument("--backends", default="vm,jit,c,lua,luajit,js")
    parser.add_argument("--size", type=int, default=4, help="declarations in a program")
    parser.add_argument("--depth", type=int, default=3, help="of an expression")
    parser.add_argument("--batch", type=int, default=50, help="programs in a batch")
    parser.add_argument("--verify", action="store_true", help="check the IR after each pass")
    options = parser.parse_args()
    backends = options.backends.split(",")
    changes_rounding = not set(backends) & set(SCRIPTS)  # No script host has rounding modes.
    if options.verify:
        os.environ["GVM_VERIFY_IR"] = "1"
    oracle = Oracle()
    for turn, start in enumerate(range(options.first, options.last + 1, options.batch)):
        seeds = range(start, min(start + options.batch, options.last + 1))
        programs = [declarations(s, options.size, options.depth, changes_rounding) for s in seeds]
        expected = oracle.result(joined(programs))
        assert expected[0] == 0 and expected[1], f"the reference fails on the batch from {start}"
        for backend in backends:
            collector = COLLECTORS[turn % len(COLLECTORS)]
            settings = settings_for(backend, collector, turn)
            if result_on(settings, joined(programs)) != expected:
                print(f"(* Seeds {start} to {seeds[-1]}: --backend={backend} --gc={collector} *)")
                sys.stdout.flush()
                print(PRELUDE + "\n".join(oracle.smallest_failure(settings, programs)))
                return 1
    print(f"{options.last + 1 - options.first} programs agree on {options.backends}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
