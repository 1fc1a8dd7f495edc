"""Reads and writes the messages of the Debug Adapter Protocol: a header, then some JSON."""

from __future__ import annotations

import json
from http.client import HTTPException, parse_headers
from io import BufferedReader
from itertools import count
from threading import Lock
from typing import Any, BinaryIO

Json = dict[str, Any]

_LONGEST_MESSAGE = 1 << 26


class ProtocolError(Exception):
    """What was read is no message, so the start of the next cannot be found."""


class Channel:
    """Any thread may write."""

    def __init__(self, reader: BufferedReader, writer: BinaryIO) -> None:
        self._reader, self._writer = reader, writer
        self._numbers = count(1)
        self._writing = Lock()

    def next_request(self) -> Json | None:
        """None at the end of the input."""
        while self._reader.peek(1):
            try:
                length = int(parse_headers(self._reader).get("Content-Length", ""))
                if not 0 <= length <= _LONGEST_MESSAGE:
                    raise ValueError(length)
                message = json.loads(self._reader.read(length))
            except (ValueError, HTTPException, RecursionError):
                raise ProtocolError("the input is not in the Debug Adapter Protocol") from None
            if isinstance(message, dict) and message.get("type") == "request":
                return message
        return None

    def respond(self, request: Json, body: Json) -> None:
        self._answer(request, success=True, body=body)

    def refuse(self, request: Json, reason: str) -> None:
        self._answer(request, success=False, message=reason, body={})

    def event(self, name: str, **body: object) -> None:
        self._write({"type": "event", "event": name, "body": body})

    def _answer(self, request: Json, **fields: object) -> None:
        asked = {"request_seq": request.get("seq"), "command": request.get("command")}
        self._write({"type": "response", **asked, **fields})

    def _write(self, message: Json) -> None:
        with self._writing:
            text = json.dumps({"seq": next(self._numbers), **message}, ensure_ascii=False)
            data = text.encode(errors="replace")  # A program's output need not be UTF-8.
            self._writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
            self._writer.flush()
