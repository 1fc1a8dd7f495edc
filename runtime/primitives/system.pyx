"""The system primitives. They only carry values between the heap and the platform layer."""

from libc.errno cimport errno
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset, strerror, strlen

from gvm.gc.heap cimport Statistics, gvm_heap_statistics
from gvm.gc.value cimport (
    FAILED, HANDLE, MAX_LENGTH, RAW, RAW_HEADER, REF, SIZE_SHIFT, STRING, UNIT, VECTOR, Index,
    Value, byte_count, bytes_of, field_count, fields_of, int_of, is_handle, likely, make_handle,
    make_int, words_for_bytes,
)
from gvm.runtime.platform.interface cimport (
    BUFFER_BYTES, NO_READER, STOPPED, UNBUFFERED, Channel, abandon, add_number, add_text,
    begin_call, channel_of, gvm_platform_bytes_left, gvm_platform_call, gvm_platform_close,
    gvm_platform_flush, gvm_platform_flush_all, gvm_platform_open, gvm_platform_read,
    gvm_platform_show_output, gvm_platform_write, make_room, serial_of,
)
from gvm.runtime.runtime cimport (
    EXITED, HEAP_FULL, INTERRUPTED, OUTPUT_CLOSED, fail, new_fields, new_small, new_string, reserve,
)
from gvm.runtime.weak cimport NO_WATCH, gvm_free_watches, gvm_unwatch, gvm_watch

cdef extern from * nogil:
    int RELEASE "__ATOMIC_RELEASE"
    void atomic_store "__atomic_store_n" (size_t* place, size_t number, int order)

cdef enum:
    TRIPLE = HANDLE | (3 << SIZE_SHIFT)
    COLLECTING_CLOCK = 4
    DESCRIPTOR_BITS = 24  # A watch's datum holds a channel's serial and, below it, its descriptor.

cdef enum Wanted:
    RESULT
    TEXT
    NUMBERS


# A runtime's platform

cdef bint is_interrupted(void* rt) noexcept nogil:
    return (<Runtime*>rt).interrupted


cdef extern bint gvm_system_open(Runtime* rt, int count, const char** words) noexcept nogil:
    rt.system = gvm_platform_open(count, words)
    if rt.system != NULL:
        platform_of(rt).owner, platform_of(rt).should_stop = rt, is_interrupted
    return rt.system != NULL


cdef extern int gvm_system_flush(Runtime* rt) noexcept nogil:
    return 0 if rt.system == NULL else gvm_platform_flush_all(platform_of(rt))


cdef extern bint gvm_system_show_output(Runtime* rt) noexcept nogil:
    return gvm_platform_show_output(platform_of(rt)) == 0 or int_result(rt, -1) != FAILED


cdef extern void gvm_system_close(Runtime* rt) noexcept nogil:
    gvm_free_watches(rt)
    if rt.system != NULL:
        gvm_platform_close(platform_of(rt))
        rt.system = NULL


# Arguments and results

cdef inline int64_t int_argument(Runtime* rt, int position) noexcept nogil:
    return int_of(rt.arguments[position])


cdef inline Value int_result(Runtime* rt, int64_t result) noexcept nogil:
    """What the platform returned. FAILED if that ends the run."""
    if likely(result >= 0):
        platform_of(rt).error = 0
        return make_int(result)
    if errno >= STOPPED:
        return fail(rt, OUTPUT_CLOSED if errno == NO_READER else INTERRUPTED)
    platform_of(rt).error = errno
    return make_int(-1)


cdef void add_argument(Runtime* rt, Value value) noexcept nogil:
    """An integer, a string, or a vector of either."""
    cdef Value* words = rt.heap.words
    cdef Index index
    if not is_handle(value):
        add_number(platform_of(rt), int_of(value))
    elif value & RAW:
        add_text(platform_of(rt), <const char*>bytes_of(words, value), byte_count(words, value))
    else:
        for index in range(field_count(words, value)):
            add_argument(rt, fields_of(words, value)[index])


cdef Value call_with(Runtime* rt, int first, int end) noexcept nogil:
    """Makes the call that was begun, with the arguments in that range of slots."""
    cdef Platform* p = platform_of(rt)
    cdef int slot
    for slot in range(first, end):
        add_argument(rt, rt.arguments[slot])
    cdef Value result = int_result(rt, gvm_platform_call(p))
    if p.error:
        p.reply_numbers.used = p.reply_text.used = 0
    return result


cdef Value replied_text(Runtime* rt) noexcept nogil:
    return new_string(rt, platform_of(rt).reply_text.start, platform_of(rt).reply_text.used)


cdef Value replied_numbers(Runtime* rt) noexcept nogil:
    cdef const int64_t* numbers = <const int64_t*>platform_of(rt).reply_numbers.start
    cdef Index index, count = platform_of(rt).reply_numbers.used // sizeof(int64_t)
    cdef Value vector = new_fields(rt, count, VECTOR)
    if vector != FAILED:
        for index in range(count):
            fields_of(rt.heap.words, vector)[index] = make_int(numbers[index])
    return vector


