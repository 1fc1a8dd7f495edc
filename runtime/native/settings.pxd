"""An executable's collector and limits: those it was built with, unless the environment differs."""

from libc.stdint cimport uint64_t
from libc.stdio cimport fprintf, snprintf, stderr
from libc.stdlib cimport exit, getenv
from libc.string cimport strcmp, strlen
from posix.stdlib cimport unsetenv

from gvm.gc.collector cimport MAX_OPTIONS, SIZE, Collector
from gvm.gc.heap cimport gvm_find_collector
from gvm.gc.options cimport COMPLAINT_BYTES, gvm_read_options, gvm_read_quantity

cdef enum:
    USAGE_STATUS = 2

cdef struct Settings:
    # settings: begin, copied from primitives/layout.py
    const char* collector
    const char* options
    const char* log
    uint64_t max_heap
    uint64_t max_stack
    int stress
    int has_result
    const void* plugin  # The table of a collector that is linked in, or NULL.
    # settings: end


cdef inline const char* setting(const char* name) noexcept nogil:
    cdef const char* text = getenv(name)
    return text if text != NULL and text[0] else NULL


cdef inline void refuse(const char* name, const char* wanted) noexcept nogil:
    fprintf(stderr, "error: %s=%s is not %s\n", name, getenv(name), wanted)
    exit(USAGE_STATUS)


cdef inline void read_size(const char* name, uint64_t* size) noexcept nogil:
    cdef const char* text = setting(name)
    if text == NULL:
        return
    cdef double number = gvm_read_quantity(text, text + strlen(text), SIZE)
    if not 1024 <= number <= <uint64_t>1 << 40:
        refuse(name, "a size from 1K to 1T, such as 850K, 64M or 2G")
    size[0] = <uint64_t>number


cdef inline const Collector* collector_of(const Settings* settings) noexcept nogil:
    cdef const Collector* built_in = gvm_find_collector(settings.collector)
    return built_in if built_in != NULL else <const Collector*>settings.plugin


cdef inline void check_options(const Settings* settings, const char* name) noexcept nogil:
    cdef double[MAX_OPTIONS] values
    cdef char[COMPLAINT_BYTES] complaint
    if not gvm_read_options(collector_of(settings), settings.options, values, complaint):
        fprintf(stderr, "error: %s: %s\n", name, complaint)
        exit(USAGE_STATUS)


cdef inline void read_variables(
    Settings* settings, const char* collector, const char* stress, const char* max_heap,
    const char* max_stack, const char* options, const char* log,
) noexcept nogil:
    if setting(collector) and strcmp(setting(collector), settings.collector):
        settings.collector, settings.options = setting(collector), ""
        if gvm_find_collector(settings.collector) == NULL:
            refuse(collector, "one of arena, mark-sweep, cheney, generational and incremental")
    if setting(stress):
        settings.stress = strcmp(setting(stress), "1") == 0
        if not settings.stress and strcmp(setting(stress), "0"):
            refuse(stress, "0 or 1")
    if setting(options):
        settings.options = setting(options)
        check_options(settings, options)
    if setting(log):
        settings.log = setting(log)
    read_size(max_heap, &settings.max_heap)
    read_size(max_stack, &settings.max_stack)


cdef inline void read_settings(Settings* settings, char** program_name) noexcept nogil:
    """`gvm run` has variables of its own, so that the program sees just those that the user set."""
    if getenv("GVM_RUN_AS") == NULL:
        read_variables(
            settings, "GVM_GC", "GVM_GC_STRESS", "GVM_MAX_HEAP", "GVM_MAX_STACK", "GVM_GC_OPTIONS",
            "GVM_GC_LOG",
        )
        return
    program_name[0] = getenv("GVM_RUN_AS")
    settings.options = settings.log = ""  # The executable may be cached from another run.
    read_variables(
        settings, "GVM_RUN_GC", "GVM_RUN_STRESS", "GVM_RUN_HEAP", "GVM_RUN_STACK",
        "GVM_RUN_OPTIONS", "GVM_RUN_LOG",
    )
    unsetenv("GVM_RUN_OPTIONS")
    unsetenv("GVM_RUN_LOG")
    unsetenv("GVM_RUN_AS")
    unsetenv("GVM_RUN_GC")
    unsetenv("GVM_RUN_STRESS")
    unsetenv("GVM_RUN_HEAP")
    unsetenv("GVM_RUN_STACK")


cdef inline void format_size(char* text, size_t room, uint64_t size) noexcept nogil:
    cdef const char* units = "KMGT"
    cdef int power = 0
    while power < 4 and size % 1024 == 0:
        size >>= 10
        power += 1
    if power:
        snprintf(text, room, "%llu%c", <unsigned long long>size, units[power - 1])
    else:
        snprintf(text, room, "%llu bytes", <unsigned long long>size)
