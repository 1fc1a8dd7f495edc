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
_API = {
    "api.conversion": "to_python",
    "api.importing": "enable_imports",
    "api.magic": "load_ipython_extension",
    "api.session": "load Session",
    "api.statistics": "HeapStatistics",
    "api.structure": "Structure",
    "ffi.bridge": "Function",
    "ffi.errors": """
        ClosedError Denied Error Exit LimitError MLException StaticError StaticWarning Timeout
    """,
    "ffi.handles": "Array Constructor Data ExceptionValue Matrix Record Ref Some",
    "ffi.host": "Handle",
    "heap.difference": "HeapDifference HeapSnapshot",
}

if not TYPE_CHECKING:
    _homes = {name: module for module, names in _API.items() for name in names.split()}
    __all__ = list(_homes)

    def __getattr__(name):
        if name not in _homes:
            raise AttributeError(f"module 'gvm' has no attribute {name!r}")
        module = __import__(f"gvm.{_homes[name]}", fromlist=[name])
        return globals().setdefault(name, getattr(module, name))

    def __dir__():
        return sorted({*globals(), *__all__})
