"""The names that `--gc` accepts: the built-in collectors, and modules that are plug-ins."""

from __future__ import annotations

import os
import sys

BUILT_IN = ("arena", "mark-sweep", "cheney", "generational", "incremental")
DEFAULT = "generational"


class CollectorError(ValueError):
    """Its message is ready to show."""


def import_plugin(name: str) -> object:
    """What the module `name` exports as its collector."""
    unknown = CollectorError(
        f"no collector is called {name!r}: choose {', '.join(BUILT_IN)}, "
        "or name a plug-in module that Python can import"
    )
    if not all(part.isidentifier() for part in name.split(".")):
        raise unknown
    try:
        __import__(name)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            raise unknown from None
        raise CollectorError(f"the collector {name!r} failed to load: {error}") from error
    return getattr(sys.modules[name], "gvm_collector", None)


def object_files(name: str) -> list[str]:
    """What an executable must link to have that collector. `build_plugin` makes a plug-in's."""
    if name in BUILT_IN:
        return []
    import_plugin(name)
    folder = os.path.dirname(sys.modules[name].__file__ or "")
    path = os.path.abspath(os.path.join(folder, name.rpartition(".")[2] + ".o"))
    if not os.path.exists(path):
        raise CollectorError(
            f"the plug-in collector {name!r} has no object file for an executable to link\n"
            "  hint: fill in its table in `gvm_plugin_collector`, as docs/writing-a-collector.md "
            "shows, and build it again; or use --backend=vm"
        )
    return [path]
