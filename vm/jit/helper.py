"""The process that runs LLVM, so that it costs the program no time, memory or crash.

It reads one job from standard input, and writes the code in pieces, each as soon as it is ready.
It ends at once if nothing is left to read those.
"""

from __future__ import annotations

import marshal
import os
import select
import sys
import threading
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from llvmlite import binding as llvm

from gvm.vm.jit import LENGTH_BYTES
from gvm.vm.jit.bytecode import Bytecode
from gvm.vm.jit.linking import link
from gvm.vm.jit.translation import translate

if TYPE_CHECKING:
    from gvm.vm.jit.interface import Link, Piece

_BASELINE_PROCESSORS = {"x86_64": "x86-64", "aarch64": "generic"}
_PIECE_OPS = 400  # Small, so that the first comes soon, and a run that ends loses little.
_MAX_WORKERS = 4
# Each makes one piece. Workers inherit the list.
_tasks: list[tuple[int, Bytecode, list[int], dict[str, int]]] = []


def main() -> None:
    os.nice(5)
    _watch_reader()
    layout, spared_cores, units = marshal.loads(sys.stdin.buffer.read())
    for number, (image, shapes, ops_run, hot) in enumerate(units):
        code = Bytecode(image, shapes, ops_run)
        _tasks.extend((number, code, ops, layout) for ops in _divide(code, hot))
    workers = min(len(os.sched_getaffinity(0)) - spared_cores, len(_tasks), _MAX_WORKERS)
    answers: Iterable[bytes] = map(_compile, range(len(_tasks)))
    if workers > 1:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        pool = ProcessPoolExecutor(workers, get_context("fork"), _watch_reader)
        answers = pool.map(_compile, range(len(_tasks)))
    for count, answer in enumerate(answers, 1):
        # The end goes with the last piece, since a program that has all its code stops listening.
        end = bytes(LENGTH_BYTES if count == len(_tasks) else 0)
        sys.stdout.buffer.write(len(answer).to_bytes(LENGTH_BYTES, "little") + answer + end)
        sys.stdout.buffer.flush()
    os._exit(0)


def _divide(code: Bytecode, hot: list[int]) -> Iterator[list[int]]:
    """Functions that became hot together are likely to call each other."""
    piece: list[int] = []
    size = 0
    for start, ops in code.by_function(hot).items():
        piece += ops
        size += code.ops_run.count(1, start, code.end_of(start))
        if size >= _PIECE_OPS:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece


def _compile(task: int) -> bytes:
    number, bytecode, hot, layout = _tasks[task]
    module = translate(bytecode, hot, layout)
    code, symbols = link(_object_code(module.text(), _target_machine()), layout["page"])
    links: list[Link] = [
        (module.stubs[key[0]], symbols[f"stub{key[0]}"]) if isinstance(key, tuple) else key
        for key in module.links
    ]
    entries = {op: symbols[name] for op, name in module.entries.items()}
    bodies = {start: symbols[f"body{start}"] for start in module.bodies}
    piece: Piece = (hot, code, links, entries, bodies, sorted(module.gaps))
    return marshal.dumps((number, piece))


def _watch_reader() -> None:
    threading.Thread(target=_end_with_reader, daemon=True).start()


def _end_with_reader() -> None:
    waiter = select.poll()
    waiter.register(sys.stdout, select.POLLERR)
    waiter.poll()
    os._exit(0)


@cache
def _target_machine() -> llvm.TargetMachine:
    """For any processor of this architecture, so the cache need not know which this is."""
    llvm.set_option("gvm", "--disable-lsr")  # It spills more than it saves, beside the checks.
    llvm.set_option("gvm", "--enable-misched=false")  # These two take time to run.
    llvm.set_option("gvm", "--disable-constant-hoisting")
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    architecture = os.uname().machine
    target = llvm.Target.from_triple(f"{architecture}-unknown-linux-gnu")
    processor = _BASELINE_PROCESSORS[architecture]
    return target.create_target_machine(cpu=processor, opt=2, reloc="pic", codemodel="small")


def _object_code(text: str, machine: llvm.TargetMachine) -> bytes:
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    # The optimiser has done the rest already, and more passes measured no faster.
    passes = llvm.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
    elf: bytes = machine.emit_object(module)
    return elf
