signature PP_DEVICE =
sig
  type device
  type style
  val sameStyle : style * style -> bool
  val pushStyle : device * style -> unit
  val popStyle : device -> unit
  val defaultStyle : device -> style
  val maxDepth : device -> int option
  val setMaxDepth : device * int option -> unit
  val ellipses : device -> string * int
  val setEllipses : device * string -> unit
  val setEllipsesWithSz : device * string * int -> unit
  val lineWidth : device -> int option
  val setLineWidth : device * int option -> unit
  val maxIndent : device -> int option
  val setMaxIndent : device * int option -> unit
  val textWidth : device -> int option
  val setTextWidth : device * int option -> unit
  val indent : device * int -> unit
  val space : device * int -> unit
  val newline : device -> unit
  val string : device * string -> unit
  val char : device * char -> unit
  val flush : device -> unit
end

signature PP_TOKEN =
sig
  type token
  type style
  val string : token -> string
  val style : token -> style
  val size : token -> int
end

signature PP_STREAM =
sig
  type device
  type stream
  type token
  type style
  datatype indent = Abs of int | Rel of int
  val openStream : device -> stream
  val flushStream : stream -> unit
  val closeStream : stream -> unit
  val getDevice : stream -> device
  val openHBox : stream -> unit
  val openVBox : stream -> indent -> unit
  val openHVBox : stream -> indent -> unit
  val openHOVBox : stream -> indent -> unit
  val openBox : stream -> indent -> unit
  val closeBox : stream -> unit
  val token : stream -> token -> unit
  val string : stream -> string -> unit
  val pushStyle : stream * style -> unit
  val popStyle : stream -> unit
  val break : stream -> {nsp : int, offset : int} -> unit
  val space : stream -> int -> unit
  val cut : stream -> unit
  val newline : stream -> unit
  val nbSpace : stream -> int -> unit
  val control : stream -> (device -> unit) -> unit
end

signature PP_DESC =
sig
  structure PPS : PP_STREAM
  type pp_desc
  type token = PPS.token
  type style = PPS.style
  type indent = PPS.indent
  val hBox : pp_desc list -> pp_desc
  val vBox : indent * pp_desc list -> pp_desc
  val hvBox : indent * pp_desc list -> pp_desc
  val hovBox : indent * pp_desc list -> pp_desc
  val box : indent * pp_desc list -> pp_desc
  val token : token -> pp_desc
  val string : string -> pp_desc
  val style : style * pp_desc list -> pp_desc
  val break : {nsp : int, offset : int} -> pp_desc
  val space : int -> pp_desc
  val cut : pp_desc
  val newline : pp_desc
  val nbSpace : int -> pp_desc
  val control : (PPS.device -> unit) -> pp_desc
  val description : PPS.stream * pp_desc -> unit
end
