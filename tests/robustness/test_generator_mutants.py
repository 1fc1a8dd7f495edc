"""A damaged lexer or grammar ends in SML or in a diagnostic, and either points into its file.

For a long search:  python tests/robustness/test_generator_mutants.py COUNT FIRST_SEED
"""

import random
import sys
from pathlib import Path

from mutants import mutate

from gvm.frontend.diagnostics import StaticError
from gvm.frontend.source import Source, Span
from gvm.generators import generate

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/grammar"
WORDS = rb"""%% %s %arg %header %term %nonterm %left %nonassoc %prec %start %eop %value %change
    %subst %pure %posarg of for < > { } {2,3} [ ] [^ ^ $ \ \h \999 " ? + REJECT exp EOF""".split()
SUBJECTS = [("calc.grm", "ml-yacc"), ("calc.lex", "ml-lex"), ("calc.lex", "ml-ulex-lex-mode")]


def try_seed(seed):
    """Whether the mutant was accepted."""
    chance = random.Random(seed)
    name, tool = chance.choice(SUBJECTS)
    source = Source(name, mutate((EXAMPLE / name).read_bytes(), chance, WORDS * 3))
    diagnostics, outputs = [], {}
    try:
        outputs = generate(tool, source, diagnostics.append)
    except StaticError as failure:
        diagnostics += failure.diagnostics()
    for diagnostic in diagnostics:
        assert diagnostic.render().startswith(f"{name}:"), seed
    for output in outputs.values():
        start = chance.randrange(len(output.data) + 1)
        span = Span(output, start, start + chance.randrange(100)).original()
        assert span.source is source, seed
        assert 0 <= span.start <= span.end <= len(source.data), seed
    return bool(outputs)


def test_mutants_are_generated_or_refused():
    accepted = sum(map(try_seed, range(400)))
    assert 50 < accepted < 350


if __name__ == "__main__":
    count, first = map(int, sys.argv[1:])
    print(sum(map(try_seed, range(first, first + count))), "accepted")
