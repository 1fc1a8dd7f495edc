"""The start and the end of a native executable, and its roots. prelude.h declares what it exports.

Compiled code may keep its state in registers that C expects to find unchanged. So a unit never
returns here, but ends by a long jump.
"""

from libc.errno cimport errno
from libc.setjmp cimport jmp_buf
from libc.signal cimport SIGINT
from libc.stdio cimport fflush, fprintf, stderr, stdout
from libc.string cimport memset, strerror
from posix.signal cimport siginfo_t
from posix.stdlib cimport unsetenv
from posix.unistd cimport _exit

from gvm.runtime.native.recipe cimport make_constants
from gvm.runtime.native.reports cimport report_limit, write_statistics, write_string
from gvm.runtime.native.settings cimport (
    USAGE_STATUS, Settings, collector_of, read_settings, setting,
)
from gvm.runtime.native.signals cimport (
    SIG_BLOCK, SIGNAL_STACK_BYTES, SIGPIPE, block_all_signals, catch_signals, mask,
)
from gvm.runtime.native.stacks cimport (
    GUARD_BYTES, Stacks, is_in_guard, open_stacks, protect_roots, roots_start, unprotect_roots,
)
from gvm.runtime.native.state cimport Module, Mutator
from gvm.gc.collector cimport Heap, RootSteps, SlotVisitor
from gvm.gc.heap cimport gvm_heap_log_pauses, gvm_heap_open_with, gvm_heap_write_pauses
from gvm.gc.value cimport FAILED, Index, Value, fields_of
from gvm.runtime.runtime cimport (
    ARGUMENT_SLOTS, EXITED, FINISHED, HEAP_FULL, INTERRUPTED, OUTPUT_CLOSED, STACK_FULL, UNCAUGHT,
    Primitive, Runtime, Status, reserve,
)
from gvm.runtime.platform.interface cimport gvm_die_of
from gvm.runtime.primitives.system cimport gvm_system_flush, gvm_system_open

cdef extern from "<setjmp.h>" nogil:
    int _setjmp(jmp_buf place)
    void _longjmp(jmp_buf place, int value)

cdef extern from "<pthread.h>" nogil:
    ctypedef struct pthread_t:
        pass
    ctypedef struct pthread_attr_t:
        pass
    int pthread_attr_init(pthread_attr_t*)
    int pthread_attr_setstack(pthread_attr_t*, void*, size_t)
    int pthread_create(pthread_t*, pthread_attr_t*, void* (*)(void*) noexcept nogil, void*)
    int pthread_join(pthread_t, void**)

cdef enum:
    MAIN_UNIT = 0
    EXIT_ACTIONS_UNIT = 1
    SPARE_WORDS = 1 << 19  # Collections take a larger share of the time than on the VM.
    MAX_SHOWN_BYTES = 2000
    FAILURE_STATUS = 1
    LIMIT_STATUS = 3

cdef struct Process:
    Settings settings
    Stacks stacks
    Value* unwalked_start  # The protected roots that the walk in steps has still to visit.
    Value* unwalked_end
    const Module* program
    const Module* reporter  # Its one unit returns the text of the uncaught exception.
    const Module* running
    const char* statistics_path
    jmp_buf ending
    Status status
    bint in_system_primitive
    char signal_stack[SIGNAL_STACK_BYTES]

cdef public Runtime gvm_runtime
cdef public Mutator gvm_mutator
cdef Process process


cdef void visit_all(SlotVisitor visit, Value* slot, Value* end) noexcept nogil:
    while slot < end:
        visit(&gvm_runtime.heap, slot)
        slot += 1


cdef void visit_module(SlotVisitor visit, const Module* module, bint with_cells) noexcept nogil:
    visit_all(visit, module.variables, module.variables + module.variable_count)
    if with_cells:
        visit_all(visit, module.cells, module.cells + module.cell_count)


cdef void trim_unwalked() noexcept nogil:
    """Leaves out what has been popped or written since."""
    cdef Value* end = min(<Value*>process.stacks.protected_end, gvm_mutator.roots)
    process.unwalked_end = min(process.unwalked_end, end)


cdef void restart_root_steps(Heap* heap) noexcept nogil:
    gvm_mutator.cells_changed = True
    process.unwalked_start = <Value*>roots_start(&process.stacks)
    process.unwalked_end = <Value*>process.stacks.protected_end


