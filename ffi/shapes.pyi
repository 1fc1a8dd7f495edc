from gvm.frontend.statics.types import Type, TypeName

class Shape:
    """An ML type, in the form that conversions check values against."""

    head: TypeName
    arguments: tuple[Shape, ...]

def shape_of(subject: Type) -> Shape: ...
def builtin_shape(name: str) -> Shape: ...
def cells_shape(matrix: Shape) -> Shape: ...
def constructor_shape(head: TypeName, tag: int) -> Shape:
    """The constructor's type scheme."""
