"""Writes a parser in SML: the signatures and the functor that ML-Yacc's manual describes.

The functor holds only the table and the actions; the driver is in `lib/mlyacc-lib`. Unless the
grammar is `%pure`, a value on the parser's stack is a function that runs the actions below it, so
that a repair can discard it unrun.
"""

from __future__ import annotations

from collections import Counter
from string import Template

from gvm.generators.output import Output, number_table
from gvm.generators.parse_table import Row
from gvm.generators.yacc_spec import Rule, Symbol, YaccSpec

# The numbers are: each distinct row of actions, as its default and its pairs; each state's choice
# among those; then each state's gotos. A list of pairs starts with its length.
_TABLE = Template("""
  val table =
    let
      val cursor = ref 0
      fun next () = let val index = !cursor in cursor := index + 1; number index end
      fun action 0 = YyTable.ERROR
        | action 1 = YyTable.ACCEPT
        | action code =
            if code mod 2 = 0 then YyTable.SHIFT (YyTable.STATE (code div 2 - 1))
            else YyTable.REDUCE (code div 2 - 1)
      fun pairs (_, _, 0) = YyTable.EMPTY
        | pairs (key, value, count) =
            YyTable.PAIR (key (next ()), value (next ()), pairs (key, value, count - 1))
      val rows = Array.tabulate ($rows, fn _ =>
        let val default = action (next ()) in (pairs (YyTable.T, action, next ()), default) end)
      val actions = Array.tabulate ($states, fn _ => Array.sub (rows, next ()))
      val gotos = Array.tabulate ($states, fn _ => pairs (YyTable.NT, YyTable.STATE, next ()))
    in
      YyTable.mkLrTable {actions = actions, gotos = gotos, numStates = $states, numRules = $rules,
                         initialState = YyTable.STATE 0}
    end
""")


def write_signatures(spec: YaccSpec) -> Output:
    name = spec.name.text()
    output = Output(spec.name)
    output.write(f"signature {name}_TOKENS =\nsig\n  type ('a, 'b) token\n  type svalue\n")
    output.write(spec.token_signature or "", "\n")
    for terminal in spec.terminals:
        output.anchor = terminal.span
        output.write("  val ", terminal.span, " : ")
        if terminal.type is not None:
            output.write("(", terminal.type.span, ") * ")
        output.write("'a * 'a -> (svalue, 'a) token\n")
    output.anchor = spec.name
    output.write(f"""end
signature {name}_LRVALS =
sig
  structure Tokens : {name}_TOKENS
  structure ParserData : PARSER_DATA
  sharing type ParserData.Token.token = Tokens.token
  sharing type ParserData.svalue = Tokens.svalue
end
""")
    return output


def write_functor(spec: YaccSpec, rows: list[Row]) -> Output:
    return _Writer(spec).write(rows)


