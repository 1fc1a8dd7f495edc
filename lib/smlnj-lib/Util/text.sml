signature CHAR_MAP =
sig
  type 'a char_map
  val mkCharMap : {default : 'a, bindings : (string * 'a) list} -> 'a char_map
  val mapChr : 'a char_map -> char -> 'a
  val mapStrChr : 'a char_map -> string * int -> 'a
end

structure CharMap :> CHAR_MAP =
struct
  type 'a char_map = 'a vector

  fun mkCharMap {default, bindings} =
    let val table = Array.array (Char.maxOrd + 1, default)
    in
      app (fn (chars, x) => CharVector.app (fn c => Array.update (table, ord c, x)) chars) bindings;
      Array.vector table
    end

  fun mapChr table c = Vector.sub (table, ord c)
  fun mapStrChr table place = mapChr table (String.sub place)
end

structure EditDistance =
struct
  (* The optimal string alignment distance. A row holds those from one prefix of `a` to every
     prefix of `b`. *)
  fun distance (a, b) =
    let
      fun same (i, j) = String.sub (a, i - 1) = String.sub (b, j - 1)
      fun rows (i, older, above, row) =
        let
          fun cost (0, _) = i
            | cost (j, _) =
                let
                  val gap = Int.min (Array.sub (above, j), Array.sub (row, j - 1)) + 1
                  val best =
                    Int.min (gap, Array.sub (above, j - 1) + (if same (i, j) then 0 else 1))
                in
                  if i > 1 andalso j > 1 andalso same (i - 1, j) andalso same (i, j - 1) then
                    Int.min (best, Array.sub (older, j - 2) + 1)
                  else best
                end
        in
          if i > size a then Array.sub (above, size b)
          else (Array.modifyi cost row; rows (i + 1, above, row, older))
        end
      fun firstRow () = Array.tabulate (size b + 1, fn j => j)
    in
      rows (1, firstRow (), firstRow (), firstRow ())
    end
end

structure ANSITerm =
struct
  datatype color = Black | Red | Green | Yellow | Blue | Magenta | Cyan | White | Default

  datatype style =
      FG of color | BG of color | BF | DIM | NORMAL | UL | UL_OFF | BLINK | BLINK_OFF
    | REV | REV_OFF | INVIS | INVIS_OFF | RESET

  local
    val digit =
      fn Black => "0" | Red => "1" | Green => "2" | Yellow => "3" | Blue => "4" | Magenta => "5"
       | Cyan => "6" | White => "7" | Default => "9"

    val code =
      fn FG color => "3" ^ digit color | BG color => "4" ^ digit color
       | RESET => "0" | BF => "1" | DIM => "2" | UL => "4" | BLINK => "5" | REV => "7"
       | INVIS => "8"
       | NORMAL => "22" | UL_OFF => "24" | BLINK_OFF => "25" | REV_OFF => "27" | INVIS_OFF => "28"
  in
    fun toString [] = toString [RESET]
      | toString styles = "\^[[" ^ String.concatWith ";" (map code styles) ^ "m"
  end

  fun setStyle (stream, styles) = TextIO.output (stream, toString styles)
end
