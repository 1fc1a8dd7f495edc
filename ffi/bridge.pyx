"""Calls from Python to ML and from ML to Python."""

from functools import partial

cimport cython
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.string cimport memset

from gvm.ffi.access cimport Accessor, is_same_value
from gvm.ffi.converter cimport MAKE_FAIL, Callee
from gvm.ffi.host cimport Handle, HostMachine, value_of
from gvm.ffi.loans cimport open_loans, return_loans
from gvm.ffi.plans cimport implies
from gvm.ffi.scalars cimport RAISED, is_plain, write_bytes
from gvm.ffi.shapes cimport (
    FUNCTION, INTEGER, MAX_QUICK_DEPTH, NOTHING, TUPLE, Shape, instance, instantiate, part,
    resolve, settled,
)
from gvm.ffi.short_calls cimport MAX_SHORT_STEPS, list_exits, list_short_primitives, steps_left
from gvm.gc.value cimport (
    CLOSURE_TAG, FAILED, HANDLE, SIZE_SHIFT, TAG_SHIFT, UNIT, Value, fields_of, int_of,
    is_handle, unlikely,
)
from gvm.runtime.roots cimport NO_ROOT, push_root
from gvm.runtime.runtime cimport (
    HEAP_FULL, INTERRUPTED, UNCAUGHT, Runtime, Status, fail, new_small,
)
from gvm.vm.interpreter.continuations cimport UNIT_RUN
from gvm.vm.interpreter.state cimport Op

from gvm.ffi.errors import Exit, LimitError, MLException, Timeout
from gvm.ffi.exceptions import error_for
from gvm.ffi.handles import ExceptionValue, Some
from gvm.ffi.shapes import object_shape, shape_of
from gvm.frontend.statics import builtin
from gvm.vm.outcome import Outcome

cdef extern from "Python.h":
    ctypedef object (*vectorcallfunc)(object, PyObject* const*, size_t, PyObject*)
    ctypedef struct VectorcallType "PyTypeObject":
        Py_ssize_t tp_vectorcall_offset
        unsigned long tp_flags
    unsigned long Py_TPFLAGS_HAVE_VECTORCALL
    Py_ssize_t PyVectorcall_NARGS(size_t count)

cdef enum:
    ANY_NUMBER = 1000  # Of arguments.
    MAX_PLANS = 6
    MAX_SPREAD = 16  # Several arguments make a tuple in Python first if they are more.
    VERDICTS = 64
    BARE_CLOSURE = HANDLE | (1 << SIZE_SHIFT) | (CLOSURE_TAG << TAG_SHIFT)

# Two functions, then examples of the types that Python's values are taken to have.
HELPERS = b"""
val it =
  ( fn key => fn x => _primitive "foreign_host_call" (key, x), Fail
  , NONE, [], fn _ => raise Match, NONE : Word8Vector.vector option, NONE : Word8Array.array option
  )
"""
cdef bytes exits = list_exits()
cdef set short_primitives = list_short_primitives()

cdef struct Verdict:
    Op* entry
    bint is_short


@cython.final
cdef class Plan:
    """How a function takes some number of arguments; see plans.pxd."""

    cdef tuple parameters  # A shape for each argument.
    cdef Py_ssize_t singles  # So many are applied one by one. Any others make a tuple.
    cdef Shape result
    cdef Plan older
    cdef int rank


@cython.no_gc_clear
cdef class Function(Handle):
    cdef vectorcallfunc vectorcall
    cdef Plan plan
    cdef dict __dict__  # For `__name__`, `__doc__` and the like.

    def __cinit__(self):
        self.vectorcall = call_quickly

    def __call__(self, *arguments, **fields):
        if fields and arguments:
            raise TypeError("an ML function takes a record or a tuple, not both")
        if fields or not arguments:
            arguments = (fields or (),)
        return call(self, PySequence_Fast_ITEMS(arguments), len(arguments))

    @property
    def __signature__(self):
        return self._signature() if hasattr(self, "_signature") else None

    def __repr__(self):
        name = getattr(self, "__qualname__", "")
        return f"<ML function {name + ' ' if name else ''}: {self._shape}>"


