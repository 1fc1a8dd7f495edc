"""Joins a heap profile to a machine: answers its questions, and copies it into Python's lists.

`context` is a tuple of the machine's `labels`, `globals` and `shapes`, and a dictionary for the
names of cells. The answers run no Python code, so they are safe in the middle of a program.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from gvm.gc.collector cimport Heap
from gvm.gc.heap cimport gvm_heap_observer
from gvm.gc.inspect.census cimport gvm_take_census
from gvm.gc.inspect.profile cimport Profile, gvm_update_profile
from gvm.gc.inspect.replay cimport Scene
from gvm.gc.inspect.roots cimport GLOBAL, LOCAL, TEMPORARY, Mutator, Rank, Roots, gvm_gather_roots
from gvm.gc.inspect.samples cimport Samples
from gvm.gc.inspect.snapshot cimport Snapshot, clear_snapshot, complete_snapshot
from gvm.gc.inspect.tally cimport Tally, clear_tally
from gvm.gc.value cimport CLOSURE_TAG, shape_of, tag_of
from gvm.vm.interpreter.continuations cimport FRAME_TAG
from gvm.vm.interpreter.state cimport Op, Unit, holds
from gvm.vm.tools.blame cimport REGISTER_SHIFT, gvm_allocator, gvm_holder_of, gvm_wants_block


cdef inline Op* op_of(uint64_t owner) noexcept nogil:
    return <Op*>(owner & ((<uint64_t>1 << REGISTER_SHIFT) - 1))


cdef inline str variable_of(dict labels, uint64_t holder):
    """The name in the register of a frame, or ""."""
    cdef Op* op = op_of(holder)
    for address, loaded in labels.items():
        if holds(<Unit*><size_t>address, op):
            names = loaded.variables.get(op - (<Unit*><size_t>address).ops, {})
            return names.get(<int>(holder >> REGISTER_SHIFT) - 1, "")
    return ""


cdef inline dict global_names(tuple context):
    """By holder."""
    labels, cells, _, names = context
    if len(names) != len(cells):  # A machine with a profile unloads nothing.
        for loaded in labels.values():
            for symbol, name in loaded.names.items():
                if symbol in cells:
                    names[cells[symbol] + 1] = name
    return names


cdef inline Rank rank_of(void* context, uint64_t holder) noexcept with gil:
    if holder & 1:  # The mark is OWN, of ir/naming.py.
        return GLOBAL if "\\" in global_names(<tuple>context).get(holder, "")[:5] else TEMPORARY
    return LOCAL if variable_of((<tuple>context)[0], holder) else TEMPORARY


cdef inline uint64_t family_of(void* context, uint64_t kind, uint32_t form) noexcept with gil:
    if tag_of(form) >= CLOSURE_TAG:
        return <uint64_t>FRAME_TAG if tag_of(form) == FRAME_TAG else kind
    cdef str shape = list((<tuple>context)[2])[shape_of(form)]
    if shape in ("", "list.::", "option.SOME", "exn"):
        return 0
    cdef uint64_t type_name = <Py_hash_t>hash(shape.partition("{")[0].rpartition(".")[0])
    return type_name << 3 | 4 if tag_of(form) else kind


cdef inline Mutator mutator_for(tuple context):
    return Mutator(
        gvm_holder_of, gvm_allocator, gvm_wants_block, rank_of, family_of, <void*>context
    )


cdef inline list counts_in(Tally* tally):
    return [tally.counts[index] for index in range(tally.room) if tally.counts[index].kind]


cdef inline dict read_snapshot(Snapshot* snapshot):
    return {
        "census": counts_in(&snapshot.census.tally),
        "layout": snapshot.census.layout,
        "groups": [snapshot.paths.groups[index] for index in range(snapshot.paths.count)],
        "contents": counts_in(&snapshot.paths.contents),
        "live_allocation": counts_in(&snapshot.allocators),
    }


cdef inline dict read_present(Heap* heap, Mutator mutator, Samples* samples):
    cdef Snapshot snapshot
    cdef Tally ranks = Tally(NULL, 0, 0)
    cdef Roots roots = Roots(NULL, 0, 0, 0, 0)
    memset(&snapshot, 0, sizeof(Snapshot))
    try:
        if not (
            gvm_gather_roots(heap, &mutator, &ranks, &roots)
            and gvm_take_census(heap, &roots, &snapshot.census)
        ):
            raise MemoryError
        complete_snapshot(&snapshot, heap, &mutator, &roots, samples)
        return read_snapshot(&snapshot)
    finally:
        clear_snapshot(&snapshot)
        clear_tally(&ranks)
        free(roots.items)


cdef inline dict read_scene(Scene* scene):
    return {
        "objects": [scene.objects[index] for index in range(scene.object_count)],
        "pointers": [scene.pointers[index] for index in range(scene.pointer_count)],
        "runs": [scene.runs[index] for index in range(scene.run_count)],
        "is_full": scene.is_full,
        "kept_bytes": scene.kept_bytes,
    }


cdef inline dict read_profile(Heap* heap, tuple context, bint now):
    """The keys are those of `RawProfile`, less the names of code."""
    cdef Profile* profile = <Profile*>gvm_heap_observer(heap)
    cdef size_t index
    data = {"allocation": [], "moments": [], "bands": [], "scenes": [], "refused_bytes": 0}
    data.update(census_ns=None, settled=False, globals=global_names(context))
    if profile == NULL:
        return data | read_present(heap, mutator_for(context), NULL)
    if not gvm_update_profile(heap):
        raise MemoryError
    data.update(
        allocation=counts_in(&profile.allocation),
        moments=[profile.moments[index] for index in range(profile.moment_count)],
        bands=counts_in(&profile.bands),
        scenes=[read_scene(profile.replay.scenes + index) for index in range(profile.replay.count)],
        refused_bytes=profile.refused_bytes,
    )
    if now:
        return data | read_present(heap, mutator_for(context), &profile.samples)
    data.update(read_snapshot(&profile.peak), census_ns=profile.peak_ns)
    if profile.settled.live_bytes:
        data.update(layout=profile.settled, settled=True)
    return data
