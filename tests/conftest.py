import os
import signal

import pytest
from hypothesis import settings

from support import ROOT

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

# A shell's background job and nohup ignore signals that tests send, and children inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
for number in (signal.SIGHUP, signal.SIGTERM):
    signal.signal(number, signal.SIG_DFL)


@pytest.fixture(autouse=True, scope="session")
def private_environment(tmp_path_factory):
    """Commands run this checkout from any folder, and leave the user's cache alone."""
    paths = [str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PYTHONPATH", os.pathsep.join(paths))
        patch.delenv("COLUMNS", raising=False)  # Parallel workers are given one.
        yield
