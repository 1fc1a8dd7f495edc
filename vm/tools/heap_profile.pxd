"""Copies a heap profile into Python's lists and dictionaries, for `Machine.heap_profile`."""

from gvm.gc.inspect.census cimport Census, gvm_take_census
from gvm.gc.collector cimport Heap
from gvm.gc.heap cimport gvm_heap_observer
from gvm.gc.inspect.profile cimport Profile, gvm_update_profile
from gvm.gc.inspect.tally cimport Tally, clear_tally
from gvm.vm.tools.blame cimport gvm_holder_of


cdef inline list counts_in(Tally* tally):
    return [tally.counts[index] for index in range(tally.room) if tally.counts[index].kind]


cdef inline dict read_profile(Heap* heap, bint now):
    """The keys are those of `RawProfile`, less the names."""
    cdef Profile* profile = <Profile*>gvm_heap_observer(heap)
    cdef Census census
    data = {"allocation": [], "moments": [], "census_ns": None, "refused_bytes": 0}
    if profile != NULL:
        if not gvm_update_profile(heap):
            raise MemoryError
        data["allocation"] = counts_in(&profile.allocation)
        data["moments"] = [profile.moments[index] for index in range(profile.moment_count)]
        data["refused_bytes"] = profile.refused_bytes
    if profile == NULL or now:
        if not gvm_take_census(heap, gvm_holder_of, &census):
            raise MemoryError
        try:
            data.update(census=counts_in(&census.tally), layout=census.layout, settled=False)
        finally:
            clear_tally(&census.tally)
    else:
        settled = profile.settled.live_bytes > 0
        data.update(
            census=counts_in(&profile.peak.tally),
            census_ns=profile.peak_ns,
            layout=profile.settled if settled else profile.peak.layout,
            settled=settled,
        )
    return data
