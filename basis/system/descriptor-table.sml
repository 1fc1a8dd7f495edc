(* An item for each descriptor, by its number. *)

structure DescriptorTable_ =
struct
  type 'a table = {items : 'a array option ref, absent : 'a}

  fun new absent : 'a table = {items = ref NONE, absent = absent}

  fun get ({items, absent} : 'a table, number) =
    case !items of
      SOME array => (Array.sub (array, number) handle Subscript => absent)
    | NONE => absent

  fun set (table as {items, ...} : 'a table, number, item) =
    Array.update (valOf (!items), number, item)
    handle Option | Subscript =>
      items := SOME (Array.tabulate (2 * number + 8,
                                     fn each => if each = number then item else get (table, each)))

  fun appi action ({items, ...} : 'a table) = Option.app (Array.appi action) (!items)
end