cdef call_quickly(callee, PyObject* const* arguments, size_t flagged_count, PyObject* names):
    cdef Function function = <Function>callee
    cdef Py_ssize_t index, count = PyVectorcall_NARGS(flagged_count)
    if unlikely(names != NULL or not count):
        labels = () if names == NULL else <tuple>names
        given = [<object>arguments[index] for index in range(count + len(labels))]
        return Function.__call__(function, *given[:count], **dict(zip(labels, given[count:])))
    return call(function, arguments, count)


cdef enable_vectorcall(Function example):
    """It spares each call a tuple."""
    cdef VectorcallType* cls = <VectorcallType*><PyObject*>Function
    cls.tp_vectorcall_offset = <char*>&example.vectorcall - <char*><PyObject*>example
    cls.tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL


enable_vectorcall(Function.__new__(Function))


cdef inline call(Function function, PyObject* const* arguments, Py_ssize_t count):
    cdef Bridge bridge = <Bridge>function._machine
    cdef Runtime* rt
    cdef Plan plan = function.plan
    cdef dict loans = None
    cdef Value value, argument
    cdef Shape result
    cdef size_t index, base
    bridge.acquire()
    rt = &bridge.m.rt
    base = rt.held.count
    try:
        while plan is not None and not suits(plan, arguments, count, function._shape.is_open):
            plan = plan.older
        if unlikely(plan is None):
            result = push_unplanned(bridge, function, arguments, count)
        else:
            result = push_planned(bridge, plan, arguments, count)
        if unlikely(bridge.loans is not None):
            loans, bridge.loans = bridge.loans, None
            open_loans(bridge, loans)
        value = value_of(function)
        for index in range(base, rt.held.count):
            argument, rt.held.slots[index] = rt.held.slots[index], UNIT
            value = bridge.apply(value, argument, is_short(bridge, value))
            if unlikely(value == FAILED):
                break
        if unlikely(loans is not None):
            return finish_with_loans(bridge, value, result, loans)
        if unlikely(value == FAILED):
            bridge.check(value)
        return int_of(value) if result.kind == INTEGER else bridge.read(value, result)
    finally:
        rt.held.count = base
        if unlikely(bridge.loans is not None):
            bridge.loans = None
        bridge.relinquish()


cdef inline bint suits(
    Plan plan, PyObject* const* arguments, Py_ssize_t count, bint has_variables
) noexcept:
    cdef Py_ssize_t index
    if len(plan.parameters) != count:
        return False
    for index in range(count if has_variables else 0):
        if not implies(<object>arguments[index], <Shape>plan.parameters[index]):
            return False
    return True


cdef inline Shape push_planned(
    Bridge bridge, Plan plan, PyObject* const* arguments, Py_ssize_t count
):
    """Leaves in `rt.held` each value to apply the function to, and gives the result's shape."""
    cdef Py_ssize_t index
    cdef Value value
    for index in range(count):
        if not is_plain(<object>arguments[index], <Shape>plan.parameters[index], &value):
            value = bridge.convert(<object>arguments[index], <Shape>plan.parameters[index])
        if unlikely(push_root(&bridge.m.rt.held, value) == NO_ROOT):
            raise MemoryError
    count -= plan.singles
    if count:
        bridge.push(bridge.pop_block(count, HANDLE | (count << SIZE_SHIFT)))
    return plan.result


cdef Shape push_unplanned(
    Bridge bridge, Function function, PyObject* const* arguments, Py_ssize_t count
):
    """As `push_planned`, by unification. It leaves a plan if the arguments settle every type."""
    cdef Shape parameter, shape = instance(function._shape)
    cdef list parameters = []
    cdef Py_ssize_t index, left = count
    while left:
        parameter, shape = part(shape, 0), part(shape, 1)
        takes_rest = parameter.kind == TUPLE and len(parameter.arguments) == left
        if left > 1 and (takes_rest or shape.kind != FUNCTION):
            rest = tuple([<object>arguments[index] for index in range(count - left, count)])
            bridge.push(bridge.convert(rest, parameter))
            parameters += resolve(parameter).arguments
            break
        bridge.push(bridge.convert(<object>arguments[count - left], parameter))
        parameters.append(parameter)
        left -= 1
    if len(parameters) == count <= MAX_SPREAD:
        add_plan(function, parameters, count - left, shape, arguments)
    return resolve(shape)


