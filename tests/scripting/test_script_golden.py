"""Every golden program prints on each host what it should."""

import pytest
from hosts import BACKENDS, assert_prints, build, execute

from support import ROOT, decode

GOLDEN = ROOT / "tests/golden"
# Each uses something that no host has.
EXEMPT = {"basis/real_rounding_modes": "IEEEReal.setRoundingMode"}
NAMES = sorted(str(path.relative_to(GOLDEN).with_suffix("")) for path in GOLDEN.rglob("*.out"))


@pytest.mark.parametrize("name", [name for name in NAMES if name not in EXEMPT])
def test_golden_program(name, tmp_path):
    expected = decode((GOLDEN / f"{name}.out").read_bytes())
    assert_prints(GOLDEN / f"{name}.sml", expected, tmp_path)


@pytest.mark.parametrize("host", BACKENDS)
@pytest.mark.parametrize("name", EXEMPT)
def test_an_exempt_program_gets_a_warning_and_then_an_exception(name, host, tmp_path):
    (warning,) = build(GOLDEN / f"{name}.sml", BACKENDS[host], tmp_path / "program")
    assert EXEMPT[name] in warning
    result = execute(host, tmp_path / "program")
    assert result.status == 1
    assert "uncaught exception SysErr" in result.err
