signature GET_OPT =
sig
  datatype 'a arg_order = RequireOrder | Permute | ReturnInOrder of string -> 'a
  datatype 'a arg_descr =
      NoArg of unit -> 'a
    | ReqArg of (string -> 'a) * string
    | OptArg of (string option -> 'a) * string
  type 'a opt_descr = {short : string, long : string list, desc : 'a arg_descr, help : string}
  val usageInfo : {header : string, options : 'a opt_descr list} -> string
  val getOpt :
    {argOrder : 'a arg_order, options : 'a opt_descr list, errFn : string -> unit}
    -> string list -> 'a list * string list
end

structure GetOpt :> GET_OPT =
struct
  datatype 'a arg_order = RequireOrder | Permute | ReturnInOrder of string -> 'a

  datatype 'a arg_descr =
      NoArg of unit -> 'a
    | ReqArg of (string -> 'a) * string
    | OptArg of (string option -> 'a) * string

  type 'a opt_descr = {short : string, long : string list, desc : 'a arg_descr, help : string}

  fun columns ({short, long, desc, help} : 'a opt_descr) =
    let
      val (afterShort, afterLong) =
        case desc of
          NoArg _ => ("", "")
        | ReqArg (_, name) => (" " ^ name, "=" ^ name)
        | OptArg (_, name) => ("[" ^ name ^ "]", "[=" ^ name ^ "]")
    in
      (String.concatWith ", " (map (fn c => "-" ^ str c ^ afterShort) (explode short)),
       String.concatWith ", " (map (fn name => "--" ^ name ^ afterLong) long),
       help)
    end

  fun usageInfo {header, options} =
    let
      val rows = map columns options
      fun padder column =
        StringCvt.padRight #" " (foldl (fn (row, n) => Int.max (n, size (column row))) 0 rows)
      val (padShort, padLong) = (padder #1, padder #2)
      fun lead (short, long) = concat ["  ", padShort short, "  ", padLong long, "  "]
      fun line (short, long, help) =
        lead (short, long)
        ^ String.concatWith ("\n" ^ lead ("", "")) (String.fields (fn c => c = #"\n") help) ^ "\n"
    in
      concat (header :: "\n" :: map line rows)
    end

  fun getOpt {argOrder, options : 'a opt_descr list, errFn} arguments =
    let
      fun complain (name, problem) = (errFn (concat ["option `", name, "' ", problem]); NONE)

      (* An option's value and the arguments after it, or NONE once an error has been reported. *)
      fun value (name, candidates : 'a opt_descr list, attached, rest) =
        case (map #desc candidates, attached, rest) of
          ([], _, _) => (errFn ("unrecognized option `" ^ name ^ "'"); NONE)
        | ([NoArg f], NONE, _) => SOME (f (), rest)
        | ([NoArg _], SOME _, _) => complain (name, "does not allow an argument")
        | ([ReqArg (f, _)], SOME text, _) => SOME (f text, rest)
        | ([ReqArg (f, _)], NONE, text :: later) => SOME (f text, later)
        | ([ReqArg (_, what)], NONE, []) => complain (name, "requires an argument " ^ what)
        | ([OptArg (f, _)], _, _) => SOME (f attached, rest)
        | _ =>
            complain (name,
                      usageInfo {header = "is ambiguous; could be one of:", options = candidates})

      fun long (argument, rest) =
        let
          val (name, after) = Substring.splitl (fn c => c <> #"=") (Substring.full argument)
          val stem = Substring.string (Substring.triml 2 name)
          fun those test = List.filter (List.exists test o #long) options
          val candidates =
            case those (fn each => each = stem) of
              [] => those (String.isPrefix stem)
            | exact => exact
          val attached = Option.map (Substring.string o #2) (Substring.getc after)
        in
          value ("--" ^ stem, candidates, attached, rest)
        end

      fun short (argument, rest) =
        let
          val letter = String.sub (argument, 1)
          val candidates = List.filter (fn {short, ...} => Char.contains short letter) options
          val (attached, rest) =
            case (String.extract (argument, 2, NONE), map #desc candidates) of
              ("", _) => (NONE, rest)
            | (letters, [NoArg _]) => (NONE, "-" ^ letters :: rest)
            | (text, _) => (SOME text, rest)
        in
          value ("-" ^ str letter, candidates, attached, rest)
        end

      fun finish (rest, values, others) =
        case argOrder of
          ReturnInOrder f => (List.revAppend (values, map f rest), [])
        | _ => (rev values, List.revAppend (others, rest))

      fun loop ([], values, others) = finish ([], values, others)
        | loop (all as "--" :: _, values, others) = finish (all, values, others)
        | loop (all as argument :: rest, values, others) =
            let
              val option =
                if String.isPrefix "--" argument then long (argument, rest)
                else if String.isPrefix "-" argument andalso size argument > 1 then
                  short (argument, rest)
                else NONE
            in
              case (option, argOrder) of
                (SOME (x, later), _) => loop (later, x :: values, others)
              | (NONE, RequireOrder) => finish (all, values, others)
              | (NONE, Permute) => loop (rest, values, argument :: others)
              | (NONE, ReturnInOrder f) => loop (rest, f argument :: values, others)
            end
    in
      loop (arguments, [], [])
    end
end
