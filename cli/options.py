"""Reads the command line. argparse would double the time that a cached program takes to start."""

from __future__ import annotations

import os

from gvm.backends.settings import BACKENDS, JIT_MODES, SCRIPTS, TARGET_MODULES, Settings, parse_size
from gvm.cli import terminal
from gvm.gc.registry import BUILT_IN, import_plugin
from gvm.program import CompileOptions, Request, Text

COMMANDS = {
    "run": "compile a program and run it",
    "repl": "start the interactive top level; plain `gvm` does too",
    "check": "type-check a program without running it",
    "build": "compile a program into a file that runs without Python",
    "stubs": "write the .pyi file for a module that Python imports",
    "dump": "show a program as one stage of the compiler leaves it",
    "debug": "run a program with breakpoints, step by step",
    "step": "show how an expression reduces, step by step",
    "lex": "show the tokens of a program",
    "heap": "run a program, then show what it did with the heap",
    "bench": "compare the collectors on time and memory",
    "kernel": "install the Jupyter kernel",
    "lsp": "serve an editor, by the Language Server Protocol on standard input and output",
}
STAGES = ("ast", "types", "ir", "opt", "low", "bytecode", "llvm")
WARNING_MODES = ("none", "new", "all", "error")
DEFAULT_TYPES = ("int32", "int64", "intinf", "word32", "word64")
DEFAULT_STEPS = 1000
DEFAULT_RUNS = 3
FIB_ARGUMENTS = [5, 10, 20, 30, 35, 40]
SUITE = ("trees", "cache", "queue", "graph", "stack", "versions", "buffers")
DEFAULT_LIVE_BYTES = 32 << 20
STANDARD_INPUT_NAME = "<stdin>"
_LARGEST_FIB_ARGUMENT = 90  # The next result would overflow.
_LONGEST_TIMEOUT = 10**9

