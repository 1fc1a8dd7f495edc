"""Each faulty mutator is run beside the same one without its fault. The verifier ends the
process, so each gets its own."""

import subprocess
import sys

import pytest

PRELUDE = """
from gvm.gc.inspect.mutator import Mutator
heap = Mutator(COLLECTOR, 4, 1 << 30, True)
heap.new_array(0, 3, 3)
heap.collect()
heap.new_bytes(1, b"young")
"""
ENDING = """
heap.set_root(1, 0)
heap.new_block(2, [3, 3], count=2)
print(heap.contents(heap.field(heap.root(0), 1)))
"""
REMOVED_BARRIER = "heap.store(heap.root(0), 1, heap.root(1), barrier=not FAULTY)"
REMOVED_BULK_BARRIER = """
heap.collect()
heap.new_array(2, 3, 3)
heap.new_bytes(1, b"young")
heap.store(heap.root(2), 0, heap.root(1))
heap.copy(heap.root(2), 0, heap.root(0), 1, 1, barrier=not FAULTY)
"""
# Nothing is young here. The roots are marked from the last, so the only handle to the bytes moves
# from an object that the marker has not reached to one that it has read.
REMOVED_MARKING_BARRIER = """
heap.store(heap.root(0), 1, heap.root(1))
heap.set_root(1, 0)
heap.new_block(3, [1, 3], count=300)
heap.collect()
while not heap.has_work:
    heap.new_block(2, [1])
for _ in range(3):
    heap.step()
heap.store(heap.root(3), 0, heap.field(heap.root(0), 1), barrier=not FAULTY)
heap.store(heap.root(0), 1, 0)
for _ in range(100):
    heap.step()
heap.store(heap.root(0), 1, heap.field(heap.root(3), 0))
"""
DROPPED_ROOT = """
held_in_a_local = heap.root(1)
if FAULTY:
    heap.set_root(1, 0)
heap.new_block(2, [3])
heap.store(heap.root(0), 1, held_in_a_local if FAULTY else heap.root(1))
"""


def run(steps, collector, faulty):
    script = f"COLLECTOR, FAULTY = {collector!r}, {faulty}\n{PRELUDE}{steps}{ENDING}"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("steps", "collector"),
    [
        pytest.param(REMOVED_BARRIER, "generational", id="barrier"),
        pytest.param(REMOVED_BULK_BARRIER, "generational", id="bulk-barrier"),
        pytest.param(REMOVED_BARRIER, "incremental", id="barrier-incremental"),
        pytest.param(REMOVED_BULK_BARRIER, "incremental", id="bulk-barrier-incremental"),
        pytest.param(REMOVED_MARKING_BARRIER, "incremental", id="marking-barrier"),
        pytest.param(DROPPED_ROOT, "incremental", id="root-incremental"),
        pytest.param(DROPPED_ROOT, "generational", id="root-generational"),
        pytest.param(DROPPED_ROOT, "cheney", id="root-cheney"),
        pytest.param(DROPPED_ROOT, "mark-sweep", id="root-mark-sweep"),
    ],
)
def test_the_verifier_catches_the_fault(steps, collector):
    sound = run(steps, collector, faulty=False)
    assert (sound.returncode, sound.stdout, sound.stderr) == (0, "b'young'\n", "")
    faulty = run(steps, collector, faulty=True)
    assert (faulty.returncode, faulty.stdout) == (70, "")
    assert "the heap is corrupt" in faulty.stderr
