"""Times programs under `gvm debug` beside the plain interpreter. Each figure is the best CPU time.

The debugger compiles its program each time, so no run uses the cache.
"""

from __future__ import annotations

from gvm.perf import harness


def main() -> None:
    options = harness.program_parser(__doc__).parse_args()
    table = harness.Table("Program", "Interpreter, s", "Debugged", "Debugged, `--jit=off`")
    for source in options.programs:
        # The shell gives the debugger its one command, and leaves out the debugger's two lines.
        debug = ["sh", "-c", 'echo run | "$@" | sed "1d; \\$d"', "sh", *harness.GVM, "debug"]
        commands = {
            "interpreter": [*harness.GVM, "run", "--no-cache", "--jit=off", str(source)],
            "debugged": [*debug, str(source)],
            "interpreted": [*debug, "--jit=off", str(source)],
        }
        runs = harness.take_turns(commands, options.runs)
        plain, *debugged = map(harness.least_seconds, runs.values())
        table.add(source.stem, plain, *(seconds / plain for seconds in debugged))
    table.add_mean()


if __name__ == "__main__":
    main()
