"""The heap is so small that a search of the objects met so far serves in place of marks."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from gvm.gc.collector cimport Heap
from gvm.gc.inspect.census cimport kind_of
from gvm.gc.inspect.roots cimport Roots
from gvm.gc.value cimport (
    RAW, Index, Value, field_count, fields_of, index_of, is_handle, object_start, object_words,
)

cdef struct Listing:
    Value handles[MAX_OBJECTS]
    size_t count
    Index words


cdef size_t number_of(Listing* listing, Heap* heap, Value handle) noexcept nogil:
    """MAX_OBJECTS if it is one too many."""
    cdef size_t number
    for number in range(listing.count):
        if index_of(listing.handles[number]) == index_of(handle):
            return number
    listing.words += object_words(heap.words, handle)
    if listing.count == MAX_OBJECTS or listing.words > MAX_LIVE_WORDS:
        return MAX_OBJECTS
    listing.handles[listing.count] = handle
    listing.count += 1
    return listing.count - 1


cdef bint list_objects(Listing* listing, Scene* scene, Heap* heap, Roots* roots) noexcept nogil:
    """Notes the roots and the pointers in `scene`. False if there are too many."""
    cdef size_t index, target, source = 0
    cdef Value handle, value
    listing.count = listing.words = scene.pointer_count = 0
    if roots.count > MAX_POINTERS:
        return False
    for index in range(roots.count):
        target = number_of(listing, heap, roots.items[index].value)
        if target == MAX_OBJECTS:
            return False
        if not scene.objects[target].is_root:
            scene.objects[target].is_root = True
            scene.objects[target].holder = roots.items[index].holder
    while source < listing.count:
        handle = listing.handles[source]
        for index in range(0 if handle & RAW else field_count(heap.words, handle)):
            value = fields_of(heap.words, handle)[index]
            if is_handle(value):
                target = number_of(listing, heap, value)
                if target == MAX_OBJECTS or scene.pointer_count == MAX_POINTERS:
                    return False
                scene.pointers[scene.pointer_count] = Pointer(source, target)
                scene.pointer_count += 1
        source += 1
    return True


cdef extern void gvm_replay_allocation(Replay* replay, Index start, Index end) noexcept nogil:
    cdef Scene* scene = replay.scenes + replay.count
    if replay.has_stopped or start >= end:
        return
    if scene.run_count and scene.runs[scene.run_count - 1].end == start:
        scene.runs[scene.run_count - 1].end = end
    elif scene.run_count == MAX_RUNS:
        replay.has_stopped = True
    else:
        scene.runs[scene.run_count] = Run(start, end)
        scene.run_count += 1


cdef extern void gvm_replay_before(Replay* replay, Heap* heap, Roots* roots) noexcept nogil:
    cdef Scene* scene = replay.scenes + replay.count
    cdef Listing listing
    cdef size_t number
    cdef Value handle
    memset(scene.objects, 0, sizeof(scene.objects))
    replay.has_stopped = not list_objects(&listing, scene, heap, roots)
    scene.object_count = listing.count
    for number in range(listing.count):
        handle = listing.handles[number]
        scene.objects[number].kind = kind_of(heap.words, handle)
        scene.objects[number].words = object_words(heap.words, handle)
        scene.objects[number].before = object_start(handle)


cdef extern void gvm_replay_after(
    Replay* replay, Heap* heap, Roots* roots, bint is_full, uint64_t kept_bytes
) noexcept nogil:
    cdef Scene* scene = replay.scenes + replay.count
    cdef Listing listing
    cdef size_t number
    if not list_objects(&listing, scene, heap, roots) or listing.count != scene.object_count:
        replay.has_stopped = True
        return
    for number in range(listing.count):
        scene.objects[number].after = object_start(listing.handles[number])
    scene.is_full, scene.kept_bytes = is_full, kept_bytes
    replay.count += 1
    replay.has_stopped = replay.count == MAX_SCENES
