"""Calls that start, signal and wait for processes."""

from libc.errno cimport EINTR, ENOMEM, errno
from libc.signal cimport SIG_DFL, SIGINT, signal
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free
from libc.string cimport strlen
from posix.signal cimport kill, sigaddset, sigemptyset, sigset_t
from posix.types cimport pid_t
from posix.unistd cimport close, fchdir, fork
from posix.wait cimport (
    WEXITSTATUS, WIFEXITED, WIFSIGNALED, WNOHANG, WSTOPSIG, WTERMSIG, waitpid,
)

from gvm.runtime.platform.calls cimport (
    UNKNOWN, WAIT_SLICE_MS, fail_with, named, number, pause_for, reply, text,
)
from gvm.runtime.platform.interface cimport (
    STANDARD_ERROR, STOPPED, Platform, Text, gvm_platform_flush_all, gvm_platform_show_output,
)

cdef extern from "<fcntl.h>" nogil:
    enum:
        AT_FDCWD
        O_CLOEXEC
        O_RDONLY
    int open(const char* path, int flags, ...)

cdef extern from "<signal.h>":
    enum:
        SIGPIPE
        SIGXFSZ

cdef extern from "<spawn.h>" nogil:
    ctypedef struct Attributes "posix_spawnattr_t":
        pass
    ctypedef struct Actions "posix_spawn_file_actions_t":
        pass
    enum:
        POSIX_SPAWN_SETSIGDEF
    int posix_spawnattr_init(Attributes*)
    int posix_spawnattr_setflags(Attributes*, short)
    int posix_spawnattr_setsigdefault(Attributes*, const sigset_t*)
    int posix_spawnattr_destroy(Attributes*)
    int posix_spawn_file_actions_init(Actions*)
    int posix_spawn_file_actions_adddup2(Actions*, int old, int new)
    int posix_spawn_file_actions_addfchdir_np(Actions*, int directory)
    int posix_spawn_file_actions_destroy(Actions*)
    int posix_spawn(pid_t*, const char*, const Actions*, const Attributes*, char**, char**)
    int posix_spawnp(pid_t*, const char*, const Actions*, const Attributes*, char**, char**)

cdef extern from "<unistd.h>" nogil:
    "extern char** environ;"
    char** environ
    int execve(const char* path, char** words, char** settings)
    int execvp(const char* name, char** words)

cdef enum:
    # Plus the signal's number. Cut to a byte, it is the status that a shell reports.
    KILLED_BY_SIGNAL = 256 + 128
    STOPPED_BY_SIGNAL = 512 + 128

cdef struct Program:
    const char* path
    char** words
    char** settings
    bint searches_path


cdef char** split_names(Text names) noexcept nogil:
    """The caller frees the table, which ends in NULL."""
    cdef size_t offset, count = 0
    for offset in range(names.length):
        count += names.start[offset] == 0
    cdef char** table = <char**>calloc(count + 1, sizeof(char*))
    cdef char* name = <char*>names.start
    if table != NULL:
        for offset in range(count):
            table[offset] = name
            name += strlen(name) + 1
    return table


cdef pid_t spawn(Platform* p, Program program, const int64_t* streams) noexcept nogil:
    """`streams` is NULL, or holds the descriptors that become the child's standard three."""
    if gvm_platform_show_output(p) < 0:
        return -1
    # gvm ignores these two, and a child would inherit that.
    cdef sigset_t restored
    sigemptyset(&restored)
    sigaddset(&restored, SIGPIPE)
    sigaddset(&restored, SIGXFSZ)
    cdef Attributes attributes
    posix_spawnattr_init(&attributes)
    posix_spawnattr_setsigdefault(&attributes, &restored)
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF)

    cdef Actions actions
    cdef int index, error = posix_spawn_file_actions_init(&actions)
    if p.directory != AT_FDCWD:
        error = error or posix_spawn_file_actions_addfchdir_np(&actions, p.directory)
    for index in range(STANDARD_ERROR + 1):
        if streams != NULL and streams[index] >= 0:
            error = error or posix_spawn_file_actions_adddup2(&actions, streams[index], index)

    cdef pid_t child = -1
    if not error and program.searches_path:
        error = posix_spawnp(
            &child, program.path, &actions, &attributes, program.words, program.settings
        )
    elif not error:
        error = posix_spawn(
            &child, program.path, &actions, &attributes, program.words, program.settings
        )
    posix_spawn_file_actions_destroy(&actions)
    posix_spawnattr_destroy(&attributes)
    return fail_with(error) if error else child


