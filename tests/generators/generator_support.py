"""What the tests of lexers and of parsers share."""

from gvm.frontend.diagnostics import StaticError
from gvm.frontend.source import Source
from gvm.generators import generate
from support import ROOT, gvm

EXAMPLE = ROOT / "examples/grammar"


def run_files(folder, files, *options, command="run", **settings):
    """Writes the files, and runs the first."""
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return gvm(command, next(iter(files)), *options, cwd=folder, **settings)


def example_files():
    names = ["sources.cm", "calc.lex", "calc.grm", "main.sml"]
    return {name: (EXAMPLE / name).read_text() for name in names}


def messages(tool, text):
    """The generator's warnings and its error, as the user sees them."""
    found = []
    try:
        generate(tool, Source("f", text.encode()), found.append)
    except StaticError as failure:
        found += failure.diagnostics()
    return [each.render() for each in found]