_ALL = " ".join(COMMANDS)
_RUNNING = "run repl debug heap build bench"
# For each option: the name of its value if it takes one, the commands it is for, and what it does.
OPTIONS = {
    "-e": ("EXPR", "run check build dump debug step lex heap", "an expression, after the files"),
    "-o": ("FILE", "build stubs", "the file to write"),
    "--library": ("", "build", "export the structure `Export` to Lua or JavaScript"),
    "--stage": ("STAGE", "dump", ", ".join(STAGES)),
    "--json": ("", "run check lex heap bench", "print JSON; for run, that of the profile"),
    "--profile": ("", "run", "then show which functions and lines took the time"),
    "--html": ("FILE", "heap bench", "also write the report as a web page"),
    "--csv": ("FILE", "bench", "also write the rows as CSV"),
    "--stdin": ("FILE", "debug", "what the program reads as its standard input"),
    "--dap": ("", "debug", "serve an editor, by the Debug Adapter Protocol"),
    "--lazy": ("", "step", "reduce by need"),
    "--tree": ("", "step", "also draw the graph, with its shared nodes"),
    "--mark": ("", "step", "put carets under the next redex"),
    "--standalone": ("", "step", "declare local functions again on each line"),
    "--steps": ("N", "step", "stop after N steps"),
    "--from": ("NAME[:N]", "step", "show only the first call of a function, or the Nth"),
    "--over": ("F,G", "step", "take each call of these functions in one step"),
    "--only": ("F,G", "step", "take each call of the other named functions in one step"),
    "--open": ("F,G", "step", "step into these functions of the Basis, as in foldl,map or List"),
    "--bench": ("", "lex", "time the GPU lexer beside the CPU lexer"),
    "--n": ("N,M", "bench", "with no FILE, the arguments of fib"),
    "--suite": ("", "bench", "in place of fib, run workloads that keep real data alive"),
    "--workloads": ("A,B", "bench", "of the suite: " + ", ".join(SUITE)),
    "--live": ("SIZE", "bench", "how much each workload of the suite keeps alive"),
    "--runs": ("N", "bench", "the runs for each row"),
    "--sweep": ("", "bench", "plot time against multiples of the least heap"),
    "--gc": ("NAME", _RUNNING, ", ".join(BUILT_IN) + ", or a plug-in"),
    "--gc-option": ("NAME=VALUE", _RUNNING, "as in nursery=64K, growth=2, pause=1ms; repeatable"),
    "--gc-log": ("FILE", "run repl debug heap build", "write a line of JSON for each pause"),
    "--gc-stress": ("", "run repl debug heap build", "collect very often, and verify the heap"),
    "--jit": (
        "MODE",
        "run repl debug heap bench",
        "auto (compile hot code), eager (all code) or off",
    ),
    "--max-heap": ("SIZE", _RUNNING, "the limit on the heap, as in 850K, 64M or 2G"),
    "--max-stack": ("SIZE", _RUNNING, "the limit on the stack"),
    "--backend": ("NAME", "run build bench", ", ".join(BACKENDS)),
    "--lexer": ("NAME", "run check build dump lex heap", "what finds the tokens: cpu, gpu"),
    "--path-var": ("NAME=DIR", _ALL, "set $(NAME) in .mlb and .cm files; may be repeated"),
    "--path-map": ("FILE", _ALL, "read path variables from FILE, one on each line"),
    "--define": ("NAME[=N]", _ALL, "set a variable for `#if` in .cm files; may be repeated"),
    "--allow-tools": ("", _ALL, "let .cm files run commands, such as make"),
    "--entry": (
        "NAME",
        "run check build dump debug heap bench",
        "a function to call, such as Main.main",
    ),
    "--default-type": (
        "T,T",
        "run repl check build dump debug heap bench",
        "what `int` and `word` are: " + ", ".join(DEFAULT_TYPES),
    ),
    "--warnings": ("MODE", _ALL, "none, new (not those of a cached program), all, error"),
    "--link": ("LIBRARY", _RUNNING, "a C library for `_import`, by name or path; may be repeated"),
    "--prefix": ("DIR", "kernel", "install for this Python environment, not for the user"),
    "--stdio": ("", "lsp", "changes nothing; some editors give it"),
    "--trace": ("NAME", "run repl", "show a function's calls and results; may be repeated"),
    "--sandbox": ("", "run check", "refuse files, processes, the network and unchecked access"),
    "--allow-read": ("PATH", "run check", "a folder or file that the sandbox may read; repeatable"),
    "--allow-write": ("DIR", "run check", "a folder that the sandbox may change; repeatable"),
    "--timeout": ("SECONDS", "run check", "the limit on the time to compile and run"),
    "--max-output": ("SIZE", "run", "the limit on the bytes written, to streams and files"),
    "--no-cache": (
        "",
        "run check heap repl",
        "neither read nor write the cache of compiled programs",
    ),
    "--help": ("", _ALL, "show this help"),
    "--version": ("", _ALL, "show the version"),
}
# So that one set of words serves them all, the commands that have no use for these let them pass.
_SHARED = """
    --gc --gc-option --gc-stress --jit --max-heap --max-stack --backend --lexer --link --no-cache
"""
# The back ends of the commands that cannot use them all.
COMMAND_BACKENDS = {
    "repl": ("vm",),
    "debug": ("vm",),
    "heap": ("vm",),
    "bench": ("vm", "c"),
    "build": tuple(TARGET_MODULES),
}


class UsageError(Exception):
    """The command line is wrong."""


