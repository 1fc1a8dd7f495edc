"""How one op leads to the next.

The meaning of an opcode is an inline function that ends by calling `then`. In a plain handler
that is `dispatch`, a sibling call and so a jump. In a fused handler it is the next op's meaning.
A slow path is a separate handler: it does the op's work or runs the op again, and dispatches.
"""

from gvm.gc.value cimport Index, Value, bits_of, double_of, unlikely
from gvm.vm.interpreter.slow_paths cimport gvm_refill
from gvm.vm.interpreter.state cimport Handler, Op, State, constant_of, link_of

cdef extern from *:
    """
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline))
    #define whole(x) ({ int64_t word = (x); __asm__("" : "+r"(word)); word; })
    """
    # Returns its argument, but stops GCC from narrowing the load to fewer bytes.
    Value whole(Value word) noexcept nogil

# Never in memory: once all is inlined, its fields are machine registers or known constants.
cdef struct Cpu:
    Op* op
    Value* r
    State* m
    Value* heap
    Value last  # The latest result of an op in this handler.
    int forwarded  # A slot that is known to name the register of `last`, or -1.
    bint is_unstored  # That register was not written, since only this op reads it.
    bint skips_store  # So it will be for the next op.

ctypedef Value (*Then)(Cpu c) noexcept nogil


cdef inline Cpu cpu(Op* op, Value* r, State* m, Value* heap) noexcept nogil:
    return Cpu(op, r, m, heap, 0, -1, False, False)


cdef inline Value dispatch(Cpu c) noexcept nogil:
    return c.op.run(c.op, c.r, c.m, c.heap)


cdef inline Value go_on(Cpu c, Then then) noexcept nogil:
    c.op += 1
    return then(c)


cdef inline Value go_to(Cpu c, Then then) noexcept nogil:
    c.op = <Op*>link_of(c.op)[0]
    return then(c)


cdef inline Value get(Cpu c, int slot) noexcept nogil:
    return c.last if slot == c.forwarded else c.r[c.op.slots[slot]]


cdef inline Value get_whole(Cpu c, int slot) noexcept nogil:
    """Loads all 8 bytes even if fewer are used: a narrower load waits longer for the last store."""
    return c.last if slot == c.forwarded else whole(c.r[c.op.slots[slot]])


cdef inline Cpu examining(Cpu c) noexcept nogil:
    """What a branch tests is likely to be used next, so it counts as the latest result."""
    c.last = get_whole(c, 0)
    c.forwarded = 0
    return c


cdef inline double get_real(Cpu c, int slot) noexcept nogil:
    return double_of(get(c, slot))


cdef inline Value constant(Cpu c) noexcept nogil:
    return constant_of(c.op)[0]


cdef inline void put(Cpu c, int slot, Value value) noexcept nogil:
    c.r[c.op.slots[slot]] = value


cdef inline Value give(Cpu c, Then then, Value result) noexcept nogil:
    if not c.skips_store:
        put(c, 0, result)
    c.last = result
    return go_on(c, then)


cdef inline Value give_real(Cpu c, Then then, double result) noexcept nogil:
    return give(c, then, bits_of(result))


cdef inline void settle(Cpu c) noexcept nogil:
    """A slow path finds all operands in their registers."""
    if c.is_unstored:
        put(c, c.forwarded, c.last)


cdef inline Value divert(Cpu c, Handler slow_path) noexcept nogil:
    settle(c)
    return slow_path(c.op, c.r, c.m, c.heap)


cdef inline bint lacks_room(Cpu c, Index words) noexcept nogil:
    return unlikely(c.m.rt.heap.top + words > c.m.rt.heap.limit)


cdef inline Index take_room(Cpu c, Index words) noexcept nogil:
    cdef Index start = c.m.rt.heap.top
    c.m.rt.heap.top = start + words
    return start


cdef inline Value refill_and_retry(Cpu c, Index words) noexcept nogil:
    """The op reads its operands again, after they have moved."""
    settle(c)
    return gvm_refill(c.op, c.r, c.m, words)
