"""Turns ML values into C's and back, and calls the functions that need only registers."""

from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.stdio cimport FILE, stdout
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy, strlen

from gvm.gc.heap cimport overwrite
from gvm.gc.value cimport (
    FAILED, HANDLE, SIZE_SHIFT, UNIT, Index, Value, bits_of, byte_count, bytes_of, double_of,
    field_count, fields_of, index_of, int_of, likely, make_bool, make_int, real_of, unlikely,
)
from gvm.runtime.platform.interface cimport STANDARD_OUTPUT, gvm_platform_flush_c_output
from gvm.runtime.primitives.system cimport gvm_system_show_output, platform_of
from gvm.runtime.roots cimport NO_ROOT, push_root
from gvm.runtime.runtime cimport (
    HEAP_FULL, RAISE_DOMAIN, RAISE_OVERFLOW, Runtime, Status, fail, new_real, new_small,
    new_string,
)

cdef extern from * nogil:
    """
    #ifdef __GLIBC__
    #include <stdio_ext.h>
    #else
    #define __fpending(stream) 1
    #endif
    #ifdef __x86_64__ /* A variadic callee must be told how many reals there are. */
    #define GVM_REALS ...
    #else
    #define GVM_REALS double, double, double, double, double, double, double, double
    #endif
    #define GVM_DIRECT(t, f, i, d) ((t (*)(long, long, long, long, long, long, GVM_REALS))f)( \
        i[0], i[1], i[2], i[3], i[4], i[5], d[0], d[1], d[2], d[3], d[4], d[5], d[6], d[7])
    #define GVM_DIRECT_INTEGER(f, i, d) GVM_DIRECT(long, f, i, d)
    #define GVM_DIRECT_REAL(f, i, d) GVM_DIRECT(double, f, i, d)
    """
    size_t pending_output "__fpending" (FILE* stream)
    int64_t call_for_integer "GVM_DIRECT_INTEGER" (void* address, int64_t* integers, double* reals)
    double call_for_real "GVM_DIRECT_REAL" (void* address, int64_t* integers, double* reals)

cdef enum:
    FIRST_PAGE = 4096

cdef struct Copy:
    char* memory
    Py_ssize_t root  # Of the original, in `rt.held`.
    const char* type


cdef inline bint has_item(char letter) noexcept nogil:
    return letter == c"[" or letter == c"<" or letter == c"&"


cdef inline bint is_callback(char letter) noexcept nogil:
    return letter == c"(" or letter == c"{"


cdef inline const char* past(const char* type) noexcept nogil:
    """A callback's own types are one letter each."""
    if is_callback(type[0]):
        while type[0] != c")" and type[0] != c"}":
            type += 1
        return type + 2
    return type + 1 + has_item(type[0])


cdef int count_parameters(const char* signature) noexcept nogil:
    cdef int count = 0
    signature += 1
    while signature[0] != c")" and signature[0] != c"}":
        signature = past(signature)
        count += 1
    return count


cdef inline size_t size_of(char letter) noexcept nogil:
    if letter == c"b" or letter == c"B":
        return 1
    if letter == c"h" or letter == c"H":
        return 2
    return 4 if letter == c"i" or letter == c"I" or letter == c"?" else 8


cdef inline bint to_word(Runtime* rt, char letter, Value value, int64_t* word) noexcept nogil:
    if letter == c"d":
        word[0] = bits_of(real_of(rt.heap.words, value))
    elif letter == c"q" or letter == c"Q":
        word[0] = fields_of(rt.heap.words, value)[0]
    else:
        word[0] = int_of(value)
        if unlikely(
            word[0] != <int32_t>word[0] if letter == c"i"
            else letter == c"I" and word[0] != <uint32_t>word[0]
        ):
            rt.failure = RAISE_OVERFLOW
            return False
    return True


cdef inline Value from_word(Runtime* rt, char letter, int64_t word) noexcept nogil:
    """Bits beyond the type's size are ignored, since C leaves them undefined."""
    if letter == c"d":
        return new_real(rt, double_of(word))
    if letter == c"i":
        return make_int(<int32_t>word)
    return from_rare_word(rt, letter, word)


cdef Value from_rare_word(Runtime* rt, char letter, int64_t word) noexcept nogil:
    if letter == c"q" or letter == c"Q":
        return new_string(rt, &word, 8)
    if letter == c"p":
        return make_int(word) if int_of(make_int(word)) == word else fail(rt, RAISE_OVERFLOW)
    if letter == c"s":
        if not word:
            return fail(rt, RAISE_DOMAIN)
        return new_string(rt, <char*>word, strlen(<char*>word))
    if letter == c"?":
        return make_bool(<int32_t>word != 0)
    if letter == c"I":
        return make_int(<uint32_t>word)
    if letter == c"h" or letter == c"H":
        return make_int(<int64_t><int16_t>word if letter == c"h" else <int64_t><uint16_t>word)
    if letter == c"b" or letter == c"B":
        return make_int(<int64_t><int8_t>word if letter == c"b" else <int64_t><uint8_t>word)
    return UNIT


