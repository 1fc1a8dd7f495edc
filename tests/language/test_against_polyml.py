"""Poly/ML confirms the expected output of every golden program that it accepts."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

from support import ROOT, program

GOLDEN = ROOT / "tests/golden"
NOT_ACCEPTED = 2  # The status of polyml.sml for an extension or a structure that Poly/ML lacks.
# What Poly/ML 5.7.1 does instead.
DIFFERENT = {
    "basis/array": "raises Overflow for Subscript",
    "basis/list": "raises Overflow for Subscript",
    "basis/vector": "raises Overflow for Subscript",
    "basis/bin_io_positions": "starts a file that is opened to append at position 0",
    "basis/escapes": "leaves the formatting escapes after a scanned character",
    "basis/number_scanning": "scans `.` as a real, but not `inf` or `nan`",
    "basis/os_path": "drops a last `..` in getParent",
    "basis/posix_files": "stops with an exception",
    "basis/shown_types": "prints values in its own way",
    "basis/stream_io_custom": "stops with Option",
    "basis/text_io_files": "reads from a closed stream",
    "basis/time_values": "rounds negative times down",
    "types/makestring": "prints values in its own way",
}


def test_the_portable_golden_programs_print_the_same(tmp_path):
    command = [program("poly"), "--script", ROOT / "tests/language/polyml.sml"]

    def run(name):
        folder = tmp_path / name
        folder.mkdir(parents=True)
        words = [*command, GOLDEN / f"{name}.sml"]
        return subprocess.run(
            words, input=b"", capture_output=True, cwd=folder, timeout=60, check=False
        )

    names = [str(path.relative_to(GOLDEN).with_suffix("")) for path in GOLDEN.rglob("*.out")]
    names = sorted(set(names) - set(DIFFERENT))
    with ThreadPoolExecutor(8) as pool:  # Poly/ML idles for a while before it exits.
        results = dict(zip(names, pool.map(run, names), strict=True))
    outputs = {
        name: each.stdout for name, each in results.items() if each.returncode != NOT_ACCEPTED
    }
    assert len(outputs) >= 65
    assert outputs == {name: (GOLDEN / f"{name}.out").read_bytes() for name in outputs}
