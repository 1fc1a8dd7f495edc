"""A client that speaks to the real `gvm lsp`, as an editor would. In a text, `§` marks a place."""

import json
import queue
import re
import subprocess
import threading
from pathlib import Path
from urllib.parse import unquote, urlparse

from support import COMMAND

PATIENCE = 60
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE_END = re.compile(r"\r\n|\r|\n")


class Failure(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


class Editor:
    def __init__(self, folder, *options, encoding="utf-16"):
        self.process = subprocess.Popen(
            [*COMMAND, "lsp", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=folder
        )
        self.folder = Path(folder)
        self.codec, self.unit = _CODECS[encoding]
        self.texts, self.versions, self.published = {}, {}, {}
        self.count = 0
        self.incoming = queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()
        capabilities = {"general": {"positionEncodings": [encoding]}}
        self.request("initialize", rootUri=self.folder.as_uri(), capabilities=capabilities)
        self.notify("initialized")

    def _read(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self.incoming.put(json.loads(self.process.stdout.read(int(header.split()[1]))))

    def write(self, *bodies):
        frames = [b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies]
        self.process.stdin.write(b"".join(frames))
        self.process.stdin.flush()

    def send(self, *messages):
        self.write(*[json.dumps({"jsonrpc": "2.0", **each}).encode() for each in messages])

    def receive(self):
        message = self.incoming.get(timeout=PATIENCE)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        assert message.get("method") != "window/showMessage", message
        return message

    def response(self, identifier):
        while "method" in (message := self.receive()) or message["id"] != identifier:
            pass
        if "error" in message:
            raise Failure(message["error"])
        return message["result"]

    def request(self, method, **params):
        self.count += 1
        self.send({"id": self.count, "method": method, "params": params})
        return self.response(self.count)

    def notify(self, method, **params):
        self.send({"method": method, "params": params})

    def stop(self):
        self.request("shutdown")
        self.notify("exit")
        return self.process.wait(PATIENCE)

    def uri(self, name):
        return (self.folder / name).as_uri()

    def save(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(text.replace("§", "").encode())

    def position(self, before):
        *lines, last = _LINE_END.split(before)
        return {"line": len(lines), "character": len(last.encode(self.codec)) // self.unit}

    def show(self, name, text):
        """Open the file with this text, or change it to that. Gives the marked place."""
        uri = self.uri(name)
        plain, version = text.replace("§", ""), self.versions.get(uri, 0) + 1
        document = {"uri": uri, "version": version}
        if uri in self.texts:
            changes = [{"text": plain}]
            self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)
        else:
            opened = {**document, "languageId": "sml", "text": plain}
            self.notify("textDocument/didOpen", textDocument=opened)
        self.texts[uri], self.versions[uri] = plain, version
        return {"textDocument": {"uri": uri}, "position": self.position(text.partition("§")[0])}

    def close_all(self):
        for uri in self.texts:
            self.notify("textDocument/didClose", textDocument={"uri": uri})
        self.texts = {}

    def ask(self, method, text, name="a.sml", **params):
        return self.request(f"textDocument/{method}", **self.show(name, text), **params)

    def diagnostics(self, text, name="a.sml"):
        """Each is the text that it marks, and its message."""
        self.show(name, text)
        return self.latest_diagnostics(name)

    def latest_diagnostics(self, name):
        uri = self.uri(name)
        while self.published.get(uri, {}).get("version") != self.versions[uri]:
            self.receive()
        return self._marked(uri)

    def wait_for(self, name, count):
        """The diagnostics of any file, once there are so many."""
        while len(self.published.get(self.uri(name), {"diagnostics": []})["diagnostics"]) != count:
            self.receive()
        return self._marked(self.uri(name))

    def _marked(self, uri):
        found = self.published[uri]["diagnostics"]
        return [(self.text_in(uri, each["range"]), each["message"]) for each in found]

    def text_of(self, uri):
        if uri in self.texts:
            return self.texts[uri]
        return Path(unquote(urlparse(uri).path)).read_bytes().decode("utf-8-sig")

    def offset(self, text, position):
        start = [0, *[end.end() for end in _LINE_END.finditer(text)]][position["line"]]
        before = text[start:].encode(self.codec)[: position["character"] * self.unit]
        return start + len(before.decode(self.codec))

    def text_in(self, uri, place):
        text = self.text_of(uri)
        return text[self.offset(text, place["start"]) : self.offset(text, place["end"])]

    def places(self, locations):
        """Each is like `a.sml:3 name`, with its line from 1."""
        return [
            f"{Path(each['uri']).name}:{each['range']['start']['line'] + 1} "
            + self.text_in(each["uri"], each["range"])
            for each in locations
        ]

    def edited(self, workspace_edit):
        """The new text of each file, by its name."""
        results = {}
        for uri, edits in workspace_edit["changes"].items():
            old = text = self.text_of(uri)
            for edit in reversed(edits):
                start, end = (self.offset(old, edit["range"][side]) for side in ("start", "end"))
                text = text[:start] + edit["newText"] + text[end:]
            results[Path(uri).name] = text
        return results
