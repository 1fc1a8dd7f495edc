"""Decides when marking in steps begins, and how fast it must go to end in time.

Each word that enters the old space during marking adds to a debt, which the steps pay off.
"""

from libc.stdint cimport int64_t

from gvm.gc.region cimport MIN_HEADROOM, headroom_for
from gvm.gc.value cimport Index

cdef enum:
    # Marking begins when this much of the headroom is used, and may use so much more of it.
    TRIGGER_PERCENT = 75
    RUNWAY_PERCENT = 40
    # The goal stays this far inside the limit, but leaves at least 1/16 of the live data as room.
    LIMIT_PERCENT = 88
    LEAST_ROOM_FRACTION = 16

    # So that dead old data goes even if nothing is promoted, marking begins when this many times
    # its size has been allocated, and then reads a word for each IDLE_PACE that are.
    IDLE_FACTOR = 128
    IDLE_PACE = 64

    # For each filling of the nursery. The program gets on between steps unless memory is short.
    MOST_STEPS = 16
    MOST_STEPS_WHEN_BEHIND = 64

cdef struct Pacer:
    Index kept  # Words in the old space, dead or alive.
    Index roots
    Index allocated  # Since the last marking ended.
    Index trigger
    Index runway
    Index goal
    double rate  # Words to mark for each that is promoted.
    int64_t debt
    Index step_work  # What a step was last seen to do.


cdef inline void plan_cycle(
    Pacer* pacer, double growth, Index kept, Index traced, Index roots, Index largest
) noexcept nogil:
    """`traced` leaves out what was promoted during marking, which was kept without a look."""
    cdef Index ceiling = largest * LIMIT_PERCENT // 100
    cdef Index room = min(headroom_for(growth, traced, roots), ceiling - min(ceiling, traced))
    room = max(room, traced // LEAST_ROOM_FRACTION)
    pacer.kept, pacer.roots, pacer.allocated = kept, roots, 0
    pacer.trigger = max(traced + room * TRIGGER_PERCENT // 100, kept + room // 8)
    pacer.runway = 1 + room * RUNWAY_PERCENT // 100
    pacer.goal = pacer.trigger + pacer.runway
    pacer.rate = <double>(pacer.trigger + roots) / pacer.runway


cdef inline void note_allocation(Pacer* pacer, Index words, Index promoted) noexcept nogil:
    pacer.kept += promoted
    pacer.allocated += words
    pacer.debt += <int64_t>(pacer.rate * promoted) + 1 + words // IDLE_PACE


cdef inline bint is_cycle_due(Pacer* pacer) noexcept nogil:
    cdef Index work = pacer.kept + pacer.roots + MIN_HEADROOM
    return pacer.kept >= pacer.trigger or pacer.allocated > IDLE_FACTOR * work


cdef inline void start_cycle(Pacer* pacer) noexcept nogil:
    """One large object may have passed the trigger by far. Marking is not hurried for that."""
    pacer.goal = pacer.kept + <Index>((pacer.kept + pacer.roots) / pacer.rate)
    pacer.debt = 1


cdef inline bint is_behind(Pacer* pacer) noexcept nogil:
    return pacer.kept + pacer.runway // 4 > pacer.goal


cdef inline Index steps_owed(Pacer* pacer) noexcept nogil:
    cdef Index most = MOST_STEPS_WHEN_BEHIND if is_behind(pacer) else MOST_STEPS
    if pacer.debt <= 0:
        return 0
    return min(1 + <Index>pacer.debt // pacer.step_work, most) if pacer.step_work else 1
