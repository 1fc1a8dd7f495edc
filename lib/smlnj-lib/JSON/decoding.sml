structure JSONDecode =
struct
  open JSONErrors_

  abstype 'a decoder = Decoder of JSON.value -> 'a
  with
    fun decode (Decoder f) x = f x
    fun decodeString d text = decode d (JSONParser.parse (JSONParser.openString text))
    fun decodeFile d name = decode d (JSONParser.parseFile name)

    val bool = Decoder JSONUtil.asBool
    val int = Decoder JSONUtil.asInt
    val intInf = Decoder JSONUtil.asIntInf
    val number = Decoder JSONUtil.asNumber
    val string = Decoder JSONUtil.asString
    val raw : JSON.value decoder = Decoder (fn x => x)
    val rawArray = Decoder JSONUtil.asArray
    val rawObject = Decoder (fn JSON.OBJECT fields => fields | x => raise JSONError (NotObject, x))
    fun null result = Decoder (fn JSON.NULL => result | x => raise JSONError (NotNull, x))

    fun succeed result = Decoder (fn _ => result)
    fun fail message = Decoder (fn x => raise JSONError (Fail message, x))
    fun andThen f d = Decoder (fn x => decode (f (decode d x)) x)
    fun orElse (a, b) = Decoder (fn x => decode a x handle JSONError _ => decode b x)
    fun choose ds = foldr orElse (fail "no choice") ds
    fun delay f = andThen f (succeed ())

    fun map f d = Decoder (f o decode d)
    fun tuple2 (a, b) = Decoder (fn x => (decode a x, decode b x))
    fun tuple3 (a, b, c) = Decoder (fn x => (decode a x, decode b x, decode c x))
    fun tuple4 (a, b, c, d) = Decoder (fn x => (decode a x, decode b x, decode c x, decode d x))
    fun map2 f ds = map f (tuple2 ds)
    fun map3 f ds = map f (tuple3 ds)
    fun map4 f ds = map f (tuple4 ds)
    fun seq d next = map2 (fn (x, f) => f x) (d, next)

    fun nullable d = Decoder (fn JSON.NULL => NONE | x => SOME (decode d x))
    fun try d = orElse (map SOME d, succeed NONE)
    fun array d = Decoder (JSONUtil.arrayMap (decode d))
    fun at path d = Decoder (fn x => decode d (JSONUtil.get (x, path)))
    fun sub i d = at [JSONUtil.SUB i] d
    fun field key d = Decoder (fn x => decode d (JSONUtil.lookupField x key))
    fun reqField key d next = seq (field key d) next

    fun optField key d next =
      seq (Decoder (fn x => Option.map (decode d) (JSONUtil.findField x key))) next

    fun dfltField key d default next =
      optField key d (map (fn f => fn found => f (getOpt (found, default))) next)
  end
end
