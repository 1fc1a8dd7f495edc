(* Controls and hash-consing. The output is that of SML/NJ's own library. *)
fun say text = print (text ^ "\n")

fun number (name, pri, obscurity) =
  Controls.genControl {name = name, pri = [pri], obscurity = obscurity, help = name, default = pri}
val (depth, width, hidden) =
  (number ("depth", 2, 0), number ("width", 1, 0), number ("hidden", 0, 5))
val (top, inner, open') =
  (ControlRegistry.new {help = "top"}, ControlRegistry.new {help = "inner"},
   ControlRegistry.new {help = "open"})
fun register registry control =
  ControlRegistry.register registry
    {ctl = Controls.stringControl ControlUtil.Cvt.int control, envName = NONE}
val () = (app (register inner) [depth, width, hidden]; register open' depth)
val () = ControlRegistry.nest top {prefix = SOME "print", pri = [2], obscurity = 0, reg = inner}
val () = ControlRegistry.nest top {prefix = NONE, pri = [1], obscurity = 0, reg = open'}

fun list (ControlRegistry.RTree {path, help, ctls, subregs}) =
  (say (String.concatWith " " (help :: path @ map (Controls.name o #ctl) ctls)); app list subregs)
val () = list (ControlRegistry.controls (top, SOME 5))

val restore = Controls.save'restore depth
val () = Controls.set (valOf (ControlRegistry.control top ["print", "depth"]), "7")
val () = say (Controls.get (valOf (ControlRegistry.control top ["depth"])))
val () = Controls.set (valOf (ControlRegistry.control top ["depth"]), "x")
         handle Controls.ValueSyntax {tyName, ctlName, value} => say (tyName ^ ctlName ^ value)
val () = (restore (); say (Int.toString (Controls.get depth)))
val () = say (ControlUtil.EnvName.toUpper "SML_" "print-depth")

datatype node = Leaf of string | Pair of node HashCons.obj * node HashCons.obj
val table = HashCons.new
  {eq = fn (Leaf a, Leaf b) => a = b
         | (Pair (a, b), Pair (c, d)) => HashCons.same (a, c) andalso HashCons.same (b, d)
         | _ => false}
fun leaf name = HashCons.cons0 table (HashString.hashString name, Leaf name)
val pair = HashCons.cons2 table (0w3, Pair)
val terms = [pair (leaf "a", leaf "b"), pair (leaf "b", leaf "a"), pair (leaf "a", leaf "b")]
val () = say (String.concatWithMap " " (Word.toString o HashCons.tag) terms)
val () = say (Int.toString (HashConsSet.numItems (HashConsSet.fromList terms)))
val counts = foldl (fn (t, m) => HashConsMap.insertWith op + (m, t, 1)) HashConsMap.empty terms
val () = say (String.concatWithMap " " Int.toString (HashConsMap.listItems counts))
