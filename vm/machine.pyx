"""A machine: a heap, the units loaded into it, and the means to run another."""

import marshal
import os

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.errno cimport errno
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset
from posix.mman cimport munmap
from posix.signal cimport sigaction, sigaction_t

from gvm.gc.heap cimport (
    Pause, Statistics, gvm_heap_close, gvm_heap_collect, gvm_heap_log_pauses, gvm_heap_open_with,
    gvm_heap_observer, gvm_heap_pauses, gvm_heap_statistics, gvm_heap_write_pauses, cause_name,
    kind_name,
)
from gvm.gc.moving cimport gvm_heap_move
from gvm.gc.plugin cimport checked_options, resolve_collector
from gvm.gc.inspect.profile cimport gvm_start_profile
from gvm.gc.value cimport (
    FAILED, HANDLE, MAX_SHAPE, MUTABLE, PAIR, RAW, SHAPE_SHIFT, STRING, TAG_MASK, TAG_SHIFT,
    UNIT, Value, byte_count, bytes_of, fields_of,
)
from gvm.vm.interpreter.continuations cimport gvm_holds_frames
from gvm.vm.interpreter.fusing cimport gvm_forget_handlers, gvm_interrupt, gvm_undo_interrupt
from gvm.vm.tools.heap_profile cimport mutator_for, op_of, read_profile, variable_of
from gvm.vm.interpreter.loader cimport Image, Span, gvm_free_units, gvm_link_unit, gvm_new_unit
from gvm.runtime.runtime cimport (
    EXITED, FINISHED, INTERRUPTED, UNCAUGHT, Status, new_small, new_string,
)
from gvm.runtime.platform.forking cimport fork_python
from gvm.runtime.platform.interface cimport Platform, append
from gvm.runtime.primitives.system cimport (
    gvm_system_close, gvm_system_flush, gvm_system_open, platform_of,
)
from gvm.vm.interpreter.reaching cimport Search, add_value, begin_search, end_search, next_code
from gvm.vm.interpreter.reentry cimport gvm_free_host_roots
from gvm.vm.interpreter.root_steps cimport gvm_offer_root_steps
from gvm.vm.interpreter.stack cimport gvm_execute, gvm_walk_roots
from gvm.vm.interpreter.state cimport MAX_TRACE, Handler, Op, State, Unit, holds, note_of, unit_of
from gvm.vm.interpreter.tables cimport (
    gvm_list_dispatch_stubs, gvm_list_entry_stubs, gvm_list_handlers, gvm_primitive, gvm_tables,
)
from gvm.vm.interpreter.tiering cimport (
    COUNTED, FUNCTION_START, HAS_RUN, NATIVE, gvm_hold_alarm, gvm_mark_loops, gvm_release_alarm,
    gvm_set_alarm, gvm_start_tiering, gvm_stop_tiering, tiering_of,
)
from gvm.vm.jit.support cimport forget_links, layout_of, map_code, take_hot_ops, write_links
from gvm.vm.interpreter.unloading cimport unload_unused

from gvm.gc.registry import CollectorError
from gvm.vm.outcome import Frame, Outcome

cdef extern from "<fenv.h>" nogil:
    int FE_TONEAREST
    int fegetround()
    int fesetround(int mode)

cdef extern from "<signal.h>" nogil:
    int SIGINT
    void* SIG_IGN

cdef extern from *:
    """
    #ifdef __APPLE__
    #include <pthread.h>
    #define gvm_is_main_thread() pthread_main_np()
    #else
    #include <sys/syscall.h>
    #define gvm_is_main_thread() (syscall(SYS_gettid) == getpid())
    #endif
    """
    bint is_main_thread "gvm_is_main_thread" ()

cdef extern from "Python.h":
    bint PyGILState_Check() noexcept nogil

