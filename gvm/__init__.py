"""Standard ML '97 on a Cython virtual machine with swappable garbage collectors."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.api import *  # noqa: F403

__version__ = "0.1.0"

# In a checkout the subpackages lie beside this folder, and built files are remade on demand.
_root = os.path.dirname(os.path.dirname(__file__))
IN_CHECKOUT = os.path.exists(f"{_root}/buildglue/checkout.py")
if IN_CHECKOUT:
    __path__.append(_root)  # noqa: F405

    from gvm.buildglue.checkout import serve_built_modules

    serve_built_modules()

# Listed here so that neither `import gvm` nor a search for a submodule imports the API.
_API = """
    load Session Structure HeapStatistics load_ipython_extension
    Array Constructor Data ExceptionValue Function Handle Record Ref Some
    ClosedError Denied Error Exit LimitError MLException StaticError StaticWarning Timeout
"""

if not TYPE_CHECKING:
    __all__ = _API.split()

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'gvm' has no attribute {name!r}")
        from gvm import api

        return globals().setdefault(name, getattr(api, name))

    def __dir__():
        return sorted({*globals(), *__all__})
