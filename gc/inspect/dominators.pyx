"""Lengauer and Tarjan's algorithm, with tables for the shared objects alone.

Most objects have one referrer, which is then their semidominator. So on the tree path from a
referrer `v` up to where it meets the path to `w`, all the unshared objects together offer `w` only
that meeting point, their nearest common ancestor. The walk finds it on its stack. What is left for
link and eval are the shared objects on that path, and a heap of lists and trees has next to none.
"""

from libc.stdint cimport uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from gvm.gc.bitmap cimport Card, flip_bits, has_bit, set_bit
from gvm.gc.collector cimport Heap
from gvm.gc.inspect.census cimport Census, card_count, gvm_find_all_sharing
from gvm.gc.inspect.growing cimport make_room
from gvm.gc.inspect.roots cimport Roots
from gvm.gc.inspect.traversal cimport Edge, Walk, edge_from_root, enter, next_edge
from gvm.gc.value cimport Value, index_of, unlikely

# A shared object. They are numbered from 1 in the order of the walk, and 0 stands for none.
cdef struct Vertex:
    uint32_t position
    uint32_t ancestor  # The nearest shared one; later, its link in the forest.
    uint32_t semi  # The position of its semidominator.
    # The first of its arcs; then the next in its bucket; then a vertex with the same dominator.
    uint32_t link

cdef struct Arc:
    uint32_t source
    uint32_t next

cdef struct Forest:
    uint32_t lowest  # The vertex with the least `semi` from here up to its `ancestor`.
    uint32_t bucket  # The vertices to settle once this one is linked.

cdef struct Search:
    Walk walk
    Card* shared
    uint32_t* numbers  # By rank in `shared`; 0 until the walk gets there.
    Vertex* vertices
    uint32_t vertex_count
    uint32_t position
    uint32_t last_lent  # Arcs to this position or an earlier one no longer count.

    # What lies beneath tables (traversal.pxd) is within these positions, the first excluded.
    uint32_t tables_start
    uint32_t tables_end
    uint32_t table_start  # Of the latest.
    bint has_way_round  # An arc leads beneath a table from outside, so every pointer matters.

    # The positions of those ancestors of the present object that lead to a shared one.
    uint32_t* path
    size_t path_length
    size_t path_room
    Card* on_path

    Arc* arcs
    size_t arc_count
    size_t arc_room


cdef inline void shorten_path(Search* search) noexcept nogil:
    search.path_length -= 1
    flip_bits(search.on_path, search.path[search.path_length], 1)


cdef inline bint lengthen_path(Search* search, uint32_t position) noexcept nogil:
    if not make_room(&search.path, &search.path_room, search.path_length, sizeof(uint32_t)):
        return False
    search.path[search.path_length] = position
    search.path_length += 1
    set_bit(search.on_path, position)
    return True


cdef inline uint32_t common_ancestor(Search* search, uint32_t position) noexcept nogil:
    cdef size_t middle, low = 0, high = search.path_length
    while high - low > 1:
        middle = (low + high) >> 1
        if search.path[middle] <= position:
            low = middle
        else:
            high = middle
    return search.path[low]


cdef inline bint meet_again(Search* search, uint32_t number, uint32_t source) noexcept nogil:
    """`source` is the referrer if that is shared, and otherwise its nearest shared ancestor."""
    cdef Vertex* vertex = search.vertices + number
    if vertex.position <= search.last_lent:
        return True
    if search.tables_start < vertex.position <= search.tables_end and not (
        search.walk.table and vertex.position >= search.table_start
    ):
        search.has_way_round = True
        return False
    if not vertex.semi:
        return True
    if not has_bit(search.on_path, vertex.semi):
        vertex.semi = common_ancestor(search, vertex.semi)
    if source <= number or (vertex.link and search.arcs[vertex.link].source == source):
        return True
    search.arc_count += 1
    if not make_room(&search.arcs, &search.arc_room, search.arc_count, sizeof(Arc)):
        return False
    search.arcs[search.arc_count] = Arc(source, vertex.link)
    vertex.link = search.arc_count
    return True


cdef inline bint meet_first(Search* search, Edge* edge, uint32_t* number) noexcept nogil:
    """`number` is NULL unless the object is shared."""
    cdef uint32_t nearest = edge.note
    search.position += 1
    if number != NULL:
        search.vertex_count += 1
        search.vertices[search.vertex_count] = Vertex(search.position, nearest, edge.position, 0)
        nearest = number[0] = search.vertex_count
    if edge.is_last and search.vertices[search.vertex_count].position < edge.position:
        shorten_path(search)  # No two ways to a shared object can part there.
    if not lengthen_path(search, search.position):
        return False
    if not enter(&search.walk, edge.target, search.position, nearest):
        return False
    if search.walk.table:
        search.tables_end = search.position
        if search.walk.table == edge.target:
            search.table_start = search.position
            search.tables_start = search.tables_start or search.position
    return True


