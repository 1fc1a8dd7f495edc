"""Serves messages in order on one thread, and does background work when none is waiting.

A second thread only reads. So a burst of keystrokes is checked once, a request can be cancelled
while it waits, and a new message stops the background work at its next declaration.
"""

from __future__ import annotations

import json
import logging
import re
import threading
from collections import deque
from collections.abc import Callable
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcParseError,
    JsonRpcRequestCancelled,
)
from pygls.io_ import StdoutWriter
from pygls.protocol import JsonRPCProtocol

from gvm.frontend import interrupts

QUIET_SECONDS = 0.25  # How long after the last message the background work starts.

_LENGTH = re.compile(rb"content-length: *(\d{1,18})\s*$", re.IGNORECASE)
_READ_AT_ONCE = 1 << 20
_log = logging.getLogger(__name__)


class Connection:
    """pygls's own loop leaves a request that it cannot decode unanswered, and cannot be idle."""

    def __init__(self, protocol: JsonRPCProtocol, reader: BinaryIO, writer: BinaryIO) -> None:
        self._protocol = protocol
        self._reader = reader
        self._waiting: deque[Any] = deque()
        self._arrival = threading.Condition()
        self._is_in_background = False
        self._is_shut_down = False
        protocol.set_writer(StdoutWriter(writer))

    def serve(self, catch_up: Callable[[], None], background: Callable[[], None]) -> int:
        """`catch_up` runs whenever no message waits. Gives the exit status."""
        threading.Thread(target=self._read, daemon=True).start()
        has_work = False
        while True:
            with self._arrival:
                self._arrival.wait_for(lambda: self._waiting, QUIET_SECONDS if has_work else None)
                message = self._waiting.popleft() if self._waiting else None
                self._is_in_background = message is None
            if message is None:
                has_work = not self._attempt(background)
                with self._arrival:
                    self._is_in_background = interrupts.is_requested = False
            elif isinstance(message, dict) and message.get("method") == types.EXIT:
                return 0 if self._is_shut_down else 1
            else:
                self._handle(message)
                has_work = not self._is_shut_down
                if has_work and not self._waiting:
                    self._attempt(catch_up)

    def _attempt(self, work: Callable[[], None]) -> bool:
        """False if it was interrupted."""
        try:
            work()
        except KeyboardInterrupt:
            return False
        except Exception:
            _log.exception("checking failed")
        return True

    def _handle(self, message: Any) -> None:
        if isinstance(message, _Refused):
            return self._refuse(message.identifier, message.failure)
        if not isinstance(message, dict):
            return self._refuse(None, JsonRpcInvalidRequest())
        is_request = "id" in message and not ("result" in message or "error" in message)
        method = message.get("method")
        is_valid = isinstance(method, str) and message.get("jsonrpc") == "2.0"
        if is_request and (self._is_shut_down or not is_valid):
            return self._refuse(message["id"], JsonRpcInvalidRequest())
        if is_valid and self._protocol.get_message_type(message["method"]) is None:
            message["params"] = {}  # So that pygls reports the method, whatever it was given.
        self._is_shut_down |= is_request and method == types.SHUTDOWN
        try:
            self._protocol.handle_message(self._protocol.structure_message(message))
        except Exception:
            if is_request:
                self._refuse(message["id"], JsonRpcInvalidParams())

    def _refuse(self, identifier: Any, failure: JsonRpcException) -> None:
        error = {"code": failure.code, "message": failure.message}
        body = json.dumps({"jsonrpc": "2.0", "id": identifier, "error": error}).encode()
        assert self._protocol.writer is not None
        self._protocol.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))

    def _read(self) -> None:
        try:
            while (body := _read_body(self._reader)) is not None:
                try:
                    self._accept(json.loads(body))
                except (ValueError, RecursionError):
                    self._accept(_Refused(None, JsonRpcParseError()))
        finally:
            self._accept({"method": types.EXIT})

    def _accept(self, message: Any) -> None:
        with self._arrival:
            if isinstance(message, dict) and message.get("method") == types.CANCEL_REQUEST:
                self._cancel(message.get("params"))
                return
            self._waiting.append(
                _Refused(None, JsonRpcInvalidRequest()) if message is None else message
            )
            interrupts.is_requested = self._is_in_background
            self._arrival.notify()

    def _cancel(self, params: Any) -> None:
        """A request that has started is simply finished."""
        identifier = params.get("id") if isinstance(params, dict) else None
        for index, message in enumerate(list(self._waiting)):
            is_request = isinstance(message, dict) and "method" in message and "id" in message
            if is_request and message["id"] == identifier:
                self._waiting[index] = _Refused(identifier, JsonRpcRequestCancelled())


class _Refused:
    """Stands in the queue for a message that is to get only an error."""

    def __init__(self, identifier: Any, failure: JsonRpcException) -> None:
        self.identifier = identifier
        self.failure = failure


def _read_body(reader: BinaryIO) -> bytes | None:
    """None at the end of the input. Whatever comes before a `Content-Length` is passed over."""
    length = None
    while line := reader.readline():
        if header := _LENGTH.search(line):
            length = int(header[1])
        elif length is not None and not line.strip():
            body = bytearray()
            while len(body) < length and (
                part := reader.read(min(length - len(body), _READ_AT_ONCE))
            ):
                body += part
            return bytes(body)
    return None