cdef Value forward(Runtime* rt, const char* name, int count, Wanted wanted) noexcept nogil:
    begin_call(platform_of(rt), name, strlen(name))
    cdef Value result = call_with(rt, 0, count)
    if result == FAILED or wanted == RESULT:
        return result
    return replied_text(rt) if wanted == TEXT else replied_numbers(rt)


cdef public Value gvm_posix_call(Runtime* rt) noexcept nogil:
    cdef Value name = rt.arguments[0]
    cdef Value* words = rt.heap.words
    begin_call(platform_of(rt), <const char*>bytes_of(words, name), byte_count(words, name))
    cdef Value result = call_with(rt, 1, 3)
    if result == FAILED:
        return FAILED
    rt.arguments[0] = make_int(-platform_of(rt).error) if result < 0 else result
    result = replied_numbers(rt)
    if result != FAILED:
        rt.arguments[1] = result
        result = replied_text(rt)
    if result != FAILED:
        rt.arguments[2] = result
        result = new_small(rt, 3, TRIPLE)
    if result != FAILED:
        memcpy(fields_of(rt.heap.words, result), rt.arguments, 3 * sizeof(Value))
    return result


# Reading and writing

cdef Value read_in_place(Runtime* rt, Index wanted, bint always_waits) noexcept nogil:
    """Reads into the free space at the top of the heap, and claims as much as arrived."""
    if not reserve(rt, words_for_bytes(wanted)):
        return FAILED
    cdef Value* text = rt.heap.words + rt.heap.top + 1
    cdef ssize_t count = gvm_platform_read(
        platform_of(rt), int_argument(rt, 0), <char*>text, wanted, always_waits
    )
    if int_result(rt, count) == FAILED:
        return FAILED
    if count <= 0:
        return new_string(rt, text, 0)
    memset(<char*>text + count, 0, -count & 7)
    text[-1] = make_handle(count, RAW_HEADER)
    rt.heap.top += words_for_bytes(count)
    return make_handle(text - rt.heap.words, STRING)


cdef Value read_descriptor(Runtime* rt, bint always_waits) noexcept nogil:
    cdef Platform* p = platform_of(rt)
    cdef int64_t count = min(int_argument(rt, 1), <int64_t>MAX_LENGTH)
    if count > BUFFER_BYTES:
        count = min(count, max(gvm_platform_bytes_left(int_argument(rt, 0)), <int64_t>BUFFER_BYTES))
    if count > BUFFER_BYTES:
        return read_in_place(rt, count, always_waits)
    p.reply_text.used = 0
    cdef char* room = make_room(p, &p.reply_text, count)
    if room == NULL:
        return fail(rt, HEAP_FULL)
    count = gvm_platform_read(p, int_argument(rt, 0), room, count, always_waits)
    return FAILED if int_result(rt, count) == FAILED else new_string(rt, room, max(count, 0))


cdef public Value gvm_io_read(Runtime* rt) noexcept nogil:
    return read_descriptor(rt, True)


cdef public Value gvm_io_read_once(Runtime* rt) noexcept nogil:
    return read_descriptor(rt, False)


cdef public Value gvm_io_write(Runtime* rt) noexcept nogil:
    cdef const char* text = <const char*>bytes_of(rt.heap.words, rt.arguments[1])
    cdef size_t count = byte_count(rt.heap.words, rt.arguments[1])
    return int_result(rt, gvm_platform_write(platform_of(rt), int_argument(rt, 0), text, count))


cdef public Value gvm_io_write_char(Runtime* rt) noexcept nogil:
    cdef Channel* channel = channel_of(platform_of(rt), int_argument(rt, 0))
    cdef char character = <char>int_argument(rt, 1)
    if likely(
        channel != NULL
        and channel.buffering != UNBUFFERED
        and channel.output.used < channel.output.room
        and character != c"\n"
    ):
        channel.output.start[channel.output.used] = character
        atomic_store(&channel.output.used, channel.output.used + 1, RELEASE)
        return make_int(0)
    return int_result(rt, gvm_platform_write(platform_of(rt), int_argument(rt, 0), &character, 1))


cdef public Value gvm_io_flush(Runtime* rt) noexcept nogil:
    return int_result(rt, gvm_platform_flush(platform_of(rt), int_argument(rt, 0)))


# Descriptors that close themselves

cdef void abandon_channel(Runtime* rt, Py_ssize_t watch, int64_t datum) noexcept nogil:
    abandon(platform_of(rt), datum & ((1 << DESCRIPTOR_BITS) - 1), datum >> DESCRIPTOR_BITS)
    gvm_unwatch(rt, watch)


