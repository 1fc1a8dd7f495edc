"""Writes a lexer with ml-ulex's interface, which maps a stream to a token, a span and a stream.

It uses only the public parts of `lib/mllpt-lib`. Each point of a stream remembers the token that
was read there, so that a parser may go back without running an action twice.
"""

from __future__ import annotations

from string import Template

from gvm.generators.output import Output
from gvm.generators.reader import Code
from gvm.generators.rules import FIRST_RULE
from gvm.generators.ulex_spec import UlexSpec

# Every line end that the scanner passes is told to the source map, which ignores repeats.
_SCANNER = """
  fun next (sourcemap, condition, start) =
    let
      fun scan (stream, state, matched, matchStop) =
        case ULexBuffer.getc stream of
          NONE => (outcome matched, matchStop)
        | SOME (char, rest) =>
            let val target = move (state, char)
            in
              if char = #"\\n" then AntlrStreamPos.markNewLine sourcemap (ULexBuffer.getpos stream)
              else ();
              if accepts target then scan (rest, target, target, rest)
              else if target > 0 then scan (rest, target, matched, matchStop)
              else (outcome matched, matchStop)
            end
      val state = startState (condition, fn () => ULexBuffer.lastWasNL start)
    in
      if ULexBuffer.eof start then (1, start) else scan (start, state, state, start)
    end
  fun stuck stream = (ULexBuffer.getu stream; raise Fail "lexer reached a stuck state")
  fun unicode (stream, stop) =
    if ULexBuffer.getpos stream >= ULexBuffer.getpos stop then []
    else case ULexBuffer.getu stream of
           SOME (code, rest) => code :: unicode (rest, stop)
         | NONE => []
  fun text (start, stop) = Substring.string (ULexBuffer.subtract (stop, start))
  fun span (first, stop) =
    let val last = AntlrStreamPos.forward (ULexBuffer.getpos stop, ~1)
    in (first, if last < first then first else last) end
  fun fromReader read state =
    let val rest = ref state
    in fn () => case read (!rest) of SOME (char, next) => (rest := next; String.str char)
                                   | NONE => ""
    end
  fun fromInstream instream () = TextIO.input instream
  fun isIn (state : StartStates.yystart_state, wanted) = state = wanted
  fun cell value = ref value
  fun get cell = !cell
  fun set (cell, value) = cell := value
"""

# Runs the automaton over the token again, for the best match that is worse than `rule`'s.
_REJECT = """
  fun reject (condition, start, stop, rule) =
    let
      fun rescan (stream, state, best) =
        let
          val atStop = ULexBuffer.getpos stream = ULexBuffer.getpos stop
          val best = case List.find (fn found => not atStop orelse found > rule) (outcomes state) of
                       SOME found => (found, stream)
                     | NONE => best
        in
          case if atStop then NONE else ULexBuffer.getc stream of
            SOME (char, rest) => rescan (rest, move (state, char), best)
          | NONE => best
        end
    in
      rescan (start, startState (condition, fn () => ULexBuffer.lastWasNL start), (0, start))
    end
"""

_INTERFACE = Template("""
type pos = AntlrStreamPos.pos
type span = AntlrStreamPos.span
type tok = UserDeclarations.lex_result
datatype prestrm =
  STRM of ULexBuffer.stream * (yystart_state * tok * span * prestrm * yystart_state) option ref
type strm = prestrm * yystart_state
fun lex sourcemap $argument (STRM (buffer, known), condition) =
  let
    fun read () =
      let
        val (token, span, rest, next) = yyscan (sourcemap, $argument_value, buffer, condition)
        val rest = STRM (rest, ref NONE)
      in
        known := SOME (condition, token, span, rest, next); (token, span, (rest, next))
      end
  in
    case !known of
      SOME (earlier, token, span, rest, next) =>
        if earlier = condition then (token, span, (rest, next)) else read ()
    | NONE => read ()
  end
fun streamify input = (STRM (ULexBuffer.mkStream (0, input), ref NONE), INITIAL)
fun streamifyReader read state = streamify (Yy.fromReader read state)
fun streamifyInstream instream = streamify (Yy.fromInstream instream)
fun getPos (STRM (buffer, _), _) = ULexBuffer.getpos buffer
""")

