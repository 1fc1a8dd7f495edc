"""The host's side of the GPU lexer: it joins texts into a batch, and feeds that piece by piece.

Each text is followed by a zero byte that is marked as its end. What a piece leaves unfinished stays
on the device, so the host only copies bytes in and records out.
"""

from __future__ import annotations

import struct
import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from gvm.frontend.lexing.definition import MODES
from gvm.frontend.lexing.device import CHUNK, FAN_OUT, MAX_BINDING_BYTES, THREADS, Device
from gvm.frontend.lexing.records import RECORD_BYTES, Records, check_size

_MAX_PIECE = MAX_BINDING_BYTES // RECORD_BYTES  # Each byte may be a token.
_NODE_BYTES = 60
_ORIGIN_OFFSET = 40  # Within a `Level`.


class _Row(NamedTuple):
    first: int
    nodes: int
    table: int
    table_size: int


class GpuLexer:
    """`piece_bytes` is a multiple of CHUNK; by default, as many as WebGPU's limits allow."""

    def __init__(self, device: Device, piece_bytes: int = _MAX_PIECE) -> None:
        self.device = device
        self.piece_bytes = min(piece_bytes, _MAX_PIECE) // CHUNK * CHUNK
        self.device_seconds = 0.0  # In all, from each submission until its work was seen to end.
        self._prepared: dict[bytes, Records] = {}

    def prepare(self, texts: Iterable[bytes]) -> None:
        """Lex as one batch the texts that `lex` will be asked for."""
        distinct = list(dict.fromkeys(texts))
        self._prepared = dict(zip(distinct, self.lex_batch(distinct), strict=True))

    def lex(self, text: bytes) -> Records:
        return self._prepared.get(text) or self.lex_batch([text])[0]

    def lex_batch(self, texts: Sequence[bytes]) -> list[Records]:
        size = sum(map(len, texts)) + len(texts)
        check_size(size - 1)
        if not texts:
            return []
        try:
            tokens, counters = self._run(texts, size)
        except self.device.failures as error:
            raise self.device.failure(error) from None
        results, rest = [], memoryview(tokens)
        for index, text in enumerate(texts):
            found = Records(rest, counters[index * RECORD_BYTES : (index + 1) * RECORD_BYTES])
            if found.counter("input_length") != len(text) or not found.counter("current_line"):
                raise self.device.failure("it left its work unfinished")
            length = found.counter("token_count") * RECORD_BYTES
            found.tokens, rest = rest[:length], rest[length:]
            results.append(found)
        return results

    def _run(self, texts: Sequence[bytes], size: int) -> tuple[bytearray, bytes]:
        # Pieces of one size need one set of buffers.
        pieces = _divide_up(size, self.piece_bytes)
        piece = _divide_up(size, pieces * CHUNK) * CHUNK
        padding = pieces * piece - size
        batch = memoryview(b"\0".join([bytes(CHUNK - 1), *texts, bytes(padding + CHUNK)]))
        ends = bytearray(len(batch) // 8)
        position = CHUNK - 1
        for length in [*map(len, texts), *[0] * padding]:  # The padding is empty texts.
            position += length + 1
            ends[position // 8] |= 1 << position % 8
        job = _Job(self.device, piece, len(texts) + padding)
        tokens = bytearray()
        try:
            for origin in range(0, pieces * piece, piece):
                stop = origin + piece + 2 * CHUNK
                job.upload(batch[origin:stop], ends[origin // 8 : stop // 8], origin)
                started = time.perf_counter()
                count = job.compute()
                self.device_seconds += time.perf_counter() - started
                job.read("tokens", count * RECORD_BYTES, tokens)
            return tokens, bytes(job.read("counters", len(texts) * RECORD_BYTES, bytearray()))
        finally:
            job.close()


class _Job:
    """The buffers and dispatches for the pieces of one batch."""

    def __init__(self, device: Device, piece: int, texts: int) -> None:
        self._handle = device.handle
        chunks, padded = piece // CHUNK, piece + 2 * CHUNK
        rows = _rows(chunks)
        self._buffers = {
            name: self._handle.create_buffer(size=size, usage="STORAGE|COPY_SRC|COPY_DST")
            for name, size in buffer_sizes(piece, texts).items()
        }
        self._staging = self._handle.create_buffer(size=4, usage="MAP_READ|COPY_DST")

        rows.append(_Row(0, 1, 0, 0))  # The carry. A new buffer's zeros are its first state.
        widths = [min(FAN_OUT**height, chunks) for height in range(len(rows))]
        levels = [
            self._handle.create_buffer_with_data(
                data=struct.pack("<12I", *row, *rows[height - 1], width, row is rows[-1], 0, 0),
                usage="UNIFORM|COPY_DST",
            )
            for height, (row, width) in enumerate(zip(rows, widths, strict=True))
        ]
        self._leaves = levels[0]
        shared = {**self._buffers, "automaton": device.automaton}
        groups = [device.bind("lexer", {**shared, "level": level}) for level in levels]
        upwards, downwards = range(1, len(rows) - 1), range(len(rows) - 1, 0, -1)
        decoder = device.bind("decoder", shared)
        steps = [
            ("decode", decoder, padded // 4),
            ("classify", decoder, padded // 4),
            ("summarise", groups[0], chunks),
            *(("compose", groups[h], rows[h].nodes * widths[h]) for h in upwards),
            *(("spread_states", groups[h], rows[h].nodes) for h in downwards),
            ("count", groups[0], chunks),
            *(("add_tallies", groups[h], rows[h].nodes) for h in upwards),
            *(("spread_tallies", groups[h], rows[h].nodes) for h in downwards),
            ("emit", groups[0], chunks),
        ]
        self._steps = [(device.kernels[name], group, threads) for name, group, threads in steps]

    def upload(self, data: memoryview, ends: bytearray, origin: int) -> None:
        queue = self._handle.queue
        queue.write_buffer(self._buffers["bytes"], 0, data)
        queue.write_buffer(self._buffers["ends"], 0, ends)
        queue.write_buffer(self._leaves, _ORIGIN_OFFSET, struct.pack("<I", origin))
        self.read("nodes", 4, bytearray())  # Waits, so that device time leaves the upload out.

    def compute(self) -> int:
        """Gives the number of tokens that finished in the piece."""
        encoder = self._handle.create_command_encoder()
        compute = encoder.begin_compute_pass()
        for kernel, group, threads in self._steps:
            compute.set_pipeline(kernel)
            compute.set_bind_group(0, group)
            compute.dispatch_workgroups(_divide_up(threads, THREADS))
        compute.end()
        self._handle.queue.submit([encoder.finish()])
        return int.from_bytes(self.read("nodes", 4, bytearray()), "little")

    def read(self, name: str, size: int, output: bytearray) -> bytearray:
        """Append the start of a buffer to `output`."""
        if not size:
            return output
        if size > self._staging.size:
            self._staging.destroy()
            room = min(2 * size, self._buffers[name].size)
            self._staging = self._handle.create_buffer(size=room, usage="MAP_READ|COPY_DST")
        encoder = self._handle.create_command_encoder()
        encoder.copy_buffer_to_buffer(self._buffers[name], 0, self._staging, 0, size)
        self._handle.queue.submit([encoder.finish()])
        self._staging.map_sync("READ", 0, size)
        output += self._staging.read_mapped(0, size, copy=False)
        self._staging.unmap()
        return output

    def close(self) -> None:
        buffers: list[Any] = [*self._buffers.values(), self._staging]
        for buffer in buffers:
            buffer.destroy()


def buffer_sizes(piece: int, texts: int) -> dict[str, int]:
    """The bytes of device memory that lexing a piece takes."""
    padded, root = piece + 2 * CHUNK, _rows(piece // CHUNK)[-1]
    return {
        "bytes": padded,
        "ends": padded // 8,
        "codepoints": padded * 4,
        "vflags": padded,
        "symbols": padded,
        "nodes": (root.first + 1) * _NODE_BYTES,
        "exits": (root.table + root.table_size) * 4,
        "tokens": piece * RECORD_BYTES,
        "counters": texts * RECORD_BYTES,
    }


def _rows(chunks: int) -> list[_Row]:
    """From the leaves to the root. Node 0 is kept for the carry."""
    rows: list[_Row] = []
    first, nodes, table, width = 1, chunks, 0, 1
    while not rows or rows[-1].nodes > 1:
        # At most every second byte closes a comment.
        rows.append(_Row(first, nodes, table, len(MODES) + min(width, chunks) * CHUNK // 2))
        first, table = first + nodes, table + nodes * rows[-1].table_size
        nodes, width = _divide_up(nodes, FAN_OUT), width * FAN_OUT
    return rows


def _divide_up(amount: int, unit: int) -> int:
    return -(-amount // unit)
