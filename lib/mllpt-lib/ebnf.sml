(* The operators `?`, `*` and `+`. `wanted` looks ahead, and tells whether to read another item. *)
functor AntlrEBNF (S : sig type strm val getSpan : strm -> AntlrStreamPos.span end) =
struct
  fun optional (wanted, parse, stream) =
    if wanted stream then let val (value, span, rest) = parse stream in (SOME value, span, rest) end
    else (NONE, S.getSpan stream, stream)

  fun closure (wanted, parse, stream) =
    let
      val (left, right) = S.getSpan stream
      fun loop (values, right, stream) =
        if wanted stream then
          let val (value, (_, right), rest) = parse stream
          in loop (value :: values, right, rest) end
        else (rev values, (left, right), stream)
    in
      loop ([], right, stream)
    end

  fun posclos (wanted, parse, stream) =
    let
      val (first, (left, _), rest) = parse stream
      val (others, (_, right), rest) = closure (wanted, parse, rest)
    in
      (first :: others, (left, right), rest)
    end
end
