"""The process that runs LLVM, so that it costs the program no time, memory or crash.

It reads one job from standard input, and writes a batch for each of its units. It ends at once if
nothing is left to read those.
"""

from __future__ import annotations

import marshal
import os
import select
import sys
import threading

from llvmlite import binding as llvm

from gvm.vm.jit.bytecode import Bytecode
from gvm.vm.jit.linking import link
from gvm.vm.jit.translation import translate

_BASELINE_PROCESSORS = {"x86_64": "x86-64", "aarch64": "generic"}


def main() -> None:
    os.nice(5)
    threading.Thread(target=_end_with_reader, daemon=True).start()
    offsets, units = marshal.loads(sys.stdin.buffer.read())
    machine, batches = _target_machine(), []
    for image, shapes, starts in units:
        module = translate(Bytecode(image, shapes), starts, offsets)
        code, symbols = link(_object_code(module.text(), machine))
        entries = {op: symbols[name] for op, name in module.entries.items()}
        batches.append((starts, code, list(module.links), entries))
    sys.stdout.buffer.write(marshal.dumps(batches))
    sys.stdout.buffer.flush()
    os._exit(0)


def _end_with_reader() -> None:
    waiter = select.poll()
    waiter.register(sys.stdout, select.POLLERR)
    waiter.poll()
    os._exit(0)


def _target_machine() -> llvm.TargetMachine:
    """For any processor of this architecture, so the cache need not know which this is."""
    llvm.set_option("gvm", "--disable-lsr")  # It spills more than it saves, beside the checks.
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
