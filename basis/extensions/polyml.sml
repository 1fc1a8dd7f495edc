(* What programs written for Poly/ML most often name. *)

local
  fun printed description x = (print (Show_.value description x ^ "\n"); x)
in
  structure PolyML =
  struct
    _overload makestring = Show_.value
    _overload print = printed
    fun print_depth depth = Show_.depth := depth
    val fullGC = Gc.collect
    fun pointerEq (a : 'a, b) = _primitive "identical" (a, b)
    fun objSize x = _primitive "reachable_bytes" x div 8

    (* In Poly/ML this saves memory, and changes no value. *)
    fun shareCommonData (_ : 'a) = ()
  end
end
