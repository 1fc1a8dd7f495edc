"""Writes a lexer in SML: its automaton as a table, a scanner that runs it, and the user's actions.

The scanner comes before the user's declarations, so they cannot change what it means. Whatever
the actions' dispatch needs from it has a name that starts with `yy`.
"""

from __future__ import annotations

from string import Template

from gvm.frontend.source import Span
from gvm.generators.lex_spec import Dialect, LexSpec
from gvm.generators.output import Output
from gvm.generators.rules import FIRST_RULE

# The buffer always keeps the character before the token, to tell if that starts a line. A token
# that spans chunks of input is joined only once it is complete, so that its cost is linear.
_SCANNER = Template("""
  fun yyscanner (input : int -> string, firstPosition) =
    let
      val buffer = ref "\\n"
      val bufferPosition = ref (firstPosition - 1)
      val start = ref 1
      val stop = ref 1
      val isExhausted = ref false
      val condition = ref StartStates.INITIAL
      fun read () =
        if !isExhausted then ""
        else case input $chunk of "" => (isExhausted := true; "") | chunk => chunk
      fun join (chunk, earlier, matchStop) =
        let
          val kept = !start - 1
          fun gather ([first], later) =
                String.substring (first, kept, String.size first - kept) :: later
            | gather (piece :: others, later) = gather (others, piece :: later)
            | gather ([], later) = later
          val whole = String.concat (gather (earlier, [chunk]))
        in
          buffer := whole;
          bufferPosition := !bufferPosition + kept;
          start := 1;
          stop := matchStop + String.size whole - String.size chunk
        end
      fun finish (chunk, earlier, matched, matchStop) =
        ( case earlier of [] => stop := matchStop | _ => join (chunk, earlier, matchStop)
        ; outcome matched )
      fun scan (chunk, earlier, state, index, matched, matchStop) =
        if index < String.size chunk then
          let val next = move (state, CharVector.sub (chunk, index))
          in
            if accepts next then scan (chunk, earlier, next, index + 1, next, index + 1)
            else if next > 0 then scan (chunk, earlier, next, index + 1, matched, matchStop)
            else finish (chunk, earlier, matched, matchStop)
          end
        else
          let val isEmpty = case earlier of [] => index = !start | _ => false
          in
            case if $stops_early andalso not isEmpty andalso isStuck state then "" else read () of
              "" => if isEmpty then 1 else finish (chunk, earlier, matched, matchStop)
            | more => scan (more, chunk :: earlier, state, 0, matched, matchStop - index)
          end
      fun text () = String.substring (!buffer, !start, !stop - !start)
      fun position () = !bufferPosition + !start
      fun newlines (index, limit, count) =
        if index >= limit then count
        else newlines (index + 1, limit,
                       if CharVector.sub (!buffer, index) = #"\\n" then count + 1 else count)
      val lineno = ref 0
      val line = ref 1
      val origin = ref 0
      fun next () =
        let
          val () = $before_token
          val index = !stop
          val () = start := index
          val state = startState (!condition, fn () => CharVector.sub (!buffer, index - 1) = #"\\n")
          val () = $remember_origin
          val found = scan (!buffer, [], state, index, state, index)
        in
          $after_token; found
        end
      $reject
    in
      {next = next, text = text, position = position, lineno = lineno, reject = reject,
       begin = fn state => condition := state}
    end
""")

# Runs the automaton over the token again, for the best match that is worse than `rule`'s.
_REJECT = Template("""
      fun reject rule =
        let
          val limit = !stop
          fun rescan (state, index, best) =
            let
              val best =
                case List.find (fn found => index < limit orelse found > rule) (outcomes state) of
                  SOME found => (found, index)
                | NONE => best
            in
              if index = limit then best
              else rescan (move (state, CharVector.sub (!buffer, index)), index + 1, best)
            end
          val (found, foundStop) = rescan (!origin, !start, (0, !start))
        in
          stop := foundStop; $after_rejection; found
        end
""")


