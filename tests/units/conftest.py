import pytest

from gvm.compile.units import project


@pytest.fixture(autouse=True)
def small_units(tmp_path, monkeypatch):
    """Each test has a folder and a cache of its own, and any program counts as large."""
    monkeypatch.setattr(project, "LEAST_BYTES", 0)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
