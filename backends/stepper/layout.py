"""Writes phrases as one line of SML.

Text cannot share, so a ref, or a computation that several places wait for, gets a name in a `let`
around the line. A name is changed only where it would otherwise be taken for another.
"""

from __future__ import annotations

import itertools

from gvm.backends.stepper.nodes import Label
from gvm.backends.stepper.phrases import (
    BAR,
    NOTHING,
    OPERATOR,
    SAME,
    SEQUENCE,
    Marked,
    Part,
    Phrase,
    Place,
    Scoped,
    Word,
)
from gvm.backends.stepper.spelling import commented
from gvm.backends.stepper.toplevel import TopLevel

_MOST_PIECES = 30_000
_SYMBOLS = frozenset("!%&$#+-/:<=>?@\\~`^|*")

_Piece = str | Word | bool  # True starts the mark, and False ends it.


class Line:
    """`text[start:end]` is what the next step rewrites."""

    def __init__(self, text: str, start: int = 0, end: int = 0) -> None:
        self.text = text
        self.start = start
        self.end = end


class Layout:
    def __init__(self, root: Phrase, top: TopLevel) -> None:
        self.root = root
        self.top = top
        self._named: dict[Phrase, Label | None] = {}  # Each after those that it names.
        self._pieces: list[_Piece] = []
        self._scopes: dict[str, list[Label]] = {}
        self._free: dict[Label, None] = {}
        self._capturing: dict[Label, None] = {}
        self._find_shared(root, {})
        self.line = self._whole_line()

    def text(self, parts: list[Part]) -> str:
        """Of any part of the line."""
        self._pieces = []
        self._write(parts, NOTHING)
        return self._joined(self._pieces).text

    def name_of(self, phrase: Phrase) -> Label | None:
        return self._named.get(phrase)

    def _find_shared(self, phrase: Phrase, unique: dict[Phrase, bool | None]) -> bool:
        """Would two copies of its text mean something else than one?"""
        if phrase in unique:
            if unique[phrase] is None and not phrase.is_declaration:  # A cycle.
                phrase.is_unique = phrase.is_repeated = True
            return bool(unique[phrase])
        unique[phrase] = None
        inside = [self._find_shared(child, unique) for child in phrase.children()]
        is_unique = phrase.is_unique or (any(inside) and phrase.title != ["fn"])
        label = phrase.label
        # A ref keeps its name for as long as there is a computation to use it.
        is_known = label and (
            (is_unique and label.is_fixed) or (phrase.is_cell and not self.root.is_value)
        )
        if phrase.is_declaration:
            self._named[phrase], is_unique = None, False
        elif is_known or (is_unique and (phrase.uses > 1 or phrase.is_repeated)):
            self._named[phrase] = label or Label("r" if phrase.is_cell else "v")
            is_unique = False
        unique[phrase] = is_unique
        return is_unique

    def _whole_line(self) -> Line:
        root, pieces = self.root, self._pieces
        stored = {each: name for each, name in self._named.items() if name and name.is_fixed}
        local = [each for each in self._named if each not in stored]
        if local:
            pieces.append("let ")
            for each in local:
                self._define("val ", each)
                pieces.append(" ")
        if not local:
            self._place(Place(root), NOTHING)
        elif root.is_let and root not in self._named and root.marks_itself == root.is_redex:
            self._write(root.parts[1:], NOTHING)
        else:
            self._write(["in ", Place(root, SEQUENCE), " end"], NOTHING)
        start = len(pieces)
        for each in stored:
            self._define(", " if len(pieces) > start else "", each)
        if stored:
            inside = [commented(each) if isinstance(each, str) else each for each in pieces[start:]]
            pieces[start:] = ["  (* ", *inside, " *)"]
        self._choose_names(pieces)
        return self._joined(pieces)

    def _define(self, keyword: str, phrase: Phrase) -> None:
        name = self._named[phrase]
        if name is not None:
            self._write([keyword, Word(name), " = "], NOTHING)
        self._expand(Place(phrase), NOTHING)

    def _write(self, parts: list[Part], after: int) -> None:
        for part in parts:
            if isinstance(part, str):
                self._pieces.append(part)
            elif isinstance(part, Place):
                self._place(part, after)
            elif isinstance(part, Word):
                self._word(part)
            elif isinstance(part, Marked):
                self._pieces.append(True)
                self._write(part.parts, after)
                self._pieces.append(False)
            else:
                self._scoped(part, after)

    def _scoped(self, scoped: Scoped, after: int) -> None:
        for label in scoped.labels:
            self._scopes.setdefault(label.name, []).append(label)
        self._write(scoped.parts, after)
        for label in scoped.labels:
            self._scopes[label.name].pop()

    def _word(self, word: Word) -> None:
        self._pieces.append(word)
        if word.is_binder:
            return
        for binder in reversed(self._scopes.get(word.label.name, [])):
            if binder is word.label:
                return
            self._capturing[binder] = None
        self._free[word.label] = None

    def _place(self, place: Place, after: int) -> None:
        name = self._named.get(place.phrase)
        if name is not None:
            self._word(Word(name))
        elif len(self._pieces) > _MOST_PIECES:
            self._pieces.append("...")
        else:
            self._expand(place, after)

    def _expand(self, place: Place, after: int) -> None:
        phrase, pieces = place.phrase, self._pieces
        after = after if place.after == SAME else place.after
        listed = self._listed(phrase)
        is_enclosed = listed is None and (
            phrase.level < place.level
            or (phrase.reaches_right and after == OPERATOR)
            or (phrase.takes_bars and after == BAR)
        )
        is_marked = phrase.is_redex and not phrase.marks_itself
        pieces += ["("] * is_enclosed + [True] * is_marked
        self._write(listed or phrase.parts, NOTHING if is_enclosed else after)
        pieces += [False] * is_marked + [")"] * is_enclosed

    def _listed(self, phrase: Phrase) -> list[Part] | None:
        """The list in brackets, if all its cells are there."""
        parts: list[Part] = []
        while phrase.items is not None:
            item, phrase = phrase.items
            if phrase in self._named or phrase.is_redex:
                return None
            parts += [", " if parts else "[", Place(item)]
        if not parts or not phrase.ends_list:
            return None
        return [*parts, ", ...]" if phrase.parts == ["..."] else "]"]

    def _choose_names(self, pieces: list[_Piece]) -> None:
        in_use = {piece.label.name for piece in pieces if isinstance(piece, Word)}
        taken = {label.name for label in self._free if label.is_fixed}
        # A name that the reader has already seen stays with its bearer.
        for label in sorted(self._free, key=lambda each: not each.was_shown):
            if not label.is_fixed:
                if label.name in taken or (self.top.is_own(label.name) and not label.is_top_level):
                    self._rename(label, in_use)
                taken.add(label.name)
                label.was_shown = True
        for label in self._capturing:
            self._rename(label, in_use)

    def _rename(self, label: Label, in_use: set[str]) -> None:
        name, is_symbolic = label.name, label.name[-1] in _SYMBOLS
        for count in itertools.count(1):
            if is_symbolic or count <= 2:
                label.name = name + ("!" if is_symbolic else "'") * count
            else:
                label.name = f"{name}_{count}" if name[-1].isdigit() else f"{name}{count}"
            if label.name not in in_use and self.top.find(label.name) is None:
                break
        in_use.add(label.name)
        if self.top.fixity(name):  # It may stand between operands already.
            self.top.fixities[label.name] = self.top.fixity(name)

    def _joined(self, pieces: list[_Piece]) -> Line:
        line, texts, size, last = Line(""), [], 0, " "
        for piece in pieces:
            if piece is True:
                line.start = size
            elif piece is False:
                line.end = size
            elif piece:
                text = piece if isinstance(piece, str) else self._spelled(piece)
                if _would_merge(last, text[0]):
                    line.start += line.start == size > line.end
                    text = " " + text
                texts.append(text)
                size, last = size + len(text), text[-1]
        line.text = "".join(texts)
        return line

    def _spelled(self, word: Word) -> str:
        name = word.label.name
        if self.top.fixity(name) and not word.is_operator:
            name = f"op{name}" if name[0] in _SYMBOLS else f"op {name}"
        return name if word.field in ("", name) else f"{word.field} = {name}"


def _would_merge(left: str, right: str) -> bool:
    if left in _SYMBOLS and right in _SYMBOLS:
        return True
    return left + right in ("(*", "*)") or (left == "~" and right.isdigit())
