"""Runs programs in a live heap: a whole one (`runner`), or one unit after another (`Session`)."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.session.incremental import Session as Session
else:

    def __getattr__(name):
        """`Session` imports the compiler, which a run from the cache must not wait for."""
        if name != "Session":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from gvm.session.incremental import Session

        return Session
