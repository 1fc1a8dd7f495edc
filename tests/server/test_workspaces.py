"""Files in their projects."""

import os

import pytest
from editor_client import Editor

SOURCES = {
    "src/shape.sig": "signature SHAPE = sig\n  (* In metres. *)\n  val side : int\nend\n",
    "src/shape.sml": "structure Shape :> SHAPE = struct val side = 2 end\n",
    "src/main.sml": "structure Main = struct val area = Shape.side * Shape.side end\n",
}
LIST = "src/shape.sig src/shape.sml src/main.sml"
PROJECTS = {
    "mlb": {"a.mlb": f"local $(SML_LIB)/basis/basis.mlb {LIST} in structure Shape end"},
    "cm": {"a.cm": f"Library structure Shape is $/basis.cm {LIST}"},
    "use": {"load.sml": "".join(f'use "{name}";\n' for name in LIST.split())},
}


@pytest.fixture(params=PROJECTS)
def project(editor, request):
    editor.save(SOURCES | PROJECTS[request.param])
    return request.param


def test_names_are_followed_between_files(editor, project):
    text = "structure Main = struct val area = Shape.§side + true end"
    assert [place for place, _ in editor.diagnostics(text, "src/main.sml")] == ["true"]
    assert editor.places(editor.ask("definition", text, "src/main.sml")) == ["shape.sml:1 side"]
    assert editor.places(editor.ask("declaration", text, "src/main.sml")) == ["shape.sig:3 side"]
    assert editor.ask("hover", text, "src/main.sml")["contents"]["value"].endswith("In metres.")


def test_an_edit_reaches_the_files_that_are_not_open(editor, project):
    editor.show("src/shape.sig", "signature SHAPE = sig end")
    assert editor.wait_for("src/main.sml", 1) == [("Shape.side", "`Shape` has no value `side`")]
    editor.show("src/shape.sig", SOURCES["src/shape.sig"])
    editor.wait_for("src/main.sml", 0)


def test_a_broken_file_still_serves_the_others(editor, project):
    editor.show("src/shape.sml", "structure Shape :> SHAPE = struct fun f x = let val side = (")
    items = editor.ask("completion", "structure Main = struct val a = Shape.§", "src/main.sml")
    assert [item["label"] for item in items["items"]] == ["side"]
    assert editor.diagnostics(SOURCES["src/main.sml"], "src/main.sml") == []


def test_rename_changes_every_file(editor, project):
    text = SOURCES["src/shape.sml"].replace("Shape", "§Shape")
    edited = editor.edited(editor.ask("rename", text, "src/shape.sml", newName="Square"))
    files = {os.path.basename(name): text for name, text in (SOURCES | PROJECTS[project]).items()}
    assert edited == {n: t.replace("Shape", "Square") for n, t in files.items() if "Shape" in t}


def test_rename_reaches_a_second_project_that_shares_the_file(editor):
    test = "local $(SML_LIB)/basis/basis.mlb ../src/shape.sig ../src/shape.sml in test.sml end"
    editor.save(SOURCES | PROJECTS["mlb"] | {"t/t.mlb": test, "t/test.sml": "val n = Shape.side"})
    text = SOURCES["src/main.sml"].replace("side", "§side", 1)
    edited = editor.edited(editor.ask("rename", text, "src/main.sml", newName="edge"))
    assert sorted(edited) == ["main.sml", "shape.sig", "shape.sml", "test.sml"]


def test_cm_imports_a_module_as_soon_as_it_is_named(editor):
    editor.save(SOURCES | PROJECTS["cm"])
    assert editor.diagnostics("structure Main = struct end", "src/main.sml") == []
    editor.show("src/main.sml", "structure Main = struct end")
    items = editor.ask("completion", "structure Main = struct val a = Shap§ end", "src/main.sml")
    assert [item["label"] for item in items["items"]] == ["Shape"]
    assert editor.diagnostics(SOURCES["src/main.sml"], "src/main.sml") == []


def test_a_project_that_cannot_be_loaded_says_so(editor):
    editor.save(SOURCES | {"a.mlb": f"gone.sml {LIST}"})
    ((_, message),) = editor.diagnostics(SOURCES["src/main.sml"], "src/main.sml")
    assert "a.mlb` cannot be loaded" in message
    assert editor.wait_for("a.mlb", 1)[0][0] == "gone.sml"
    editor.save({"gone.sml": ""})
    changes = [{"uri": editor.uri("gone.sml"), "type": 1}]
    editor.notify("workspace/didChangeWatchedFiles", changes=changes)
    editor.wait_for("src/main.sml", 0)


def test_a_broken_project_does_not_claim_a_namesake(editor):
    editor.save({"a.mlb": "gone.sml main.sml", "main.sml": "", "other/main.sml": ""})
    assert editor.diagnostics("val x = 1", "other/main.sml") == []


def test_errors_in_a_grammar_are_shown_there(editor):
    grammar = (
        "%%\n%name G\n%pos int\n%term A | EOF\n%nonterm s of int\n%eop EOF\n%%\ns : A (nope)\n"
    )
    editor.save({"g.grm": grammar, "a.cm": "Group is $/basis.cm $/ml-yacc-lib.cm g.grm"})
    assert [place for place, _ in editor.diagnostics(grammar, "g.grm")] == ["(nope)"]


def test_none_of_the_users_code_or_commands_is_run(editor):
    program = 'val () = TextIO.closeOut (TextIO.openOut "%s")' % (editor.folder / "ran")
    description = "Group is $/basis.cm a.sml b.in : shell (target:b.sml touch ran %t)"
    editor.save({"a.sml": program, "b.in": "", "a.cm": description})
    editor.show("a.sml", program)
    assert "a command makes it" in editor.wait_for("a.cm", 1)[0][1]
    assert not (editor.folder / "ran").exists()


def test_a_pipe_in_a_project_is_not_read(editor):
    os.mkfifo(editor.folder / "pipe.sml")
    editor.save({"a.sml": "", "a.mlb": "a.sml pipe.sml"})
    editor.show("a.sml", "")
    assert "not a regular file" in editor.wait_for("a.mlb", 1)[0][1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_beyond_ascii(tmp_path, encoding):
    editor = Editor(tmp_path / "", encoding=encoding)
    lead = '(* é😀\u2028\f *) val s = "ü😀" '
    library = f"\ufeff{lead}val far = 1\r\n"
    editor.save({"dépôt/b.sml": library, "a.sml": "", "a.mlb": '"dépôt/b.sml" a.sml'})
    text = f"{lead}\r\n{lead}val x = §far + nope é"
    assert sorted(place for place, _ in editor.diagnostics(text)) == ["é"]
    assert editor.places(editor.ask("definition", text)) == ["b.sml:1 far"]
    uri = editor.uri("a.sml")
    start, end = (editor.position(editor.texts[uri][:cut]) for cut in (-len("nope é"), None))
    changes = [{"range": {"start": start, "end": end}, "text": "true"}]
    editor.texts[uri], editor.versions[uri] = editor.texts[uri].replace("nope é", "true"), 9
    editor.notify(
        "textDocument/didChange", textDocument={"uri": uri, "version": 9}, contentChanges=changes
    )
    assert [place for place, _ in editor.latest_diagnostics("a.sml")] == ["true"]
    assert editor.stop() == 0
