"""Folds the dominator tree into groups: the objects that one path of fields leads to.

All the cells of a list are one group, their heads are another, and a field of those is a third. An
object counts for one group, so a group retains its own bytes and those of the groups that it owns.
"""

from libc.stdint cimport uint32_t, uint64_t

from gvm.gc.collector cimport Heap
from gvm.gc.inspect.census cimport Census
from gvm.gc.inspect.roots cimport Mutator, Roots
from gvm.gc.inspect.tally cimport Tally

# A pointer from the objects of a group.
cdef struct Reference:
    uint32_t group
    uint32_t field
    uint64_t kind  # Of the object that holds it; 0 for a root.

# Group 0 is the whole heap. Its children have no objects, and each stands for one holder of roots.
cdef struct Group:
    Reference first  # The way by which the walk first came to it.
    Reference other  # If it is shared, perhaps another way; or group 0.
    uint32_t owner  # The group of its objects' dominators. It has a lower number, as `first` has.
    uint32_t depth
    uint64_t holder
    uint64_t family
    bint is_nominal  # Its family is one type's, and not that of all lists or all pairs.
    uint32_t not_other  # The last group that would not do for `other`.

cdef struct Paths:
    Group* groups
    size_t count
    size_t room
    Tally contents  # Each count's `number` is its group.

# With no memory for them, there are no groups. The caller frees them, and clears the tally.
cdef extern void gvm_find_paths(
    Heap* heap, Mutator* mutator, Roots* roots, Census* census, Paths* paths
) noexcept nogil
