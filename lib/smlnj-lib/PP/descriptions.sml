functor PPDescFn (S : PP_STREAM) :> PP_DESC
  where type PPS.device = S.device
  where type PPS.stream = S.stream
  where type PPS.token = S.token
  where type PPS.style = S.style
  where type PPS.indent = S.indent =
struct
  structure PPS = S

  type pp_desc = S.stream -> unit
  type token = S.token
  type style = S.style
  type indent = S.indent

  fun description (stream, describe) : unit = describe stream

  fun within (start, parts, finish) stream =
    app (fn part => part stream) (start :: parts @ [finish])

  fun given command x stream = command stream x
  fun indented start (indent, parts) = within (given start indent, parts, S.closeBox)

  fun hBox parts = within (S.openHBox, parts, S.closeBox)
  fun vBox contents = indented S.openVBox contents
  fun hvBox contents = indented S.openHVBox contents
  fun hovBox contents = indented S.openHOVBox contents
  fun box contents = indented S.openBox contents
  fun style (s, parts) = within (fn stream => S.pushStyle (stream, s), parts, S.popStyle)
  fun token t = given S.token t
  fun string text = given S.string text
  fun break spacing = given S.break spacing
  fun space count = given S.space count
  fun nbSpace count = given S.nbSpace count
  fun control command = given S.control command
  val cut = S.cut
  val newline = S.newline
end

(* Writes each command that changes the layout, and then the stream's state, to `debugStrm`. *)
functor PPDebugFn (PP : sig include PP_STREAM val dump : TextIO.outstream * stream -> unit end) :
sig
  include PP_STREAM
  val debugStrm : TextIO.outstream ref
end =
struct
  open PP

  val debugStrm = ref TextIO.stdErr

  fun traced (name, command) stream =
    (command stream : unit; TextIO.output (!debugStrm, name ^ ": "); dump (!debugStrm, stream))

  fun tracedWith (name, command) stream x = traced (name, fn s => command s x) stream

  val flushStream = traced ("flushStream", flushStream)
  val openHBox = traced ("openHBox", openHBox)
  val openVBox = tracedWith ("openVBox", openVBox)
  val openHVBox = tracedWith ("openHVBox", openHVBox)
  val openHOVBox = tracedWith ("openHOVBox", openHOVBox)
  val openBox = tracedWith ("openBox", openBox)
  val closeBox = traced ("closeBox", closeBox)
  val token = tracedWith ("token", token)
  val string = tracedWith ("string", string)
  val break = tracedWith ("break", break)
  val space = tracedWith ("space", space)
  val nbSpace = tracedWith ("nbSpace", nbSpace)
  val cut = traced ("cut", cut)
  val newline = traced ("newline", newline)
end
