signature TRACE_CML =
sig
  type trace_module
  datatype trace_to =
    TraceToOut | TraceToErr | TraceToNull
    | TraceToFile of string | TraceToStream of TextIO.outstream
  exception NoSuchModule
  val setTraceFile : trace_to -> unit
  val traceRoot : trace_module
  val traceModule : trace_module * string -> trace_module
  val nameOf : trace_module -> string
  val moduleOf : string -> trace_module
  val traceOn : trace_module -> unit
  val traceOff : trace_module -> unit
  val traceOnly : trace_module -> unit
  val amTracing : trace_module -> bool
  val status : trace_module -> (trace_module * bool) list
  val trace : trace_module * (unit -> string list) -> unit
  val watcher : trace_module
  val watch : string * CML.thread_id -> unit
  val unwatch : CML.thread_id -> unit
  val setUncaughtFn : (CML.thread_id * exn -> unit) -> unit
  val setHandleFn : (CML.thread_id * exn -> bool) -> unit
  val resetUncaughtFn : unit -> unit
end

structure TraceCML :> TRACE_CML =
struct
  datatype trace_module =
    Module of {name : string, isOn : bool ref, children : trace_module list ref}

  datatype trace_to =
    TraceToOut | TraceToErr | TraceToNull
    | TraceToFile of string | TraceToStream of TextIO.outstream

  exception NoSuchModule

  val watcher = Module {name = "/ThreadWatcher/", isOn = ref true, children = ref []}
  val traceRoot = Module {name = "/", isOn = ref false, children = ref [watcher]}

  fun nameOf (Module {name, ...}) = name
  fun amTracing (Module {isOn, ...}) = !isOn

  fun child (Module {name, children, ...}, label) =
    List.find (fn each => nameOf each = name ^ label ^ "/") (!children)

  fun traceModule (parent as Module {name, isOn, children}, label) =
    case child (parent, label) of
      SOME known => known
    | NONE =>
        let val new = Module {name = name ^ label ^ "/", isOn = ref (!isOn), children = ref []}
        in children := new :: !children; new
        end

  fun moduleOf name =
    foldl (fn (label, parent) => valOf (child (parent, label)) handle Option => raise NoSuchModule)
      traceRoot (String.tokens (fn c => c = #"/") name)

  fun status (module as Module {isOn, children, ...}) =
    (module, !isOn) :: List.concat (map status (rev (!children)))

  fun setAll flag module = app (fn (Module {isOn, ...}, _) => isOn := flag) (status module)
  val traceOn = setAll true
  val traceOff = setAll false
  fun traceOnly (Module {isOn, ...}) = isOn := true

  val destination = ref TraceToOut
  fun setTraceFile target = destination := target

  fun write text =
    let fun to stream = (TextIO.output (stream, text); TextIO.flushOut stream)
    in
      case !destination of
        TraceToOut => to TextIO.stdOut
      | TraceToErr => to TextIO.stdErr
      | TraceToNull => ()
      | TraceToStream stream => to stream
      | TraceToFile name => (destination := TraceToStream (TextIO.openOut name); write text)
    end

  fun trace (module, texts) = if amTracing module then write (concat (texts ())) else ()

  val watched : (CML.thread_id * unit SyncVar.ivar) list ref = ref []

  fun unwatch id =
    let val (own, others) = List.partition (fn (each, _) => CML.sameTid (each, id)) (!watched)
    in watched := others; app (fn (_, cancel) => SyncVar.iPut (cancel, ())) own
    end

  fun watch (name, id) =
    let
      val cancel = SyncVar.iVar ()
      fun report () =
        (unwatch id;
         trace (watcher, fn () =>
           ["WARNING!  Watched thread ", name, CML.tidToString id, " has died.\n"]))
    in
      watched := (id, cancel) :: !watched;
      ignore (CML.spawn (fn () =>
        CML.select [SyncVar.iGetEvt cancel, CML.wrap (CML.joinEvt id, report)]))
    end

  val handlers : (CML.thread_id * exn -> bool) list ref = ref []
  val fallback : (CML.thread_id * exn -> unit) option ref = ref NONE

  fun handleUncaught (uncaught as (id, failure)) =
    if List.exists (fn handler => handler (CML_.fromId id, failure)) (!handlers) then ()
    else
      case !fallback of
        SOME f => f (CML_.fromId id, failure)
      | NONE => Scheduler_.reportUncaught uncaught

  fun setUncaughtFn f = (fallback := SOME f; Scheduler_.onUncaught := handleUncaught)
  fun setHandleFn f = (handlers := f :: !handlers; Scheduler_.onUncaught := handleUncaught)
  fun resetUncaughtFn () = (fallback := NONE; handlers := [])
end
