"""Draws the graph as a tree. A shared node is drawn once, and elsewhere named."""

from __future__ import annotations

from gvm.backends.stepper.layout import Layout, Line
from gvm.backends.stepper.phrases import Part, Phrase, Place, Word

_MOST_LINES = 200
NEXT = "  <- next"


class Tree:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.lines: list[Line] = []
        self._names: dict[Phrase, str] = {}
        self._is_plain: dict[Phrase, bool] = {}
        self._draw("", "", [], layout.root)

    def _draw(self, first: str, later: str, caption: list[Part], phrase: Phrase) -> None:
        if len(self.lines) >= _MOST_LINES:
            if len(self.lines) == _MOST_LINES:
                self.lines.append(Line(first + "..."))
            return
        text = first + self.layout.text(caption)
        if phrase in self._names:
            self.lines.append(Line(text + self._names[phrase]))
            return
        if self._is_shared(phrase):
            text += self._name(phrase) + " = "
        is_leaf = phrase.title is None or self._fits_a_line(phrase)
        title = phrase.title
        if title is None or is_leaf:
            title = phrase.parts if self.layout.name_of(phrase) else [Place(phrase)]
        start, text = len(text), text + self.layout.text(title)
        self.lines.append(Line(text + NEXT, start, len(text)) if phrase.is_redex else Line(text))
        branches = [] if is_leaf else phrase.branches
        for index, (its_caption, child) in enumerate(branches, 1):
            joint, rail = ("└─ ", "   ") if index == len(branches) else ("├─ ", "│  ")
            self._draw(later + joint, later + rail, its_caption, child)

    def _is_shared(self, phrase: Phrase) -> bool:
        if self.layout.name_of(phrase) is not None:
            return True
        return phrase.uses > 1 and not (phrase.title is None and isinstance(phrase.parts[0], Word))

    def _name(self, phrase: Phrase) -> str:
        label = self.layout.name_of(phrase) or phrase.label
        stem = name = "v" if label is None else label.name
        count = 1
        while f"«{name}»" in self._names.values():
            count += 1
            name = f"{stem} {count}"
        self._names[phrase] = f"«{name}»"
        return self._names[phrase]

    def _fits_a_line(self, phrase: Phrase) -> bool:
        """A value that shares nothing is plainer as text."""
        is_settled = phrase.is_value and not self.layout.name_of(phrase)
        return is_settled and all(self._plain(child) for _, child in phrase.branches)

    def _plain(self, phrase: Phrase) -> bool:
        if phrase not in self._is_plain:
            self._is_plain[phrase] = not (phrase.is_redex or self._is_shared(phrase)) and all(
                self._plain(child) for _, child in phrase.branches
            )
        return self._is_plain[phrase]
