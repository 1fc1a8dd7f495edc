"""It repeats the walk that found the dominators, and so meets each object after its dominator."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from gvm.gc.bitmap cimport Card, has_bit, set_bit
from gvm.gc.collector cimport Heap
from gvm.gc.inspect.census cimport Census, kind_of
from gvm.gc.inspect.dominators cimport gvm_find_dominators, rank_bits, rank_of
from gvm.gc.inspect.growing cimport make_room
from gvm.gc.inspect.roots cimport Mutator, Root, Roots
from gvm.gc.inspect.tally cimport Count, Tally, clear_tally, count_for
from gvm.gc.inspect.traversal cimport Edge, Walk, edge_from_root, enter, next_edge
from gvm.gc.value cimport (
    CONS, SHAPE_SHIFT, Value, form_of, index_of, object_words, shape_of, small_size, unlikely,
)

cdef enum:
    # Past these, an object joins the group of its dominator.
    MAX_DEPTH = 24
    MAX_GROUPS = 1 << 15
    MAX_HOLDERS = 1 << 14  # Further ones count as the runtime.
    RUNTIME_GROUP = 1
    RECENT = 64

# The last count that was used with a key: most objects are like one met just before.
cdef struct Recent:
    uint64_t key
    uint64_t kind
    Count* count

cdef struct Folding:
    Walk walk
    Mutator* mutator
    Paths* paths
    Tally known  # The groups, by key and family; and those of holders.
    size_t holder_count
    Recent recent[RECENT]
    bint is_named  # The root is a variable.

    uint32_t position
    Card* shared
    uint16_t* shared_groups  # By rank in `shared`; 0 until the walk gets there.
    uint32_t* dominators  # Of the shared objects that are still to come.
    Card* dominating  # By position.
    uint16_t* dominating_groups  # By rank in that.


cdef inline uint64_t key_of(Edge* edge, uint32_t owner) noexcept nogil:
    """All the items of a sequence go the same way."""
    cdef uint64_t field = edge.field if small_size(edge.source) else 0
    return edge.note | owner << 16 | <uint64_t>shape_of(edge.source) << 32 | field << 48


cdef Reference reference_for(Folding* state, Edge* edge) noexcept nogil:
    cdef uint64_t kind = kind_of(state.walk.words, edge.source) if edge.source else 0
    return Reference(edge.note, edge.field if small_size(edge.source) else 0, kind)


cdef uint32_t add_group(Paths* paths, Reference first, uint32_t owner, uint64_t family
                        ) noexcept nogil:
    """0 if there is no memory."""
    if not make_room(&paths.groups, &paths.room, paths.count, sizeof(Group)):
        return 0
    cdef uint32_t depth = paths.groups[first.group].depth + 1 if paths.count else 0
    paths.groups[paths.count] = Group(first, Reference(0, 0, 0), owner, depth, 0, family, False, 0)
    paths.count += 1
    return paths.count - 1


cdef bint owns(Group* groups, uint32_t owner, uint32_t group) noexcept nogil:
    while group > owner:
        group = groups[group].owner
    return group == owner


cdef uint32_t earlier_alike(
    Group* groups, Reference way, uint32_t owner, uint64_t family, bint is_nominal
) noexcept nogil:
    """The group further up the path that it repeats, if the data is recursive; or 0.

    A list is no repeat of one beyond a record or a constructor: if the data recurs, so will that.
    """
    cdef uint32_t number = way.group
    cdef Group* group
    cdef bint repeats
    cdef bint is_tail = way.field == 1 and way.kind == family and (
        family & ((1 << SHAPE_SHIFT) - 1) == CONS
    )
    while number and (is_nominal or not groups[number].is_nominal):
        group = groups + number
        repeats = is_nominal or (is_tail and number == way.group) or (
            group.first.field == way.field
            and groups[group.first.group].family == groups[way.group].family
        )
        if repeats and group.family == family:
            if group.owner == owner or owns(groups, number, owner):
                return number
        number = group.first.group
    return 0


cdef uint32_t choose_group(Folding* state, Edge* edge, uint32_t owner, uint64_t kind
                           ) noexcept nogil:
    """0 if there is no memory."""
    cdef Paths* paths = state.paths
    cdef Reference way = reference_for(state, edge)
    cdef Mutator* mutator = state.mutator
    cdef uint64_t nominal = mutator.family_of(mutator.context, kind, form_of(edge.target))
    cdef uint64_t family = nominal or kind
    cdef uint32_t group = earlier_alike(paths.groups, way, owner, family, nominal != 0)
    if group:
        return group
    cdef Count* known = count_for(&state.known, key_of(edge, owner), family)
    if known == NULL:
        return 0
    if not known.number:
        if paths.count < MAX_GROUPS and paths.groups[way.group].depth < MAX_DEPTH:
            known.number = add_group(paths, way, owner, family)
            paths.groups[known.number].is_nominal = nominal != 0
        else:
            known.number = owner or RUNTIME_GROUP
    return known.number


cdef uint32_t holder_group(Folding* state, uint64_t holder) noexcept nogil:
    """0 if there is no memory."""
    cdef Count* known = count_for(&state.known, holder, 2)  # No family is 2.
    if known == NULL:
        return 0
    if not known.number:
        if holder and state.holder_count >= MAX_HOLDERS:
            return RUNTIME_GROUP
        state.holder_count += 1
        known.number = add_group(state.paths, Reference(0, 0, 0), 0, 0)
        if known.number:
            state.paths.groups[known.number].holder = holder
    return known.number


cdef Count* find_count(Folding* state, Edge* edge, uint32_t owner, uint64_t kind) noexcept nogil:
    cdef Tally* contents = &state.paths.contents
    cdef size_t room = contents.room
    cdef Count* count = count_for(contents, key_of(edge, owner), kind)
    if contents.room != room:
        memset(state.recent, 0, sizeof(state.recent))
    if count != NULL and not count.number:
        count.number = choose_group(state, edge, owner, kind)
    return count if count != NULL and count.number else NULL


cdef inline uint32_t count_object(Folding* state, Edge* edge, uint32_t owner) noexcept nogil:
    """Gives its group, or 0 if there is no memory."""
    cdef uint64_t key = key_of(edge, owner), kind = kind_of(state.walk.words, edge.target)
    cdef Recent* recent = state.recent + (edge.note * 5 + (key >> 48)) % RECENT
    cdef Count* count = recent.count
    if recent.key != key or recent.kind != kind:
        count = find_count(state, edge, owner, kind)
        if count == NULL:
            return 0
        recent[0] = Recent(key, kind, count)
    count.objects += 1
    count.bytes += object_words(state.walk.words, edge.target) * sizeof(Value)
    return count.number


cdef inline void note_other_way(Folding* state, Edge* edge, uint32_t number) noexcept nogil:
    """A way from inside the group's own data does not explain why it is shared."""
    cdef Group* groups = state.paths.groups
    cdef Group* group = groups + number
    cdef uint32_t source = edge.note
    if group.other.group or group.owner == group.first.group or group.not_other == source:
        return
    while source > number:
        source = groups[source].first.group
    if source == number or (
        edge.note == group.first.group and reference_for(state, edge).field == group.first.field
    ):
        group.not_other = edge.note if source == number else 0
    else:
        group.other = reference_for(state, edge)


