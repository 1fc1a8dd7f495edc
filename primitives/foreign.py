"""Primitives that call C or the host. A back end that can do neither refuses them."""

from __future__ import annotations

from gvm.primitives.entry import ALLOWED, WRITES, Entry

ENTRIES = [
    # A constant description, as in `gvm.frontend.foreign`, and the function's one ML argument.
    Entry("foreign_call", "string, 'a", "'b", WRITES, feature="_import"),
    # The 1, 2, 4 or 8 bytes at an address; Domain if that lies in the first page.
    Entry("foreign_peek", "pointer, int", "word64", WRITES, feature="MLton.Pointer"),
    Entry("foreign_poke", "pointer, int, word64", "unit", WRITES, feature="MLton.Pointer"),
    # Applies the Python function that the reference stands for.
    Entry(
        "foreign_host_call",
        "int ref, 'a",
        "'b",
        WRITES,
        feature="Python functions",
        sandbox=ALLOWED,
    ),
]
