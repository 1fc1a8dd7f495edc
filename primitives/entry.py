# translate: cython, machine-int
"""One row of the table of primitives: every fact about a primitive that a pass needs."""

from __future__ import annotations

# Values of `Entry.effect`.
PURE = 0  # Its result depends on its arguments alone.
READS = 1  # Reads mutable state or makes an object with identity; may be dropped if unused.
RAISES = 2  # May raise a built-in exception, but changes nothing.
WRITES = 3  # Changes state.

# Values of `Entry.captures`: how often the continuation that it takes may be entered.
NEVER = 0
ONCE = 1
MANY_TIMES = 2  # Then no pass may keep in a frame what the program changes after a call.

# Values of `Entry.made`: where the VM and executables get it from.
RUNTIME = 0  # The function `gvm_NAME` in runtime/, which takes and gives ordinary values.
INLINE = 1  # An opcode on the VM, and a macro of prelude.h in C.
GUARDED = 2  # Inline for the common case, and else as for RUNTIME.
ON_DOUBLES = 3  # The function `gvm_NAME` in runtime/, which takes and gives C doubles.
LOWERED = 4  # Lowering writes it in other terms, so no back end sees it.

# Values of `Entry.sandbox`: what it needs in order to run there.
REFUSED = 0  # A program that holds it does not start.
REFUSED_WHEN_CALLED = 1  # The platform layer asks first, as it does for all those after ALLOWED.
ALLOWED = 2  # It reaches only the heap, the clocks, or what the caller has chosen to give.
OWN_DESCRIPTOR = 3  # Its first argument must be a standard descriptor, or one that it opened.
OWN_DESCRIPTORS = 4  # Likewise for the descriptors that it polls.
OPENED_DESCRIPTOR = 5  # A standard descriptor is shared with the caller, so it will not do.
READABLE_PATH = 6
WRITABLE_PATHS = 7
PATH_BY_FLAGS = 8  # One of those two, as the flags of `open` say.
BY_NAME = 9  # Its first argument names a call, which is refused unless `system.HARMLESS` has it.

# Representations: what a value is known to be.
ANY = 0
INTEGER = 1  # A 63-bit integer, and so no handle.
REAL = 2
WORD64 = 3

_REPRESENTATIONS = dict.fromkeys(("int", "word", "bool", "char", "unit", "pointer"), INTEGER)
_REPRESENTATIONS |= {"real": REAL, "word64": WORD64, "int64": WORD64}


class Check:
    """Raises a built-in exception if `test` holds of the operands at `places`."""

    __slots__ = ("exception", "places", "test")

    def __init__(self, test: str, places: tuple[int, ...], exception: str) -> None:
        self.test = test
        self.places = places
        self.exception = exception


BY_ZERO = Check("is_zero", (1,), "Div")
# The operation itself finds out, as it computes its result.
OVERFLOWS = Check("", (), "Overflow")


class Entry:
    """A primitive takes the fields of a tuple, or one value, or (from `unit`) nothing."""

    __slots__ = (
        "captures",
        "checks",
        "collects",
        "effect",
        "feature",
        "gives",
        "has_numbers",
        "is_system",
        "is_test",
        "made",
        "name",
        "parameters",
        "passes_bare",
        "raises",
        "result",
        "sandbox",
        "takes",
    )

    def __init__(
        self,
        name: str,
        parameters: str,
        result: str,
        effect: int,
        made: int = RUNTIME,
        *checks: Check,
        raises: bool | None = None,
        collects: bool | None = None,
        captures: int = NEVER,
        feature: str = "",
        sandbox: int = REFUSED,
    ) -> None:
        self.name = name
        self.parameters: list[str] = parameters.split(", ") if parameters else []  # SML types.
        self.result = result
        self.effect = effect
        self.made = made
        self.checks = checks  # All the ways in which an INLINE primitive can raise, in order.
        if raises is None:
            raises = bool(checks) if made == INLINE else effect >= RAISES
        self.raises: bool = raises  # Whether it may raise a built-in exception.
        self.collects: bool = made == RUNTIME if collects is None else collects  # Or allocate.
        self.captures = captures
        self.feature = feature  # If a script host may lack it, what a user would call it.
        # Without a function of its own, or without any effect, it has no way out of the heap.
        self.sandbox: int = ALLOWED if made in (INLINE, LOWERED) or effect == PURE else sandbox
        self.is_system: bool = False  # It may wait, or change the buffers of files.
        self.takes: list[int] = [_REPRESENTATIONS.get(each, ANY) for each in self.parameters]
        self.gives: int = _REPRESENTATIONS.get(result, ANY)
        # Whether its numbers go in and out bare, and whether it has any that do.
        self.passes_bare: bool = made in (INLINE, ON_DOUBLES)
        is_numeric = self.gives >= REAL or REAL in self.takes or WORD64 in self.takes
        self.has_numbers: bool = self.passes_bare and is_numeric
        self.is_test: bool = result == "bool" and made in (INLINE, GUARDED)  # A branch can ask it.
