"""Apart from the compiler, so that a build that compiles nothing need not import that."""


class UnsuitedError(Exception):
    """The program must be compiled whole."""


class ReentryError(UnsuitedError):
    """The program may enter a continuation twice, which no image's top level could survive."""
