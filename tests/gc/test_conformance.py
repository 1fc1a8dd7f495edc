import pytest

from gvm.gc import conformance
from gvm.gc.inspect.model import ROOTS, RandomMutator
from gvm.gc.inspect.mutator import Mutator
from gvm.gc.registry import BUILT_IN

CHECKS = conformance.RANDOM_CHECKS + conformance.FIXED_CHECKS
FREEING = [name for name in BUILT_IN if name != "arena"]
KB = 1 << 10
MB = 1 << 20
GB = 1 << 30


@pytest.mark.parametrize("collector", BUILT_IN)
@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_collector_conforms(check, collector):
    assert conformance.run_check(check, collector, seeds=2) is None


@pytest.mark.parametrize("collector", FREEING)
def test_heaps_of_one_collector_share_nothing(collector):
    mutators = [RandomMutator(Mutator(collector, ROOTS, GB, True), seed, 50) for seed in (1, 2)]
    for _ in range(10):
        for mutator in mutators:
            mutator.run(30)
    assert all(mutator.compare() for mutator in mutators)


@pytest.mark.parametrize("collector", BUILT_IN)
@pytest.mark.parametrize("limit", [16 * KB, 20 * KB + 1, 100 * KB, 850 * KB, 9 * MB])
def test_the_limit_covers_side_tables_and_spare_space(collector, limit):
    heap = Mutator(collector, 2, limit, False)
    with pytest.raises(MemoryError):
        heap.new_block(0, [1, 0], count=limit)
    assert limit / 2 < heap.statistics()["peak_heap_bytes"] <= limit


@pytest.mark.parametrize("collector", FREEING)
def test_a_refused_request_leaves_the_heap_usable(collector):
    heap = Mutator(collector, 2, MB, False)
    heap.new_bytes(0, b"kept")
    with pytest.raises(MemoryError):
        heap.new_array(1, 2**31 - 1, 0)
    heap.new_array(1, 1000, 0)
    assert heap.contents(heap.field(heap.root(1), 999)) == b"kept"


def test_mark_sweep_never_moves_an_object():
    heap = Mutator("mark-sweep", 3, GB, False)
    heap.new_block(1, [2, 2], count=1000)
    heap.new_bytes(0, b"pinned")
    before = heap.root(0)
    heap.new_block(1, [2, 1], count=MB)
    assert heap.statistics()["collections"] > 0
    assert heap.root(0) == before


def test_minor_collections_do_not_rescan_an_old_array():
    """A slot written behind the barrier's back would be updated by any scan that passed it."""
    heap = Mutator("generational", 4, GB, False)
    heap.new_array(0, MB, 3)
    heap.collect()
    heap.new_bytes(1, b"young")
    young = heap.root(1)
    heap.store(heap.root(0), 1000, young)
    heap.store(heap.root(0), 1001, young, barrier=False)
    before = heap.statistics()
    while heap.statistics()["collections"] == before["collections"]:
        heap.new_block(2, [3], count=1000)
    assert heap.statistics()["full_collections"] == before["full_collections"]
    assert heap.field(heap.root(0), 1000) == heap.root(1) != young
    assert heap.field(heap.root(0), 1001) == young


def test_generational_gives_back_dead_old_data_though_nothing_new_survives():
    heap = Mutator("generational", 2, GB, False)
    heap.new_array(0, MB, 1)
    heap.collect()
    assert heap.statistics()["heap_bytes"] > 8 * MB
    for _ in range(250_000):
        heap.new_array(0, 1000, 1)
        heap.set_root(0, 0)
    assert heap.statistics()["heap_bytes"] < 8 * MB
