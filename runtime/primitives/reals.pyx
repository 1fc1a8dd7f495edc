"""The rounding mode, and C's mathematical functions."""

from libc cimport math

from gvm.gc.value cimport UNIT, Value, int_of, make_int
from gvm.runtime.runtime cimport Runtime

cdef extern from "<fenv.h>" nogil:
    enum:
        FE_TONEAREST
        FE_DOWNWARD
        FE_UPWARD
        FE_TOWARDZERO
    int fegetround()
    int fesetround(int mode)


cdef inline int c_rounding_mode(int mode) noexcept nogil:
    if mode < 2:
        return FE_DOWNWARD if mode == 1 else FE_TONEAREST
    return FE_UPWARD if mode == 2 else FE_TOWARDZERO


cdef public Value gvm_real_get_rounding(Runtime* rt) noexcept nogil:
    cdef int mode = 3
    while mode > 0 and c_rounding_mode(mode) != fegetround():
        mode -= 1
    return make_int(mode)


cdef public Value gvm_real_set_rounding(Runtime* rt) noexcept nogil:
    fesetround(c_rounding_mode(int_of(rt.arguments[0])))
    return UNIT


cdef public double gvm_real_rem(double x, double y) noexcept nogil:
    """`fmod` may take a step for each bit of the quotient. A guess that lands in range is exact."""
    cdef double rest = math.fma(-math.trunc(x / y), y, x)
    return rest if 0 < (rest if x > 0 else -rest) < math.fabs(y) else math.fmod(x, y)


cdef public double gvm_real_pow(double x, double y) noexcept nogil:
    return math.pow(x, y)


cdef public double gvm_real_atan2(double x, double y) noexcept nogil:
    return math.atan2(x, y)


cdef public double gvm_real_to_single(double x) noexcept nogil:
    return <float>x


cdef public double gvm_real_exp(double x) noexcept nogil:
    return math.exp(x)


cdef public double gvm_real_ln(double x) noexcept nogil:
    return math.log(x)


cdef public double gvm_real_log10(double x) noexcept nogil:
    return math.log10(x)


cdef public double gvm_real_sin(double x) noexcept nogil:
    return math.sin(x)


cdef public double gvm_real_cos(double x) noexcept nogil:
    return math.cos(x)


cdef public double gvm_real_tan(double x) noexcept nogil:
    return math.tan(x)


cdef public double gvm_real_asin(double x) noexcept nogil:
    return math.asin(x)


cdef public double gvm_real_acos(double x) noexcept nogil:
    return math.acos(x)


cdef public double gvm_real_atan(double x) noexcept nogil:
    return math.atan(x)


cdef public double gvm_real_sinh(double x) noexcept nogil:
    return math.sinh(x)


cdef public double gvm_real_cosh(double x) noexcept nogil:
    return math.cosh(x)


cdef public double gvm_real_tanh(double x) noexcept nogil:
    return math.tanh(x)