class Options:
    def __init__(self) -> None:
        self.command = ""
        self.given: list[str] = []  # The options' names. That is all there is to a plain flag.
        self.files: list[str] = []
        self.expression: bytes | None = None
        self.compiling = CompileOptions()
        self.settings = Settings()
        self.stage = ""
        self.output = ""
        self.lexer = "cpu"
        self.html = ""
        self.csv = ""
        self.steps = DEFAULT_STEPS
        self.first_call = ("", 1)
        self.functions: dict[str, list[str]] = {}  # What --over, --only and --open name.
        self.runs = DEFAULT_RUNS
        self.fib_arguments: list[int] = []
        self.workloads: list[str] = []
        self.live_bytes = DEFAULT_LIVE_BYTES
        self.prefix = ""
        self.stdin = ""
        self.readable: list[str] = []
        self.writable: list[str] = []
        self.timeout = 0.0  # None of these two limits applies if it is 0.
        self.max_output = 0

    @property
    def json(self) -> bool:
        return "--json" in self.given

    @property
    def is_limited(self) -> bool:
        return bool("--sandbox" in self.given or self.timeout or self.max_output)

    @property
    def use_cache(self) -> bool:
        """The GPU lexer turns the cache off, since a cached program would not be lexed at all."""
        return "--no-cache" not in self.given and self.lexer == "cpu"

    def request(self) -> Request:
        """Reads standard input, if it is one of the files, and opens the GPU lexer's device."""
        files = [_standard_input() if file == "-" else file for file in self.files]
        request = Request(files, self.expression, self.compiling)
        request.is_library = "--library" in self.given
        if self.lexer == "gpu":
            from gvm.frontend.lexing.device import Device
            from gvm.frontend.lexing.gpu import GpuLexer

            request.lexer = GpuLexer(Device())
        return request


def parse_command_line(words: list[str]) -> Options:
    options = Options()
    pending = words[::-1]
    while pending:
        word = pending.pop()
        if word == "--":
            options.settings.arguments = [os.fsencode(word) for word in reversed(pending)]
            break
        if word.startswith("-") and word != "-":
            _read_option(options, "--help" if word == "-h" else word, pending)
        elif options.command:
            options.files.append(word)
        elif word == "help":
            options.given.append("--help")
        elif word not in COMMANDS and os.path.isfile(word):
            raise UsageError(f"unknown command {word!r}; did you mean `gvm run {word}`?")
        else:
            options.command = _choice("command", word, tuple(COMMANDS))
    if "--help" not in options.given and "--version" not in options.given:
        options.command = options.command or "repl"
        _check(options)
    options.settings.program_name = os.fsencode(options.files[-1] if options.files else "gvm")
    return options


def _read_option(options: Options, word: str, pending: list[str]) -> None:
    name, equals, value = word.partition("=")
    if name not in OPTIONS:
        raise UsageError(f"unknown option {name!r}{_suggestion(name, tuple(OPTIONS))}")
    value_name = OPTIONS[name][0]
    if equals and not value_name:
        raise UsageError(f"{name} takes no value")
    if value_name and not equals:
        if not pending:
            raise UsageError(f"{name} needs a value: {name} {value_name}")
        value = pending.pop()
    options.given.append(name)
    _apply(options, name, value)