class _Writer:
    def __init__(self, spec: YaccSpec) -> None:
        self._spec = spec
        self._output = Output(spec.name)
        self._delay = "" if spec.is_pure else "fn () => "
        self._force = "" if spec.is_pure else " ()"
        # Symbols of one type share a constructor. This is the first symbol of each type.
        self._types: dict[tuple[str, ...], Symbol] = {}
        for symbol in spec.terminals + spec.nonterminals:
            if symbol.type is not None:
                self._types.setdefault(tuple(symbol.type.words), symbol)

    def write(self, rows: list[Row]) -> Output:
        spec, write = self._spec, self._output.write
        name = spec.name.text()
        write(
            spec.header
            or f"functor {name}LrValsFun (structure Token : TOKEN) :\n"
            f"  sig structure ParserData : PARSER_DATA structure Tokens : {name}_TOKENS end"
        )
        write(" =\nstruct\nstructure ParserData =\nstruct\n")
        write("structure YyTable = Token.LrTable\nstructure YyData =\nstruct\n")
        write(_table(spec, rows), _repair_data(spec), "end\n")
        self._output.anchor = spec.separator
        write("structure Header =\nstruct\n", spec.declarations.span, "\nend\n")
        write("structure LrTable = YyTable\nstructure Token = Token\nval table = YyData.table\n")
        self._write_types()
        self._write_actions()
        self._write_repair()
        write("type svalue = YyValue.svalue\ntype result = YyValue.result\nend\n")
        self._write_tokens()
        write("end\n")
        return self._output

    def _constructor(self, symbol: Symbol) -> str:
        if symbol.type is None:
            return "YyValue.YyVoid" if symbol.is_terminal else "YyValue.YyEffect"
        return f"YyValue.Yy_{self._types[tuple(symbol.type.words)].name}"

    def _write_types(self) -> None:
        spec, write = self._spec, self._output.write
        write("local open Header in\ntype pos = ", spec.position_type.span, "\ntype arg = ")
        write(spec.argument[1].span if spec.argument else "unit")
        delayed = "" if spec.is_pure else "unit -> "
        write("\nstructure YyValue =\nstruct\n")
        write(f"  datatype yysvalue = YyVoid | YyEffect of {delayed}unit\n")
        for symbol in self._types.values():
            assert symbol.type is not None
            write(f"    | Yy_{symbol.name} of {delayed}(", symbol.type.span, ")\n")
        write("  type result = ", spec.start.type.span if spec.start.type else "unit")
        write("\n  type svalue = yysvalue\nend\nend\n")

    def _write_actions(self) -> None:
        spec, write = self._spec, self._output.write
        write("structure Actions =\nstruct\nlocal\n  type yypos = pos and yyarg = arg\n")
        write(f"  open Header\n  {spec.declarations.fixities()}\nin\n")
        write("fun actions (yyrule, defaultPos : yypos, yystack, ")
        write(spec.argument[0] if spec.argument else "()", " : yyarg) =\n")
        write("  case (yyrule, yystack) of\n")
        for rule in spec.rules:
            self._write_rule(rule)
        self._output.anchor = spec.separator
        write(f"""    _ => raise YyData.Mismatch
end
val void = YyValue.YyVoid
fun extract ({self._constructor(spec.start)} yyvalue) = yyvalue{self._force}
  | extract _ = raise YyData.Mismatch
end
""")

    def _write_rule(self, rule: Rule) -> None:
        """The top of the stack is the last symbol. Binds only names that the action uses."""
        write = self._output.write
        self._output.anchor = rule.span
        used = set(rule.action.words)
        occurrences: Counter[Symbol] = Counter()
        bound: dict[str, str] = {}  # From the user's names to the generator's.
        cells, forced = [], []
        for index, symbol in enumerate(rule.right, 1):
            occurrences[symbol] += 1
            stems = [f"{symbol.name}{occurrences[symbol]}"]
            stems += [symbol.name] * (occurrences[symbol] == 1)
            value, left, right = f"yy{index}", f"yyleft{index}", f"yyright{index}"
            for stem in stems:
                bound |= {stem + "left": left, stem + "right": right}
                if symbol.type is not None:
                    bound[stem] = value
            pattern = f"{self._constructor(symbol)} {value}"
            if symbol.type is None and (symbol.is_terminal or self._spec.is_pure):
                pattern = "_"
            elif self._force:
                forced.append(f" val {value} = {value} ()")
            cells.append(f"(_, ({pattern}, {left}, {right})) :: ")
        write(f"    ({rule.number}, {''.join(reversed(cells))}yyrest) =>\n")
        write(f"      (YyTable.NT {rule.left.number}, ({self._constructor(rule.left)} (")
        title = f"{rule.left.name}_action"  # For traces and profiles.
        write("" if self._spec.is_pure else f"let val {title} = fn () => ", "let", *forced)
        write("".join(f" val {name} = {own}" for name, own in bound.items() if name in used))
        if rule.left.type is None:
            write(" val _ = ", rule.action.span, " in () end")
        else:
            write(" in ", rule.action.span, " : ", rule.left.type.span, " end")
        write("" if self._spec.is_pure else f" in {title} end")
        ends = f"yyleft1, yyright{len(rule.right)}" if rule.right else "defaultPos, defaultPos"
        write(f"), {ends}), yyrest) |\n")

    def _write_repair(self) -> None:
        write = self._output.write
        write("structure EC =\nstruct\n  open YyData.Repair\n")
        write(f"  local open Header {self._spec.declarations.fixities()} in\n")
        write("  fun errtermvalue (YyTable.T yyterminal) =\n    case yyterminal of\n")
        for terminal, code in self._spec.values.items():
            assert terminal.type is not None
            write(f"      {terminal.number} => {self._constructor(terminal)} ({self._delay}")
            write(code.span, " : ", terminal.type.span, ") |\n")
        write("      _ => YyValue.YyVoid\n  end\nend\n")

    def _write_tokens(self) -> None:
        spec, write = self._spec, self._output.write
        write(f"structure Tokens : {spec.name.text()}_TOKENS =\nstruct\n")
        if spec.token_signature is not None:
            write("  open ParserData.Header\n")
        write("  type svalue = ParserData.svalue\n  type ('a, 'b) token = ('a, 'b) Token.token\n")
        for terminal in spec.terminals:
            self._output.anchor = terminal.span
            parameter, value = "", f"ParserData.{self._constructor(terminal)}"
            if terminal.type is not None:
                parameter, value = "yyvalue, ", f"{value} ({self._delay}yyvalue)"
            write("  fun ", terminal.span, f" ({parameter}yyleft, yyright) =\n")
            write(f"    Token.TOKEN (ParserData.YyTable.T {terminal.number}, ")
            write(f"({value}, yyleft, yyright))\n")
        self._output.anchor = spec.separator
        write("end\n")


