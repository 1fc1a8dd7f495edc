"""Makes lexers from `.lex` files and parsers from `.grm` files, as ML-Lex and ML-Yacc do.

    .lex -> lex_spec -> dfa -> lex_output
    .grm -> yacc_spec -> lalr -> parse_table -> yacc_output

The SML is compiled from memory, with a map back to the user's file for errors and traces.
"""

from __future__ import annotations

from collections.abc import Callable

from gvm.frontend.diagnostics import Diagnostic
from gvm.frontend.source import Source


def generate(tool: str, source: Source, warn: Callable[[Diagnostic], None]) -> dict[str, Source]:
    """What `tool` would write, in order, by the suffix that it adds to the name of `source`.

    `tool` is `ml-yacc`, or one of `lex_spec.DIALECTS`.
    """
    return _make_parser(source, warn) if tool == "ml-yacc" else _make_lexer(tool, source)


def _make_lexer(tool: str, source: Source) -> dict[str, Source]:
    from gvm.generators.lex_output import write_lexer
    from gvm.generators.lex_spec import DIALECTS, parse_lex

    dialect = DIALECTS[tool]
    return {".sml": write_lexer(parse_lex(source, dialect), dialect).as_source(".sml")}


def _make_parser(source: Source, warn: Callable[[Diagnostic], None]) -> dict[str, Source]:
    from gvm.generators.conflicts import explain_conflicts
    from gvm.generators.lalr import Automaton
    from gvm.generators.parse_table import make_table
    from gvm.generators.yacc_output import write_functor, write_signatures
    from gvm.generators.yacc_spec import parse_grammar

    spec = parse_grammar(source, warn)
    automaton = Automaton(spec)
    rows, conflicts = make_table(spec, automaton)
    for warning in explain_conflicts(automaton, conflicts):
        warn(warning)
    return {
        ".sig": write_signatures(spec).as_source(".sig"),
        ".sml": write_functor(spec, rows).as_source(".sml"),
    }
