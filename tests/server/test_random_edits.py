"""After any edits, the server agrees with the compiler and with a fresh start."""

import random
import re

import pytest

from gvm.compile import large_stack
from gvm.compile.pipeline import FrontEnd
from gvm.frontend.diagnostics import ERROR, StaticError
from gvm.program import CompileOptions, Request
from gvm.server import actions, calls, completion, hover, inlays, navigation, outline, trees
from gvm.server.project import Project
from support import ROOT

TOKEN = re.compile(rb"[\w']+|\S")
PROGRAMS = sorted((ROOT / "tests/golden/language").glob("*.sml"))


def mutated(text, dice):
    words = list(TOKEN.finditer(text))
    word, other = dice.choice(words), dice.choice(words)[0]
    new = dice.choice([b"", other, other + b" " + word[0], word[0] + b"."])
    return text[: word.start()] + new + (text[word.end() :] if dice.random() < 0.95 else b"")


def ask_everything(project, file, offset):
    name = trees.occurrence_at(file, offset)
    if name is not None and name.binding is not None:
        assert trees.span_of(file, name).text() == name.name
        hover.declaration_text(name)
        hover.documentation(project, name)
        navigation.references([project], name, True)
    completion.complete(project, file, offset)
    calls.call_at(file, offset)
    inlays.inlay_types(file, offset - 200, offset + 200)
    outline.outline(file, trees.top_level(file))
    for each in file.diagnostics():
        actions.actions(file, each.span.start, each.span.end)


def first_compiler_error(path):
    try:
        FrontEnd().check(Request([path]))
    except StaticError as failure:
        return failure.diagnostic.message
    return None


def check_mutations(text, path, seed, count):
    dice, buffers = random.Random(seed), {}
    project = Project(str(path), CompileOptions(), buffers)
    for _ in range(count):
        buffers[str(path)] = new = mutated(text, dice)
        path.write_bytes(new)
        project.note_change(str(path))
        for file in project.examined(str(path)):
            ask_everything(project, file, dice.randrange(len(new) + 1))
        found = project.diagnostics(str(path)).get(str(path), [])
        errors = [each.message for each in found if each.severity == ERROR]
        expected = first_compiler_error(str(path))
        assert expected in errors if expected else not errors, new


@pytest.mark.parametrize("seed", range(10))
def test_it_reports_the_error_that_the_compiler_does(tmp_path, seed):
    text = PROGRAMS[seed * 7 % len(PROGRAMS)].read_bytes()
    large_stack.call(lambda: check_mutations(text, tmp_path / "a.sml", seed, 25))


def rendered(project):
    project.refresh()
    return {
        path: [each.render() for each in found] for path, found in project.diagnostics().items()
    }


def test_the_order_of_edits_does_not_matter():
    folder, dice, buffers = ROOT / "examples/calculator", random.Random(1), {}
    root = str(folder / "calculator.mlb")
    project = Project(root, CompileOptions(), buffers)

    def edit():
        for _ in range(dice.randint(1, 3)):
            path = dice.choice(sorted(folder.glob("*.sml")))
            text = path.read_bytes()
            buffers[str(path)] = dice.choice([text, text + b" ", mutated(text, dice)])
            project.note_change(str(path))
            project.examined(str(path))
        assert rendered(project) == rendered(Project(root, CompileOptions(), buffers))

    for _ in range(40):
        large_stack.call(edit)
