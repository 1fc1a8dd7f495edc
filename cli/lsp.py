"""`gvm lsp`: the language server, on standard input and output."""

from __future__ import annotations

import logging
import os

from gvm.cli.options import Options
from gvm.compile import large_stack
from gvm.server.protocol import Server


def lsp(options: Options) -> int:
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # The editor is told of each failure.
    server = Server(options.compiling, list(map(os.path.abspath, options.files)))
    # Its reading thread never ends, so the streams are its own, which Python does not wait for.
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    return large_stack.call(lambda: server.serve(reader, writer), may_abandon=True)
