"""Writes a recursive-descent parser with ml-antlr's interface, over `lib/mllpt-lib`.

A nonterminal becomes a function from a stream to a value, its span and the rest of the stream.
Values are held in numbered variables, and get the user's names only around the user's code.
"""

from __future__ import annotations

from itertools import count

from gvm.frontend.source import Span
from gvm.generators.antlr_spec import AntlrSpec, Item, Nonterminal, Production, Token
from gvm.generators.output import Output
from gvm.generators.prediction import Decision, Predictor
from gvm.generators.reader import Code

_Scope = dict[str, str]  # From the user's names to SML expressions.
_REPETITIONS = {"?": "optional", "*": "closure", "+": "posclos"}

_HELPERS = """
structure YyErr = AntlrErrHandler (structure Tok = YyTok structure Lex = Lex)
structure YyEbnf = AntlrEBNF (struct type strm = YyErr.wstream val getSpan = YyErr.getSpan end)
structure Yy =
struct
  fun cell value = ref value
  fun get cell = !cell
  fun set (cell, value) = cell := value
  fun cover ((left, _) : AntlrStreamPos.span, (_, right) : AntlrStreamPos.span) = (left, right)
  fun isFirst choices = case choices of [0] => true | _ => false
  (* Parses by the first of `choices` that succeeds, undoing what the others did to the cells. *)
  fun attempt (handler, _, _, _, []) = YyErr.failure handler
    | attempt (_, _, _, parse, [only]) = parse only
    | attempt (handler, save, restore, parse, choice :: others) =
        let val state = save ()
        in
          YyErr.whileDisabled handler (fn () => parse choice)
          handle YyErr.ParseError =>
            (restore state; attempt (handler, save, restore, parse, others))
        end
end
"""


def write_antlr(spec: AntlrSpec) -> Output:
    return _Writer(spec).write()


