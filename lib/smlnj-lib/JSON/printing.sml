signature JSON_STREAM_OUTPUT =
sig
  type outstream
  type printer
  val new : outstream -> printer
  val new' : {strm : outstream, pretty : bool} -> printer
  val close : printer -> unit
  val null : printer -> unit
  val boolean : printer * bool -> unit
  val integer : printer * IntInf.int -> unit
  val int : printer * int -> unit
  val float : printer * real -> unit
  val string : printer * string -> unit
  val beginObject : printer -> unit
  val objectKey : printer * string -> unit
  val endObject : printer -> unit
  val beginArray : printer -> unit
  val endArray : printer -> unit
  val value : printer * JSON.value -> unit
  val sizeOfValue : JSON.value -> int
end

(* A printer that writes through a function. The layout is SML/NJ's. *)
structure JSONOutput_ =
struct
  datatype container = Array | Object | AfterKey

  type printer =
    {write : string -> unit, pretty : bool, inside : container list ref, depth : int ref,
     isFirst : bool ref, isClosed : bool ref}

  fun writingTo (write, pretty) : printer =
    {write = write, pretty = pretty, inside = ref [], depth = ref 0, isFirst = ref true,
     isClosed = ref false}

  fun context ({inside, isClosed, ...} : printer) =
    if !isClosed then raise Fail "printer is closed" else !inside

  fun newline ({write, pretty, ...} : printer, indent) =
    if pretty then write (StringCvt.padRight #" " (indent + 1) "\n") else ()

  fun separate (printer as {write, depth, isFirst, ...} : printer) =
    (if !isFirst then isFirst := false else write ","; newline (printer, 4 * !depth))

  fun put (printer : printer, text) =
    (case context printer of
       Array :: _ => separate printer
     | AfterKey :: outer => #inside printer := outer
     | Object :: _ => raise Fail "a value in an object needs a key"
     | [] => ();
     #write printer text)

  fun signed text = String.map (fn #"~" => #"-" | c => c) text

  fun quoted text =
    let
      fun unit code = "\\u" ^ StringCvt.padLeft #"0" 4 (Word.toString code)
      fun isPlain c = Char.isPrint c andalso c <> #"\"" andalso c <> #"\\"
      fun escaped point =
        if point >= 0wx10000 then
          unit (0wxD7C0 + point div 0wx400) ^ unit (0wxDC00 + point mod 0wx400)
        else if not (UTF8.isAscii point) then unit point
        else
          case UTF8.toAscii point of
            #"\"" => "\\\"" | #"\\" => "\\\\" | #"\b" => "\\b" | #"\f" => "\\f"
          | #"\n" => "\\n" | #"\r" => "\\r" | #"\t" => "\\t"
          | c => if isPlain c then str c else unit point
    in
      "\"" ^ (if CharVector.all isPlain text then text
              else concat (map escaped (UTF8.explode text))) ^ "\""
    end

  fun null printer = put (printer, "null")
  fun boolean (printer, b) = put (printer, Bool.toString b)
  fun integer (printer, n) = put (printer, signed (IntInf.toString n))
  fun int (printer, n) = integer (printer, Int.toLarge n)
  fun string (printer, text) = put (printer, quoted text)

  fun float (printer, x) =
    if Real.isFinite x then put (printer, signed (Real.fmt (StringCvt.GEN (SOME 17)) x))
    else raise Fail ("JSON has no number " ^ Real.toString x)

  fun begin (printer as {inside, depth, isFirst, ...} : printer, container, bracket) =
    (put (printer, bracket); inside := container :: !inside; depth := !depth + 1; isFirst := true)

  fun finish (printer as {write, inside, depth, isFirst, ...} : printer, container, bracket) =
    case context printer of
      innermost :: outer =>
        if innermost <> container then raise Fail ("misplaced " ^ bracket)
        else
          (newline (printer, 4 * !depth - 2);
           write bracket;
           inside := outer;
           depth := !depth - 1;
           isFirst := false)
    | [] => raise Fail ("misplaced " ^ bracket)

  fun beginArray printer = begin (printer, Array, "[")
  fun beginObject printer = begin (printer, Object, "{")
  fun endArray printer = finish (printer, Array, "]")
  fun endObject printer = finish (printer, Object, "}")

  fun objectKey (printer as {write, pretty, inside, ...} : printer, key) =
    case context printer of
      Object :: _ =>
        (separate printer;
         write (quoted key);
         write (if pretty then " : " else ":");
         inside := AfterKey :: !inside)
    | _ => raise Fail "misplaced key"

  fun close (printer : printer) =
    case !(#inside printer) of
      [] => if !(#isClosed printer) then () else (#write printer "\n"; #isClosed printer := true)
    | _ => raise Fail "premature close"

  fun value (printer, JSON.OBJECT fields) =
        (beginObject printer;
         app (fn (key, x) => (objectKey (printer, key); value (printer, x))) fields;
         endObject printer)
    | value (printer, JSON.ARRAY items) =
        (beginArray printer; app (fn x => value (printer, x)) items; endArray printer)
    | value (printer, JSON.NULL) = null printer
    | value (printer, JSON.BOOL b) = boolean (printer, b)
    | value (printer, JSON.INT n) = integer (printer, n)
    | value (printer, JSON.FLOAT x) = float (printer, x)
    | value (printer, JSON.STRING text) = string (printer, text)

  fun sizeOfValue x =
    let val total = ref 0
    in value (writingTo (fn text => total := !total + size text, false), x); !total
    end
end

functor JSONOutputTo_ (type outstream val output : outstream * string -> unit)
  :> JSON_STREAM_OUTPUT where type outstream = outstream =
struct
  open JSONOutput_

  type outstream = outstream

  fun new' {strm, pretty} = writingTo (fn text => output (strm, text), pretty)
  fun new stream = new' {strm = stream, pretty = false}
end

structure JSONStreamPrinter = JSONOutputTo_ (TextIO)

structure JSONBufferPrinter =
  JSONOutputTo_ (type outstream = CharBuffer.buf val output = CharBuffer.addVec)

structure JSONPrinter =
struct
  fun print' options x =
    let val printer = JSONStreamPrinter.new' options
    in JSONStreamPrinter.value (printer, x); JSONStreamPrinter.close printer
    end

  fun print (stream, x) = print' {strm = stream, pretty = false} x
  val sizeOfValue = JSONStreamPrinter.sizeOfValue
end
