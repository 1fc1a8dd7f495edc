"""Makes SML from lexers and grammars, as ML-Lex, ML-Yacc, ml-ulex and ml-antlr do.

    lex_spec or ulex_spec -> rules, dfa         -> lex_output or ulex_output
    yacc_spec             -> lalr, parse_table  -> yacc_output
    antlr_spec            -> prediction         -> antlr_output

The SML is compiled from memory, with a map back to the user's file for errors and traces. Each
tool's modules are imported only when it runs.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from gvm.frontend.diagnostics import Diagnostic
from gvm.frontend.source import Source

# A directive that only the newer formats have. Unlike the older ones, they have no line of `%%`.
_NEWER_DIRECTIVE = re.compile(rb"^[ \t]*%(?:name|defs|let|states|tokens)\b", re.MULTILINE)
_SEPARATOR = re.compile(rb"^[ \t]*%%", re.MULTILINE)


def choose_tool(usual: str, source: Source) -> str:
    """`.lex` and `.grm` are each the suffix of two formats, so the text must tell which it has."""
    if _SEPARATOR.search(source.data) or not _NEWER_DIRECTIVE.search(source.data):
        return usual
    return "ml-antlr" if usual in ("ml-yacc", "ml-antlr") else "ml-ulex"


def generate(tool: str, source: Source, warn: Callable[[Diagnostic], None]) -> dict[str, Source]:
    """What `tool` would write, in order, by the suffix that it adds to the name of `source`.

    `tool` is `ml-yacc`, `ml-antlr`, `ml-ulex` or one of `lex_spec.DIALECTS`.
    """
    if tool == "ml-yacc":
        return _run_yacc(source, warn)
    if tool == "ml-antlr":
        from gvm.generators.antlr_output import write_antlr
        from gvm.generators.antlr_spec import parse_antlr

        output = write_antlr(parse_antlr(source))
    elif tool == "ml-ulex":
        from gvm.generators.ulex_output import write_ulex
        from gvm.generators.ulex_spec import parse_ulex

        output = write_ulex(parse_ulex(source, warn))
    else:
        from gvm.generators.lex_output import write_lexer
        from gvm.generators.lex_spec import DIALECTS, parse_lex

        output = write_lexer(parse_lex(source, DIALECTS[tool], warn), DIALECTS[tool])
    return {".sml": output.as_source(".sml")}


def _run_yacc(source: Source, warn: Callable[[Diagnostic], None]) -> dict[str, Source]:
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
