(* Text that is read a chunk at a time. `more` gives "" at the end. *)
structure JSONSource_ =
struct
  datatype source = Source of
    {chunk : string ref, at : int ref, line : int ref, more : (unit -> string) ref,
     release : unit -> unit}

  fun new (text, more, release) =
    Source {chunk = ref text, at = ref 0, line = ref 1, more = ref more, release = release}

  fun openString text = new (text, fn () => "", ignore)
  fun openStream stream = new ("", fn () => TextIO.input stream, ignore)

  fun openFile name =
    let val stream = TextIO.openIn name
    in new ("", fn () => TextIO.input stream, fn () => TextIO.closeIn stream)
    end

  fun close (Source {chunk, more, release, ...}) =
    (chunk := ""; more := (fn () => raise Fail "closed JSON source"); release ())

  fun withFile f name =
    let val source = openFile name
    in (f source handle failure => (close source; raise failure)) before close source
    end
end

(* The tokens of JSON. Each function leaves the source just after what it has read. *)
structure JSONScanner_ =
struct
  open JSONSource_

  exception Syntax of string

  fun message (Source {line, ...}, problem) =
    concat ["Error at line ", Int.toString (!line), ": ", problem]

  (* No JSON text holds this character, so it can stand for the end. *)
  val nothing = #"\000"

  fun refill (Source {chunk, at, more, ...}) =
    (chunk := !more (); at := 0; if !chunk = "" then nothing else String.sub (!chunk, 0))

  fun peek (source as Source {chunk, at, ...}) =
    if !at < size (!chunk) then String.sub (!chunk, !at) else refill source

  fun advance (Source {at, ...}) = at := !at + 1
  fun take source = peek source before advance source
  fun accept (source, c) = peek source = c andalso (advance source; true)

  (* The longest run of characters that pass a test. *)
  fun span test (source as Source {chunk, at, ...}) =
    let
      fun stop (text, i) =
        if i < size text andalso test (String.sub (text, i)) then stop (text, i + 1) else i
      fun loop earlier =
        if not (test (peek source)) then concat (rev earlier)
        else
          let
            val (text, start) = (!chunk, !at)
            val () = at := stop (text, start)
            val part = substring (text, start, !at - start)
          in
            if !at < size text andalso null earlier then part else loop (part :: earlier)
          end
    in
      loop []
    end

  fun skipComment (source as Source {line, ...}) =
    case take source of
      #"*" => if accept (source, #"/") then () else skipComment source
    | #"\n" => (line := !line + 1; skipComment source)
    | #"\000" => raise Syntax "unclosed comment"
    | _ => skipComment source

  (* The next character that is not white space or in a comment. *)
  fun next (source as Source {line, ...}) =
    case peek source of
      #" " => (advance source; next source)
    | #"\n" => (advance source; line := !line + 1; next source)
    | #"\t" => (advance source; next source)
    | #"\r" => (advance source; next source)
    | #"/" =>
        (advance source;
         if accept (source, #"*") then skipComment source else raise Syntax "invalid character";
         next source)
    | c => c

  fun skip (source, c) = next source = c andalso (advance source; true)

  fun skipByteOrderMark source =
    if not (accept (source, #"\239"))
       orelse accept (source, #"\187") andalso accept (source, #"\191")
    then ()
    else raise Syntax "invalid character"

  fun codeUnit source =
    let val digits = CharVector.tabulate (4, fn _ => take source)
    in
      if CharVector.all Char.isHexDigit digits then valOf (Word.fromString digits)
      else raise Syntax "invalid Unicode escape sequence"
    end

  fun codePoint source =
    let
      val first = codeUnit source
      fun within (start, unit) =
        if start <= unit andalso unit < start + 0wx400 then unit - start
        else raise Syntax "invalid Unicode surrogate pair"
      fun second () =
        if accept (source, #"\\") andalso accept (source, #"u") then codeUnit source else 0w0
    in
      if first < 0wxD800 orelse first > 0wxDFFF then first
      else 0wx10000 + within (0wxD800, first) * 0wx400 + within (0wxDC00, second ())
    end

  fun escape source =
    case take source of
      #"b" => "\b" | #"f" => "\f" | #"n" => "\n" | #"r" => "\r" | #"t" => "\t"
    | #"u" => UTF8.encode (codePoint source)
    | c => if Char.contains "\"\\/" c then str c else raise Syntax "invalid escape sequence"

  (* After the opening quote. *)
  fun string source =
    let
      fun isPlain c = c >= #" " andalso c < #"\128" andalso c <> #"\"" andalso c <> #"\\"
      fun validated text =
        (UTF8.app ignore text; text)
        handle UTF8.Invalid => raise Syntax "invalid UTF-8"
             | UTF8.Incomplete => raise Syntax "invalid UTF-8"
      fun loop parts =
        case peek source of
          #"\"" => (advance source; case parts of [only] => only | _ => concat (rev parts))
        | #"\\" => (advance source; loop (escape source :: parts))
        | #"\000" => raise Syntax "unclosed string literal"
        | c =>
            if c < #" " then raise Syntax "non-printing ASCII character"
            else if isPlain c then loop (span isPlain source :: parts)
            else loop (validated (span (fn c => c >= #"\128") source) :: parts)
    in
      loop []
    end

  fun number source =
    let
      fun digits () =
        case span Char.isDigit source of "" => raise Syntax "invalid number syntax" | text => text
      fun sign () = if accept (source, #"-") then "~" else ""
      val minus = sign ()
      val whole = if accept (source, #"0") then "0" else digits ()
      val fraction = if accept (source, #".") then "." ^ digits () else ""
      val exponent =
        if not (accept (source, #"e") orelse accept (source, #"E")) then ""
        else "E" ^ (if accept (source, #"+") then "" else sign ()) ^ digits ()
      fun magnitude () =
        if size whole > 18 then valOf (IntInf.fromString whole)
        else Int.toLarge (CharVector.foldl (fn (c, n) => 10 * n + (ord c - ord #"0")) 0 whole)
    in
      if fraction = "" andalso exponent = "" then
        JSON.INT (if minus = "" then magnitude () else ~(magnitude ()))
      else JSON.FLOAT (valOf (Real.fromString (concat [minus, whole, fraction, exponent])))
    end

  (* Any value but an array or an object. *)
  fun scalar source =
    case next source of
      #"\"" => (advance source; JSON.STRING (string source))
    | c =>
        if c = #"-" orelse Char.isDigit c then number source
        else
          case span Char.isAlpha source of
            "true" => JSON.BOOL true
          | "false" => JSON.BOOL false
          | "null" => JSON.NULL
          | "" =>
              raise Syntax (if c = nothing then "unexpected end of input" else "invalid character")
          | _ => raise Syntax "invalid literal identifier"

  fun key source =
    let
      val name =
        if skip (source, #"\"") then string source
        else raise Syntax "invalid object syntax; expected a key"
    in
      if skip (source, #":") then name else raise Syntax "invalid object syntax; expected ':'"
    end

  (* Folds `item` over what stands between commas, up to the closing bracket. *)
  fun items (source, kind, closer, item, initial) =
    let
      fun loop state =
        if skip (source, #",") then loop (item state)
        else if skip (source, closer) then state
        else raise Syntax (concat ["invalid ", kind, " syntax; expected ',' or '", str closer, "'"])
    in
      if skip (source, closer) then initial else loop (item initial)
    end

  fun elements (source, item, initial) = items (source, "array", #"]", item, initial)
  fun fields (source, item, initial) = items (source, "object", #"}", item, initial)
end

structure JSONParser :
sig
  type source = JSONSource_.source
  val openStream : TextIO.instream -> source
  val openFile : string -> source
  val openString : string -> source
  val close : source -> unit
  val parse : source -> JSON.value
  val parseFile : string -> JSON.value
end =
struct
  open JSONScanner_

  fun value source =
    if skip (source, #"[") then
      JSON.ARRAY (rev (elements (source, fn xs => value source :: xs, [])))
    else if skip (source, #"{") then
      JSON.OBJECT (rev (fields (source, fn xs => (key source, value source) :: xs, [])))
    else scalar source

  fun parse source =
    (skipByteOrderMark source; value source)
    handle Syntax problem => raise Fail (message (source, problem))

  fun parseFile name = withFile parse name
end

structure JSONStreamParser =
struct
  type source = JSONSource_.source

  type 'a callbacks =
    {null : 'a -> 'a, boolean : 'a * bool -> 'a, integer : 'a * IntInf.int -> 'a,
     float : 'a * real -> 'a, string : 'a * string -> 'a,
     startObject : 'a -> 'a, objectKey : 'a * string -> 'a, endObject : 'a -> 'a,
     startArray : 'a -> 'a, endArray : 'a -> 'a, error : 'a * string -> unit}

  val openStream = JSONParser.openStream
  val openFile = JSONParser.openFile
  val openString = JSONParser.openString
  val close = JSONParser.close

  fun parse (on : 'a callbacks) (source, initial) =
    let
      open JSONScanner_

      val latest = ref initial
      fun tell f = latest := f (!latest)
      fun pass (f, x) = latest := f (!latest, x)
      fun field () = (pass (#objectKey on, key source); value ())
      and value () =
        if skip (source, #"[") then
          (tell (#startArray on); elements (source, value, ()); tell (#endArray on))
        else if skip (source, #"{") then
          (tell (#startObject on); fields (source, field, ()); tell (#endObject on))
        else
          case scalar source of
            JSON.BOOL b => pass (#boolean on, b)
          | JSON.INT n => pass (#integer on, n)
          | JSON.FLOAT x => pass (#float on, x)
          | JSON.STRING text => pass (#string on, text)
          | _ => tell (#null on)
    in
      (skipByteOrderMark source; value (); !latest)
      handle Syntax problem =>
        (#error on (!latest, message (source, problem)); raise Fail (message (source, problem)))
    end

  fun parseFile on (name, initial) =
    JSONSource_.withFile (fn source => parse on (source, initial)) name
end