cdef enum:
    EXCEPTION_NAME = PAIR | (1 << SHAPE_SHIFT)
    PACKET = PAIR | (1 << TAG_SHIFT) | (2 << SHAPE_SHIFT)
    # A frame may be passed this many more values than its own function names.
    SPARE_REGISTERS = 16
    UNCHECKED_SLIDE = 80  # Machine code tests the stack's limit only at a function's first call.
    SPARE_WORDS = 1 << 20  # Beside machine code, collections weigh more.

cdef struct SiteEntry:
    int32_t file
    int32_t offset
    int32_t function
    int32_t function_offset
    int32_t outer

# Both are in the order of `Status`.
_BUILTIN_EXCEPTIONS = (b"Bind", b"Match", b"Overflow", b"Div", b"Subscript", b"Size", b"Domain")
_KINDS = ("finished", "uncaught", "exited", "heap", "stack", "interrupted", "output-closed")

cdef State* foreground = NULL  # The machine that the main thread is running.


cdef void on_interrupt(int number) noexcept nogil:
    gvm_interrupt(foreground)


cdef Span span_of(bytes data):
    return Span(<const char*>data, len(data))


cdef void* allocate(size_t count, size_t size) except NULL:
    cdef void* memory = PyMem_Calloc(count + 1, size)
    if memory == NULL:
        raise MemoryError
    return memory


cdef dict described(const Pause* pause):
    cdef dict fields = pause[0]
    fields["kind"] = kind_name(pause.kind).decode()
    fields["cause"] = cause_name(pause.cause).decode()
    return fields


def check_gc_options(str collector, str options):
    checked_options(resolve_collector(collector), options)


def hears_overwrites(str collector):
    return resolve_collector(collector).hears_overwrites


def primitive_address(size_t index):
    return <size_t>gvm_primitive(index)


cdef void attend_to_jit(void* machine) noexcept nogil:
    if not PyGILState_Check():  # A call that keeps the GIL counts on no other thread running.
        with gil:
            (<Machine>machine).attend()


cdef class MachineCode:
    cdef char* start
    cdef size_t size

    def __dealloc__(self):
        if self.start != NULL:
            munmap(self.start, self.size)


cdef class LoadedUnit:
    """What a unit knows of its source, from the last parts of its image; and its machine code."""

    cdef Unit* unit
    cdef bytes sites
    cdef list texts
    cdef readonly dict names, origins, variables
    # For the JIT:
    cdef readonly bytes image
    cdef readonly list shapes, starts
    cdef readonly object cache
    cdef public object progress
    cdef list code
    cdef uint8_t* marks
    cdef Handler* natives

    def __dealloc__(self):
        PyMem_Free(self.marks)
        PyMem_Free(self.natives)

    @property
    def is_loaded(self):
        return self.unit != NULL

    @property
    def op_count(self):
        return self.unit.op_count if self.unit != NULL else 0

    def ops_run(self):
        cdef size_t index
        cdef bytearray flags = bytearray(self.op_count)
        for index in range(<size_t>len(flags)):
            flags[index] = self.marks[index] & HAS_RUN != 0
        return flags

    def __init__(self, sites, texts, names, origins, variables, arities):
        self.sites, self.texts = sites, texts
        self.names, self.origins, self.variables = names, origins, variables

    cdef list frames(self, int number):
        """A site, and then each that it was inlined at. None of them if the number is -1."""
        cdef SiteEntry site
        cdef list frames = []
        while number >= 0:
            site = (<const SiteEntry*><const char*>self.sites)[number]
            file, function = self.texts[site.file], self.texts[site.function]
            frames.append(Frame(file, site.offset, function, site.function_offset))
            number = site.outer
        return frames

    cdef frame(self, int number):
        return self.frames(number)[0] if number >= 0 else None


