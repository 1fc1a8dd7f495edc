"""What a machine promises its host, whatever the program does."""

import platform
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gvm.backends.settings import Settings
from gvm.program import Request, Text
from gvm.session import Session
from gvm.session.runner import compiled
from gvm.vm import machine as machine_module
from gvm.vm.tools.disassembler import disassemble
from support import COLLECTORS, ROOT

FREEING = [name for name in COLLECTORS if name != "arena"]
SUM = "fun upto 0 = [] | upto n = n :: upto (n - 1) fun sum n = foldl op+ 0 (upto n)"


def image_of(text, expression="()"):
    return compiled(Request([Text("t.sml", text.encode())], expression.encode()), False).images[0]


def allocated_by(text, expression):
    machine = Settings().open_machine()
    assert machine.run(image_of(text, expression)).kind == "finished"
    return machine.statistics()["allocated_bytes"]


def test_a_list_cell_takes_16_bytes():
    few, many = (allocated_by(SUM, f"sum {n} > 0") for n in (1000, 3000))
    assert many - few == 2000 * 16


@pytest.mark.parametrize(
    ("start", "step"),
    [
        ("1", "(x * 31 + n) mod 1000003"),
        ("1.0", "x * 0.5 + Math.sin (real n)"),
        ("1E~300", "if n mod 3 = 0 then x else x * 1.0001"),  # Too small to be tagged in place.
        ("1E300", "Real.max (x / 2.0, 1E200)"),
        ("0w1 : Word64.word", "Word64.xorb (x, Word64.>> (x, 0w7)) * 0wx9e3779b97f4a7c15"),
    ],
)
def test_an_arithmetic_loop_allocates_nothing(start, step):
    text = f"val kept = ref ({start}) fun loop (0, x) = x | loop (n, x) = loop (n - 1, {step})"
    few, many = (allocated_by(text, f"kept := loop ({n}, !kept)") for n in (1000, 50000))
    assert few == many


@pytest.mark.parametrize("collector", FREEING)
def test_a_dead_register_keeps_nothing_alive(collector):
    """Each frame once held a large array, and only the branch that is not taken needs it."""
    text = """
        val never = ref false
        fun deep 0 = 0
          | deep n =
              let val large = Array.array (100000, n)
              in if !never then Array.sub (large, 0) else 1 + deep (n - 1) end
    """
    machine = Settings(collector=collector, max_heap=16 << 20).open_machine()
    assert machine.run(image_of(text, "deep 100")).result == b"100"


def test_machines_run_at_once_in_threads():
    image = image_of(SUM, "foldl op+ 0 (List.tabulate (50, fn n => sum (1000 * n)))")
    expected = sum(1000 * n * (1000 * n + 1) // 2 for n in range(50))

    def run(collector):
        return Settings(collector=collector).open_machine().run(image).result

    with ThreadPoolExecutor(len(COLLECTORS)) as pool:
        assert set(pool.map(run, COLLECTORS)) == {str(expected).encode()}


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("stack", "fun f n = 1 + f (n + 1) val _ = f 0"),
        ("heap", "fun f xs = f (0 :: xs) val _ = f [] : int"),
        ("uncaught", "val _ = sum 1000 div 0"),
    ],
)
def test_a_unit_runs_after_another_has_failed(kind, text):
    with Session(Settings(max_heap=8 << 20, max_stack=1 << 20)) as session:
        session.execute(SUM + " val kept = upto 3")
        assert session.execute(text).kind == kind
        assert session.evaluate("(kept, sum 10000)").result == b"([3, 2, 1], 50005000)"


def test_another_thread_can_interrupt_a_loop_and_its_code_still_runs():
    with Session() as session:
        session.execute("fun spin 0 = 0 | spin n = spin (if n < 0 then n else n - 1)")
        finished = threading.Event()

        def pester():
            while not finished.wait(0.01):
                session.engine.machine.interrupt()

        thread = threading.Thread(target=pester)
        thread.start()
        outcome = session.evaluate("spin ~1")
        finished.set()
        thread.join()
        assert outcome.kind == "interrupted"
        assert session.evaluate("spin 5").result == b"0"


def test_a_trace_is_bounded_and_counts_the_rest():
    text = "fun f 0 = raise Empty | f n = 1 + f (n - 1) handle Div => 0"
    outcome = Settings().open_machine().run(image_of(text, "f 100000"))
    assert (outcome.kind, outcome.exception_name) == ("uncaught", "Empty")
    assert (outcome.trace[0].function, outcome.trace[0].offset) == ("f", text.index("raise"))
    assert 0 < len(outcome.trace) < 1000
    assert outcome.omitted_frames > 99000


def test_a_closed_machine_refuses_to_run():
    machine = Settings().open_machine()
    machine.close()
    machine.close()
    with pytest.raises(ValueError, match="closed"):
        machine.run(image_of(""))


def test_the_disassembly_names_what_ops_refer_to():
    listing = disassemble(image_of(SUM, 'Int.toString (sum 3) ^ "apples"'))
    for expected in ("upto#", "'apples'", "string_of_int", "roots r0"):
        assert expected in listing


def test_calls_and_loops_need_little_c_stack(tmp_path):
    text = (
        SUM + " fun even 0 = true | even n = odd (n - 1) and odd 0 = false | odd n = even (n - 1)"
    )
    (tmp_path / "image").write_bytes(image_of(text, "(sum 1000000, even 10000000)"))
    script = (
        "import sys, threading; from gvm.backends.settings import Settings\n"
        "machine, image = Settings().open_machine(), open(sys.argv[1], 'rb').read()\n"
        "threading.stack_size(384 << 10)\n"
        "threading.Thread(target=lambda: print(machine.run(image).result.decode())).start()"
    )
    command = [sys.executable, "-c", script, tmp_path / "image"]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert printed == "(500000500000, true)\n"


def test_no_handler_calls_the_next():
    """Only steps that run a function may call, so dispatch is always a jump."""
    command = ["objdump", "-d", "--no-show-raw-insn", machine_module.__file__]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    call = r"\tcallq?\s" if platform.machine() == "x86_64" else r"\tblr?\s"
    handlers = re.findall(r"handlers\d+_op_(\w+)>:\n(.*?)\n\n", listing, re.DOTALL)
    assert len(handlers) > 1000
    for name, body in handlers:
        if not re.search(r"(^|__)(call|apply|primitive|real_call)\d", name):
            assert not re.search(call, body), name
