from typing import Any

from gvm.ffi.handles import Data

def whole_value(data: Data, replacements: dict[str, Any]) -> Any:
    """See `gvm.to_python`."""
