fun sum [] = 0
  | sum (x :: rest) = x + sum rest

fun largest [] = NONE
  | largest (x :: rest) = SOME (foldl Int.max x rest)

fun runs text =
  let
    fun add (c, (d, count) :: rest) =
          if c = d then (d, count + 1) :: rest else (c, 1) :: (d, count) :: rest
      | add (c, []) = [(c, 1)]
  in
    foldr add [] (explode text)
  end
