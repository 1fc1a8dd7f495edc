"""How a collector's table passes from a plug-in module to a machine."""

from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_IsValid, PyCapsule_New

from gvm.gc.collector cimport CONTRACT_VERSION, MAX_OPTIONS, Collector
from gvm.gc.heap cimport gvm_find_collector
from gvm.gc.options cimport COMPLAINT_BYTES, gvm_read_options


cdef inline object export_collector(const Collector* table):
    """A plug-in module binds the result to its global `gvm_collector`."""
    return PyCapsule_New(<void*>table, "gvm.gc.Collector", NULL)


cdef inline const Collector* resolve_collector(str name) except NULL:
    """A built-in collector or a plug-in; otherwise raises `registry.CollectorError`."""
    cdef const Collector* table = NULL
    if name.isascii() and name.isprintable():
        table = gvm_find_collector(name.encode())
    if table != NULL:
        return table

    from gvm.gc.registry import BUILT_IN, CollectorError, import_plugin

    capsule = import_plugin(name)
    if not PyCapsule_IsValid(capsule, "gvm.gc.Collector"):
        raise CollectorError(
            f"the module {name!r} exports no `gvm_collector`: choose {', '.join(BUILT_IN)}, "
            "or name a plug-in module"
        )
    table = <const Collector*>PyCapsule_GetPointer(capsule, "gvm.gc.Collector")
    if table.version != CONTRACT_VERSION:
        raise CollectorError(
            f"the collector {name!r} was built for version {table.version} of the contract, and "
            f"this gvm has version {<int>CONTRACT_VERSION}: build it again"
        )
    if (
        table.open == NULL
        or table.refill == NULL
        or table.statistics == NULL
        or (table.collect != NULL and table.survived == NULL)
    ):
        raise CollectorError(
            f"the collector {name!r} is incomplete: it needs `open`, `refill` and `statistics`, "
            "and `survived` if it has `collect`"
        )
    if table.hears_overwrites and table.barrier == NULL:
        raise CollectorError(f"the collector {name!r} hears overwrites, but has no `barrier`")
    return table


cdef inline bytes checked_options(const Collector* table, str options):
    """Their text, for `gvm_heap_open_with`; otherwise raises `registry.CollectorError`."""
    cdef double[MAX_OPTIONS] values
    cdef char[COMPLAINT_BYTES] complaint
    cdef bytes text = options.encode("unicode_escape")
    if not gvm_read_options(table, text, values, complaint):
        from gvm.gc.registry import CollectorError

        raise CollectorError((<char*>complaint).decode("utf-8", "replace"))
    return text
