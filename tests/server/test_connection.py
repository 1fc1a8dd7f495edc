"""No message ends the server, and every request is answered."""

import pytest
from editor_client import PATIENCE, Editor, Failure

from support import gvm


def error_code(editor, identifier):
    with pytest.raises(Failure) as raised:
        editor.response(identifier)
    return raised.value.code


@pytest.mark.parametrize(
    ("body", "identifier", "code"),
    [
        (b"{not json", None, -32700),
        (b"\xff\xff", None, -32700),
        (b"", None, -32700),
        (b"[" * 200, None, -32700),
        (b"null", None, -32600),
        (b"[1]", None, -32600),
        (b'{"id": "a"}', "a", -32600),
        (b'{"jsonrpc": "2.0", "id": "b", "method": "no/such"}', "b", -32601),
        (b'{"jsonrpc": "2.0", "id": "c", "method": "textDocument/hover"}', "c", -32602),
        (
            b'{"jsonrpc": "2.0", "id": "d", "method": "textDocument/rename", "params": 1}',
            "d",
            -32602,
        ),
    ],
)
def test_a_malformed_message_gets_an_error(editor, body, identifier, code):
    editor.write(body)
    assert error_code(editor, identifier) == code
    assert editor.diagnostics("val x = 1") == []


def test_odd_notifications_and_places_are_harmless(editor):
    editor.notify("$/cancelRequest", id=12345)
    editor.notify("no/such")
    editor.notify("textDocument/didOpen")
    editor.send({"id": "never asked", "result": None})
    far = {"line": 99, "character": 99}
    assert (
        editor.request(
            "textDocument/hover", textDocument={"uri": editor.uri("gone.sml")}, position=far
        )
        is None
    )
    place = editor.show("a.sml", '§val s = "\ud83d" val x = s') | {"position": far}
    assert editor.request("textDocument/hover", **place)["contents"]["value"].count("string")


def test_a_buffer_that_is_no_file(editor):
    document = {
        "uri": "untitled:Untitled-1",
        "version": 1,
        "languageId": "sml",
        "text": "val x = 1",
    }
    editor.notify("textDocument/didOpen", textDocument=document)
    editor.texts[document["uri"]] = document["text"]
    place = {"textDocument": document, "position": {"line": 0, "character": 4}}
    assert editor.request("textDocument/definition", **place)[0]["uri"] == document["uri"]


def test_a_waiting_request_can_be_cancelled(editor):
    place = editor.show("a.sml", "val x = 1\n" * 3000 + "val §y = 1")
    slow = {"method": "textDocument/documentSymbol", "params": place}
    cancel = {"method": "$/cancelRequest", "params": {"id": "last"}}
    editor.send({"id": "first", **slow}, {"id": "last", **slow}, cancel)
    try:
        assert len(editor.response("last")) == 3001  # The cancellation may come too late.
    except Failure as failure:
        assert failure.code == -32800


def test_deep_nesting_is_a_diagnostic(editor):
    ((_, message),) = editor.diagnostics("val x = " + "(" * 20_000)
    assert "nested more than" in message


def test_the_end_of_the_input_ends_it(tmp_path):
    editor = Editor(tmp_path)
    editor.process.stdin.close()
    assert editor.process.wait(PATIENCE) == 1


def test_it_cannot_be_allowed_to_run_commands():
    assert gvm("lsp", "--allow-tools").status == 2
