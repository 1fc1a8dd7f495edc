"""Undoes what Python's start did to the environment, which programs and their children inherit."""

from __future__ import annotations

import os

_COERCED_LOCALES = (b"C.UTF-8", b"C.utf8", b"UTF-8")


def undo_locale_coercion() -> None:
    """In the C locale, Python sets LC_CTYPE (PEP 538). Linux still has the variables as given."""
    if os.environb.get(b"LC_CTYPE") not in _COERCED_LOCALES:
        return
    try:
        with open("/proc/self/environ", "rb") as file:
            given = [each for each in file.read().split(b"\0") if each.startswith(b"LC_CTYPE=")]
    except OSError:
        return
    if given:
        os.environb[b"LC_CTYPE"] = given[0].partition(b"=")[2]
    else:
        del os.environb[b"LC_CTYPE"]
