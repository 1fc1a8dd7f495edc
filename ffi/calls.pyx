"""Links C functions into a machine. ctypes makes the calls that the direct path cannot."""

import ctypes

from libc.stdint cimport int64_t, uint64_t

from gvm.ffi.recursion cimport enter_recursion, leave_recursion
from gvm.gc.value cimport FAILED, UNIT, Value, bits_of, double_of
from gvm.vm.machine cimport Machine
from gvm.runtime.primitives.foreign cimport (
    DIRECT_INTEGERS, DIRECT_REALS, MAX_PARAMETERS, Link, Links, bucket_of, current_thread,
    gvm_foreign_receive, gvm_foreign_reply,
)
from gvm.runtime.roots cimport NO_ROOT, add_root, drop_root, set_root
from gvm.runtime.runtime cimport HEAP_FULL, RAISE_DOMAIN, STACK_FULL, Runtime, Status
from gvm.vm.interpreter.reentry cimport gvm_apply
from gvm.vm.interpreter.state cimport State

from gvm.frontend.foreign import parse_description

cdef enum:
    SPARE_DEPTH = 8

# All else is a pointer, which is passed as a 64-bit integer is.
_C_TYPES = {
    "v": None, "d": ctypes.c_double, "?": ctypes.c_int32,
    "b": ctypes.c_int8, "h": ctypes.c_int16, "i": ctypes.c_int32,
    "B": ctypes.c_uint8, "H": ctypes.c_uint16, "I": ctypes.c_uint32,
}
_kept_for_good = []  # C may call these even after their machine has closed.


def link(Machine machine not None, addresses):
    cdef State* m = machine.idle_state()
    if machine.linked is None:
        machine.linked = Linked()
    cdef Linked linked = machine.linked
    m.rt.links = &linked.links
    for description, address in addresses.items():
        if description not in linked.functions:
            linked.functions[description] = Imported(machine, description, address)


cdef class Linked:
    cdef Links links
    cdef dict functions

    def __init__(self):
        self.functions = {}


cdef prototype(list types):
    """The last of `types` is the result's."""
    cdef list found = [_C_TYPES.get(each.letter, ctypes.c_int64) for each in types]
    return ctypes.CFUNCTYPE(found[len(found) - 1], *found[:len(found) - 1])


cdef inline int64_t word_of(number) except? -1:
    return <int64_t>bits_of(number) if type(number) is float else <int64_t>(number or 0)


cdef int require_depth(int calls) except -1:
    """If ctypes met Python's recursion limit in a callback, it could only print the error."""
    enter_recursion("")
    try:
        return require_depth(calls - 1) if calls else 0
    finally:
        leave_recursion()