cdef int replace_process(Platform* p, Program program) noexcept nogil:
    """Returns only if it fails, and then leaves the process as it was."""
    cdef int error = gvm_platform_flush_all(p)
    if error:
        return fail_with(error)
    cdef int previous_directory = -1
    if p.directory != AT_FDCWD:
        previous_directory = open(".", O_RDONLY | O_CLOEXEC)
        fchdir(p.directory)
    on_closed_pipe = signal(SIGPIPE, SIG_DFL)
    on_large_file = signal(SIGXFSZ, SIG_DFL)
    if program.searches_path:
        execvp(program.path, program.words)
    else:
        execve(program.path, program.words, program.settings)
    error = errno
    signal(SIGPIPE, on_closed_pipe)
    signal(SIGXFSZ, on_large_file)
    if previous_directory >= 0:
        fchdir(previous_directory)
        close(previous_directory)
    return fail_with(error)


cdef int start_program(Platform* p, bint as_child) noexcept nogil:
    """Takes a path, words and settings; whether to search PATH, and then a child's streams."""
    cdef Program program = Program(
        text(p, 0), split_names(p.texts[1]), split_names(p.texts[2]), number(p, 0)
    )
    cdef int result = fail_with(ENOMEM)
    if program.words != NULL and program.settings != NULL:
        if as_child:
            result = spawn(p, program, <const int64_t*>p.numbers.start + 1)
        else:
            result = replace_process(p, program)
    free(program.words)
    free(program.settings)
    return result


cdef pid_t wait_for_child(
    Platform* p, pid_t which, int options, bint heeds_signals, int* ending
) noexcept nogil:
    """It polls, less and less often, since another thread cannot end a `waitpid` that blocks."""
    cdef int status = 0
    cdef int64_t waited = 0, pause
    cdef pid_t child = waitpid(which, &status, options | WNOHANG)
    while child == 0 and not options & WNOHANG:
        pause = min(50 + waited // 16, <int64_t>1000 * WAIT_SLICE_MS)
        if p.should_stop(p.owner):
            return fail_with(STOPPED)
        if heeds_signals and p.noted_signals:
            return fail_with(EINTR)
        if gvm_platform_show_output(p) < 0:
            return -1
        pause_for(pause)
        waited += pause
        child = waitpid(which, &status, options | WNOHANG)
    ending[0] = (
        WEXITSTATUS(status) if WIFEXITED(status)
        else KILLED_BY_SIGNAL + WTERMSIG(status) if WIFSIGNALED(status)
        else STOPPED_BY_SIGNAL + WSTOPSIG(status)
    )
    return child


cdef int run_command(Platform* p) noexcept nogil:
    cdef char* words[4]
    words[0] = "sh"
    words[1] = "-c"
    words[2] = <char*>text(p, 0)
    words[3] = NULL
    cdef int ending = 0
    cdef pid_t child = spawn(p, Program("/bin/sh", &words[0], environ, False), NULL)
    if child < 0:
        return -1
    if wait_for_child(p, child, 0, False, &ending) >= 0:
        return ending
    if errno == STOPPED:
        kill(child, SIGINT)
    return -1


cdef pid_t fork_process(Platform* p) noexcept nogil:
    cdef int error = gvm_platform_flush_all(p)  # Or both processes would write it.
    if error:
        return fail_with(error)
    cdef pid_t child = fork() if p.fork == NULL else p.fork()
    if child == 0:
        p.noted_signals = 0
        p.write_standard = NULL  # A child may redirect its descriptors, and must then use them.
    return child


cdef public int64_t gvm_serve_processes(Platform* p) noexcept nogil:
    cdef int ending = 0
    cdef pid_t child
    if named(p, "process_run"):
        return run_command(p)
    if named(p, "fork"):
        return fork_process(p)
    if named(p, "exec"):
        return start_program(p, False)
    if named(p, "spawn"):
        return start_program(p, True)
    if named(p, "waitpid"):  # Replies with the ending, as `process_run` would give it.
        child = wait_for_child(p, number(p, 0), number(p, 1), True, &ending)
        reply(p, ending)
        return child
    if named(p, "kill"):
        return kill(number(p, 0), number(p, 1))
    return UNKNOWN
