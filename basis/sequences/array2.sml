(* Two-dimensional arrays, kept row after row in one flat array. *)
functor Matrix_ (S : STORAGE_) =
struct
  datatype traversal = datatype Array2.traversal
  type 'a array = 'a array2 (* Built in, so that it admits equality whatever its items. *)
  type 'a region = {base : 'a array, row : int, col : int, nrows : int option, ncols : int option}

  type 'a parts = {cells : 'a S.array, rows : int, columns : int}
  fun parts (matrix : 'a array) : 'a parts = _primitive "cast" matrix
  fun make (cells : 'a S.array, rows, columns) : 'a array =
    _primitive "cast" ({cells = cells, rows = rows, columns = columns} : 'a parts)

  fun area (rows, columns) =
    if rows < 0 orelse columns < 0 orelse columns > 0 andalso rows > Bounds_.maxLength div columns
    then raise Size
    else rows * columns

  fun array (rows, columns, x) = make (S.array (area (rows, columns), x), rows, columns)
  fun allocate (rows, columns) = make (S.allocate (area (rows, columns)), rows, columns)

  fun cellsOf matrix = #cells (parts matrix)
  fun nRows matrix = #rows (parts matrix)
  fun nCols matrix = #columns (parts matrix)
  fun dimensions matrix = (nRows matrix, nCols matrix)

  fun position (matrix, i, j) =
    let val {rows, columns, ...} = parts matrix
    in
      if Bounds_.within (i, rows) andalso Bounds_.within (j, columns) then i * columns + j
      else raise Subscript_.ofIndex (if Bounds_.within (i, rows) then (j, columns) else (i, rows))
    end

  fun sub (matrix, i, j) = S.arrayGet (cellsOf matrix, position (matrix, i, j))
  fun update (matrix, i, j, x) = S.arraySet (cellsOf matrix, position (matrix, i, j), x)

  (* The first row, the row past the last, and the same for columns. *)
  fun edges ({base, row, col, nrows, ncols} : 'a region) =
    (row, Bounds_.optionalStop (nRows base, row, nrows),
     col, Bounds_.optionalStop (nCols base, col, ncols))

  fun whole matrix = {base = matrix, row = 0, col = 0, nrows = NONE, ncols = NONE}

  (* Folds over the row, the column and the place among the cells. *)
  fun walk order f initial (region : 'a region) =
    let
      val (top, bottom, left, right) = edges region
      val columns = nCols (#base region)
      val (lastRow, lastColumn) = (bottom - 1, right - 1)
      fun loop (i, j, result) =
        let
          val result = f (i, j, i * columns + j, result)
        in
          case order of
            RowMajor =>
              if j < lastColumn then loop (i, j + 1, result)
              else if i < lastRow then loop (i + 1, left, result)
              else result
          | ColMajor =>
              if i < lastRow then loop (i + 1, j, result)
              else if j < lastColumn then loop (top, j + 1, result)
              else result
        end
    in
      if top < bottom andalso left < right then loop (top, left, initial) else initial
    end

  fun foldi order f initial (region : 'a region) =
    let val cells = cellsOf (#base region)
    in walk order (fn (i, j, at, result) => f (i, j, S.arrayGet (cells, at), result)) initial region
    end

  fun modifyi order f (region : 'a region) =
    let
      val cells = cellsOf (#base region)
      fun step (i, j, at, ()) = S.arraySet (cells, at, f (i, j, S.arrayGet (cells, at)))
    in
      walk order step () region
    end

  fun appi order f region = foldi order (fn (i, j, x, ()) => f (i, j, x)) () region
  fun app order f matrix = appi order (fn (_, _, x) => f x) (whole matrix)
  fun modify order f matrix = modifyi order (fn (_, _, x) => f x) (whole matrix)

  fun fold order f initial matrix =
    foldi order (fn (_, _, x, result) => f (x, result)) initial (whole matrix)

  fun tabulate order (rows, columns, f) =
    let
      val matrix = allocate (rows, columns)
    in
      walk order (fn (i, j, at, ()) => S.arraySet (cellsOf matrix, at, f (i, j))) () (whole matrix);
      matrix
    end

  fun fromList rows =
    let
      val columns = case rows of [] => 0 | first :: _ => length first
      val matrix =
        if List.all (fn row => length row = columns) rows then allocate (length rows, columns)
        else raise Size
      fun place (x, at) = (S.arraySet (cellsOf matrix, at, x); at + 1)
    in
      ignore (foldl (fn (row, at) => foldl place at row) 0 rows); matrix
    end

  fun row (matrix, i) =
    let
      val {cells, rows, columns} = parts matrix
      val result =
        if Bounds_.within (i, rows) then S.allocate columns else raise Subscript_.ofIndex (i, rows)
    in
      S.copyArray (cells, i * columns, columns, result, 0); S.freeze result
    end

  fun column (matrix, j) =
    let
      val (rows, columns) = dimensions matrix
      val result =
        if Bounds_.within (j, columns) then S.allocate rows
        else raise Subscript_.ofIndex (j, columns)
      val region = {base = matrix, row = 0, col = j, nrows = NONE, ncols = SOME 1}
    in
      appi ColMajor (fn (i, _, x) => S.arraySet (result, i, x)) region; S.freeze result
    end

  fun copy {src : 'a region, dst : 'a array, dst_row, dst_col} =
    let
      val (top, bottom, left, right) = edges src
      val (height, width) = (bottom - top, right - left)
      val {cells, columns, ...} = parts (#base src)
      val _ = edges
        {base = dst, row = dst_row, col = dst_col, nrows = SOME height, ncols = SOME width}
      fun copyRows (i, step) =
        if Bounds_.within (i, height) then
          ( S.copyArray
              (cells, (top + i) * columns + left, width,
               cellsOf dst, (dst_row + i) * nCols dst + dst_col)
          ; copyRows (i + step, step) )
        else ()
    in
      (* The regions may overlap, so each row must be read before it is overwritten. *)
      if width = 0 then ()
      else if dst_row <= top then copyRows (0, 1)
      else copyRows (height - 1, ~1)
    end
end

structure CharArray2 :> MONO_ARRAY2 where type elem = char where type vector = string =
struct
  structure Generic = Matrix_ (Chars_.Storage)
  open Generic
  type elem = char
  type vector = string
  type region = elem region
  type array = elem array
end

structure Array2 : ARRAY2 = Matrix_ (PolymorphicStorage_)
