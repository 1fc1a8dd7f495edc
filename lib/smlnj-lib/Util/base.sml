signature LIB_BASE =
sig
  exception Unimplemented of string
  exception Impossible of string
  exception NotFound
  val failure : {module : string, func : string, msg : string} -> 'a
end

structure LibBase =
struct
  exception Unimplemented of string
  exception Impossible of string
  exception NotFound

  fun failure {module, func, msg} = raise Fail (concat [module, ".", func, ": ", msg])

  val version = {date = "", system = "SML/NJ Library", version_id = [1, 0]}
  val banner = "SML/NJ Library, as gvm provides it"
end

structure NativeInt = Int64
structure NativeWord = Word64

signature ORD_KEY =
sig
  type ord_key
  val compare : ord_key * ord_key -> order
end

signature HASH_KEY =
sig
  type hash_key
  val hashVal : hash_key -> word
  val sameKey : hash_key * hash_key -> bool
end

structure JSON =
struct
  datatype value =
      OBJECT of (string * value) list
    | ARRAY of value list
    | NULL
    | BOOL of bool
    | INT of IntInf.int
    | FLOAT of real
    | STRING of string
end
