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

ROOT = Path(__file__).resolve().parents[2]
WORDS = rb"""%% %s %arg %header %term %nonterm %left %nonassoc %prec %start %eop %value %change
    %subst %pure %posarg of for < > { } {2,3} [ ] [^ ^ $ \ \h \999 " ? + REJECT exp EOF
    %try %where %tokens %let %defs <<EOF>> ~ & @ \u1234""".split()
SUBJECTS = {
    "ml-yacc": ROOT / "examples/grammar/calc.grm",
    "ml-lex": ROOT / "examples/grammar/calc.lex",
    "ml-ulex-lex-mode": ROOT / "examples/grammar/calc.lex",
    "ml-ulex": ROOT / "tests/generators/lpt/words.lex",
    "ml-antlr": ROOT / "tests/generators/lpt/sums.grm",
}


def try_seed(seed):
    """Whether the mutant was accepted."""
    chance = random.Random(seed)
    tool, path = chance.choice(list(SUBJECTS.items()))
    name = path.name
    source = Source(name, mutate(path.read_bytes(), chance, WORDS * 3))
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