cdef class Machine:
    def __init__(
        self, str collector, uint64_t max_heap, uint64_t max_stack, bint stress=False,
        bytes program_name=b"gvm", arguments=(), str jit="off", str gc_options="", str gc_log="",
    ):
        table = resolve_collector(collector)
        options = checked_options(table, gc_options)
        self.rounding = FE_TONEAREST
        self.functions, self.globals, self.labels, self.callees = {}, {}, {}, {}
        self.shapes = {"": 0, "exception": 1, "exn": 2}
        self.m = <State*>allocate(0, sizeof(State))
        self.m.max_stack_words = max_stack // sizeof(Value)
        self.m.tables = gvm_tables()
        self.m.handlers = <Handler*>allocate(self.m.tables.handler_count, sizeof(Handler))
        gvm_list_handlers(<void**>self.m.handlers)
        gvm_list_dispatch_stubs(<void**>self.m.dispatch_stubs)
        gvm_list_entry_stubs(<void**>self.m.entry_stubs)
        # A heap that cannot be opened is one that is full, which `run` reports.
        heap = &self.m.rt.heap
        gvm_heap_open_with(heap, table, options, max_heap, stress, gvm_walk_roots, self.m)
        gvm_offer_root_steps(heap)
        if gc_log and self.has_heap():
            self.write_pauses(gc_log)
        self.open_system([program_name, *arguments])
        self.is_eager = jit == "eager"
        if jit != "off" and not gvm_start_tiering(self.m, attend_to_jit, <void*>self):
            raise MemoryError
        if jit != "off" and table.step != NULL:  # These imports would be a pause of 3 ms later.
            __import__("gvm.vm.jit.launching")
            __import__("gvm.vm.jit.tier")

    def write_pauses(self, str path):
        name = os.fsencode(path)
        if not gvm_heap_write_pauses(&self.idle_state().rt.heap, name):
            error = errno
            raise CollectorError(f"cannot write {path}: {os.strerror(error)}")

    cdef open_system(self, list words):
        cdef const char** texts = <const char**>allocate(len(words), sizeof(char*))
        try:
            for index, word in enumerate(words):
                texts[index] = word
            if not gvm_system_open(&self.m.rt, len(words), texts):
                raise MemoryError
        finally:
            PyMem_Free(texts)
        platform_of(&self.m.rt).fork = fork_python

    def __dealloc__(self):
        self.release()

    cdef void release(self) noexcept:
        if self.m != NULL:
            gvm_stop_tiering(self.m)
            gvm_system_close(&self.m.rt)
            gvm_heap_close(&self.m.rt.heap)
            gvm_free_units(self.m)
            gvm_free_host_roots(self.m)
            PyMem_Free(self.m.handlers)
            PyMem_Free(self.m)
            self.m = NULL

    cdef State* idle_state(self) except NULL:
        if self.m == NULL:
            raise ValueError("the machine is closed")
        if self.is_running:
            raise RuntimeError("the machine is running")
        return self.m

    cdef bint has_heap(self) except -1:
        return self.idle_state().rt.heap.collector != NULL

    def close(self):
        if self.m != NULL:
            self.idle_state()
            self.release()
            self.tier = None

    def run(self, bytes image, cache=None, starting=None):
        cdef Op* start = self.load(image)
        if start == NULL:
            return Outcome("heap")
        cdef LoadedUnit unit = self.labels[<size_t>self.m.units]
        if self.m.tiering != NULL and cache is not None and not self.is_eager:
            unit.cache = cache
            if (saved := cache.load()) is not None:
                self.jit().restore(self, unit, saved)
        if starting is not None:
            starting(bool(unit.code))
        return self.outcome(self.execute(start))

    cdef jit(self):
        if self.tier is None:
            from gvm.vm.jit.tier import Tier

            self.tier = Tier()
        return self.tier

    cdef void attend(self) noexcept:
        tiering_of(self.m).is_due = False
        try:
            self.jit().attend(self)
        except KeyboardInterrupt:  # Python's own handler has taken the signal.
            gvm_interrupt(self.m)
        except (MemoryError, ImportError):  # With no memory, a shared library cannot be loaded.
            pass
        self.choose_handlers_again()

    cdef void choose_handlers_again(self) noexcept:
        self.m.entry_stubs_used = 0
        gvm_forget_handlers(self.m)

    cdef mark_for_jit(self, labels, bytes image, list shapes, list starts):
        cdef LoadedUnit loaded = labels
        cdef Unit* unit = loaded.unit
        loaded.image, loaded.shapes, loaded.starts, loaded.code = image, shapes, starts, []
        unit.marks = loaded.marks = <uint8_t*>allocate(unit.op_count, 1)
        for start in starts:
            unit.marks[<size_t>start] = FUNCTION_START | COUNTED
        gvm_mark_loops(self.m, unit)

    def layout(self):
        return layout_of(self.m)

    def attend_when_readable(self, int descriptor):
        gvm_set_alarm(self.m, descriptor)

    def take_hot_ops(self, least_runs=None):
        return [(self.labels[unit], index) for unit, index in take_hot_ops(self.m, least_runs)]

    def finish_compiling(self, bint may_wait):
        if self.tier is not None:
            try:
                self.tier.finish(self, may_wait)
            except (MemoryError, ImportError):
                pass

    def install(
        self, LoadedUnit loaded not None, bytes code, list links, dict entries, dict bodies,
        list gaps,
    ):
        cdef Unit* unit = loaded.unit
        cdef MachineCode mapped = MachineCode()
        if not entries:
            return True
        mapped.size = len(code) + 8 * len(links)
        mapped.start = map_code(code, mapped.size)
        if mapped.start == NULL:
            return False
        loaded.code.append(mapped)
        write_links(self.m, unit, mapped.start, len(code), links, bodies, self.callees)
        self.m.rt.heap.spare_words = min(<uint64_t>SPARE_WORDS, self.m.rt.heap.max_bytes >> 8)
        if unit.natives == NULL:
            unit.natives = loaded.natives = <Handler*>allocate(unit.op_count, sizeof(Handler))
        for index, offset in entries.items():
            unit.natives[<size_t>index] = <Handler>(mapped.start + <size_t>offset)
            unit.marks[<size_t>index] |= NATIVE
        for index in gaps:
            unit.marks[<size_t>index] |= COUNTED
        return True

    def interrupt(self):
        if self.is_running:
            gvm_interrupt(self.m)

    def lend_input(self, bytes data):
        cdef Platform* p = platform_of(&self.idle_state().rt)
        p.lent_input.used = p.lent_input_taken = p.has_read_input = 0
        append(p, &p.lent_input, <const char*>data, len(data))
        if p.lent_input.used != len(data):
            raise MemoryError

    def take_back_input(self):
        cdef Platform* p = platform_of(&self.idle_state().rt)
        taken, p.lent_input.used, p.lent_input_taken = p.lent_input_taken, 0, 0
        return taken if p.has_read_input else None

    def collect(self):
        if self.has_heap():
            gvm_heap_collect(&self.m.rt.heap)

    def switch_collector(self, str collector):
        table = resolve_collector(collector)
        cdef Value heard_mask = self.idle_state().rt.heap.heard_mask
        if not (self.has_heap() and gvm_heap_move(&self.m.rt.heap, table)):
            return False
        self.m.old_cell_count = self.m.rt.kept.unchanged = 0
        if self.m.rt.heap.heard_mask != heard_mask and self.m.tiering != NULL:
            self.drop_machine_code()  # It was compiled with another barrier.
        return True

    cdef drop_machine_code(self):
        cdef LoadedUnit loaded
        cdef size_t index
        self.tier, self.callees = None, {}
        for loaded in self.labels.values():
            for index in range(loaded.unit.op_count):
                loaded.marks[index] &= ~NATIVE
            loaded.progress = None
            if self.is_eager:
                self.jit().compile_all(self, loaded)
        self.choose_handlers_again()

    def release_globals(self, symbols):
        self.idle_state().uncaught = UNIT
        for symbol in symbols:
            if self.global_value(symbol) != UNIT:
                (<Value*><size_t>self.globals[symbol])[0] = UNIT

    def unload(self, symbols):
        cdef State* m = self.idle_state()
        for symbol in symbols:
            self.functions.pop(symbol, None)
            self.globals.pop(symbol, None)
        if self.has_heap() and gvm_heap_observer(&m.rt.heap) == NULL:  # A profile points at ops.
            used = sorted([*self.functions.values(), *self.globals.values()])
            gvm_hold_alarm(m)
            try:
                for unit in unload_unused(m, used):
                    (<LoadedUnit>self.labels.pop(unit)).unit = NULL
                    forget_links(unit, self.callees)
            finally:
                gvm_release_alarm(m)
        return {text for labels in self.labels.values() for text in (<LoadedUnit>labels).texts}

    def is_busy(self):
        return self.is_running or (
            self.m != NULL and (self.m.suspended != NULL or gvm_holds_frames(self.m))
        )

    def holds_objects(self, symbols):
        self.idle_state()
        return any([self.global_value(symbol) & 3 == HANDLE for symbol in symbols])

    def search_code(self, doubtful, reach):
        cdef Search search
        cdef size_t address
        if not self.has_heap():
            return False
        unseen = {start: symbol for symbol, start in self.functions.items()}
        held = {symbol: self.global_value(symbol) for symbol in doubtful}
        self.release_globals(held)
        begin_search(&search, &self.m.rt.heap)
        for symbol, value in held.items():
            if value != UNIT:
                (<Value*><size_t>self.globals[symbol])[0] = value
        try:
            while address := next_code(&search, self.m.rt.heap.words):
                if address in unseen:
                    for symbol in reach(unseen.pop(address)):
                        add_value(&search, self.global_value(symbol))
        finally:
            end_search(&search)
        return not search.failed

    cdef Value global_value(self, symbol) except? -1:
        """UNIT if it was never written."""
        cdef Value* cell = <Value*><size_t>self.globals.get(symbol, 0)
        return UNIT if cell == NULL or cell[0] == FAILED else cell[0]

    def statistics(self):
        cdef Statistics statistics
        memset(&statistics, 0, sizeof(Statistics))
        if self.has_heap():
            gvm_heap_statistics(&self.m.rt.heap, &statistics)
        return statistics

    def log_pauses(self):
        if self.has_heap():
            gvm_heap_log_pauses(&self.m.rt.heap)

    def pauses(self):
        cdef size_t count = 0
        if not self.has_heap():
            return []
        cdef const Pause* pauses = gvm_heap_pauses(&self.m.rt.heap, &count)
        return [described(pauses + index) for index in range(count)]

    def start_profile(self):
        self.log_pauses()
        if self.has_heap():
            self.profile_context = (self.labels, self.globals, self.shapes, {})
            if not gvm_start_profile(&self.m.rt.heap, mutator_for(self.profile_context)):
                raise MemoryError

    def heap_profile(self, bint now=False):
        if not self.has_heap():
            return None
        profile = read_profile(&self.m.rt.heap, (self.labels, self.globals, self.shapes, {}), now)
        profile["functions"] = functions = {}
        cdef LoadedUnit labels
        captured = {}
        for labels in self.labels.values():
            captured.update({~key: names for key, names in labels.variables.items() if key < 0})
        for labels in self.labels.values():
            for symbol, name in labels.names.items():
                if symbol in self.functions:
                    place = labels.frame(labels.origins.get(symbol, -1))
                    functions[self.functions[symbol]] = name, place, captured.get(symbol, {})
        return profile

    def blamed(self, uint64_t owner):
        cdef Op* op = op_of(owner)
        cdef LoadedUnit labels
        for labels in self.labels.values():
            if holds(labels.unit, op) and not owner & 1:
                number = note_of(op).origin if note_of(op).origin >= 0 else note_of(op).site
                return labels.frame(number), variable_of(self.labels, owner)
        return None, ""

    def shape_names(self):
        return list(self.shapes)

    cdef bint keep_string(self, Value* root, bytes text) except -1:
        cdef Value string = new_string(&self.m.rt, <const char*>text, len(text))
        if string != FAILED:
            root[0] = string
        return string != FAILED

    cdef bint keep_pair(self, Value* root, Value* first, Value* second, int form) noexcept:
        cdef Value pair = new_small(&self.m.rt, 2, form)
        if pair != FAILED:
            fields_of(self.m.rt.heap.words, pair)[0] = first[0]
            fields_of(self.m.rt.heap.words, pair)[1] = second[0]
            root[0] = pair
        return pair != FAILED

    cdef bint make_exceptions(self) except -1:
        cdef Value* name
        cdef Value* empty = self.m.rt.arguments
        cdef Value unit = UNIT
        if not self.has_exceptions:
            for index, text in enumerate(_BUILTIN_EXCEPTIONS):
                name = &self.m.builtin_names[index]
                if not (
                    self.keep_string(empty, b"")
                    and self.keep_string(name, text)
                    and self.keep_pair(name, name, empty, EXCEPTION_NAME)
                    and self.keep_pair(&self.m.builtin_packets[index], name, &unit, PACKET)
                ):
                    return False
            self.has_exceptions = True
        return True

    cdef Op* load(self, bytes data) except? NULL:
        """Gives the op where the unit starts, or NULL if there is no room for it."""
        if not (self.has_heap() and self.make_exceptions()):
            return NULL
        (
            entry, frame_size, ops, tables, notes, wider, functions, defined, cells, written,
            shapes, *source_parts,
        ) = marshal.loads(data)
        written = set(written)
        for symbol in functions:
            if symbol not in defined and symbol not in self.functions:
                raise ValueError("the image calls a function that this machine has not loaded")
        for cell in cells:
            if type(cell) is int and cell >= 0 and cell not in written and cell not in self.globals:
                raise ValueError("the image reads a global that this machine has not loaded")

        cdef Image image = Image(
            span_of(ops), span_of(tables), span_of(notes), span_of(wider), NULL, NULL, NULL
        )
        cdef Unit* unit = gvm_new_unit(self.m, &image, len(cells))
        if unit == NULL:
            return NULL
        try:
            image.functions = <Op**>allocate(len(functions), sizeof(Op*))
            image.cells = <Value**>allocate(len(cells), sizeof(Value*))
            image.shapes = <uint16_t*>allocate(len(shapes), sizeof(uint16_t))
            self.link_functions(image.functions, unit, functions, defined)
            self.link_cells(image.cells, unit, cells, written)
            self.link_shapes(image.shapes, shapes)
            gvm_link_unit(self.m, unit, &image)
        finally:
            PyMem_Free(image.functions)
            PyMem_Free(image.cells)
            PyMem_Free(image.shapes)
        self.m.margin = max(self.m.margin, <size_t>frame_size + SPARE_REGISTERS + UNCHECKED_SLIDE)
        cdef LoadedUnit labels = LoadedUnit(*source_parts)
        labels.unit = unit
        self.labels[<size_t>unit] = labels
        if self.m.tiering != NULL:
            numbers = [self.shapes.get(name, 0) for name in shapes]
            self.mark_for_jit(labels, data, numbers, [*defined.values(), entry])
            if self.is_eager:
                self.jit().compile_all(self, labels)
        return unit.ops + <size_t>entry if self.make_strings(unit, cells) else NULL

    cdef link_functions(self, Op** links, Unit* unit, list functions, dict defined):
        cdef Py_ssize_t index
        for symbol, start in defined.items():
            self.functions[symbol] = <size_t>(unit.ops + <size_t>start)
        for index, symbol in enumerate(functions):
            links[index] = <Op*><size_t>self.functions[symbol]

    cdef link_cells(self, Value** links, Unit* unit, list cells, set written):
        cdef Py_ssize_t index
        for index, cell in enumerate(cells):
            links[index] = unit.cells + index
            if type(cell) is bytes:
                continue
            if cell < 0:
                links[index] = &self.m.builtin_names[~cell]
            elif cell in written:
                self.globals[cell] = <size_t>links[index]
            else:
                links[index] = <Value*><size_t>self.globals[cell]

    cdef link_shapes(self, uint16_t* links, list names):
        """Constructors past the last number share that of blocks with no name."""
        for index, name in enumerate(names):
            if len(self.shapes) <= MAX_SHAPE:
                self.shapes.setdefault(name, len(self.shapes))
            links[index] = self.shapes.get(name, 0)

    cdef bint make_strings(self, Unit* unit, list cells) except -1:
        cdef Py_ssize_t index
        for index, cell in enumerate(cells):
            if type(cell) is bytes:
                if not self.keep_string(unit.cells + index, cell):
                    return False
                self.m.cells[self.m.cell_count] = unit.cells + index
                self.m.cell_count += 1
        return True

    cdef Status execute(self, Op* start) noexcept:
        global foreground
        cdef State* m = self.m
        cdef Status status
        cdef sigaction_t ours, theirs
        cdef int host_rounding = fegetround()
        sigaction(SIGINT, NULL, &theirs)
        cdef bint takes_signal = is_main_thread() and <void*>theirs.sa_handler != SIG_IGN
        if takes_signal:
            foreground = m
            memset(&ours, 0, sizeof(ours))
            ours.sa_handler = on_interrupt
            sigaction(SIGINT, &ours, NULL)
        self.is_running = True
        with nogil:
            fesetround(self.rounding)
            status = gvm_execute(m, start)
            self.rounding = fegetround()
            fesetround(host_rounding)
            self.write_error = gvm_system_flush(&m.rt)
        self.is_running = False
        if takes_signal:
            sigaction(SIGINT, &theirs, NULL)
        if m.rt.interrupted:
            gvm_undo_interrupt(m)
            return INTERRUPTED
        return status

    cdef outcome(self, Status status):
        cdef State* m = self.m
        cdef Value* words = m.rt.heap.words
        cdef Value name, result = m.rt.arguments[0]
        m.rt.arguments[0] = UNIT
        outcome = Outcome(_KINDS[<int>status - <int>FINISHED])
        outcome.write_error = self.write_error
        if status == FINISHED and result & (TAG_MASK | MUTABLE | RAW | 3) == STRING:
            outcome.result = self.bytes_in(result)
        elif status == EXITED:
            outcome.exit_code = m.rt.exit_code
        elif status == UNCAUGHT:
            name = fields_of(words, fields_of(words, m.uncaught)[0])[0]
            outcome.exception_name = self.bytes_in(name).decode(errors="backslashreplace")
        for index in range(min(m.trace_length, <size_t>MAX_TRACE)):
            outcome.trace += self.frames_of(m.trace[index], False)
        outcome.omitted_frames = m.trace_length - min(m.trace_length, <size_t>MAX_TRACE)
        return outcome

    cdef bytes bytes_in(self, Value string):
        cdef Value* words = self.m.rt.heap.words
        return PyBytes_FromStringAndSize(<char*>bytes_of(words, string), byte_count(words, string))

    cdef list frames_of(self, Op* op, bint by_origin):
        """Its place, and then each call that it was inlined at."""
        cdef LoadedUnit labels = self.labels[<size_t>unit_of(self.m, op)]
        return labels.frames(note_of(op).origin if by_origin else note_of(op).site)