cdef inline bint visit(Folding* state, Edge* edge) noexcept nogil:
    cdef uint16_t* shared_group = NULL
    cdef uint32_t owner = edge.note
    if has_bit(state.shared, index_of(edge.target)):
        shared_group = state.shared_groups + rank_of(state.shared, index_of(edge.target))
        if shared_group[0]:
            if state.is_named:
                note_other_way(state, edge, shared_group[0])
            return True
        state.dominators += 1
        owner = state.dominating_groups[rank_of(state.dominating, state.dominators[0])]
    cdef uint32_t group = count_object(state, edge, owner)
    state.position += 1
    if shared_group != NULL:
        shared_group[0] = group
    if has_bit(state.dominating, state.position):
        state.dominating_groups[rank_of(state.dominating, state.position)] = group
    return group != 0 and enter(&state.walk, edge.target, state.position, group)


cdef bint fold_from(Folding* state, Root root) noexcept nogil:
    cdef Edge edge = edge_from_root(root.value, holder_group(state, root.holder))
    if not edge.note:
        return False
    while True:
        if unlikely(not visit(state, &edge)):
            return False
        if not next_edge(&state.walk, &edge):
            return True


cdef bint fold(Folding* state, Roots* roots, size_t objects, size_t shared_count) noexcept nogil:
    cdef size_t index, cards = (objects >> 6) + 1
    state.dominating = <Card*>calloc(cards, sizeof(Card))
    state.shared_groups = <uint16_t*>calloc(shared_count + 1, sizeof(uint16_t))
    if state.dominators == NULL or state.dominating == NULL or state.shared_groups == NULL:
        return False
    for index in range(shared_count + 1):
        set_bit(state.dominating, state.dominators[index])
    state.dominating_groups = <uint16_t*>calloc(
        rank_bits(state.dominating, cards), sizeof(uint16_t)
    )
    add_group(state.paths, Reference(0, 0, 0), 0, 0)
    if state.dominating_groups == NULL or not state.paths.count or not holder_group(state, 0):
        return False
    for index in range(roots.count):
        state.is_named = index < roots.named
        if not fold_from(state, roots.items[index]):
            return False
    return True


cdef extern void gvm_find_paths(
    Heap* heap, Mutator* mutator, Roots* roots, Census* census, Paths* paths
) noexcept nogil:
    cdef Folding state
    cdef size_t shared_count = 0
    cdef uint32_t* dominators = gvm_find_dominators(heap, roots, census, &shared_count)
    memset(paths, 0, sizeof(Paths))
    memset(&state, 0, sizeof(Folding))
    state.walk.words, state.mutator, state.paths = heap.words, mutator, paths
    state.shared, state.dominators, state.walk.listed = census.shared, dominators, census.listed
    if not fold(&state, roots, census.objects, shared_count):
        paths.count = 0
        clear_tally(&paths.contents)
    free(dominators)
    free(state.walk.frames)
    free(state.shared_groups)
    free(state.dominating)
    free(state.dominating_groups)
    clear_tally(&state.known)
