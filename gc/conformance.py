"""`python -m gvm.gc.conformance [COLLECTOR...]` checks collectors against the contract."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable

from gvm.gc.inspect.model import ROOTS, Mismatch, RandomMutator, require
from gvm.gc.inspect.mutator import Mutator
from gvm.gc.registry import BUILT_IN, CollectorError

KB = 1 << 10
MB = 1 << 20
ROOMY = 1 << 30


def random_graphs(collector: str, seed: int) -> None:
    RandomMutator(Mutator(collector, ROOTS, ROOMY, False), seed, largest=100_000).run(4000)


def random_graphs_under_stress(collector: str, seed: int) -> None:
    RandomMutator(Mutator(collector, ROOTS, ROOMY, True), seed, largest=100).run(1000)


def mutation_between_steps(collector: str, seed: int) -> None:
    heap = Mutator(collector, ROOTS, ROOMY, True)
    RandomMutator(heap, seed, largest=1500).run(800, is_restless=True)


def random_graphs_in_a_small_heap(collector: str, seed: int) -> None:
    heap = Mutator(collector, ROOTS, 96 * KB, False)
    RandomMutator(heap, seed, largest=6000).run(5000)
    require(heap.statistics()["peak_heap_bytes"] <= 96 * KB, "the heap passed its limit")


def long_chains(collector: str, seed: int) -> None:
    """Linked through the first, a middle or the last field, so no order of tracing is spared."""
    length = 200_000
    for link in range(3):
        heap = Mutator(collector, 2, ROOMY, False)
        heap.new_bytes(1, b"leaf")
        heap.new_block(0, [0 if field == link else 1 for field in range(3)], count=length)
        heap.collect()
        cell, leaf = heap.root(0), heap.root(1)
        for _ in range(length):
            require(
                cell != 0 and heap.field(cell, link - 1 if link else 2) == leaf, "a chain broke"
            )
            cell = heap.field(cell, link)
        require(cell == 0 and heap.contents(leaf) == b"leaf", "a chain has the wrong end")


def garbage_is_reclaimed(collector: str, seed: int) -> None:
    heap = Mutator(collector, 3, 850 * KB, False)
    if heap.frees_memory:
        heap.new_block(0, [2, 0], count=5000)
        for _ in range(200):
            heap.new_block(1, [2, 1], count=5000)
            heap.new_array(1, 10_000, 0)
        heap.set_root(1, 0)
        heap.collect()
        require(heap.statistics()["live_bytes"] == 5000 * 16, "`live_words` is wrong")


def a_full_heap_recovers(collector: str, seed: int) -> None:
    heap = Mutator(collector, 2, 2 * MB, False)
    for _ in range(3 if heap.frees_memory else 1):
        try:
            heap.new_block(0, [1, 0], count=MB)
        except MemoryError:
            cells, cell = 0, heap.root(0)
        else:
            raise Mismatch("the heap passed its limit")
        while cell:
            cells, cell = cells + 1, heap.field(cell, 1)
        require(16 * cells > 0.4 * 2 * MB, "the heap was full with under 40% of it in use")
        heap.set_root(0, 0)


def memory_is_given_back(collector: str, seed: int) -> None:
    heap = Mutator(collector, 2, ROOMY, False)
    if heap.frees_memory:
        heap.new_block(0, [1, 0], count=4 * MB)
        require(heap.statistics()["full_collections"] < 30, "the heap grows too slowly")
        heap.set_root(0, 0)
        heap.collect()
        totals = heap.statistics()
        require(totals["heap_bytes"] < totals["peak_heap_bytes"] / 2, "the heap did not shrink")


Check = Callable[[str, int], None]
RANDOM_CHECKS: list[Check] = [
    random_graphs,
    random_graphs_under_stress,
    mutation_between_steps,
    random_graphs_in_a_small_heap,
]
FIXED_CHECKS: list[Check] = [
    long_chains,
    garbage_is_reclaimed,
    a_full_heap_recovers,
    memory_is_given_back,
]


def run_check(check: Check, collector: str, seeds: int) -> str | None:
    """What went wrong, if anything."""
    for seed in range(seeds if check in RANDOM_CHECKS else 1):
        try:
            check(collector, seed)
        except Mismatch as mismatch:
            return f"{mismatch} (seed {seed})"
        except MemoryError:
            return f"the heap was full too soon (seed {seed})"
        except IndexError:
            return f"a handle or a length changed (seed {seed})"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m gvm.gc.conformance", description=__doc__)
    parser.add_argument("collectors", nargs="*", default=BUILT_IN, metavar="COLLECTOR")
    parser.add_argument("--seeds", type=int, default=10, help="random graphs for each check")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    failed = False
    for collector in options.collectors:
        try:
            Mutator(collector, 1, ROOMY, False)
        except CollectorError as error:
            parser.error(str(error))
        except MemoryError:
            parser.error(f"the collector {collector!r} could not open a heap")
        for check in RANDOM_CHECKS + FIXED_CHECKS:
            # The name goes out first, since a faulty collector may end the process.
            print(f"{collector}: {check.__name__.replace('_', ' ')} ... ", end="", flush=True)
            fault = run_check(check, collector, options.seeds)
            print("ok" if fault is None else f"FAILED: {fault}")
            failed |= fault is not None
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
