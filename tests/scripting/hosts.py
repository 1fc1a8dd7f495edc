"""Builds programs in this process, which spares starting gvm, and runs them on each host."""

import subprocess

from gvm.backends.scripting import driver as scripts
from gvm.backends.settings import Settings
from gvm.compile import large_stack, pipeline
from gvm.program import Request, Text
from support import Result, decode, program

BACKENDS = {"lua5.3": "lua", "lua5.4": "lua", "luajit": "luajit", "node": "js"}
HOSTS = list(BACKENDS)


def build(source, backend, path, is_library=False, **settings):
    """`source` is a path, or SML as text. Gives the warnings."""
    file = Text("test.sml", source.encode()) if isinstance(source, str) else str(source)
    request = Request([file])
    request.is_library = is_library
    warnings = []

    def work():
        closed = pipeline.ClosedProgram(request)
        closed.warnings = warnings  # Only the back end's.
        scripts.write(closed, Settings(backend=backend, **settings), str(path), print)

    large_stack.call(work)
    return warnings


def execute(host, *words, cwd=None):
    command = [program(host), *words]
    process = subprocess.run(
        command, input=b"", capture_output=True, cwd=cwd, timeout=120, check=False
    )
    return Result(process.returncode, decode(process.stdout), decode(process.stderr))


def results_on_hosts(source, folder, hosts=HOSTS, **settings):
    """By host. Each runs in an empty folder."""
    results = {}
    for host in hosts:
        path = folder / f"program.{BACKENDS[host]}"
        if not path.exists():
            build(source, BACKENDS[host], path, **settings)
        (folder / host).mkdir()
        results[host] = execute(host, path, cwd=folder / host)
    return results


def assert_prints(source, expected, folder, **options):
    for host, result in results_on_hosts(source, folder, **options).items():
        assert (host, result.status, result.err) == (host, 0, "")
        assert result.out == expected, host
