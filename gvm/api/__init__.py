"""ML from Python. Every name here is an attribute of `gvm`; docs/python.md is the manual.

`gvm` imports each on first use, so that a cached ML module loads without the compiler.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gvm.api.conversion import to_python
    from gvm.api.importing import enable_imports
    from gvm.api.magic import load_ipython_extension
    from gvm.api.session import Session, load
    from gvm.api.statistics import HeapStatistics
    from gvm.api.structure import Structure
    from gvm.ffi.bridge import Function
    from gvm.ffi.errors import (
        ClosedError,
        Denied,
        Error,
        Exit,
        LimitError,
        MLException,
        StaticError,
        StaticWarning,
        Timeout,
    )
    from gvm.ffi.handles import Array, Constructor, Data, ExceptionValue, Matrix, Record, Ref, Some
    from gvm.ffi.host import Handle
    from gvm.heap.difference import HeapDifference, HeapSnapshot

    __all__ = [
        "Array", "ClosedError", "Constructor", "Data", "Denied", "Error", "ExceptionValue", "Exit",
        "Function", "Handle", "HeapDifference", "HeapSnapshot", "HeapStatistics", "LimitError",
        "MLException", "Matrix", "Record", "Ref", "Session", "Some", "StaticError", "StaticWarning",
        "Structure", "Timeout", "enable_imports", "load", "load_ipython_extension", "to_python",
    ]  # fmt: skip
