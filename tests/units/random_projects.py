"""A project of several modules that use each other, and random edits of it.

Each module is a dictionary of choices. An edit changes one choice, or the order of the files.
"""

import copy
from pathlib import Path

NAMES = ["A", "B", "C", "D", "E"]
FORMS = ["mlb", "cm", "use", "list"]
# `$k` is a constant and `$M` an earlier module. Some are inlined into other files, and some not.
BODIES = [
    "x + $k",
    "$M.f x + $k",
    "if x > 40 then raise Stop x else $M.f (x + $k) handle $M.Stop n => n",
    "let fun go (0, s) = s | go (n, s) = go (n - 1, s + $M.f n) in go ($k, x) end",
    "foldl (fn (a, s) => $M.g a s) x [1, $k]",
    "(count := !count + $k; $M.bump () + !count)",
    "size ($M.show ($M.make x)) + $k",
    "let val (a, b) = $M.pair (real x) in floor (a + b) + $k end",
    "$M.twice (fn y => y * $k) x + $M.limit",
    "$M.extra x",
    "valOf (IntRedBlackMap.find ($M.table, 1)) + $k",
    "size (Real.toString (real x) ^ Word.toString 0w$k)",
    "raise Stop $k",
    "case x mod 2 of 0 => $k | 1 => x",
    " + ".join(f"size (Int.toString (x * {n} + $k))" for n in range(45)),
]
CASES = {"P": "", "Q": " of int", "R": " of int * int", "S": " of string", "T": " of t list"}
SAMPLES = {"P": "P", "Q": "Q x", "R": "R (x, 2)", "S": 'S "s"', "T": "T []"}
CHOICES = {
    "body": lambda random: random.randrange(len(BODIES) * 3),
    "constant": lambda random: random.randrange(1, 9),
    "limit": lambda random: random.randrange(1, 99),
    "uses": lambda random: random.randrange(9),
    "cases": lambda random: random.sample(sorted(CASES), random.randint(1, 4)),
    "sealing": lambda random: random.choice(["", ":", ":>"]),
    "shows_cases": lambda random: random.random() < 0.7,
    "has_extra": lambda random: random.random() < 0.8,
    "fixity": lambda random: random.choice(["infix 5", "infixr 5", "infix 7", "infixr 8"]),
    "functor": lambda random: random.randrange(4),
    "padding": lambda random: random.randrange(4),
    "is_curried": lambda random: random.random() < 0.5,
}
FUNCTOR_BODIES = [
    "fun next () = (calls := !calls + 1; X.f (!calls))",
    "fun next () = X.f 3 + !calls",
    "datatype u = U of X.t | V  fun next () = case U (X.make 1) of U t => size (X.show t) | V => 0",
    "exception Own  fun next () = (calls := 7; raise Own) handle Own => !calls",
]
BASE = """structure Base = struct
  exception Stop of int  val limit = 1  val table = IntRedBlackMap.singleton (1, 5)
  fun f x = x + 0  fun g a b = a + b + 0  fun bump () = 0  fun extra x = x - 1
  datatype t = Z  fun make (_ : int) = Z  fun show Z = "Z"
  fun pair r = (r, r + 0.5)  fun twice h (x : int) = h (h x)
end
functor BaseFn (X : sig end) = struct fun next () = 0 end
"""