cdef add_plan(
    Function function, list parameters, Py_ssize_t singles, Shape result, PyObject* const* arguments
):
    if function.plan is not None and function.plan.rank == MAX_PLANS:
        return
    cdef Plan plan = Plan.__new__(Plan)
    plan.result = settled(result, MAX_QUICK_DEPTH)
    if plan.result is None:
        return
    plan.parameters = tuple([settled(each, MAX_QUICK_DEPTH) for each in parameters])
    plan.singles, plan.older = singles, function.plan
    plan.rank = 1 if plan.older is None else plan.older.rank + 1
    if None not in plan.parameters and suits(
        plan, arguments, len(parameters), function._shape.is_open
    ):
        function.plan = plan


cdef inline bint is_short(Bridge bridge, Value closure) except -1:
    cdef Op* entry = <Op*>fields_of(bridge.m.rt.heap.words, closure)[0]
    cdef Verdict* known = &bridge.verdicts[<size_t>entry // sizeof(Op) % VERDICTS]
    if unlikely(known.entry != entry):
        known.is_short = steps_left(bridge.m, exits, short_primitives, entry, MAX_SHORT_STEPS) > 0
        known.entry = entry
    return known.is_short


cdef finish_with_loans(Bridge bridge, Value value, Shape shape, dict loans):
    try:
        return bridge.read(bridge.check(value), shape)
    finally:
        return_loans(bridge, loans)


cdef int count_required(function) except -1:
    import inspect

    if type(function) is Function:
        return 1
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):  # Some built-in functions do not say.
        return ANY_NUMBER
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    cdef int required = len([each for each in positional if each.default is each.empty])
    is_variadic = any([each.kind == each.VAR_POSITIONAL for each in parameters])
    return ANY_NUMBER if is_variadic and not required else required


cdef call_python(Callee callee, Shape shape, argument):
    """The function may take a tuple's fields, or curried arguments, as several."""
    cdef int kind = part(shape, 0).kind
    cdef bint is_curried = part(shape, 1).kind == FUNCTION
    if kind != TUPLE and kind != NOTHING and not is_curried:
        return callee.function(argument)
    if callee.required < 0:
        callee.required = count_required(callee.function)
    if callee.required == 1:
        return callee.function(argument)
    arguments = argument if kind == TUPLE else () if kind == NOTHING else (argument,)
    if is_curried and len(arguments) < callee.required < ANY_NUMBER:
        return partial(callee.function, *arguments)
    return callee.function(*arguments)


cdef Value call_host(Runtime* rt) noexcept nogil:
    with gil:
        return (<Bridge>rt.embedder).answer()