def _apply(options: Options, name: str, value: str) -> None:
    settings, compiling = options.settings, options.compiling
    match name:
        case "-e":
            if options.expression is not None:
                raise UsageError("-e may be given only once")
            options.expression = os.fsencode(value)
        case "-o":
            options.output = value
        case "--html":
            options.html = value
        case "--csv":
            options.csv = value
        case "--stage":
            options.stage = _choice("stage", value, STAGES)
        case "--steps":
            options.steps = _whole_number(name, value, 0, 10**18)
        case "--from":
            function, _, ordinal = value.rpartition(":")
            if function and ordinal.isdigit():
                options.first_call = function, _whole_number(name, ordinal, 1, 10**18)
            else:
                options.first_call = value, 1
        case "--over" | "--only" | "--open":
            options.functions.setdefault(name, []).extend(value.split(","))
        case "--runs":
            options.runs = _whole_number(name, value, 1, 1000)
        case "--n":
            options.fib_arguments = [
                _whole_number(name, word, 0, _LARGEST_FIB_ARGUMENT) for word in value.split(",")
            ]
        case "--workloads":
            chosen = [_choice("workload", each, SUITE) for each in value.split(",")]
            options.workloads = list(dict.fromkeys(options.workloads + chosen))
        case "--live":
            options.live_bytes = _size(name, value)
        case "--gc":
            settings.collector = value
        case "--gc-option":
            settings.gc_options.append(value or "=")
        case "--gc-log":
            settings.gc_log = value
        case "--gc-stress":
            settings.stress = True
        case "--jit":
            settings.jit = _choice("mode of the JIT", value, JIT_MODES)
        case "--max-heap":
            settings.max_heap = _size(name, value)
        case "--max-stack":
            settings.max_stack = _size(name, value)
        case "--backend":
            settings.backend = _choice("back end", value, BACKENDS)
        case "--lexer":
            options.lexer = _choice("lexer", value, ("cpu", "gpu"))
        case "--path-var":
            variable, equals, folder = value.partition("=")
            if not variable or not equals:
                raise UsageError(f"--path-var needs NAME=DIR, not {value!r}")
            compiling.path_variables[variable] = folder
        case "--path-map":
            compiling.path_maps.append(value)
        case "--define":
            variable, equals, number = value.partition("=")
            if not variable.replace("'", "_").isidentifier():
                raise UsageError(f"--define needs NAME or NAME=N, not {value!r}")
            compiling.cm_variables[variable] = (
                _whole_number(name, number, 0, 10**18) if equals else 1
            )
        case "--allow-tools":
            compiling.allows_tools = True
        case "--entry":
            if not all(part.replace("'", "_").isidentifier() for part in value.split(".")):
                raise UsageError(
                    f"--entry needs the name of a function, such as Main.main, not {value!r}"
                )
            compiling.entry = value
        case "--default-type":
            chosen = [_choice("default type", each, DEFAULT_TYPES) for each in value.split(",")]
            compiling.default_types += chosen
        case "--warnings":
            compiling.warnings = _choice("mode for warnings", value, WARNING_MODES)
        case "--link":
            settings.libraries.append(value)
        case "--trace":
            compiling.traced += value.split(",")
        case "--stdin":
            options.stdin = value
        case "--prefix":
            options.prefix = value
        case "--allow-read":
            options.readable.append(value)
        case "--allow-write":
            options.writable.append(value)
        case "--timeout":
            is_number = value.isascii() and value.replace(".", "", 1).isdigit()
            if not (is_number and 0 < float(value) <= _LONGEST_TIMEOUT):
                raise UsageError(f"--timeout needs a number of seconds, such as 2.5, not {value!r}")
            options.timeout = float(value)
        case "--max-output":
            options.max_output = _output_size(value)


def _check(options: Options) -> None:
    command, settings, given = options.command, options.settings, options.given
    shared = () if command == "bench" else _SHARED.split()  # It must measure what was asked for.
    for name in given:
        commands = OPTIONS[name][1].split()
        if command not in commands and name not in shared:
            raise UsageError(f"{name} is only for {', '.join(commands)}")
    if command not in ("run", "debug", "heap", "repl", "bench") and settings.arguments:
        raise UsageError("arguments after `--` are only for run, debug, heap, repl and bench")
    if command != "bench":
        _check_collector(options)
    backends = COMMAND_BACKENDS.get(command, BACKENDS)
    if settings.backend not in backends and "--backend" not in given:
        raise UsageError(f"{command} needs --backend: {', '.join(backends)}")
    if settings.backend not in backends:
        raise UsageError(f"{command} works only with --backend={', '.join(backends)}")
    if "--profile" in given and settings.backend != "vm":
        raise UsageError(f"--profile samples only the VM; leave out --backend={settings.backend}")
    if command == "run" and options.json and "--profile" not in given:
        raise UsageError("run takes --json only with --profile")
    if command in ("repl", "debug", "step") and options.lexer != "cpu":
        raise UsageError(f"{command} uses only the cpu lexer")

    needs_input = command not in ("repl", "bench", "lsp", "kernel") and "--bench" not in given
    if "--dap" in given:
        needs_input = False
        if options.files or options.expression is not None or options.stdin:
            raise UsageError("with --dap, the editor's launch request names the program")
    if command == "step" and options.expression is None and not options.first_call[0]:
        raise UsageError("step needs -e EXPR, the expression to reduce, or --from NAME")
    if needs_input and not options.files and options.expression is None:
        stdin = "" if command == "debug" else " `-` for standard input,"
        raise UsageError(f"{command} needs a file,{stdin} or -e EXPR")
    if command == "lsp" and "--allow-tools" in given:
        raise UsageError(
            "lsp never runs commands; run `gvm check --allow-tools` to make their files"
        )
    if command in ("repl", "debug", "bench", "lsp") and "-" in options.files:
        raise UsageError(f"{command} takes only files, not `-` for standard input")
    if options.files.count("-") > 1:
        raise UsageError("standard input can be read only once")
    if command == "dump" and not options.stage:
        raise UsageError("dump needs --stage: " + ", ".join(STAGES))
    for name, path in (("--html", options.html), ("--csv", options.csv)):
        if name in given and not path:
            raise UsageError(f"{name} needs a value: {name} FILE")
    if command == "build" and not options.output:
        raise UsageError("build needs -o FILE")
    if "--library" in given and settings.backend not in SCRIPTS:
        raise UsageError("--library is only for build, with --backend: " + ", ".join(SCRIPTS))
    if "--entry" in given and (options.expression is not None or "--library" in given):
        raise UsageError("--entry cannot be used with -e or --library")
    if "--library" in given and options.expression is not None:
        raise UsageError("--library cannot be used with -e")
    _check_limits(options)


