structure JSONErrors_ =
struct
  exception JSONError of exn * JSON.value
  exception NotNull
  exception NotBool
  exception NotInt
  exception NotNumber
  exception NotString
  exception NotObject
  exception FieldNotFound of string
  exception NotArray
  exception ArrayBounds of int
  exception ElemNotFound

  local
    val kind =
      fn JSON.OBJECT _ => "object" | JSON.ARRAY _ => "array" | JSON.NULL => "'null'"
       | JSON.BOOL b => "'" ^ Bool.toString b ^ "'" | JSON.INT _ => "number"
       | JSON.FLOAT _ => "floating-point number" | JSON.STRING _ => "string"
  in
    fun exnMessage (JSONError (cause, x)) =
          let fun expected what = concat ["expected ", what, ", but found ", kind x]
          in
            case cause of
              NotNull => expected "'null'"
            | NotBool => expected "boolean"
            | NotInt => expected "integer"
            | NotNumber => expected "number"
            | NotString => expected "string"
            | NotObject => expected "object"
            | NotArray => expected "array"
            | FieldNotFound key => "no definition for field \"" ^ key ^ "\" in object"
            | ArrayBounds i => "index " ^ Int.toString i ^ " out of bounds for array"
            | ElemNotFound => "no matching element found in " ^ kind x
            | Fail message => "Failure: " ^ message
            | Overflow => "integer too large"
            | other => General.exnMessage other
          end
      | exnMessage other = General.exnMessage other
  end
end

structure JSONUtil =
struct
  open JSONErrors_

  datatype edge = SEL of string | SUB of int | FIND of JSON.value -> bool
  type path = edge list

  val asBool = fn JSON.BOOL b => b | x => raise JSONError (NotBool, x)
  val asIntInf = fn JSON.INT n => n | x => raise JSONError (NotInt, x)
  val asString = fn JSON.STRING text => text | x => raise JSONError (NotString, x)
  fun asInt x = Int.fromLarge (asIntInf x) handle Overflow => raise JSONError (Overflow, x)

  val asNumber =
    fn JSON.INT n => Real.fromLargeInt n | JSON.FLOAT x => x | x => raise JSONError (NotNumber, x)

  local
    val fieldsOf = fn JSON.OBJECT fields => fields | x => raise JSONError (NotObject, x)
    val itemsOf = fn JSON.ARRAY items => items | x => raise JSONError (NotArray, x)

    (* The first item that passes a test, and a function that puts another in its place. *)
    fun focus (items, test, failure) =
      let
        fun loop (_, _, []) = raise JSONError failure
          | loop (i, earlier, x :: later) =
              if test (i, x) then (x, fn y => List.revAppend (earlier, y :: later))
              else loop (i + 1, x :: earlier, later)
      in
        loop (0, [], items)
      end

    fun element (x, test, cause) =
      let val (item, put) = focus (itemsOf x, test, (cause, x)) in (item, JSON.ARRAY o put) end

    fun follow (SUB i, x) = element (x, fn (j, _) => j = i, ArrayBounds i)
      | follow (FIND test, x) = element (x, test o #2, ElemNotFound)
      | follow (SEL key, x) =
          let
            val ((_, item), put) =
              focus (fieldsOf x, fn (_, (k, _)) => k = key, (FieldNotFound key, x))
          in (item, fn y => JSON.OBJECT (put (key, y)))
          end

    fun modify (x, [], change) = change x
      | modify (x, edge :: path, change) =
          let val (item, put) = follow (edge, x) in put (modify (item, path, change)) end
  in
    fun findField x key = Option.map #2 (List.find (fn (k, _) => k = key) (fieldsOf x))

    fun lookupField x key =
      case findField x key of SOME item => item | NONE => raise JSONError (FieldNotFound key, x)

    fun testField key test (x as JSON.OBJECT _) = getOpt (Option.map test (findField x key), false)
      | testField _ _ _ = false

    fun hasField key x = testField key (fn _ => true) x
    fun asArray x = Vector.fromList (itemsOf x)
    fun arrayMap f x = map f (itemsOf x)

    fun get (x, path) = foldl (#1 o follow) x path
    fun replace (x, path, new) = modify (x, path, fn _ => new)
    fun insert (x, path, key, new) =
      modify (x, path, fn y => JSON.OBJECT ((key, new) :: fieldsOf y))
    fun append (x, path, more) = modify (x, path, fn y => JSON.ARRAY (itemsOf y @ more))
  end
end
