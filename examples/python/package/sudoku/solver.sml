(* The puzzle is not 81 digits. *)
exception Malformed of string

datatype outcome = Solved of string | Unsolvable

local
  fun neighbours (i, j) =
    i div 9 = j div 9 orelse i mod 9 = j mod 9
    orelse i div 27 = j div 27 andalso i mod 9 div 3 = j mod 9 div 3

  fun fits (cells, i, digit) =
    not (isSome (CharArray.findi (fn (j, c) => c = digit andalso j <> i andalso neighbours (i, j))
                   cells))

  fun fill (_, 81) = true
    | fill (cells, i) =
        let
          fun try digit =
            fits (cells, i, digit)
            andalso (CharArray.update (cells, i, digit); fill (cells, i + 1))
        in
          if CharArray.sub (cells, i) <> #"0" then fill (cells, i + 1)
          else CharVector.exists try "123456789" orelse (CharArray.update (cells, i, #"0"); false)
        end

  fun clashes cells =
    isSome (CharArray.findi (fn (i, c) => c <> #"0" andalso not (fits (cells, i, c))) cells)
in
  (* Fills in a puzzle that is given row after row, with 0 for a blank. *)
  fun solve puzzle =
    if size puzzle <> 81 orelse not (CharVector.all Char.isDigit puzzle) then raise Malformed puzzle
    else
      let val cells = CharArray.tabulate (81, fn i => String.sub (puzzle, i))
      in
        if not (clashes cells) andalso fill (cells, 0) then Solved (CharArray.vector cells)
        else Unsolvable
      end
end
