(* The syntax of Unix paths. *)

structure Path_ : OS_PATH =
struct
  exception Path
  exception InvalidArc

  val parentArc = ".."
  val currentArc = "."

  fun isAbsolute path = String.isPrefix "/" path
  fun isRelative path = not (isAbsolute path)
  fun isRoot path = path = "/"
  fun validVolume {isAbs = _ : bool, vol} = vol = ""
  fun getVolume (_ : string) = ""
  fun fromUnixPath (path : string) = path
  fun toUnixPath (path : string) = path

  fun arcsOf "" = []
    | arcsOf path =
        let val fields = String.fields (fn c => c = #"/") path
        in if isAbsolute path then tl fields else fields
        end

  fun join (isAbs, arcs) = (if isAbs then "/" else "") ^ String.concatWith "/" arcs
  fun checkArc arc = if Char.contains arc #"/" then raise InvalidArc else arc

  fun fromString path = {isAbs = isAbsolute path, vol = "", arcs = arcsOf path}

  fun toString {isAbs = false, arcs = "" :: _, ...} = raise Path
    | toString {isAbs, vol, arcs} = if vol = "" then join (isAbs, map checkArc arcs) else raise Path

  fun dropLast text = String.substring (text, 0, size text - 1)

  fun concat (path, extension) =
    if isAbsolute extension then raise Path
    else if path = "" then extension
    else if extension = "" then
      if size path > 1 andalso String.isSuffix "/" path then dropLast path else path
    else if String.isSuffix "/" path then path ^ extension
    else String.concat [path, "/", extension]

  (* The text up to and including the last separator, and the text after it. *)
  fun splitAfterLast separator text =
    let val (front, back) = Substring.splitr (fn c => c <> separator) (Substring.full text)
    in (Substring.string front, Substring.string back)
    end

  fun splitDirFile path =
    let val (front, file) = splitAfterLast #"/" path
    in {dir = if size front <= 1 then front else dropLast front, file = file}
    end

  fun joinDirFile {dir, file} =
    if dir = "" orelse String.isSuffix "/" dir then dir ^ checkArc file
    else String.concat [dir, "/", checkArc file]

  fun dir path = #dir (splitDirFile path)
  fun file path = #file (splitDirFile path)

  fun getParent "/" = "/"
    | getParent path =
        case file path of
          "" => path ^ ".."
        | "." => path ^ "."
        | ".." => path ^ "/.."
        | _ => (case dir path of "" => "." | parent => parent)

  fun splitBaseExt path =
    let val (front, ext) = splitAfterLast #"." (file path)
    in
      if size front <= 1 orelse ext = "" then {base = path, ext = NONE}
      else {base = String.substring (path, 0, size path - size ext - 1), ext = SOME ext}
    end

  fun joinBaseExt {base, ext} =
    case getOpt (ext, "") of
      "" => base
    | ext => String.concat [base, ".", ext]

  fun base path = #base (splitBaseExt path)
  fun ext path = #ext (splitBaseExt path)

  fun canonicalArcs path =
    let
      fun step ("", kept) = kept
        | step (".", kept) = kept
        | step ("..", []) = if isAbsolute path then [] else [".."]
        | step ("..", kept as last :: others) = if last = ".." then ".." :: kept else others
        | step (arc, kept) = arc :: kept
    in
      rev (foldl step [] (arcsOf path))
    end

  fun mkCanonical path =
    case join (isAbsolute path, canonicalArcs path) of
      "" => "."
    | canonical => canonical

  fun isCanonical path = path = mkCanonical path

  fun mkAbsolute {path, relativeTo} =
    if isRelative relativeTo then raise Path
    else if isAbsolute path then path
    else mkCanonical (concat (relativeTo, path))

  fun mkRelative {path, relativeTo} =
    let
      fun climb (arcs, from) = map (fn _ => "..") from @ arcs
      fun strip (arcs as arc :: arcRest, from as next :: fromRest) =
            if arc = next then strip (arcRest, fromRest) else climb (arcs, from)
        | strip unshared = climb unshared
    in
      if isRelative relativeTo then raise Path
      else if isRelative path then path
      else
        case strip (if isRoot path then [] else arcsOf path, canonicalArcs relativeTo) of
          [] => "."
        | arcs as "" :: _ => join (false, "." :: arcs)
        | arcs => join (false, arcs)
    end
end
