import pytest
from editor_client import Editor


@pytest.fixture(scope="session")
def running_editor(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("workspace"))
    yield editor
    assert editor.stop() == 0


@pytest.fixture
def editor(running_editor, tmp_path):
    """One server serves all tests, each in a repository of its own."""
    (tmp_path / ".git").mkdir()
    running_editor.folder = tmp_path
    yield running_editor
    running_editor.close_all()
