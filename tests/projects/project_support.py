"""Text that the tests of projects share."""

BASIS = "$(SML_LIB)/basis/basis.mlb\n"


def say(text):
    return f'val () = print "{text}"\n'


def structure(name, body="", says=None):
    """A source whose one structure prints its name, or `says`, when it runs."""
    return f"structure {name} = struct {body} {say(says or name)} end"
