"""Times `gvm lsp` as an editor sees it: `python -m gvm.perf.editor FILE [EDITS]`.

It types a declaration into the middle of FILE, a character at a time, and deletes it again, so
most of the texts have a syntax error. FILE must be ASCII, and is checked in its own project.
"""

from __future__ import annotations

import itertools
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from gvm.perf.harness import GVM
from gvm.perf.measure import environment

_TYPED = "val typed = let val n = List.length [1, 2] in n + 1 end"
_PAUSE_EVERY = 1000  # Edits; then the server has time to check the rest of the project.


class _Client:
    def __init__(self, file: Path) -> None:
        pipe = subprocess.PIPE
        self._server = subprocess.Popen([*GVM, "lsp"], stdin=pipe, stdout=pipe, env=environment())
        self.process = psutil.Process(self._server.pid)
        self._document = {"uri": file.as_uri(), "version": 0}
        self._versions = itertools.count(1)
        self.ask("initialize", capabilities={})

    def _send(self, **message: Any) -> None:
        assert self._server.stdin is not None
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._server.stdin.flush()

    def _await(self, is_wanted: Callable[[Any], bool]) -> None:
        stream = self._server.stdout
        assert stream is not None
        while True:
            length = int(stream.readline().split()[1])
            while stream.readline().strip():
                pass
            if is_wanted(message := json.loads(stream.read(length))):
                assert "error" not in message, message
                return

    def ask(self, method: str, **params: Any) -> None:
        self._send(id=1, method=method, params={"textDocument": self._document, **params})
        self._await(lambda message: "id" in message)

    def open(self, text: str) -> None:
        document = {**self._document, "languageId": "sml", "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": document})
        self._await(lambda message: message["params"].get("version") == 0)

    def change(self, start: dict[str, int], end: dict[str, int], text: str) -> None:
        """Returns once the diagnostics have come."""
        version = next(self._versions)
        changes = [{"range": {"start": start, "end": end}, "text": text}]
        params = {"textDocument": {**self._document, "version": version}, "contentChanges": changes}
        self._send(method="textDocument/didChange", params=params)
        self._await(lambda message: message["params"].get("version") == version)

    def cpu_seconds(self) -> float:
        """Linux counts it in nanoseconds for each thread."""
        files = Path(f"/proc/{self._server.pid}/task").glob("*/schedstat")
        return sum(int(file.read_text().split()[0]) for file in files) / 1e9

    def wait_until_idle(self) -> None:
        before = -1.0
        while before != (before := self.cpu_seconds()):
            time.sleep(0.5)


def main() -> None:
    file, edits = Path(sys.argv[1]).resolve(), int(sys.argv[2]) if sys.argv[2:] else 1000
    text = file.read_text("ascii")
    starts = [each.start() for each in re.finditer(r"^ {0,4}fun ", text, re.MULTILINE)]
    middle = starts[len(starts) // 2]
    line = text.count("\n", 0, middle)
    client = _Client(file)
    client.open(f"{text[:middle]}\n{text[middle:]}")
    print(f"first diagnostics: {client.cpu_seconds():.2f} s of CPU")
    client.wait_until_idle()
    print(f"whole project: {client.cpu_seconds():.2f} s of CPU")
    times: dict[str, list[float]] = {}

    def timed(title: str, action: Callable[..., None], *words: Any, **params: Any) -> None:
        before = client.cpu_seconds()
        action(*words, **params)
        times.setdefault(title, []).append(1000 * (client.cpu_seconds() - before))

    for count in range(edits):
        column = count % (len(_TYPED) + 1)
        start, here, after = ({"line": line, "character": at} for at in (0, column, column + 1))
        typed = _TYPED[column : column + 1]
        timed("diagnostics", client.change, here if typed else start, here, typed)
        timed("completion", client.ask, "textDocument/completion", position=after)
        name = {"line": line + 1, "character": text.index("fun ", middle) - middle + 4}
        timed("hover", client.ask, "textDocument/hover", position=name)
        if (count + 1) % min(_PAUSE_EVERY, edits) == 0:
            client.wait_until_idle()
            print(f"after {count + 1} edits: {client.process.memory_info().rss >> 20} MB")
    for title, samples in times.items():
        *_, slow = statistics.quantiles(samples, n=20)
        median = statistics.median(samples)
        print(f"{title}: median {median:.1f}, 95% {slow:.1f}, most {max(samples):.1f} ms of CPU")


if __name__ == "__main__":
    main()
