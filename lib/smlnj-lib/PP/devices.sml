(* A device that writes through a function, and has no styles. *)
structure TextDevice_ =
struct
  type style = unit

  datatype device = Device of
    {write : string -> unit, flush : unit -> unit, ellipses : (string * int) ref,
     maxDepth : int option ref, lineWidth : int option ref, maxIndent : int option ref,
     textWidth : int option ref}

  local
    fun new (write, flush, width) =
      Device {write = write, flush = flush, ellipses = ref ("...", 3), maxDepth = ref NONE,
              lineWidth = ref (SOME width), maxIndent = ref NONE, textWidth = ref NONE}
    fun get field (Device settings) = !(field settings)
    fun set field (Device settings, x) = field settings := x
  in
    fun openDev {dst, wid} =
      new (fn text => TextIO.output (dst, text), fn () => TextIO.flushOut dst, wid)
    fun openBuffer {dst, wid} = new (fn text => CharBuffer.addVec (dst, text), ignore, wid)

    val maxDepth = get #maxDepth
    val setMaxDepth = set #maxDepth
    val lineWidth = get #lineWidth
    val setLineWidth = set #lineWidth
    val maxIndent = get #maxIndent
    val setMaxIndent = set #maxIndent
    val textWidth = get #textWidth
    val setTextWidth = set #textWidth
    val ellipses = get #ellipses
    fun setEllipsesWithSz (device, text, width) = set #ellipses (device, (text, width))
    fun setEllipses (device, text) = setEllipsesWithSz (device, text, size text)
  end

  val depth = maxDepth

  fun sameStyle ((), ()) = true
  fun pushStyle (Device _, ()) = ()
  fun popStyle (Device _) = ()
  fun defaultStyle (Device _) = ()

  fun string (Device {write, ...}, text) = write text
  fun char (device, c) = string (device, str c)
  fun space (device, count) = string (device, StringCvt.padLeft #" " count "")
  val indent = space
  fun newline device = string (device, "\n")
  fun flush (Device {flush, ...}) = flush ()
end

structure SimpleTextIODev = TextDevice_

structure StringToken =
struct
  type token = string
  type style = unit

  fun string (text : token) = text
  fun style (_ : token) = ()
  val size = size
end

structure TextPP =
struct
  local structure Stream = PPStreamFn (structure Token = StringToken structure Device = TextDevice_)
  in open Stream
  end

  val openOutstream = openStream o TextDevice_.openDev
  val openBuffer = openStream o TextDevice_.openBuffer
end

structure TextIOPP = struct open TextPP val openOut = openOutstream end
structure CharBufferPP = struct open TextPP val openBuf = openBuffer end

(* Styles are written only to a terminal, unless `styleMode` says otherwise. *)
structure ANSITermDev :>
sig
  include PP_DEVICE where type style = ANSITerm.style list
  val openDev : {dst : TextIO.outstream, wid : int} -> device
  val styleMode : device * bool option -> bool
end =
struct
  structure Text = TextDevice_

  type style = ANSITerm.style list
  type device = {text : Text.device, styles : style list ref, isStyled : bool ref}

  fun isTerminal stream =
    case TextIO_.outputDescriptor stream of
      SOME descriptor => OS.IO.kind descriptor = OS.IO.Kind.tty
    | NONE => false

  fun openDev (target as {dst, wid = _}) =
    {text = Text.openDev target, styles = ref [], isStyled = ref (isTerminal dst)}

  fun styleMode ({isStyled, ...} : device, new) =
    !isStyled before isStyled := getOpt (new, !isStyled)

  fun apply ({text, isStyled, ...} : device, style) =
    if !isStyled andalso not (null style) then Text.string (text, ANSITerm.toString style) else ()

  fun sameStyle (a : style, b) = a = b
  fun defaultStyle _ = []

  fun pushStyle (device as {styles, ...} : device, style) =
    (styles := style :: !styles; apply (device, style))

  fun popStyle (device as {styles, ...} : device) =
    case !styles of
      _ :: outer => (styles := outer; apply (device, ANSITerm.RESET :: List.concat (rev outer)))
    | [] => ()

  fun plain f (device : device) = f (#text device)
  fun plainWith f (device : device, x) = f (#text device, x)

  val maxDepth = plain Text.maxDepth
  val setMaxDepth = plainWith Text.setMaxDepth
  val ellipses = plain Text.ellipses
  val setEllipses = plainWith Text.setEllipses

  fun setEllipsesWithSz (device : device, text, width) =
    Text.setEllipsesWithSz (#text device, text, width)

  val lineWidth = plain Text.lineWidth
  val setLineWidth = plainWith Text.setLineWidth
  val maxIndent = plain Text.maxIndent
  val setMaxIndent = plainWith Text.setMaxIndent
  val textWidth = plain Text.textWidth
  val setTextWidth = plainWith Text.setTextWidth
  val indent = plainWith Text.indent
  val space = plainWith Text.space
  val newline = plain Text.newline
  val string = plainWith Text.string
  val char = plainWith Text.char
  val flush = plain Text.flush
end

structure ANSITermPP =
struct
  structure Tok =
  struct
    type style = ANSITermDev.style
    datatype token = Token of style * string

    val token = Token
    fun style (Token (style, _)) = style
    fun string (Token (_, text)) = text
    fun size t = String.size (string t)
  end

  local structure Stream = PPStreamFn (structure Token = Tok structure Device = ANSITermDev)
  in open Stream
  end

  val openOut = openStream o ANSITermDev.openDev
end