cdef bint copy_out(Runtime* rt, Copy* copy, Value value) noexcept nogil:
    cdef Value* heap = rt.heap.words
    cdef bint is_raw = not has_item(copy.type[0])
    cdef size_t size = 1 if is_raw else size_of(copy.type[1])
    cdef Index index, count = byte_count(heap, value) if is_raw else field_count(heap, value)
    cdef int64_t word = 0
    copy.root = push_root(&rt.held, value)
    copy.memory = <char*>calloc(count + 1, size)
    if copy.root == NO_ROOT or copy.memory == NULL:
        rt.failure = HEAP_FULL
        return False
    if is_raw:
        memcpy(copy.memory, bytes_of(heap, value), count)
        return True
    for index in range(count):
        if not to_word(rt, copy.type[1], fields_of(heap, value)[index], &word):
            return False
        memcpy(copy.memory + index * size, &word, size)
    return True


cdef bint copy_back(Runtime* rt, Copy* copy) noexcept nogil:
    cdef Value item, value = rt.held.slots[copy.root]
    cdef int64_t word = 0
    cdef Index index, slot
    cdef size_t size = size_of(copy.type[1])
    if copy.type[0] == c"y":
        memcpy(bytes_of(rt.heap.words, value), copy.memory, byte_count(rt.heap.words, value))
    elif copy.type[0] == c"[" or copy.type[0] == c"&":
        for index in range(field_count(rt.heap.words, value)):
            memcpy(&word, copy.memory + index * size, size)
            item = from_word(rt, copy.type[1], word)
            if item == FAILED:
                return False
            slot = index_of(rt.held.slots[copy.root]) + index
            overwrite(&rt.heap, slot, item)
    return True


cdef bint lend(
    Runtime* rt, const char* type, Value value, int64_t* word, Copy* copies, int* count
) noexcept nogil:
    """An array that is passed twice is copied once, so that C sees it as one."""
    cdef int index
    if is_callback(type[0]):
        word[0] = push_root(&rt.held, value)
        rt.failure = HEAP_FULL
        return word[0] != NO_ROOT
    for index in range(count[0]):
        if rt.held.slots[copies[index].root] == value and copies[index].type[0] == type[0]:
            word[0] = <int64_t>copies[index].memory
            return True
    cdef Copy* copy = copies + count[0]
    count[0] += 1
    copy.type = type
    if not copy_out(rt, copy, value):
        return False
    word[0] = <int64_t>copy.memory
    return True


cdef Value take_back(Runtime* rt, Value result, Copy* copies, int count) noexcept nogil:
    """What C wrote is kept even if the call failed."""
    cdef Status failure = rt.failure
    cdef int index
    rt.arguments[0] = UNIT if result == FAILED else result
    for index in range(count):
        if not copy_back(rt, copies + index):
            return FAILED
    return fail(rt, failure) if result == FAILED else rt.arguments[0]


cdef inline Value call_with(
    Runtime* rt, const char* signature, int count, Invoker invoke, void* context
) noexcept nogil:
    cdef int64_t words[MAX_PARAMETERS]
    cdef Copy copies[MAX_PARAMETERS]
    cdef int64_t word = 0
    cdef int index, copy_count = 0
    cdef size_t held = rt.held.count
    cdef const char* type = signature + 1
    cdef Value value, result = FAILED
    cdef bint is_ready = True
    for index in range(count):
        value = rt.arguments[1] if count == 1 else fields_of(rt.heap.words, rt.arguments[1])[index]
        if type[0] == c"s" or type[0] == c"y" or has_item(type[0]) or is_callback(type[0]):
            is_ready = lend(rt, type, value, words + index, copies, &copy_count)
            type = past(type)
        else:
            is_ready = to_word(rt, type[0], value, words + index)
            type += 1
        if unlikely(not is_ready):
            break
    if likely(is_ready) and order_output(rt):
        if likely(invoke(rt, context, words, &word)):
            result = from_word(rt, type[1], word)  # A string may lie in one of the copies.
        order_c_output(rt)
        if copy_count:
            result = take_back(rt, result, copies, copy_count)
    for index in range(copy_count):
        free(copies[index].memory)
    rt.held.count = held
    return result


