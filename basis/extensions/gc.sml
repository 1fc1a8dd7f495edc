signature GC =
sig
  type statistics =
    { collections : int, fullCollections : int, allocatedBytes : int
    , liveBytes : int, peakLiveBytes : int, heapBytes : int, peakHeapBytes : int
    , collectingTime : Time.time, longestPause : Time.time
    }

  val collect : unit -> unit
  val statistics : unit -> statistics
end

structure Gc : GC =
struct
  type statistics =
    { collections : int, fullCollections : int, allocatedBytes : int
    , liveBytes : int, peakLiveBytes : int, heapBytes : int, peakHeapBytes : int
    , collectingTime : Time.time, longestPause : Time.time
    }

  fun collect () = (_primitive "gc_collect" (); !Interruptions_.afterRequest ())

  val read = _primitive "gc_statistic"

  (* Nothing is allocated between the readings, so they describe one moment. *)
  fun statistics () : statistics =
    let val collecting = read 7 and longest = read 8
    in
      { collections = read 0, fullCollections = read 1, allocatedBytes = read 2
      , liveBytes = read 3, peakLiveBytes = read 4, heapBytes = read 5, peakHeapBytes = read 6
      , collectingTime = Time_.make (0, collecting), longestPause = Time_.make (0, longest)
      }
    end
end