def _table(spec: YaccSpec, rows: list[Row]) -> str:
    distinct: dict[tuple[int, ...], int] = {}
    choices = [distinct.setdefault((r.default, *_pairs(r.actions)), len(distinct)) for r in rows]
    numbers = [number for actions in distinct for number in actions] + choices
    for row in rows:
        numbers += _pairs(row.gotos)
    decoder = _TABLE.substitute(rows=len(distinct), states=len(rows), rules=len(spec.rules))
    return number_table("number", numbers) + decoder


def _pairs(mapping: dict[int, int]) -> list[int]:
    return [len(mapping), *(number for pair in sorted(mapping.items()) for number in pair)]


def _repair_data(spec: YaccSpec) -> str:
    """All of `EC` that holds none of the user's code."""
    names = "".join(f'YyTable.T {each.number} => "{each.name}" | ' for each in spec.terminals)
    insertable = [each for each in spec.terminals if each.type is None]
    changes = [
        f"({_terminal_list(old)}, {_terminal_list(new)})"
        for old, new in spec.changes
        if all(each.type is None or each in spec.values for each in new)
    ]
    return f"""
  exception Mismatch
  structure Repair =
  struct
    val is_keyword = {_terminal_test(spec.keywords)}
    val noShift = {_terminal_test(spec.unshiftable)}
    val showTerminal = fn {names}_ => "bogus-term"
    val terms : YyTable.term list = {_terminal_list(insertable)}
    val preferred_change : (YyTable.term list * YyTable.term list) list = [{", ".join(changes)}]
  end
"""


def _terminal_list(terminals: list[Symbol]) -> str:
    return f"[{', '.join(f'YyTable.T {each.number}' for each in terminals)}]"


def _terminal_test(terminals: list[Symbol]) -> str:
    cases = "".join(f"YyTable.T {each.number} => true | " for each in terminals)
    return f"fn {cases}YyTable.T _ => false"
