"""Turns the arrays of an image (image.py) into code that runs."""

from libc.stdint cimport uint16_t

from gvm.gc.value cimport Value
from gvm.vm.interpreter.state cimport Op, State, Unit

cdef struct Span:
    const char* start
    size_t size

cdef struct Image:
    Span ops
    Span tables
    Span notes
    Span wider
    # What each index of a link stands for. The host fills these in between the two steps below.
    Op** functions
    Value** cells
    uint16_t* shapes

# Makes room for the image and `cell_count` new cells. NULL if there is no memory.
cdef extern Unit* gvm_new_unit(State* m, const Image* image, size_t cell_count) noexcept nogil
cdef extern void gvm_link_unit(State* m, Unit* unit, const Image* image) noexcept nogil
cdef extern void gvm_free_units(State* m) noexcept nogil