def write_lexer(spec: LexSpec, dialect: Dialect) -> Output:
    output = Output(spec.anchor)
    if spec.header is not None:
        output.write(spec.header)
    else:
        output.write("structure ", spec.name or "Mlex")
    output.write(" =\nstruct\nstructure Internal =\nstruct\n  exception LexerError\n")
    output.write("  structure StartStates = struct ", *spec.state_datatype(), " end\n")
    if not dialect.is_ulex:  # Only ml-ulex makes them constructors.
        values = " ".join(f"val {name} : StartStates.yystart_state" for name in spec.states)
        output.write(f"  structure Values : sig {values} end = StartStates\n")
    output.write(spec.automaton(), _scanner(spec, dialect), "end\n")
    if dialect.is_ulex:
        output.write("open Internal.StartStates\n")
    output.write("structure UserDeclarations =\nstruct\n", spec.declarations.span, "\nend\n")
    output.write("exception LexError\n")
    _write_actions(output, spec, dialect)
    output.write("end\n")
    return output


def _scanner(spec: LexSpec, dialect: Dialect) -> str:
    # ml-ulex gives the line on which the token starts. The others add the token's own newlines.
    before_token = after_token = after_rejection = "()"
    if spec.mentions("yylineno") and dialect.is_ulex:
        before_token = "(line := newlines (!start, !stop, !line); lineno := !line)"
    elif spec.mentions("yylineno"):
        after_token = "lineno := newlines (!start, !stop, !lineno)"
        after_rejection = "lineno := !lineno - newlines (!stop, limit, 0)"
    reject, remember_origin = "fun reject (_ : int) = 0", "()"
    if spec.mentions("REJECT"):
        reject = _REJECT.substitute(after_rejection=after_rejection)
        remember_origin = "origin := state"
    return _SCANNER.substitute(
        chunk=4096 if dialect.is_ulex else 1024,
        stops_early="false" if dialect.is_ulex else "true",
        before_token=before_token,
        after_token=after_token,
        remember_origin=remember_origin,
        reject=reject,
    )


def _write_actions(output: Output, spec: LexSpec, dialect: Dialect) -> None:
    position: list[str | Span] = ["yyposition ()"]
    parameter, first = "yyinput", str(dialect.first_position)
    if spec.takes_position:
        parameter, first = "(yyinput, yystart)", "yystart + 1"
    if spec.position_structure is not None:
        position = [spec.position_structure, ".fromInt (yyposition ())"]
        first = first.replace("yystart", f"{spec.position_structure.text()}.toInt yystart")
    result_type = spec.declarations.find("lexresult") or "lexresult"
    failure = 'Fail "stuck state"' if dialect.is_ulex else "LexError"
    output.write(f"""
fun makeLexer {parameter} =
  let
    val {{next = yynext, text = yygetText, position = yyposition, lineno = yylines,
         reject = yyreject, begin = yybegin}} = Internal.yyscanner (yyinput, {first})
    fun yyfail () = raise {failure}
    open UserDeclarations {"" if dialect.is_ulex else "Internal.Values"}
    {spec.declarations.fixities()}
    val YYBEGIN = yybegin
    val yylineno = yylines
""")
    if spec.argument is None:
        output.write("    fun lex () = yyaction (yynext ())\n    and continue () = lex ()\n")
    else:
        output.write("    fun lex (yyarg as ", spec.argument, ") () =\n")
        output.write("    let fun continue () = yyaction (yynext ())\n")
    output.write("    and yyaction yyrule : lexresult =\n      case yyrule of\n")
    output.write(f"        1 => eof {'()' if spec.argument is None else 'yyarg'}\n")
    for number, rule in enumerate(spec.rules, FIRST_RULE):
        output.anchor = rule.span
        output.write(f"      | {number} => let")
        if "yytext" in rule.action.words:
            output.write(" val yytext = yygetText ()")
        if "yypos" in rule.action.words:
            output.write(" val yypos = ", *position)
        if "REJECT" in rule.action.words:
            output.write(f" fun REJECT () = yyaction (yyreject {number})")
        output.write(" in ", rule.action.span, " : ", result_type, " end\n")
    output.anchor = spec.anchor
    output.write("      | _ => yyfail ()\n")
    if spec.argument is not None:
        output.write("    in continue () end\n")
    output.write("  in\n    lex\n  end\n")
