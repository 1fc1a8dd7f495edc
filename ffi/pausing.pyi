from gvm.ffi.host import Handle

def fill_soon(array: Handle, number: int) -> None:
    """The machine may choose new handlers meanwhile, so call it until it has had its effect."""
