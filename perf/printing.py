"""Times a flood of short lines into a pipe beside Poly/ML. Each figure is the best CPU time."""

from __future__ import annotations

import tempfile
from pathlib import Path

from gvm.perf import harness
from gvm.perf.measure import environment

_LINES = 500_000
_PROGRAM = """
val () = TextIO.StreamIO.setBufferMode (TextIO.getOutstream TextIO.stdOut, IO.{mode})
fun flood 0 = TextIO.flushOut TextIO.stdOut
  | flood n = ({write}; flood (n - 1))
val () = flood {lines}
"""
_OUTPUT = 'TextIO.output (TextIO.stdOut, "a short line\\n")'
_WAYS = {
    "`print`": ("LINE_BUF", 'print "a short line\\n"'),
    "`TextIO.output`": ("LINE_BUF", _OUTPUT),
    "`TextIO.output` with `IO.BLOCK_BUF`": ("BLOCK_BUF", _OUTPUT),
}


def main() -> None:
    runs = harness.parser(__doc__).parse_args().runs
    harness.require("poly")
    table = harness.Table(f"{_LINES:,} lines", "Poly/ML, ms", "VM, ms", "Native, ms")
    with tempfile.TemporaryDirectory() as folder:
        source, executable = Path(folder, "flood.sml"), f"{folder}/flood"
        for way, (mode, write) in _WAYS.items():
            source.write_text(_PROGRAM.format(mode=mode, write=write, lines=_LINES))
            harness.succeed([*harness.GVM, "build", str(source), "--backend=c", "-o", executable])
            commands = {
                "poly": ["poly", "--script", str(source)],
                "vm": [*harness.GVM, "run", str(source)],
                "native": [executable],
            }
            results = harness.take_turns(commands, runs, environment(Path(folder)))
            table.add(way, *(1000 * harness.least_seconds(each) for each in results.values()))


if __name__ == "__main__":
    main()