@cython.final
cdef class Bridge(Accessor):
    cdef object result  # Of the last unit: a handle, or the exception that ended it.
    cdef Handle offered
    cdef Handle packet  # The last `Fail` that stood for an exception of Python's.
    cdef object packet_cause
    cdef Verdict verdicts[VERDICTS]  # On the code of recent calls, by its address.

    def __init__(self, *settings):
        Accessor.__init__(self, *settings)
        self.function_class = Function
        self.m.rt.call_host = call_host

    def close(self):
        HostMachine.close(self)
        self.constructors, self.guesses = {}, {}
        self.helpers = self.offered = self.packet = self.packet_cause = self.result = None

    def unload(self, symbols):
        memset(self.verdicts, 0, sizeof(self.verdicts))  # New code may come to lie where old did.
        self.constructors = {}  # Their datatypes may be gone.
        return HostMachine.unload(self, symbols)

    def run(self, bytes image):
        cdef Op* start = self.load(image)
        cdef Value value = fail(&self.m.rt, HEAP_FULL)
        self.acquire()
        try:
            if start != NULL:  # As a closure, the unit can run inside another run.
                value = new_small(&self.m.rt, 1, BARE_CLOSURE)
            if value != FAILED:
                fields_of(self.m.rt.heap.words, value)[0] = <Value>start
                self.m.next_bottom |= UNIT_RUN
                value = self.apply(value, UNIT, False)
            if value != FAILED:
                self.result = self.hold(Handle, value, None)
                return Outcome("finished")
            outcome = self.outcome(self.m.rt.failure)
            self.result = self.failure(self.m.rt.failure)
            return outcome
        finally:
            self.relinquish()

    def take_result(self, Shape shape):
        result, self.result = self.result, None
        if not isinstance(result, Handle):
            try:
                raise result
            finally:
                result = None
        (<Handle>result)._shape = shape
        return result

    def adopt_helpers(self, Handle helpers not None):
        option, sequence, function, vector, array = helpers._shape.arguments[2:]
        self.helpers = helpers
        self.guesses = {
            bool: shape_of(builtin.BOOL), int: shape_of(builtin.INT), float: shape_of(builtin.REAL),
            str: shape_of(builtin.STRING), "intinf": shape_of(builtin.INTINF), list: sequence,
            type(None): option, Some: option, callable: function, object: object_shape(),
            bytes: vector.arguments[0], bytearray: array.arguments[0],
        }

    def force(self, Handle thunk not None):
        self.acquire()
        try:
            value = self.check(self.apply(value_of(thunk), UNIT, False))
            return self.read(value, resolve(thunk._shape))
        finally:
            self.relinquish()

    def field(self, Handle record not None, Py_ssize_t index, Shape shape not None):
        self.acquire()
        try:
            return self.read(fields_of(self.m.rt.heap.words, value_of(record))[index], shape)
        finally:
            self.relinquish()

    def offer(self, item, Shape shape not None):
        self.acquire()
        try:
            is_foreign = shape.is_generic and type(item) is Function
            value = self.convert(partial(item) if is_foreign else item, shape)
            self.offered, self.loans = self.hold(Handle, value, shape), None
        finally:
            self.relinquish()

    cdef failure(self, Status status):
        if status != UNCAUGHT or self.pending is not None:
            return HostMachine.failure(self, status)
        packet, cause = self.packet, self.packet_cause
        self.packet = self.packet_cause = None
        outcome = self.outcome(status)
        cdef Handle exception = self.hold(ExceptionValue, self.m.uncaught, shape_of(builtin.EXN))
        self.m.uncaught = UNIT
        if packet is not None and is_same_value(value_of(packet), value_of(exception)):
            return cause
        self.open_to_owner = True
        try:
            return error_for(exception, self.describer(outcome))
        finally:
            self.open_to_owner = False

    cdef Value answer(self) noexcept:
        cdef Value value, key = self.m.rt.arguments[0]
        if not is_handle(key):
            value, self.offered = value_of(self.offered), None
            return value
        self.use_host_rounding()
        try:
            return self.call_callee(self.objects[int_of(fields_of(self.m.rt.heap.words, key)[0])])
        except BaseException as error:
            self.open_to_owner = False
            try:
                return self.raise_in_ml(error)
            except BaseException as worse:
                self.pending = worse
                return fail(&self.m.rt, INTERRUPTED)
        finally:
            self.loans = None
            self.use_own_rounding()

    cdef Value call_callee(self, Callee callee) except RAISED:
        cdef Shape shape = callee.shape
        if shape.is_generic:  # With new types, nothing kept from one call can leave another.
            shape = instantiate(shape, {}, True)
        argument = self.read(self.m.rt.arguments[1], part(shape, 0))
        self.flush()
        if self.pending is not None:
            return fail(&self.m.rt, INTERRUPTED)
        dead = self.dead_objects() if self.has_dead_keys else None
        self.open_to_owner = True
        if dead is not None:
            dead.clear()
        result = call_python(callee, shape, argument)
        self.open_to_owner = False
        return self.convert(None if part(shape, 1).kind == NOTHING else result, part(shape, 1))

    cdef Value raise_in_ml(self, error) except RAISED:
        if not isinstance(error, Exception) or isinstance(error, (Exit, LimitError, Timeout)):
            raise error
        if isinstance(error, MLException) and error.exception._machine is self:
            self.m.uncaught = value_of(error.exception)
        else:
            message = f"{type(error).__name__}: {error}".encode(errors="backslashreplace")
            text = self.check(write_bytes(&self.m.rt, message))
            self.m.uncaught = self.call_helper(MAKE_FAIL, text)
            self.packet, self.packet_cause = self.hold(Handle, self.m.uncaught, None), error
        self.m.trace_length = 0
        return fail(&self.m.rt, UNCAUGHT)