cdef bint search_from(Search* search, Value root) noexcept nogil:
    cdef Edge edge = edge_from_root(root, 0)
    cdef uint32_t* number
    while True:
        while search.path[search.path_length - 1] > edge.position:
            shorten_path(search)
        number = NULL
        if has_bit(search.shared, index_of(edge.target)):
            number = search.numbers + rank_of(search.shared, index_of(edge.target))
        if number != NULL and number[0]:
            if unlikely(not meet_again(search, number[0], edge.note)):
                return False
        elif unlikely(not meet_first(search, &edge, number)):
            return False
        if not next_edge(&search.walk, &edge):
            return True


cdef inline uint32_t lower(Vertex* vertices, uint32_t a, uint32_t b) noexcept nogil:
    return b if vertices[b].semi < vertices[a].semi else a


cdef uint32_t evaluate(
    Vertex* vertices, Forest* forest, uint32_t number, uint32_t first_linked
) noexcept nogil:
    """Of it and its linked ancestors, the one with the least `semi`. It halves the path."""
    cdef uint32_t parent, best = number
    while number >= first_linked:
        parent = vertices[number].ancestor
        if parent >= first_linked:
            forest[number].lowest = lower(vertices, forest[number].lowest, forest[parent].lowest)
            vertices[number].ancestor = vertices[parent].ancestor
        best = lower(vertices, best, forest[number].lowest)
        number = vertices[number].ancestor
    return best


cdef uint32_t first_after(Vertex* vertices, uint32_t position, uint32_t guess, uint32_t high
                          ) noexcept nogil:
    """The first vertex past a position. `high` is one that is past it."""
    cdef uint32_t middle, low = 0
    if guess and vertices[guess - 1].position <= position < vertices[guess].position:
        return guess
    while high - low > 1:
        middle = low + (high - low) // 2
        if vertices[middle].position <= position:
            low = middle
        else:
            high = middle
    return high


cdef void settle(Search* search, Forest* forest) noexcept nogil:
    """Turns each `semi` into the position of the immediate dominator."""
    cdef Vertex* vertices = search.vertices
    cdef Vertex* vertex
    cdef uint32_t number, arc, waiting, lowest, bucket = 0
    cdef uint32_t least_linked = search.position
    for number in range(search.vertex_count, 0, -1):
        vertex = vertices + number
        arc, vertex.link = vertex.link, 0
        while arc and vertex.semi > least_linked:
            lowest = evaluate(vertices, forest, search.arcs[arc].source, number + 1)
            vertex.semi = min(vertex.semi, vertices[lowest].semi)
            arc = search.arcs[arc].next
        least_linked = min(least_linked, vertex.semi)
        forest[number].lowest = number
        if vertices[vertex.ancestor].position > vertex.semi:  # Or nothing shared lies between.
            bucket = first_after(vertices, vertex.semi, bucket, number)
            vertex.link, forest[bucket].bucket = forest[bucket].bucket, number
        while forest[number].bucket:
            waiting = forest[number].bucket
            forest[number].bucket = vertices[waiting].link
            lowest = evaluate(vertices, forest, waiting, number)
            vertices[waiting].link = lowest if lowest != waiting else 0
    for number in range(1, search.vertex_count + 1):
        if vertices[number].link:
            vertices[number].semi = vertices[vertices[number].link].semi


cdef bint search_all(Search* search, Roots* roots) noexcept nogil:
    cdef size_t index
    if search.numbers == NULL or search.vertices == NULL or search.on_path == NULL:
        return False
    if not lengthen_path(search, 0):
        return False
    for index in range(roots.count):
        if roots.items[index].starts_borrowing:
            search.last_lent = search.position
        if not search_from(search, roots.items[index].value):
            return False
    return True


cdef extern uint32_t* gvm_find_dominators(
    Heap* heap, Roots* roots, Census* census, size_t* count
) noexcept nogil:
    cdef Search search
    cdef size_t number
    count[0] = rank_bits(census.shared, card_count(heap))
    memset(&search, 0, sizeof(Search))
    search.walk.words, search.shared, search.walk.listed = heap.words, census.shared, census.listed
    search.numbers = <uint32_t*>calloc(count[0] + 1, sizeof(uint32_t))
    search.vertices = <Vertex*>calloc(count[0] + 1, sizeof(Vertex))
    search.on_path = <Card*>calloc((census.objects >> 6) + 1, sizeof(Card))
    cdef bint has_memory = search_all(&search, roots)
    free(search.walk.frames)
    free(search.numbers)
    free(search.path)
    free(search.on_path)
    cdef Forest* forest = <Forest*>calloc(count[0] + 1, sizeof(Forest)) if has_memory else NULL
    cdef uint32_t* dominators = NULL
    if forest != NULL:
        settle(&search, forest)
        dominators = <uint32_t*>forest
        for number in range(count[0] + 1):
            dominators[number] = search.vertices[number].semi
    free(search.arcs)
    free(search.vertices)
    if search.has_way_round and gvm_find_all_sharing(heap, roots, census):
        return gvm_find_dominators(heap, roots, census, count)
    return dominators
