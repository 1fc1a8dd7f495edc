"""Each file that gvm writes is replaced in one step, and never takes a source's place."""

import os
import signal
import subprocess

import pytest

from gvm.compile import outputs
from support import COMMAND, gvm

WRITERS = {"page": ["heap", "--html"], "script": ["build", "--backend=lua", "-o"]}


@pytest.fixture(params=WRITERS)
def writer(request):
    return WRITERS[request.param]


def test_a_killed_run_leaves_the_old_page(tmp_path):
    (tmp_path / "page.html").write_text("old")
    endless = '(print "go\\n"; while true do ())'
    command = [*COMMAND, "heap", "-e", endless, "--html=page.html"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"go\n"
        process.send_signal(signal.SIGKILL)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("page.html", "old")]


def test_a_program_may_read_the_old_page_and_change_its_folder(tmp_path):
    (tmp_path / "page.html").write_text("old")
    text = 'TextIO.inputAll (TextIO.openIn "page.html") before OS.FileSys.chDir ".."'
    assert gvm("heap", "-e", text, "--html=page.html", cwd=tmp_path).out.startswith('"old"\n')
    assert "<title>" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("output", ["used", "hard", "soft", "other.SML", "to-other"])
def test_a_source_is_refused_by_any_name(writer, output, tmp_path):
    (tmp_path / "main.sml").write_text('use "used";')
    for name in ("used", "other.SML"):
        (tmp_path / name).write_text("val x = 1")
    (tmp_path / "hard").hardlink_to(tmp_path / "used")
    (tmp_path / "soft").symlink_to("used")
    (tmp_path / "to-other").symlink_to("other.SML")
    result = gvm(*writer, output, "main.sml", cwd=tmp_path)
    assert (result.status, result.out) == (2, "") and "source" in result.err
    assert (tmp_path / output).read_text() == "val x = 1"


def test_a_link_and_the_permissions_stay(writer, tmp_path):
    (tmp_path / "private").touch(0o600)
    (tmp_path / "link").symlink_to("private")
    assert gvm(*writer, "link", "-e", "1", cwd=tmp_path).status == 0
    status = (tmp_path / "private").stat()
    assert (tmp_path / "link").is_symlink() and status.st_size and status.st_mode & 0o777 == 0o600


def test_a_log_that_standard_output_adds_to_is_not_replaced(writer, tmp_path):
    (tmp_path / "log").write_text("old")
    with (tmp_path / "log").open("a") as log:
        command = [*COMMAND, *writer, "/dev/stdout", "-e", "1"]
        assert subprocess.run(command, stdout=log, check=False).returncode == 2
    assert (tmp_path / "log").read_text() == "old"


@pytest.mark.parametrize("error", [OSError(28, "No space"), KeyboardInterrupt()])
def test_a_failed_draft_is_dropped(error, tmp_path):
    def fail(draft):
        with open(draft, "w") as file:
            file.write("half")
        raise error

    (tmp_path / "out").write_text("old")
    with pytest.raises((outputs.OutputError, KeyboardInterrupt)):
        outputs.replace(str(tmp_path / "out"), fail)
    assert os.listdir(tmp_path) == ["out"] and (tmp_path / "out").read_text() == "old"