cdef inline bint order_output(Runtime* rt) noexcept nogil:
    """ML and C buffer their output apart, so each flushes before the other runs."""
    cdef size_t waiting = platform_of(rt).channels[<int>STANDARD_OUTPUT].output.used
    return not waiting or gvm_system_show_output(rt)


cdef inline void order_c_output(Runtime* rt) noexcept nogil:
    if unlikely(pending_output(stdout)):
        gvm_platform_flush_c_output(platform_of(rt))


cdef extern Value gvm_foreign_invoke(
    Runtime* rt, const char* signature, Invoker invoke, void* context
) noexcept nogil:
    return call_with(rt, signature, count_parameters(signature), invoke, context)


cdef extern Value gvm_foreign_receive(
    Runtime* rt, const char* signature, const int64_t* words
) noexcept nogil:
    cdef int index, count = count_parameters(signature)
    cdef size_t held = rt.held.count
    cdef Value value = UNIT
    order_c_output(rt)
    for index in range(count):
        value = from_word(rt, signature[1 + index], words[index])
        if value != FAILED and push_root(&rt.held, value) == NO_ROOT:
            value = fail(rt, HEAP_FULL)
        if value == FAILED:
            break
    if count > 1 and value != FAILED:
        value = new_small(rt, count, HANDLE | (count << SIZE_SHIFT))
        if value != FAILED:
            memcpy(fields_of(rt.heap.words, value), rt.held.slots + held, count * sizeof(Value))
    rt.held.count = held
    return value


cdef extern bint gvm_foreign_reply(
    Runtime* rt, const char* signature, Value result, int64_t* word
) noexcept nogil:
    return to_word(rt, past(signature)[-1], result, word) and order_output(rt)


cdef inline bint call_directly(
    Runtime* rt, Link* link, int64_t* words, int64_t* result
) noexcept nogil:
    """Integers and reals go in separate registers, so one prototype serves for any mixture."""
    cdef int64_t integers[DIRECT_INTEGERS]
    cdef double reals[DIRECT_REALS]
    cdef int index, integer_count = 0, real_count = 0
    cdef void* address = link.address if link.address != NULL else <void*>words[0]
    for index in range(link.address == NULL, link.count):
        if link.reals >> index & 1:
            reals[real_count] = double_of(words[index])
            real_count += 1
        else:
            integers[integer_count] = words[index]
            integer_count += 1
    if link.gives_real:
        result[0] = bits_of(call_for_real(address, integers, reals))
    else:
        result[0] = call_for_integer(address, integers, reals)
    return True


cdef inline bint call_link(
    Runtime* rt, void* context, int64_t* words, int64_t* result
) noexcept nogil:
    cdef Link* link = <Link*>context
    cdef Links* links = <Links*>rt.links
    cdef bint has_returned
    if unlikely(link.address == NULL and <size_t>words[0] < FIRST_PAGE):
        rt.failure = RAISE_DOMAIN
        return False
    links.caller = current_thread()
    if link.general == NULL:
        has_returned = call_directly(rt, link, words, result)
    else:
        has_returned = link.general(rt, link.context, words, result)
    links.caller = 0
    if unlikely(links.has_failed):
        links.has_failed = False
        rt.failure = links.failure
        return False
    return has_returned


# Primitives

cdef public Value gvm_foreign_call(Runtime* rt) noexcept nogil:
    cdef const char* description = <const char*>bytes_of(rt.heap.words, rt.arguments[0])
    cdef size_t length = byte_count(rt.heap.words, rt.arguments[0])
    cdef Link* link = bucket_of(<Links*>rt.links, description, length)[0]
    while link.length != length or memcmp(link.description, description, length):
        link = link.following
    return call_with(rt, link.signature, link.count, call_link, link)


cdef public Value gvm_foreign_peek(Runtime* rt) noexcept nogil:
    cdef int64_t word = 0
    if <size_t>int_of(rt.arguments[0]) < FIRST_PAGE:
        return fail(rt, RAISE_DOMAIN)
    memcpy(&word, <void*>int_of(rt.arguments[0]), int_of(rt.arguments[1]))
    return new_string(rt, &word, 8)


cdef public Value gvm_foreign_poke(Runtime* rt) noexcept nogil:
    if <size_t>int_of(rt.arguments[0]) < FIRST_PAGE:
        return fail(rt, RAISE_DOMAIN)
    cdef const void* word = bytes_of(rt.heap.words, rt.arguments[2])
    memcpy(<void*>int_of(rt.arguments[0]), word, int_of(rt.arguments[1]))
    return UNIT


cdef public Value gvm_foreign_host_call(Runtime* rt) noexcept nogil:
    return rt.call_host(rt)