cdef bint advance_root_steps(Heap* heap, SlotVisitor visit, Index budget) noexcept nogil:
    trim_unwalked()
    cdef Value* start = process.unwalked_start
    if start < process.unwalked_end:
        process.unwalked_start += min(budget, <Index>(process.unwalked_end - start))
        visit_all(visit, start, process.unwalked_start)
    return process.unwalked_start >= process.unwalked_end


cdef bint defer_changed_roots(Heap* heap, Index most) noexcept nogil:
    cdef Value* changed = <Value*>process.stacks.protected_end
    if gvm_mutator.roots <= changed + most:
        return False
    trim_unwalked()
    protect_roots(&process.stacks, gvm_mutator.roots)
    if <Value*>process.stacks.protected_end == changed:
        return False
    if process.unwalked_start >= process.unwalked_end:
        process.unwalked_start = changed
    process.unwalked_end = <Value*>process.stacks.protected_end
    return True


cdef void walk_roots(Heap* heap, SlotVisitor visit, bint changed_only) noexcept nogil:
    cdef Stacks* stacks = &process.stacks
    cdef bint with_cells = gvm_mutator.cells_changed or not changed_only
    visit_module(visit, process.program, with_cells)
    visit_module(visit, process.reporter, with_cells)
    visit_all(visit, gvm_runtime.arguments, gvm_runtime.arguments + ARGUMENT_SLOTS)
    visit(heap, &gvm_mutator.uncaught)
    visit(heap, &gvm_mutator.deferred)
    visit_all(visit, gvm_runtime.held.slots, gvm_runtime.held.slots + gvm_runtime.held.count)
    if changed_only:
        trim_unwalked()
        visit_all(visit, <Value*>stacks.protected_end, gvm_mutator.roots)
        protect_roots(stacks, gvm_mutator.roots)
        gvm_mutator.cells_changed = False
    else:
        visit_all(visit, <Value*>roots_start(stacks), gvm_mutator.roots)


cdef void stop(Status status) noexcept nogil:
    process.status = status
    _longjmp(process.ending, 1)


cdef public void gvm_native_refill(size_t words) noexcept nogil:
    memset(gvm_runtime.arguments, 0, sizeof(gvm_runtime.arguments))  # They are dead by now.
    if not reserve(&gvm_runtime, words):
        stop(HEAP_FULL)


cdef public Value gvm_native_system(void* primitive) noexcept nogil:
    """Ctrl-C waits for such a primitive, which may be changing the buffers that it will flush."""
    process.in_system_primitive = True
    cdef Value result = (<Primitive>primitive)(&gvm_runtime)
    process.in_system_primitive = False
    if gvm_runtime.interrupted:
        stop(INTERRUPTED)
    return result


cdef public Value gvm_native_fail() noexcept nogil:
    """Throws the exception of a primitive that failed, unless that ends the run."""
    if gvm_runtime.failure == UNCAUGHT:
        gvm_mutator.exception, gvm_mutator.deferred = gvm_mutator.deferred, 0
    elif gvm_runtime.failure >= FINISHED:
        stop(gvm_runtime.failure)
    else:
        gvm_mutator.exception = process.running.cells[<int>gvm_runtime.failure]
        gvm_mutator.site = NULL
    return FAILED


cdef public void gvm_native_finish(Value result) noexcept nogil:
    gvm_runtime.arguments[0] = result
    stop(FINISHED)


cdef public void gvm_native_uncaught() noexcept nogil:
    gvm_mutator.uncaught = gvm_mutator.exception
    gvm_mutator.exception = 0
    stop(UNCAUGHT)


cdef Status run_unit(const Module* module, int unit) noexcept nogil:
    process.running = module
    gvm_mutator.roots = <Value*>roots_start(&process.stacks)
    if unit == MAIN_UNIT and not make_constants(&gvm_runtime, &gvm_mutator, module):
        return HEAP_FULL
    if _setjmp(process.ending) == 0:
        module.run(unit)
    return process.status


cdef Value uncaught_name() noexcept nogil:
    cdef Value* words = gvm_runtime.heap.words
    return fields_of(words, fields_of(words, gvm_mutator.uncaught)[0])[0]


cdef void report_uncaught() noexcept nogil:
    cdef const char* site = gvm_mutator.site
    gvm_system_flush(&gvm_runtime)
    cdef bint is_shown = run_unit(process.reporter, MAIN_UNIT) == FINISHED
    if site != NULL:
        fprintf(stderr, "%s: ", site)
    fprintf(stderr, "error: uncaught exception ")
    cdef Value text = gvm_runtime.arguments[0] if is_shown else uncaught_name()
    write_string(stderr, gvm_runtime.heap.words, text, MAX_SHOWN_BYTES)


