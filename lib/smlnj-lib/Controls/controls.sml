signature CONTROLS =
sig
  type priority = int list
  type 'a control
  type 'a value_cvt = {tyName : string, fromString : string -> 'a option, toString : 'a -> string}
  exception ValueSyntax of {tyName : string, ctlName : string, value : string}
  val control :
    {name : string, pri : priority, obscurity : int, help : string, ctl : 'a ref} -> 'a control
  val genControl :
    {name : string, pri : priority, obscurity : int, help : string, default : 'a} -> 'a control
  val stringControl : 'a value_cvt -> 'a control -> string control
  val name : 'a control -> string
  val get : 'a control -> 'a
  val set : 'a control * 'a -> unit
  val set' : 'a control * 'a -> unit -> unit
  val help : 'a control -> string
  val info : 'a control -> {priority : priority, obscurity : int, help : string}
  val mkOptionFlag :
    {ctl : bool control, short : string, long : string option} -> unit GetOpt.opt_descr
  val mkOptionReqArg :
    {ctl : string control, arg : string, short : string, long : string option}
    -> unit GetOpt.opt_descr
  val mkOption :
    {ctl : string control, arg : string, default : string, short : string, long : string option}
    -> unit GetOpt.opt_descr
  val save'restore : 'a control -> unit -> unit
  val compare : 'a control * 'a control -> order
end

structure Controls :> CONTROLS =
struct
  type priority = int list
  type 'a value_cvt = {tyName : string, fromString : string -> 'a option, toString : 'a -> string}

  (* `prepare` checks a value, and `save` notes the present one. Each gives a function that
     sets it. *)
  type 'a control =
    {name : string, info : {priority : priority, obscurity : int, help : string},
     get : unit -> 'a, prepare : 'a -> unit -> unit, save : unit -> unit -> unit}

  exception ValueSyntax of {tyName : string, ctlName : string, value : string}

  fun control {name, pri, obscurity, help, ctl} : 'a control =
    let fun prepare x () = ctl := x
    in
      {name = name, info = {priority = pri, obscurity = obscurity, help = help},
       get = fn () => !ctl, prepare = prepare, save = fn () => prepare (!ctl)}
    end

  fun genControl {name, pri, obscurity, help, default} =
    control {name = name, pri = pri, obscurity = obscurity, help = help, ctl = ref default}

  fun stringControl {tyName, fromString, toString} ({name, info, get, prepare, save} : 'a control) =
    let
      fun parse text =
        case fromString text of
          SOME x => x
        | NONE => raise ValueSyntax {tyName = tyName, ctlName = name, value = text}
    in
      {name = name, info = info, get = toString o get, prepare = prepare o parse, save = save}
    end

  fun name (c : 'a control) = #name c
  fun info (c : 'a control) = #info c
  fun help c = #help (info c)
  fun get (c : 'a control) = #get c ()
  fun set' (c : 'a control, x) = #prepare c x
  fun set change = set' change ()
  fun save'restore (c : 'a control) = #save c ()
  fun compare (a, b) = List.collate Int.compare (#priority (info a), #priority (info b))

  fun option (c, short, long, desc) =
    {short = short, long = case long of SOME word => [word] | NONE => [],
     desc = desc, help = help c}

  fun mkOptionFlag {ctl, short, long} = option (ctl, short, long, GetOpt.NoArg (set' (ctl, true)))

  fun mkOptionReqArg {ctl, arg, short, long} =
    option (ctl, short, long, GetOpt.ReqArg (fn text => set (ctl, text), arg))

  fun mkOption {ctl, arg, default, short, long} =
    option (ctl, short, long, GetOpt.OptArg (fn text => set (ctl, getOpt (text, default)), arg))
end

signature CONTROL_UTIL =
sig
  structure Cvt :
  sig
    val int : int Controls.value_cvt
    val bool : bool Controls.value_cvt
    val real : real Controls.value_cvt
    val stringList : string list Controls.value_cvt
    val string : string Controls.value_cvt
  end

  structure EnvName : sig val toUpper : string -> string -> string end
end

structure ControlUtil : CONTROL_UTIL =
struct
  structure Cvt =
  struct
    fun truth text =
      case String.map Char.toLower text of
        "yes" => SOME true
      | "no" => SOME false
      | other => Bool.fromString other

    val int = {tyName = "int", fromString = Int.fromString, toString = Int.toString}
    val bool = {tyName = "bool", fromString = truth, toString = Bool.toString}
    val real = {tyName = "real", fromString = Real.fromString, toString = Real.toString}
    val string = {tyName = "string", fromString = SOME, toString = fn text : string => text}

    val stringList =
      {tyName = "string list", fromString = SOME o String.fields (fn c => c = #","),
       toString = String.concatWith ","}
  end

  structure EnvName =
  struct
    fun toUpper prefix name = prefix ^ String.map (fn #"-" => #"_" | c => Char.toUpper c) name
  end
end

signature CONTROL_SET =
sig
  type 'a control = 'a Controls.control
  type ('a, 'b) control_set
  val new : unit -> ('a, 'b) control_set
  val member : ('a, 'b) control_set * Atom.atom -> bool
  val find : ('a, 'b) control_set * Atom.atom -> {ctl : 'a control, info : 'b} option
  val insert : ('a, 'b) control_set * 'a control * 'b -> unit
  val remove : ('a, 'b) control_set * Atom.atom -> unit
  val infoOf : ('a, 'b) control_set -> 'a control -> 'b option
  val listControls : ('a, 'b) control_set -> {ctl : 'a control, info : 'b} list
  val listControls' : ('a, 'b) control_set * int -> {ctl : 'a control, info : 'b} list
  val app : ({ctl : 'a control, info : 'b} -> unit) -> ('a, 'b) control_set -> unit
  val stringControls : 'a Controls.value_cvt -> ('a, 'b) control_set -> (string, 'b) control_set
end

structure ControlSet :> CONTROL_SET =
struct
  type 'a control = 'a Controls.control
  type ('a, 'b) entry = {ctl : 'a control, info : 'b}
  type ('a, 'b) control_set = ('a, 'b) entry AtomTable.hash_table

  fun key control = Atom.atom (Controls.name control)

  fun new () = AtomTable.mkTable (16, LibBase.NotFound)
  fun member (set, name) = AtomTable.inDomain set name
  fun find (set, name) = AtomTable.find set name
  fun insert (set, ctl, info) = AtomTable.insert set (key ctl, {ctl = ctl, info = info})
  fun remove (set, name) = ignore (AtomTable.findAndRemove set name)
  fun infoOf (set : ('a, 'b) control_set) ctl = Option.map #info (find (set, key ctl))
  val app = AtomTable.app

  fun listControls (set : ('a, 'b) control_set) =
    ListMergeSort.sort (fn (a, b) => Controls.compare (#ctl a, #ctl b) = GREATER)
      (AtomTable.listItems set)

  fun listControls' (set, level) =
    List.filter (fn {ctl, ...} => #obscurity (Controls.info ctl) < level) (listControls set)

  fun stringControls converter set =
    AtomTable.map (fn {ctl, info} => {ctl = Controls.stringControl converter ctl, info = info}) set
end
