"""Finds a program's sources without parsing them, so that a GPU can lex them as one batch."""

from __future__ import annotations

from gvm.frontend.diagnostics import StaticError
from gvm.frontend.source import Source
from gvm.program import EXPRESSION_NAME, Request, Text
from gvm.projects.files import Files
from gvm.projects.generated import GeneratedSources
from gvm.projects.loader import Loader


def find_sources(request: Request, files: Files) -> list[Source]:
    """All but those that `use` loads, which only parsing reveals."""
    loader = Loader({}, request.options)
    loader.files = files
    loader.sources = GeneratedSources(files, [])
    sources: list[Source] = []
    loader.surveyed = sources
    for file in request.files:
        if isinstance(file, Text):
            sources.append(Source(file.name, file.data))
        else:
            loader.load(file)
    if request.expression is not None:
        sources.append(Source(EXPRESSION_NAME, request.expression))
    return list({source.name: source for source in sources}.values())


def prepare_batch(request: Request, files: Files) -> None:
    """Have the request's GPU lexer serve all that `files` reads."""
    assert request.lexer is not None
    files.lexer = request.lexer.lex
    try:
        sources = find_sources(request, files)
    except StaticError:
        return  # Loading will meet this error too, unless it meets an earlier one.
    request.lexer.prepare(source.data for source in sources)
