import pytest

from support import gvm


@pytest.fixture
def run(tmp_path):
    """Writes files, and runs the first."""

    def write_and_run(files, *options, command="run", **settings):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return gvm(command, next(iter(files)), *options, cwd=tmp_path, **settings)

    return write_and_run