cdef class Imported:
    cdef Link link
    cdef Machine machine
    cdef bytes description
    cdef list parameters
    cdef object prototype
    cdef list callbacks  # For each parameter: None, or the one that is reused for it.
    cdef int depth  # How many calls of it are in progress.

    def __init__(self, Machine machine, bytes description, size_t address):
        types = parse_description(description)[1].parts
        self.machine, self.description = machine, description
        self.parameters = types[:len(types) - 1]
        self.callbacks = [
            Callback(machine, each) if each.letter == "(" else None for each in self.parameters
        ]
        cdef Link* link = &self.link
        link.description, link.length = description, len(description)
        link.signature = link.description + <size_t>description.index(b"(")
        link.count = len(self.parameters)
        link.address = <void*>address
        link.gives_real = types[link.count].letter == "d"
        letters = [each.letter for each in self.parameters]
        link.reals = sum([1 << index for index, letter in enumerate(letters) if letter == "d"])
        cdef int reals = letters.count("d")
        cdef bint fits = reals <= DIRECT_REALS and link.count - reals <= DIRECT_INTEGERS
        if not fits or "(" in letters or "{" in letters:
            self.prototype = prototype(types[address == 0:])
            link.general, link.context = call_through_ctypes, <void*>self
        cdef Link** bucket = bucket_of(<Links*>machine.m.rt.links, description, link.length)
        link.following, bucket[0] = bucket[0], link

    cdef int64_t call(self, Runtime* rt, const int64_t* words) except? -1:
        cdef list arguments = []
        cdef Callback callback
        cdef int index
        for index, parameter in enumerate(self.parameters):
            if parameter.letter not in "({":
                is_real = self.link.reals >> index & 1
                arguments.append(<object>double_of(words[index]) if is_real else words[index])
                continue
            callback = self.callbacks[index]
            if callback is None or self.depth:  # An outer call may still be using it.
                callback = Callback(self.machine, parameter)
            if parameter.letter == "{":
                _kept_for_good.append(callback)
            callback.hold(rt.held.slots[words[index]])
            arguments.append(callback)
        function = self.prototype(<size_t>self.link.address or arguments.pop(0))
        require_depth(SPARE_DEPTH)
        self.depth += 1
        try:
            return word_of(function(*[
                (<Callback>each).address if type(each) is Callback else each for each in arguments
            ]))
        finally:
            self.depth -= 1
            for each in arguments if self.depth else ():
                if type(each) is Callback and (<Callback>each).signature[0] == c"(":
                    (<Callback>each).retire()


cdef bint call_through_ctypes(
    Runtime* rt, void* context, int64_t* words, int64_t* result
) noexcept nogil:
    with gil:
        try:
            result[0] = (<Imported>context).call(rt, words)
        except MemoryError:
            rt.failure = HEAP_FULL
            return False
        except RecursionError:
            rt.failure = STACK_FULL
            return False
    return True


cdef class Callback:
    """A C function that applies a closure. When it cannot, it returns zero."""

    cdef Machine machine
    cdef bytes signature
    cdef Py_ssize_t root
    cdef bint gives_real
    cdef object thunk
    cdef size_t address

    def __init__(self, Machine machine, type):
        self.machine, self.signature = machine, type.text.encode()
        self.gives_real = type.text.endswith("d")
        self.thunk = prototype(type.parts)(self)
        self.address = ctypes.cast(self.thunk, ctypes.c_void_p).value
        self.root = add_root(&machine.m.rt.kept, UNIT)
        if self.root == NO_ROOT:
            raise MemoryError

    cdef void hold(self, Value closure) noexcept:
        set_root(&self.machine.m.rt.kept, self.root, closure)

    cdef void retire(self) noexcept:
        drop_root(&self.machine.m.rt.kept, self.root)
        self.thunk = None

    def __call__(self, *arguments):
        cdef int64_t words[MAX_PARAMETERS]
        cdef int64_t result = 0
        cdef int index
        cdef State* m = self.machine.m
        cdef const char* signature = self.signature
        for index in range(len(arguments)):
            words[index] = word_of(arguments[index])
        if m != NULL:
            with nogil:
                result = answer(m, signature, self.root, words)
        return <object>double_of(<uint64_t>result) if self.gives_real else result


cdef int64_t answer(State* m, const char* signature, size_t root, int64_t* words) noexcept nogil:
    cdef Links* links = <Links*>m.rt.links
    cdef size_t caller = links.caller
    cdef int64_t result = 0
    if links.has_failed or not caller:
        return 0
    if caller != current_thread():
        return refuse(links, RAISE_DOMAIN)
    links.caller = 0
    cdef Value value = gvm_foreign_receive(&m.rt, signature, words)
    if value != FAILED:
        value = gvm_apply(m, m.rt.kept.slots[root], value)
    if value == FAILED or not gvm_foreign_reply(&m.rt, signature, value, &result):
        result = refuse(links, m.rt.failure)
    links.caller = caller
    return result


cdef int64_t refuse(Links* links, Status failure) noexcept nogil:
    links.failure = failure
    links.has_failed = True
    return 0
