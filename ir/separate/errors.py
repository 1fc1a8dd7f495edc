"""Apart from the compiler, so that a build that compiles nothing need not import that."""


class ControlError(Exception):
    """The program captures continuations, which changes how all of it must be compiled."""