class Project:
    def __init__(self, random, form):
        self.random, self.form = random, form
        self.modules = {name: {key: new(random) for key, new in CHOICES.items()} for name in NAMES}
        for module in self.modules.values():
            module["has_extra"] = True
        self.order = list(NAMES)
        self._before = None

    def edit(self):
        self._before = copy.deepcopy((self.modules, self.order))
        if self.random.random() < 0.12:
            at = self.random.randrange(len(NAMES) - 1)
            self.order[at : at + 2] = reversed(self.order[at : at + 2])
        else:
            key = self.random.choice([*CHOICES, "body", "body", "constant"])
            self.modules[self.random.choice(NAMES)][key] = CHOICES[key](self.random)

    def undo(self):
        self.modules, self.order = self._before

    def write(self):
        """Gives the files to name on the command line."""
        texts = {"base.sml": BASE}
        for name in self.order:
            texts[f"{name}.sig"], texts[f"{name}.sml"] = self._signature(name), self._module(name)
        texts["main.sml"] = self._main()
        sources = list(texts)
        texts["p.mlb"] = "\n".join(["$(SML_LIB)/smlnj-lib/Util/smlnj-lib.mlb", *sources])
        texts["p.cm"] = "\n".join(["Group is $/basis.cm $/smlnj-lib.cm", *sources])
        texts["p.use"] = "".join(f'use "{source}";\nval () = print ".";\n' for source in sources)
        for name, text in texts.items():
            Path(name).write_text(text)
        return sources if self.form == "list" else [f"p.{self.form}"]

    def _datatype(self, name):
        return "datatype t = " + " | ".join(c + CASES[c] for c in self.modules[name]["cases"])

    def _signature(self, name):
        module = self.modules[name]
        return f"""signature {name}_SIG = sig
  {self._datatype(name) if module["shows_cases"] else "type t"}
  exception Stop of int  val limit : int  val table : int IntRedBlackMap.map
  val f : int -> int  val g : int -> int -> int  val bump : unit -> int
  val make : int -> t  val show : t -> string  val pair : real -> real * real
  val twice : (int -> int) -> int -> int  {"val extra : int -> int" * module["has_extra"]}
end
"""

    def _module(self, name):
        module, at = self.modules[name], NAMES.index(name)
        other = [*NAMES[:at], "Base", "Base"][module["uses"] % (at + 2)]
        # The later bodies end a run or are slow to compile, so they are chosen less often.
        body = BODIES[module["body"] if module["body"] < len(BODIES) else module["body"] % 12]
        body = body.replace("$k", str(module["constant"])).replace("$M", other)
        cases = module["cases"]
        shown = " | ".join(f'show ({c}{" _" * bool(CASES[c])}) = "{c}{name}"' for c in cases)
        sealing = module["sealing"] and f"{module['sealing']} {name}_SIG"
        return f"""{"(* padding *)" * module["padding"]}
{module["fixity"]} op{name}
structure {name} {sealing} = struct
  {self._datatype(name)}
  exception Stop of int
  val count = ref 0  val limit = {module["limit"]}
  val table = IntRedBlackMap.insert ({other}.table, 1, limit)
  fun bump () = (count := !count + 1; !count)
  fun f (x : int) : int = {body}
  {"fun g a b = a * b + f 1" if module["is_curried"] else "fun g a = (bump (); fn b => a + b)"}
  fun make (x : int) = List.nth ([{", ".join(SAMPLES[c] for c in cases)}], x mod {len(cases)})
  fun {shown}
  fun pair r = (r * {module["constant"]}.0, r)
  fun twice h (x : int) = h (h x) + limit
  {"fun extra x = f x * 2" * module["has_extra"]}
end
functor {name}Fn (X : sig type t val f : int -> int val make : int -> t val show : t -> string end)
= struct
  val calls = ref 0
  {FUNCTOR_BODIES[module["functor"]]}
end
structure {name}1 = {other}Fn ({name})
val () = OS.Process.atExit (fn () => print (Int.toString ({name}.bump ())))
"""

    def _main(self):
        lines = ['fun say n = print (Int.toString n ^ " ")']
        for name in NAMES:
            lines += [
                f"fun a op{name} b = a - 2 * b",
                f"val () = say (9 op{name} 3 op{name} 1 + 4)",
                f"val () = print ({name}.show ({name}.make 3) ^ {name}.show ({name}.make 4))",
                f"val () = say ({name}1.next () + {name}.f 7 + {name}.g 2 3)",
            ]
        return "structure Main = struct\n" + "\n".join(lines) + "\nend\n"
