functor KeywordFn
  (type token
   type pos
   val ident : Atom.atom * pos * pos -> token
   val keywords : (string * (pos * pos -> token)) list) =
struct
  type token = token
  type pos = pos

  local
    val table : (pos * pos -> token) AtomTable.hash_table =
      AtomTable.mkTable (length keywords, LibBase.NotFound)
    val () = app (fn (text, make) => AtomTable.insert table (Atom.atom text, make)) keywords
  in
    fun keyword (text, start, stop) =
      let val atom = Atom.atom text
      in
        case AtomTable.find table atom of
          SOME make => make (start, stop)
        | NONE => ident (atom, start, stop)
      end
  end
end