_NEW_STREAM = "ULexBuffer.mkStream (ULexBuffer.getpos yystop, {})"
# What an action may name, besides those that are always in scope.
_BINDINGS = {
    "yytext": "val yytext = Yy.text (yystart, yystop)",
    "yysubstr": "val yysubstr = ULexBuffer.subtract (yystop, yystart)",
    "yyunicode": "val yyunicode = Yy.unicode (yystart, yystop)",
    "yypos": "val yypos = ULexBuffer.getpos yystart",
    "yygetPos": "fun yygetPos () = ULexBuffer.getpos (Yy.get yystream)",
    "yylineno": "val yylineno = Yy.cell (AntlrStreamPos.lineNo yysm (ULexBuffer.getpos yystart))",
    "yycolno": "val yycolno = Yy.cell (AntlrStreamPos.colNo yysm (ULexBuffer.getpos yystart))",
    "yysetStrm": "fun yysetStrm yynew = Yy.set (yystream, yynew)",
    "yystreamify": "fun yystreamify yyinput = " + _NEW_STREAM.format("yyinput"),
    "yystreamifyReader": "fun yystreamifyReader yyread yystate = "
    + _NEW_STREAM.format("Yy.fromReader yyread yystate"),
    "yystreamifyInstream": "fun yystreamifyInstream yyinput = "
    + _NEW_STREAM.format("Yy.fromInstream yyinput"),
}


def write_ulex(spec: UlexSpec) -> Output:
    output = Output(spec.anchor)
    if spec.header is not None:
        output.write(spec.header)
    else:
        output.write("structure ", spec.name or "Mlex")
    output.write(" =\nstruct\nlocal structure StartStates = struct ", *spec.state_datatype())
    output.write(" end\nin\nopen StartStates\nlocal\nstructure Yy =\nstruct\n", spec.automaton())
    output.write(_SCANNER, _REJECT if spec.mentions("REJECT") else "", "end\n")
    output.write("structure UserDeclarations =\nstruct\n")
    for code in spec.definitions:
        output.write(code.inside(), "\n")
    output.write("end\n")
    _write_actions(output, spec)
    argument = "" if spec.argument is None else "argument"
    interface = _INTERFACE.substitute(argument=argument, argument_value=argument or "()")
    output.write("in\n", interface, "end\nend\nend\n")
    return output


def _write_actions(output: Output, spec: UlexSpec) -> None:
    fixities = " ".join(code.fixities() for code in spec.definitions)
    output.write("fun yyscan (yysm, yyarg as ", spec.argument or "()", ", yybuffer, yyinitial) =")
    output.write(f"""
  let
    val yystream = Yy.cell yybuffer
    val yycondition = Yy.cell yyinitial
    val yyfirst = Yy.cell (ULexBuffer.getpos yybuffer)
    open UserDeclarations {fixities}
    fun YYBEGIN yystate = Yy.set (yycondition, yystate)
    fun continue () =
      let val yystart = Yy.get yystream and yystate = Yy.get yycondition
      in yyaction (yystate, yystart, Yy.next (yysm, yystate, yystart)) end
    and skip () = (Yy.set (yyfirst, ULexBuffer.getpos (Yy.get yystream)); continue ())
    and yyaction (yystate, yystart, (yyrule, yystop)) : lex_result =
      (Yy.set (yystream, yystop);
       case yyrule of
""")
    for number, rule in enumerate(spec.rules, FIRST_RULE):
        output.anchor = rule.span
        output.write(f"         {number} => ")
        reject = f"yyaction (yystate, yystart, Yy.reject (yystate, yystart, yystop, {number}))"
        _write_action(
            output, spec, rule.action, _BINDINGS | {"REJECT": f"fun REJECT () = {reject}"}
        )
        output.write(" |\n")
    output.anchor = spec.anchor
    output.write("         1 => (")
    for states, action in spec.end_rules:
        tests = [f"Yy.isIn (yystate, StartStates.{state.text()})" for state in states]
        output.write(f"if {' orelse '.join(tests) or 'true'} then ")
        _write_action(output, spec, action, _BINDINGS)
        output.write(" else ")
    has_eof = not spec.end_rules or any("eof" in code.words for code in spec.definitions)
    output.write("eof ()" if has_eof else "raise Match")
    output.write(""")
       | _ => Yy.stuck yystart)
    val yytoken = continue ()
  in
    (yytoken, Yy.span (Yy.get yyfirst, Yy.get yystream), Yy.get yystream, Yy.get yycondition)
  end
""")


def _write_action(output: Output, spec: UlexSpec, action: Code, bindings: dict[str, str]) -> None:
    declared = (code.find("lex_result") for code in spec.definitions)
    output.write("let", *(f" {text}" for name, text in bindings.items() if name in action.words))
    output.write(" in ", action.span, " : ", next(filter(None, declared), "lex_result"), " end")
