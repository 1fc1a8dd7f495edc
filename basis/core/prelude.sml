(* What ordinary SML takes for granted: fixities, the top-level types and exceptions, and the
   operators on int, word, real, char and string. *)

infix 7 * / div mod
infix 6 + - ^
infixr 5 :: @
infix 4 = <> > >= < <=
infix 3 := o
infix 0 before

datatype 'a option = NONE | SOME of 'a
datatype order = LESS | EQUAL | GREATER

exception Chr
exception Empty
exception Fail of string
exception Option
exception Span

val not = _primitive "not"
val ! = _primitive "ref_get"
val op := = _primitive "ref_set"
val exnName = _primitive "exception_name"

fun (f o g) x = f (g x)
fun result before () = result
fun ignore _ = ()

val op ^ = _primitive "string_append"
val size = _primitive "string_length"
val str = _primitive "string_of_char"
val concat = _primitive "string_concat"
val implode = _primitive "string_implode"
val ord : char -> int = _primitive "cast"

(* `Subscript`, with what its report is to show: an index, or a start and a count; and the length. *)
structure Subscript_ =
struct
  fun ofIndex (index : int, length : int) =
    _primitive "exception_with_details" (Subscript, (index, length))
  fun ofRange (start : int, count : int, length : int) =
    _primitive "exception_with_details" (Subscript, ((start, count), length))
end

structure IntOperators_ =
struct
  val op + = _primitive "int_add"
  val op - = _primitive "int_sub"
  val op * = _primitive "int_mul"
  val op div = _primitive "int_div"
  val op mod = _primitive "int_mod"
  val op < = _primitive "int_less"
  val op <= = _primitive "int_less_equal"
  val op > = _primitive "int_greater"
  val op >= = _primitive "int_greater_equal"
  fun ~ n = 0 - n
  fun abs n = if n < 0 then 0 - n else n
end

structure WordOperators_ =
struct
  val op + = _primitive "word_add"
  val op - = _primitive "word_sub"
  val op * = _primitive "word_mul"
  val op div = _primitive "word_div"
  val op mod = _primitive "word_mod"
  val op < = _primitive "word_less"
  fun a <= b = not (b < a)
  fun a > b = b < a
  fun a >= b = not (a < b)
  fun ~ w = 0w0 - w
end

structure RealOperators_ =
struct
  val op + = _primitive "real_add"
  val op - = _primitive "real_sub"
  val op * = _primitive "real_mul"
  val op / = _primitive "real_div"
  val op < = _primitive "real_less"
  val op <= = _primitive "real_less_equal"
  fun a > b = b < a
  fun a >= b = b <= a
  val ~ = _primitive "real_negate"
  val abs = _primitive "real_abs"
end

structure CharOperators_ =
struct
  fun a < b = IntOperators_.< (ord a, ord b)
  fun a <= b = IntOperators_.<= (ord a, ord b)
  fun a > b = IntOperators_.> (ord a, ord b)
  fun a >= b = IntOperators_.>= (ord a, ord b)
end

structure StringOperators_ =
struct
  val difference = _primitive "string_compare"
  fun a < b = IntOperators_.< (difference (a, b), 0)
  fun a <= b = IntOperators_.<= (difference (a, b), 0)
  fun a > b = IntOperators_.> (difference (a, b), 0)
  fun a >= b = IntOperators_.>= (difference (a, b), 0)
end

_overload + = IntOperators_.+
_overload - = IntOperators_.-
_overload * = IntOperators_.*
_overload div = IntOperators_.div
_overload mod = IntOperators_.mod
_overload ~ = IntOperators_.~
_overload abs = IntOperators_.abs
_overload < = IntOperators_.<
_overload <= = IntOperators_.<=
_overload > = IntOperators_.>
_overload >= = IntOperators_.>=

_overload + = WordOperators_.+
_overload - = WordOperators_.-
_overload * = WordOperators_.*
_overload div = WordOperators_.div
_overload mod = WordOperators_.mod
_overload ~ = WordOperators_.~
_overload < = WordOperators_.<
_overload <= = WordOperators_.<=
_overload > = WordOperators_.>
_overload >= = WordOperators_.>=

_overload + = RealOperators_.+
_overload - = RealOperators_.-
_overload * = RealOperators_.*
_overload / = RealOperators_./
_overload ~ = RealOperators_.~
_overload abs = RealOperators_.abs
_overload < = RealOperators_.<
_overload <= = RealOperators_.<=
_overload > = RealOperators_.>
_overload >= = RealOperators_.>=

_overload < = CharOperators_.<
_overload <= = CharOperators_.<=
_overload > = CharOperators_.>
_overload >= = CharOperators_.>=

_overload < = StringOperators_.<
_overload <= = StringOperators_.<=
_overload > = StringOperators_.>
_overload >= = StringOperators_.>=
