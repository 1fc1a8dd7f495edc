"""Apart from the compiler, so that a build that compiles nothing need not import that."""


class ReentryError(Exception):
    """The program may enter a continuation twice, which no image's top level could survive."""