def _check_collector(options: Options) -> None:
    """Refuses a misspelt name before any compiling."""
    settings = options.settings
    if settings.collector not in BUILT_IN:
        import_plugin(settings.collector)
    if settings.gc_options:
        from gvm.vm.machine import check_gc_options

        check_gc_options(settings.collector, ",".join(settings.gc_options))
    if "--gc-log" not in options.given:
        return
    if settings.backend not in ("vm", "c"):
        raise UsageError(f"--backend={settings.backend} has no collector for --gc-log to watch")
    if not settings.gc_log:
        raise UsageError("--gc-log needs a value: --gc-log FILE")
    if options.command != "build" and not settings.gc_log.startswith("/dev/"):
        from gvm.compile import outputs

        outputs.check(settings.gc_log, options.files)


def _check_limits(options: Options) -> None:
    given = options.given
    if options.is_limited and (options.settings.backend != "vm" or "--profile" in given):
        raise UsageError("--sandbox, --timeout and --max-output need the VM, without --profile")
    if "--sandbox" not in given:
        if options.readable or options.writable:
            raise UsageError("--allow-read and --allow-write are only for --sandbox")
        return
    if "--allow-tools" in given or "--link" in given:
        raise UsageError("--sandbox cannot be used with --allow-tools or --link")
    from gvm.sandbox.policy import Sandbox

    options.settings.jit = "off"  # It needs a helper process.
    try:
        options.compiling.sandbox = Sandbox(options.readable, options.writable)
    except ValueError as error:
        raise UsageError(str(error)) from None


def _whole_number(name: str, value: str, low: int, high: int) -> int:
    if not (value.isascii() and value.isdigit() and len(value) < 20 and low <= int(value) <= high):
        raise UsageError(f"{name} needs a whole number from {low} to {high:,}, not {value!r}")
    return int(value)


def _choice(kind: str, value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise UsageError(f"unknown {kind} {value!r}; choose from {', '.join(choices)}")
    return value


def _suggestion(word: str, choices: tuple[str, ...]) -> str:
    import difflib

    close = difflib.get_close_matches(word, choices, 1, 0.7)
    return f"; did you mean {close[0]}?" if close else "; a program's arguments go after `--`"


def _size(name: str, value: str) -> int:
    try:
        return parse_size(value)
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from None


def _output_size(value: str) -> int:
    """Unlike a heap, it may be a few bytes."""
    name = "--max-output"
    return _whole_number(name, value, 1, 1 << 40) if value.isdigit() else _size(name, value)


def _standard_input() -> Text:
    try:
        return Text(STANDARD_INPUT_NAME, b"".join(iter(terminal.read, b"")))
    except OSError as error:
        raise UsageError(f"cannot read standard input: {error.strerror}") from None
