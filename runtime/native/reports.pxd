"""What a native executable writes as it ends."""

from libc.stdio cimport FILE, fclose, fopen, fprintf, fwrite, stderr
from libc.string cimport memset

from gvm.runtime.native.settings cimport Settings, format_size
from gvm.gc.collector cimport Heap
from gvm.gc.heap cimport Pause, Statistics, gvm_heap_pauses, gvm_heap_statistics
from gvm.gc.value cimport Index, Value, byte_count, bytes_of
from gvm.runtime.runtime cimport FINISHED, STACK_FULL, Status


cdef inline void write_string(FILE* file, Value* words, Value string, Index most) noexcept nogil:
    cdef Index count = byte_count(words, string)
    fwrite(bytes_of(words, string), 1, min(count, most), file)
    fprintf(file, "%s\n", <const char*>"..." if count > most else <const char*>"")


cdef inline void report_limit(const Settings* settings, Status status) noexcept nogil:
    cdef char[32] limit
    if status == STACK_FULL:
        format_size(limit, sizeof(limit), settings.max_stack)
        fprintf(stderr, "error: stack overflow: the stack is full (limit %s)\n", limit)
        fprintf(stderr, "  hint: look for endless recursion, or raise the limit")
        fprintf(stderr, " with --max-stack or GVM_MAX_STACK\n")
    else:
        format_size(limit, sizeof(limit), settings.max_heap)
        fprintf(stderr, "error: out of memory: the heap is full (limit %s)\n", limit)
        fprintf(stderr, "  hint: look for endless allocation, or raise the limit")
        fprintf(stderr, " with --max-heap or GVM_MAX_HEAP\n")


cdef inline void write_statistics(const char* path, Heap* heap, Status status) noexcept nogil:
    """Numbers for `gvm bench`: how the run ended, a Statistics, each pause's start and length."""
    cdef FILE* file = fopen(path, "w")
    if file == NULL:
        return
    cdef Statistics totals
    cdef size_t index, count = 0
    cdef const Pause* pauses = NULL
    memset(&totals, 0, sizeof(totals))
    if heap.collector != NULL:
        gvm_heap_statistics(heap, &totals)
        pauses = gvm_heap_pauses(heap, &count)
    fprintf(file, "%d", <int>status - <int>FINISHED)
    for index in range(sizeof(totals) >> 3):
        fprintf(file, " %llu", (<unsigned long long*>&totals)[index])
    for index in range(count):
        fprintf(file, " %llu", <unsigned long long>pauses[index].start_ns)
        fprintf(file, " %llu", <unsigned long long>pauses[index].duration_ns)
        fprintf(file, " %llu", <unsigned long long>pauses[index].cpu_ns)
    fclose(file)
