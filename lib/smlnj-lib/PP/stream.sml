(* Oppen's pretty-printer. A box or a break waits in a queue, with all that follows it, until its
   width is known or is known to be more than the line has left. *)
functor PPStreamFn (structure Token : PP_TOKEN structure Device : PP_DEVICE
                    sharing type Token.style = Device.style) :
sig
  include PP_STREAM
  val dump : TextIO.outstream * stream -> unit
end =
struct
  type device = Device.device
  type token = Token.token
  type style = Token.style

  datatype indent = Abs of int | Rel of int

  datatype layout = Horizontal | Vertical | AllOrNone | Filled | Structural

  datatype item =
      Text of string
    | Spaces of int
    | Break of {nsp : int, offset : int}
    | Newline
    | Begin of layout * indent
    | End
    | Command of device -> unit

  (* `extent` is the width up to the end of the box, or of the next break. While that is unknown
     it is negative: minus the total width of what came earlier. *)
  type entry = {item : item, width : int, extent : int ref}

  datatype stream = Stream of
    {device : device,
     lineWidth : int,
     isClosed : bool ref,
     waiting : entry Queue.queue,
     unmeasured : entry list ref,
     depth : int ref,
     queuedWidth : int ref, (* Of all that has been queued so far, plus one. *)
     printedWidth : int ref, (* Of all that has left the queue, plus one. *)
     boxes : (layout * int) list ref, (* Those being printed, each with its indentation. *)
     column : int ref,
     lineIndent : int ref,
     isBlank : bool ref, (* No text is on this line yet. *)
     styles : style list ref}

  val infinity = 1000000000

  fun getDevice (Stream {device, ...}) = device
  fun room (Stream {lineWidth, column, ...}) = lineWidth - !column

  fun maxIndent (Stream {device, lineWidth, ...}) = getOpt (Device.maxIndent device, lineWidth - 1)

  fun startLine (stream as Stream {device, column, lineIndent, isBlank, ...}, indent) =
    (column := Int.min (indent, maxIndent stream);
     lineIndent := !column;
     isBlank := true;
     Device.newline device;
     Device.indent (device, !column))

  fun print (stream as Stream {device, boxes, column, lineIndent, isBlank, ...},
             {item, width, extent}) =
    let
      val extent = if !extent < 0 then infinity else !extent
      val fits = extent <= room stream
      val (layout, margin) = case !boxes of box :: _ => box | [] => (Horizontal, 0)
      fun spaces () = (Device.space (device, width); column := !column + width)
    in
      case item of
        Text text => (Device.string (device, text); column := !column + width; isBlank := false)
      | Spaces _ => spaces ()
      | Newline => startLine (stream, margin)
      | Command command => command device
      | End => boxes := (case !boxes of _ :: outer => outer | [] => [])
      | Begin (inner, indent) =>
          (if !column > maxIndent stream andalso !column > margin andalso layout <> Horizontal
           then startLine (stream, margin)
           else ();
           boxes := (if extent <= room stream andalso inner <> Vertical then Horizontal else inner,
                     case indent of Abs n => margin + n | Rel n => !column + n) :: !boxes)
      | Break {offset, ...} =>
          let
            val breaks =
              case layout of
                Horizontal => false
              | Filled => not fits
              | Structural => not (!isBlank) andalso (not fits orelse !lineIndent > margin + offset)
              | _ => true
          in
            if breaks then startLine (stream, margin + offset) else spaces ()
          end
    end

  fun printReady (stream as Stream {waiting, queuedWidth, printedWidth, ...}, isFlushing) =
    case Queue.peek waiting of
      NONE => ()
    | SOME (entry : entry) =>
        if isFlushing orelse !(#extent entry) >= 0
           orelse !queuedWidth - !printedWidth >= room stream then
          (print (stream, Queue.dequeue waiting);
           printedWidth := !printedWidth + #width entry;
           printReady (stream, isFlushing))
        else ()

  fun isHidden (Stream {device, depth, ...}) = !depth > getOpt (Device.maxDepth device, infinity)

  fun enqueue (Stream {waiting, queuedWidth, isClosed, ...}, entry : entry) =
    if !isClosed then raise Fail "PP stream is closed"
    else (Queue.enqueue (waiting, entry); queuedWidth := !queuedWidth + #width entry)

  fun addKnown (stream, item, width) =
    enqueue (stream, {item = item, width = width, extent = ref width})

  fun add (stream, item, width) =
    if isHidden stream then () else (addKnown (stream, item, width); printReady (stream, false))

  fun measure (Stream {unmeasured, queuedWidth, ...}, isWanted) =
    case !unmeasured of
      {item, extent, ...} :: older =>
        if isWanted item then (extent := !queuedWidth + !extent; unmeasured := older) else ()
    | [] => ()

  fun measureBreak stream = measure (stream, fn Break _ => true | _ => false)

  fun addUnmeasured (stream as Stream {unmeasured, queuedWidth, ...}, item, width) =
    let val entry = {item = item, width = width, extent = ref (~(!queuedWidth))}
    in
      enqueue (stream, entry);
      (case item of Break _ => measureBreak stream | _ => ());
      unmeasured := entry :: !unmeasured
    end

  fun break stream (spacing as {nsp, offset = _}) =
    if isHidden stream then () else addUnmeasured (stream, Break spacing, nsp)

  fun openLayout layout (stream as Stream {device, depth, ...}) indent =
    let val wasHidden = isHidden stream
    in
      depth := !depth + 1;
      if not (isHidden stream) then addUnmeasured (stream, Begin (layout, indent), 0)
      else if wasHidden then ()
      else let val (text, width) = Device.ellipses device in addKnown (stream, Text text, width) end
    end

  fun endBox (stream as Stream {depth, ...}) =
    (if isHidden stream then ()
     else (addKnown (stream, End, 0); measureBreak stream; measure (stream, fn _ => true));
     depth := !depth - 1)

  fun closeBox (stream as Stream {depth, ...}) =
    if !depth > 1 then endBox stream else raise Fail "unmatched close box"

  fun openHBox stream = openLayout Horizontal stream (Abs 0)
  fun openVBox stream indent = openLayout Vertical stream indent
  fun openHVBox stream indent = openLayout AllOrNone stream indent
  fun openHOVBox stream indent = openLayout Filled stream indent
  fun openBox stream indent = openLayout Structural stream indent

  fun string stream text = add (stream, Text text, size text)
  fun space stream count = break stream {nsp = count, offset = 0}
  fun cut stream = space stream 0
  fun nbSpace stream count = add (stream, Spaces count, count)
  fun newline stream = add (stream, Newline, 0)
  fun control stream command = addKnown (stream, Command command, 0)

  fun hasStyle (Stream {device, styles, ...}, style) =
    Device.sameStyle
      (style, case !styles of current :: _ => current | [] => Device.defaultStyle device)

  fun pushStyle (stream as Stream {styles, ...}, style) =
    (if hasStyle (stream, style) then () else control stream (fn d => Device.pushStyle (d, style));
     styles := style :: !styles)

  fun popStyle (stream as Stream {styles, ...}) =
    case !styles of
      [] => raise Fail "unmatched popStyle"
    | style :: outer =>
        (styles := outer; if hasStyle (stream, style) then () else control stream Device.popStyle)

  fun token stream t =
    (pushStyle (stream, Token.style t);
     add (stream, Text (Token.string t), Token.size t);
     popStyle stream)

  fun begin stream = (openHOVBox stream (Rel 0); stream)

  fun openStream device =
    begin (Stream
      {device = device, lineWidth = getOpt (Device.lineWidth device, infinity - 1),
       isClosed = ref false,
       waiting = Queue.mkQueue (), unmeasured = ref [], depth = ref 0, queuedWidth = ref 1,
       printedWidth = ref 1, boxes = ref [], column = ref 0, lineIndent = ref 0, isBlank = ref true,
       styles = ref []})

  (* Ends every box. What follows is laid out as if it began a line. *)
  fun flushStream (stream as Stream {device, depth, unmeasured, boxes, column, lineIndent, ...}) =
    (while !depth > 1 do endBox stream;
     printReady (stream, true);
     Device.flush device;
     depth := 0;
     unmeasured := [];
     boxes := [];
     column := 0;
     lineIndent := 0;
     ignore (begin stream))

  fun closeStream (stream as Stream {isClosed, ...}) =
    if !isClosed then () else (flushStream stream; isClosed := true)

  fun dump (out, Stream {waiting, depth, column, ...}) =
    TextIO.output (out, concat
      ["depth ", Int.toString (!depth - 1), ", column ", Int.toString (!column), ", ",
       Int.toString (Queue.length waiting), " items waiting\n"])
end