cdef void end(Status status, int exit_status) noexcept nogil:
    process.in_system_primitive = True
    cdef int write_error = gvm_system_flush(&gvm_runtime)
    if process.statistics_path != NULL:
        write_statistics(process.statistics_path, &gvm_runtime.heap, status)
    if status == INTERRUPTED or gvm_runtime.interrupted:
        gvm_die_of(SIGINT)
    elif status == OUTPUT_CLOSED:
        gvm_die_of(SIGPIPE)
    elif status == HEAP_FULL or status == STACK_FULL:
        report_limit(&process.settings, status)
        exit_status = LIMIT_STATUS
    elif status == EXITED and gvm_runtime.exit_code:
        exit_status = gvm_runtime.exit_code
    if write_error:
        fprintf(stderr, "error: cannot write the output: %s\n", strerror(write_error))
    _exit(exit_status or (FAILURE_STATUS if write_error else 0))


cdef void on_interrupt(int number) noexcept nogil:
    gvm_runtime.interrupted = True
    if not process.in_system_primitive:
        end(INTERRUPTED, 0)


cdef void on_fault(int number, siginfo_t* fault, void* context) noexcept nogil:
    if is_in_guard(&process.stacks, <char*>fault.si_addr):
        end(STACK_FULL, 0)
    elif not unprotect_roots(&process.stacks, <char*>fault.si_addr):
        gvm_die_of(number)


cdef void* run_program(void* unused) noexcept nogil:
    catch_signals(process.signal_stack, on_interrupt, on_fault)
    cdef Status status = run_unit(process.program, MAIN_UNIT)
    cdef Status first = status
    if status == FINISHED and process.settings.has_result:
        gvm_system_flush(&gvm_runtime)
        write_string(stdout, gvm_runtime.heap.words, gvm_runtime.arguments[0], <Index>-1)
        fflush(stdout)
    elif status == UNCAUGHT:
        report_uncaught()
    if status == FINISHED or status == UNCAUGHT:
        status = run_unit(process.program, EXIT_ACTIONS_UNIT)
        if status == UNCAUGHT:
            report_uncaught()
    cdef bint has_failed = first == UNCAUGHT or status == UNCAUGHT
    end(first if status == FINISHED else status, FAILURE_STATUS if has_failed else 0)
    return NULL


cdef public int gvm_native_main(
    int count, char** words, const void* program, const void* reporter, const void* defaults
) noexcept nogil:
    cdef Settings* settings = &process.settings
    settings[0] = (<const Settings*>defaults)[0]
    read_settings(settings, words)
    process.program = <const Module*>program
    process.reporter = <const Module*>reporter
    process.statistics_path = setting("GVM_STATISTICS")
    gvm_mutator.arguments = gvm_runtime.arguments
    unsetenv("GVM_STATISTICS")
    if not (
        gvm_system_open(&gvm_runtime, count, <const char**>words)
        and gvm_heap_open_with(
            &gvm_runtime.heap, collector_of(settings), settings.options, settings.max_heap,
            settings.stress, walk_roots, NULL,
        )
    ):
        end(HEAP_FULL, 0)
    if settings.log[0] and not gvm_heap_write_pauses(&gvm_runtime.heap, settings.log):
        fprintf(stderr, "error: cannot write %s: %s\n", settings.log, strerror(errno))
        return USAGE_STATUS
    gvm_runtime.heap.root_steps = RootSteps(
        restart_root_steps, advance_root_steps, defer_changed_roots
    )
    gvm_runtime.heap.spare_words = min(<Index>SPARE_WORDS, settings.max_heap >> 8)
    if process.statistics_path != NULL:
        gvm_heap_log_pauses(&gvm_runtime.heap)

    # Only a new thread can portably be given a stack. This one just waits, and takes no signals.
    cdef pthread_attr_t attributes
    cdef pthread_t thread
    mask(SIG_BLOCK, SIGINT)
    pthread_attr_init(&attributes)
    if open_stacks(&process.stacks, settings.max_stack, &gvm_runtime.heap):
        pthread_attr_setstack(&attributes, process.stacks.start + GUARD_BYTES, process.stacks.size)
        if pthread_create(&thread, &attributes, run_program, NULL) == 0:
            block_all_signals()
            pthread_join(thread, NULL)
    end(STACK_FULL, 0)
    return LIMIT_STATUS
