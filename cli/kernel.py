"""`gvm kernel install`: tells Jupyter how to start the kernel of jupyter.py."""

from __future__ import annotations

import json
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from gvm.cli import terminal
from gvm.cli.options import Options, UsageError


def kernel(options: Options) -> int:
    if options.files != ["install"]:
        raise UsageError("the only action of `gvm kernel` is `install`")
    if find_spec("ipykernel") is None:
        raise ImportError("the kernel needs ipykernel: pip install 'gvm[notebook]'")
    from jupyter_client.kernelspec import KernelSpecManager

    specification = {
        # With -P, a Python file beside the notebook cannot take the place of a module.
        "argv": [sys.executable, "-P", "-m", "gvm.cli.jupyter", "-f", "{connection_file}"],
        "display_name": "Standard ML (gvm)",
        "language": "sml",
    }
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "gvm")
            folder.mkdir()
            (folder / "kernel.json").write_text(json.dumps(specification, indent=1))
            place = KernelSpecManager().install_kernel_spec(
                str(folder), user=not options.prefix, prefix=options.prefix or None
            )
    except OSError as error:
        terminal.report(f"error: cannot install the kernel: {error}")
        return 2
    terminal.write(f"installed the kernel `gvm` in {place}\n".encode(errors="surrogateescape"))
    return 0