class _Writer:
    def __init__(self, spec: AntlrSpec) -> None:
        self._spec = spec
        self._predictor = Predictor(spec)
        self._output = Output(spec.anchor)
        self._serials = count()

    def write(self) -> Output:
        spec, write = self._spec, self._output.write
        self._write_tokens()
        write(spec.header or f"functor {spec.name}ParseFn (Lex : ANTLR_LEXER)", " =\nstruct\n")
        write(f"local\nstructure YyTok = {spec.name}Tokens", _HELPERS, "structure Tok = YyTok\n")
        write("structure UserCode =\nstruct\n")
        for code in spec.definitions:
            write(code.inside(), "\n")
        write("end\n")
        self._write_parser()
        write("in\n")
        for index, entry in enumerate(spec.entries):
            argument = "yyargument" if entry.formals else ""
            write(f"fun parse{entry.name if index else ''} yylexer {argument} yystream =\n")
            write(f"  #entry{index} (yyparser yylexer) {argument} yystream\n")
        write("end\nend\n")
        return self._output

    def _write_tokens(self) -> None:
        spec, write = self._spec, self._output.write
        write(f"structure {spec.name}Tokens =\nstruct\n")
        if spec.token_type is not None:
            write("  datatype token = datatype ", spec.token_type)
        else:
            write("  datatype token = EOF")
            for token in spec.tokens:
                write(" | ", token.span, *_after(" of ", token.type))
        write("\n  val allToks = [EOF")
        for token in reversed(spec.tokens):
            if token.type is None or token.value is not None:
                write(", ", token.span, token.value.span if token.value else "")
        write(']\n  val toString = fn EOF => "EOF"')
        for token in spec.tokens:
            write(f" | {_pattern(token)} => ", token.abbreviation or f'"{token.name}"')
        write("\n  val isKW = fn EOF => false")
        write(*(f" | {_pattern(t)} => {'true' if t.is_keyword else 'false'}" for t in spec.tokens))
        write("\n  val isEOF = fn EOF => true", " | _ => false" if spec.tokens else "", "\nend\n")

    def _write_parser(self) -> None:
        """Each parse makes its own cells and functions."""
        spec, write = self._spec, self._output.write
        write("fun yyparser yylexer =\nlet\n  open UserCode ")
        write(" ".join(code.fixities() for code in spec.definitions), "\n")
        cells = {name.text(): f"yycell{index}" for index, (name, _, _) in enumerate(spec.cells)}
        for name, type_, initial in spec.cells:
            write(f"  val {cells[name.text()]} = Yy.cell (", initial.span, " : ", type_, ")\n")
        contents = ", ".join(f"{name} = Yy.get {cell}" for name, cell in cells.items())
        pattern = ", ".join(f"{name} = {cell}'" for name, cell in cells.items())
        assignments = "".join(f"Yy.set ({cell}, {cell}'); " for cell in cells.values())
        write(f"""  fun yysave () = {{{contents}}}
  fun yyrestore {{{pattern}}} = ({assignments}())
  val (yyhandler, yyread) = YyErr.mkErrHandler {{get = yysave, put = yyrestore}}
""")
        for token in [spec.end, *spec.tokens]:
            value = "yyvalue" if token.type else ""
            write(f"  fun yyread_{token.name} yystream = case yyread yystream of ")
            write(
                f"(YyTok.{token.name} {value}, yyspan, yyrest) => ({value or '()'}, yyspan, yyrest)"
            )
            write(" | _ => YyErr.failure yyhandler\n" if spec.tokens else "\n")
        for index, nonterminal in enumerate(spec.nonterminals.values()):
            self._output.anchor = nonterminal.span
            formals = {name.text(): f"yyformal{n}" for n, name in enumerate(nonterminal.formals)}
            write(f"  {'and' if index else 'fun'} {_function(nonterminal)} ")
            write(f"({', '.join(formals.values())}) " * bool(formals), "yystream =\n")
            self._write_choice(nonterminal, cells | formals)
            write("\n")
        self._output.anchor = spec.anchor
        write("  fun yylaunch (yyparse, yyneedsEnd) yystream =\n    case YyErr.launch ")
        write(
            "(yyhandler, yylexer, yyparse, yyneedsEnd) yystream of (yyvalue, yyrest, yyrepairs) =>"
        )
        write(f" (yyvalue, yyrest, yyrepairs{', yysave ()' * bool(cells)})\n")
        write("in\n  {")
        for index, entry in enumerate(spec.entries):
            argument = "yyargument" if entry.formals else ""
            write(", " * bool(index), f"entry{index} = ", "fn yyargument => " * bool(argument))
            write(f"yylaunch ({_function(entry)} {argument}, {'false' if index else 'true'})")
        write("}\nend\n")

    def _write_choice(self, nonterminal: Nonterminal, scope: _Scope) -> None:
        write, productions = self._output.write, nonterminal.productions
        if len(productions) == 1:
            self._write_production(productions[0], nonterminal.type, scope)
            return
        write("Yy.attempt (yyhandler, yysave, yyrestore, fn ")
        for index, production in enumerate(productions):
            is_last = index == len(productions) - 1
            write("_ => " if is_last else f"{index} => ")
            self._write_production(production, nonterminal.type, scope)
            write(",\n" if is_last else "\n| ")
        write(self._decision(self._predictor.choose_production(nonterminal)), ")")

    def _decision(self, decision: Decision) -> str:
        """SML for the list of choices that are left."""
        if isinstance(decision, tuple):
            return str(list(decision))
        arms = [
            f"(YyTok.{_pattern(token)}, _, yystream) => {self._decision(rest)}"
            for token, rest in decision.items()
        ]
        arms += ["_ => []"] * (len(decision) <= len(self._spec.tokens))
        return f"(case yyread yystream of {' | '.join(arms)})"

    def _write_production(self, production: Production, type_: Span | None, outer: _Scope) -> None:
        write = self._output.write
        self._output.anchor = production.span
        scope = dict(outer)
        spans, yields = [], []
        write("let")
        for item in production.items:
            serial = next(self._serials)
            write(f" val (yy{serial}, yyspan{serial}, yystream) = ")
            self._write_item(item, scope)
            self._output.anchor = production.span
            scope |= {item.name: f"yy{serial}", f"{item.name}_SPAN": f"yyspan{serial}"}
            spans.append(f"yyspan{serial}")
            if item.is_named or isinstance(item.symbol, Nonterminal) or item.symbol.type:
                yields.append(f"yy{serial}")
        span = f"Yy.cover ({spans[0]}, {spans[-1]})" if spans else "YyErr.getSpan yystream"
        scope["FULL_SPAN"] = "yyspan"
        write(f" val yyspan = {span} in ")
        if production.condition is not None:
            write("if ")
            self._write_code(production.condition, scope)
            write(" then ")
        write("(")
        if production.action is None:
            write(f"({', '.join(yields)})", *_after(" : ", type_))
        else:
            self._write_code(production.action, scope, type_)
        write(", yyspan, yystream)", " else YyErr.failure yyhandler" * bool(production.condition))
        write(" end")

    def _write_item(self, item: Item, scope: _Scope) -> None:
        write, symbol = self._output.write, item.symbol
        self._output.anchor = item.span
        if item.repetition:
            decision = self._decision(self._predictor.choose_repetition(item))
            write(f"YyEbnf.{_REPETITIONS[item.repetition]} (fn yystream => Yy.isFirst {decision},")
            write(" fn yystream => ")
        if isinstance(symbol, Token):
            write(f"yyread_{symbol.name} yystream")
        elif not symbol.name:
            self._write_choice(symbol, scope)
        else:
            write(_function(symbol), " (" * bool(item.argument))
            if item.argument is not None:
                self._write_code(item.argument, scope)
            write(")" * bool(item.argument), " yystream")
        write(", yystream)" * bool(item.repetition))

    def _write_code(self, code: Code, scope: _Scope, type_: Span | None = None) -> None:
        names = (
            f" val {word} = {scope[word]}" for word in dict.fromkeys(code.words) if word in scope
        )
        self._output.write("let", *names, " in ", code.span, *_after(" : ", type_))
        self._output.write(" end")


def _after(text: str, span: Span | None) -> list[str | Span]:
    return [] if span is None else [text, span]


def _pattern(token: Token) -> str:
    return f"{token.name} _" if token.type else token.name


def _function(nonterminal: Nonterminal) -> str:
    return f"yyparse_{nonterminal.name}"
