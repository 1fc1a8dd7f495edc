"""Cross-compiles gvm for arm64 Linux, and runs the golden programs under qemu-user.

    python tests/arm64.py SYSROOT [PATTERN]

It needs qemu-aarch64 and aarch64-linux-gnu-gcc. SYSROOT holds an arm64 build of this version of
Python, with its headers; docs/building.md says how to fill it.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from gvm.buildglue import checkout, files, store

WORK = files.ROOT / "build/arm64"
PYTHON = "python{}.{}".format(*sys.version_info)
COMPILER = "aarch64-linux-gnu-gcc"
MODES = {"interpreter": ["--jit=off"], "JIT": ["--jit=eager"], "C": ["--backend=c"]}
# Emulating the start of Python takes longer than a program, so many share one run.
BATCH_SIZE = 25
NEEDS_OWN_PROCESS = re.compile(rb"atExit|Process\.exit|mkDir|chDir")
WRITE_REPORTER = """
import sys
from gvm.compile.image_builder import compile_native_reporter
sys.stdout.buffer.write(compile_native_reporter())
"""
# Emulated, LLVM takes minutes for each batch. So the JIT's helper runs here, and targets arm64.
CROSS_HELPER = """
import os, types, llvmlite.binding as llvm
from gvm.vm.jit.helper import main
os.uname = lambda: types.SimpleNamespace(machine="aarch64")
llvm.initialize_all_targets()
llvm.initialize_all_asmprinters()
main()
"""


def copy(source, destination):
    skip = shutil.ignore_patterns("__pycache__", ".*", "*.so")
    shutil.copytree(source, destination, ignore=skip, dirs_exist_ok=True)


def python(*words, cwd=files.ROOT, **variables):
    return subprocess.check_output([sys.executable, *words], cwd=cwd, env=os.environ | variables)


def cross_compile(sysroot):
    """Gives the folder of built files. They are made in a copy of the sources, and never run."""
    tree = WORK / "tree"
    for folder in ("gvm", "buildglue", *files.FOLDERS):
        shutil.rmtree(tree / folder, ignore_errors=True)
        copy(files.ROOT / folder, tree / folder)
    headers = [f"-I{sysroot}/usr/include/{PYTHON}", "-idirafter", f"{sysroot}/usr/include"]
    variables = {"CC": COMPILER, "AR": "aarch64-linux-gnu-ar", "CFLAGS": shlex.join(headers)}
    variables |= {"GVM_PASSES": "python", "GVM_BUILD_STORE": str(store.FOLDER)}
    for product in ("passes", "runtime", *map(files.module_name, files.extension_sources())):
        python("-m", "gvm.buildglue", product, cwd=tree, **variables)
    return tree / files.BUILD.relative_to(files.ROOT)


def install(built):
    """Lays out the package. The Basis is the same for any processor, so it is this checkout's."""
    package = WORK / "installed/gvm"
    shutil.rmtree(package, ignore_errors=True)
    python("-m", "gvm.buildglue")
    copy(files.ROOT / "gvm", package)
    for folder in files.FOLDERS:
        copy(files.ROOT / folder, package / folder)
    copy(files.PRODUCTS, package)
    for folder in (built / "products", built / "passes"):
        for path in folder.rglob("*" + checkout.EXTENSION_SUFFIX):
            name = str(path.relative_to(folder)).replace(checkout.EXTENSION_SUFFIX, ".so")
            shutil.copy(path, package / name)
    shutil.copy(built / "products/built/libgvm.a", package / "built")
    (package / "built/reporter.o").write_bytes(python("-c", WRITE_REPORTER, CC=COMPILER))
    python("-m", "compileall", "-q", package)


def write_launcher(sysroot):
    """A script that Python takes for its own executable. Only the JIT's helper is given -I."""
    launcher = WORK / "python"
    root = shlex.quote(str(sysroot))
    variables = [f"PYTHONPATH={WORK}/tree", "GVM_PASSES=python"]
    helper = shlex.join(["env", *variables, sys.executable, "-c", CROSS_HELPER])
    launcher.write_text(
        f'#!/bin/sh\n[ "$1" = -I ] && exec {helper}\n'
        f'exec qemu-aarch64 -L {root} -0 "$0" {root}/usr/bin/{PYTHON} "$@"\n'
    )
    launcher.chmod(0o755)
    (WORK / "pyvenv.cfg").write_text(f"home = {sysroot}/usr/bin\n")
    return launcher


def failure(programs, mode, sysroot):
    """What went wrong in one run of them all, if anything."""
    with tempfile.TemporaryDirectory() as folder:
        project, executable, empty = (Path(folder, name) for name in ("all.mlb", "program", "run"))
        empty.mkdir()
        project.write_text("".join(f'local "{each}" in end\n' for each in programs))
        source = project if programs[1:] else programs[0]
        variables = {"PYTHONPATH": f"{WORK}/installed", "CC": COMPILER}
        variables |= {"XDG_CACHE_HOME": folder, "GVM_VERIFY_IR": "1" if mode == "JIT" else ""}
        settings = {"cwd": empty, "env": os.environ | variables, "capture_output": True}
        command = [WORK / "python", "-m", "gvm", "build" if mode == "C" else "run", *MODES[mode]]
        if mode == "C":
            result = subprocess.run([*command, source, "-o", executable], **settings)
            if not result.returncode:
                result = subprocess.run(["qemu-aarch64", "-L", sysroot, executable], **settings)
        else:
            result = subprocess.run([*command, source], **settings)
    # With GVM_VERIFY_IR, a JIT that fails says why before the interpreter carries on.
    messages = result.stderr.decode(errors="replace")
    if result.returncode or "Traceback" in messages or "LLVM" in messages:
        return f"status {result.returncode}\n{messages}"
    expected = b"".join(each.with_suffix(".out").read_bytes() for each in programs)
    return "" if result.stdout == expected else "wrong output"


def main(sysroot, pattern="*"):
    sysroot = Path(sysroot).resolve()
    install(cross_compile(sysroot))
    write_launcher(sysroot)
    return check(sysroot, pattern)


def check(sysroot, pattern):
    outputs = sorted((files.ROOT / "tests/golden").rglob(f"{pattern}.out"))
    programs = [path.with_suffix(".sml") for path in outputs]
    alone = [each for each in programs if NEEDS_OWN_PROCESS.search(each.read_bytes())]
    others = [each for each in programs if each not in alone]
    batches = [others[at : at + BATCH_SIZE] for at in range(0, len(others), BATCH_SIZE)]
    has_failed = not programs
    for batch in [*batches, *([each] for each in alone)]:
        for mode in MODES:
            result = failure(batch, mode, sysroot)
            names = f"{len(batch)} from {batch[0].stem} to {batch[-1].stem}"
            print(f"{names}, {mode}: {result or 'passed'}", flush=True)
            has_failed |= bool(result)
    return has_failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
