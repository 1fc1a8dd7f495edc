from gvm.runtime.platform.host cimport Channel

# NULL if no thread can be had; the caller then goes on writing for itself.
cdef extern void* gvm_courier_start(Channel* channel) noexcept nogil
# Leaves what the channel now holds to the courier. False if its writes have begun to fail.
cdef extern bint gvm_courier_entrust(void* courier, size_t used) noexcept nogil
# Takes the buffer back, less what was delivered. Call it before any change but an append.
# Returns how many of the bytes that remain were due.
cdef extern size_t gvm_courier_recall(void* courier) noexcept nogil
cdef extern void gvm_courier_stop(void* courier) noexcept nogil

# Writes as much as the reader takes without a pause this long. Returns how much, or -1 if a
# write failed before any did.
cdef extern ssize_t gvm_offer(
    int descriptor, const char* text, size_t count, int patience_ms
) noexcept nogil
