structure RealOrderStats :
sig
  val select : real array * int -> real
  val select' : real ArraySlice.slice * int -> real
  val median : real array -> real
  val median' : real ArraySlice.slice -> real
end =
struct
  (* Hoare's FIND: the item that would be at `rank` if they were sorted. It reorders them. *)
  fun select' (items, rank) =
    let
      fun at i : real = ArraySlice.sub (items, i)
      fun between (low, high) =
        if low >= high then at rank
        else
          let
            val pivot = at ((low + high) div 2)
            fun partition (i, j) =
              if i > j then
                if rank <= j then between (low, j)
                else if rank >= i then between (i, high)
                else at rank
              else if at i < pivot then partition (i + 1, j)
              else if pivot < at j then partition (i, j - 1)
              else
                let val x = at i
                in
                  ArraySlice.update (items, i, at j);
                  ArraySlice.update (items, j, x);
                  partition (i + 1, j - 1)
                end
          in
            partition (low, high)
          end
    in
      between (0, ArraySlice.length items - 1)
    end

  fun median' items =
    let val n = ArraySlice.length items
    in
      if n mod 2 = 1 then select' (items, n div 2)
      else (select' (items, n div 2 - 1) + select' (items, n div 2)) / 2.0
    end

  fun select (items, rank) = select' (ArraySlice.full items, rank)
  fun median items = median' (ArraySlice.full items)
end

(* A light sample keeps only its moments. A heavy one keeps its values too. *)
structure UnivariateStats :>
sig
  type light
  type heavy
  type 'a sample
  type 'a evaluation
  val lempty : light sample
  val hempty : unit -> heavy sample
  val ladd : real * light sample -> light sample
  val hadd : real * heavy sample -> heavy sample
  val evaluate : 'a sample -> 'a evaluation
  val N : 'a evaluation -> int
  val n : 'a evaluation -> real
  val mean : 'a evaluation -> real
  val variance : 'a evaluation -> real
  val standardDeviation : 'a evaluation -> real
  val skew : 'a evaluation -> real
  val kurtosis : 'a evaluation -> real
  val median : heavy evaluation -> real
  val averageDeviation : heavy evaluation -> real
end =
struct
  type light = unit
  type heavy = real list

  (* `m2` to `m4` are the sums of powers of the distances from the mean. *)
  type 'a sample = {values : 'a, count : int, mean : real, m2 : real, m3 : real, m4 : real}
  type 'a evaluation = 'a sample

  fun empty values = {values = values, count = 0, mean = 0.0, m2 = 0.0, m3 = 0.0, m4 = 0.0}

  (* Terriberry's updates, which subtract no large sums. *)
  fun add (x, values, {count, mean, m2, m3, m4, ...} : 'a sample) : 'a sample =
    let
      val n = real (count + 1)
      val d = (x - mean) / n
      val t = d * d * n * (n - 1.0)
    in
      {values = values, count = count + 1, mean = mean + d, m2 = m2 + t,
       m3 = m3 + t * d * (n - 2.0) - 3.0 * d * m2,
       m4 = m4 + t * d * d * (n * n - 3.0 * n + 3.0) + 6.0 * d * d * m2 - 4.0 * d * m3}
    end

  val lempty : light sample = empty ()
  fun hempty () : heavy sample = empty []
  fun ladd (x, sample) = add (x, (), sample)
  fun hadd (x, sample : heavy sample) = add (x, x :: #values sample, sample)
  fun evaluate sample = sample

  fun N (e : 'a sample) = #count e
  fun n e = real (N e)
  fun mean (e : 'a sample) = #mean e
  fun variance (e : 'a sample) = #m2 e / (n e - 1.0)
  fun standardDeviation e = Math.sqrt (variance e)
  fun skew (e : 'a sample) = #m3 e / (n e * variance e * standardDeviation e)
  fun kurtosis (e : 'a sample) = #m4 e / (n e * variance e * variance e) - 3.0
  fun median (e : heavy sample) = RealOrderStats.median (Array.fromList (#values e))

  fun averageDeviation (e : heavy sample) =
    foldl (fn (x, sum) => sum + abs (x - mean e)) 0.0 (#values e) / n e
end