cdef public Value gvm_io_own(Runtime* rt) noexcept nogil:
    cdef int64_t descriptor = int_argument(rt, 0)
    cdef int64_t datum = serial_of(platform_of(rt), descriptor) << DESCRIPTOR_BITS | descriptor
    cdef Value owner = new_small(rt, 1, REF)
    if owner == FAILED:
        return FAILED
    fields_of(rt.heap.words, owner)[0] = make_int(descriptor)
    if gvm_watch(rt, owner, abandon_channel, datum) == NO_WATCH:
        return fail(rt, HEAP_FULL)
    return owner


cdef public Value gvm_keep_alive(Runtime* rt) noexcept nogil:
    rt.arguments[0] = UNIT
    return UNIT


# The rest

cdef public Value gvm_os_error(Runtime* rt) noexcept nogil:
    return make_int(platform_of(rt).error)


cdef public Value gvm_os_error_message(Runtime* rt) noexcept nogil:
    cdef const char* message = strerror(int_argument(rt, 0))
    return new_string(rt, message, strlen(message))


cdef public Value gvm_process_exit(Runtime* rt) noexcept nogil:
    rt.exit_code = int_argument(rt, 0) & 0xFF
    return fail(rt, EXITED)


cdef public Value gvm_clock_read(Runtime* rt) noexcept nogil:
    cdef Statistics statistics
    if int_argument(rt, 0) != COLLECTING_CLOCK:
        return forward(rt, "clock_read", 1, RESULT)
    gvm_heap_statistics(&rt.heap, &statistics)
    return make_int(statistics.collecting_ns // 1000)


cdef public Value gvm_clock_zone(Runtime* rt) noexcept nogil:
    return forward(rt, "clock_zone", 1, NUMBERS)


cdef public Value gvm_clock_zone_name(Runtime* rt) noexcept nogil:
    return forward(rt, "clock_zone_name", 1, TEXT)


cdef public Value gvm_io_write_once(Runtime* rt) noexcept nogil:
    return forward(rt, "io_write_once", 2, RESULT)


cdef public Value gvm_io_close(Runtime* rt) noexcept nogil:
    return forward(rt, "io_close", 1, RESULT)


cdef public Value gvm_io_buffering(Runtime* rt) noexcept nogil:
    return forward(rt, "io_buffering", 2, RESULT)


cdef public Value gvm_io_seek(Runtime* rt) noexcept nogil:
    return forward(rt, "io_seek", 3, RESULT)


cdef public Value gvm_io_poll(Runtime* rt) noexcept nogil:
    return forward(rt, "io_poll", 2, NUMBERS)


cdef public Value gvm_io_status(Runtime* rt) noexcept nogil:
    return forward(rt, "io_status", 1, NUMBERS)


cdef public Value gvm_file_open(Runtime* rt) noexcept nogil:
    return forward(rt, "file_open", 3, RESULT)


cdef public Value gvm_file_status(Runtime* rt) noexcept nogil:
    return forward(rt, "file_status", 2, NUMBERS)


cdef public Value gvm_file_access(Runtime* rt) noexcept nogil:
    return forward(rt, "file_access", 2, RESULT)


cdef public Value gvm_file_set_time(Runtime* rt) noexcept nogil:
    return forward(rt, "file_set_time", 2, RESULT)


cdef public Value gvm_file_remove(Runtime* rt) noexcept nogil:
    return forward(rt, "file_remove", 1, RESULT)


cdef public Value gvm_file_rename(Runtime* rt) noexcept nogil:
    return forward(rt, "file_rename", 2, RESULT)


cdef public Value gvm_file_read_link(Runtime* rt) noexcept nogil:
    return forward(rt, "file_read_link", 1, TEXT)


cdef public Value gvm_file_real_path(Runtime* rt) noexcept nogil:
    return forward(rt, "file_real_path", 1, TEXT)


cdef public Value gvm_directory_change(Runtime* rt) noexcept nogil:
    return forward(rt, "directory_change", 1, RESULT)


cdef public Value gvm_directory_make(Runtime* rt) noexcept nogil:
    return forward(rt, "directory_make", 1, RESULT)


cdef public Value gvm_directory_remove(Runtime* rt) noexcept nogil:
    return forward(rt, "directory_remove", 1, RESULT)


cdef public Value gvm_directory_list(Runtime* rt) noexcept nogil:
    return forward(rt, "directory_list", 1, TEXT)


cdef public Value gvm_process_command_line(Runtime* rt) noexcept nogil:
    return forward(rt, "process_command_line", 0, TEXT)


cdef public Value gvm_process_environment(Runtime* rt) noexcept nogil:
    return forward(rt, "process_environment", 0, TEXT)


cdef public Value gvm_process_run(Runtime* rt) noexcept nogil:
    return forward(rt, "process_run", 1, RESULT)
