"""A rounding mode belongs to one session, and never reaches Python."""

import pytest

from gvm.backends.settings import Settings
from gvm.session import Session


@pytest.mark.parametrize("backend", ["vm", "reference"])
def test_each_session_keeps_its_own(backend):
    with Session(Settings(backend=backend)) as first, Session(Settings(backend=backend)) as second:
        first.execute("val () = IEEEReal.setRoundingMode IEEEReal.TO_ZERO")
        assert float("1") / 10 == float.fromhex("0x1.999999999999ap-4")
        assert second.evaluate("IEEEReal.getRoundingMode ()").result == b"TO_NEAREST"
        assert first.evaluate("IEEEReal.getRoundingMode ()").result == b"TO_ZERO"
