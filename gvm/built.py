"""Finds the files that the package's build made."""

from __future__ import annotations

import os

import gvm


def path(name: str) -> str:
    """In a checkout, the file is first rebuilt if its sources have changed."""
    if not gvm.IN_CHECKOUT:
        return os.path.join(os.path.dirname(__file__), "built", name)
    from gvm.buildglue import checkout

    checkout.require(checkout.MADE_WITH.get(name, name))
    return os.path.join(checkout.PRODUCTS, "built", name)


def read(name: str) -> bytes:
    with open(path(name), "rb") as file:
        return file.read()


def mapped(name: str) -> memoryview:
    """For a large file of which little is used. A rebuild replaces it, and leaves this as it is."""
    import mmap

    with open(path(name), "rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
