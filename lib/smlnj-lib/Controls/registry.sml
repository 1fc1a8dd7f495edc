signature CONTROL_REGISTRY =
sig
  type registry
  type control_info = {envName : string option}
  datatype registry_tree = RTree of
    {path : string list, help : string,
     ctls : {ctl : string Controls.control, info : control_info} list,
     subregs : registry_tree list}
  val new : {help : string} -> registry
  val register : registry -> {ctl : string Controls.control, envName : string option} -> unit
  val registerSet :
    registry
    -> {ctls : (string, 'a) ControlSet.control_set, mkEnvName : string -> string option} -> unit
  val nest :
    registry
    -> {prefix : string option, pri : Controls.priority, obscurity : int, reg : registry} -> unit
  val control : registry -> string list -> string Controls.control option
  val init : registry -> unit
  val controls : registry * int option -> registry_tree
end

structure ControlRegistry :> CONTROL_REGISTRY =
struct
  type control_info = {envName : string option}

  datatype registry = Registry of
    {help : string, own : (string, control_info) ControlSet.control_set, nested : child list ref}
  withtype child =
    {prefix : string option, pri : Controls.priority, obscurity : int, reg : registry}

  datatype registry_tree = RTree of
    {path : string list, help : string,
     ctls : {ctl : string Controls.control, info : control_info} list,
     subregs : registry_tree list}

  fun new {help} = Registry {help = help, own = ControlSet.new (), nested = ref []}

  fun register (Registry {own, ...}) {ctl, envName} =
    ControlSet.insert (own, ctl, {envName = envName})

  fun registerSet registry {ctls, mkEnvName} =
    ControlSet.app
      (fn {ctl, info = _} => register registry {ctl = ctl, envName = mkEnvName (Controls.name ctl)})
      ctls

  (* A child takes the place of an earlier one with its prefix. *)
  fun nest (Registry {nested, ...}) (child : child) =
    nested :=
      child :: List.filter (fn {prefix, ...} => prefix = NONE orelse prefix <> #prefix child)
        (!nested)

  (* A child without a prefix shares its parent's names. *)
  fun control _ [] = NONE
    | control (Registry {own, nested, ...}) (path as name :: rest) =
        let
          fun within ({prefix, reg, ...} : child) =
            case prefix of
              NONE => control reg path
            | SOME label => if label = name then control reg rest else NONE
          val here =
            if null rest then Option.map #ctl (ControlSet.find (own, Atom.atom name)) else NONE
        in
          foldl (fn (child, NONE) => within child | (_, found) => found) here (!nested)
        end

  fun init (Registry {own, nested, ...}) =
    (ControlSet.app
       (fn {ctl, info = {envName}} =>
          Option.app (fn text => Controls.set (ctl, text))
            (Option.mapPartial OS.Process.getEnv envName))
       own;
     app (init o #reg) (!nested))

  fun controls (root, level) =
    let
      val level = getOpt (level, valOf Int.maxInt)
      fun isLater (a : child, b : child) = List.collate Int.compare (#pri a, #pri b) = GREATER
      fun tree (path, Registry {help, own, nested}) =
        let
          fun subtree ({prefix, reg, ...} : child) =
            tree (case prefix of SOME label => path @ [label] | NONE => path, reg)
          val shown = List.filter (fn child => #obscurity child < level) (rev (!nested))
        in
          RTree {path = path, help = help, ctls = ControlSet.listControls' (own, level),
                 subregs = map subtree (ListMergeSort.sort isLater shown)}
        end
    in
      tree ([], root)
    end
end
