"""The tables of heap reports and profiles, apart from how they are drawn."""

from __future__ import annotations

from dataclasses import dataclass

LEAST_SHARE_SHOWN = 0.005
# For the outcomes that cut a report short.
ENDINGS = {
    "uncaught": "The program ended with an uncaught exception.",
    "heap": "The program ran out of heap.",
    "stack": "The program ran out of stack.",
    "interrupted": "The program was interrupted.",
}

_MAX_ROWS_SHOWN = 8


@dataclass
class Row:
    """Its figures come first, then a bar of length `share`, then its words."""

    figures: list[str]
    share: float
    words: list[str]


@dataclass
class Section:
    title: str
    remark: str
    figure_headings: list[str]
    word_headings: list[str]
    rows: list[Row]
    is_wide: bool = False
    wraps: bool = False  # A terminal shows a row's words whole, one below another.

    def shown(self) -> int:
        """How many rows are worth a first look: all of a histogram, or the largest of a list."""
        if not self.word_headings:
            return len(self.rows)
        return max(1, sum(row.share >= LEAST_SHARE_SHOWN for row in self.rows[:_MAX_ROWS_SHOWN]))

    def rest(self, shown: int) -> str:
        """Sums up the rows after the first few."""
        rest = self.rows[shown:]
        share = percent(sum(row.share for row in rest))
        return f"and {len(rest):,} more, with {share}" if rest else ""


def percent(share: float) -> str:
    return f"{share:.0%}" if share > LEAST_SHARE_SHOWN or not share else "<1%"


def printable(text: str) -> str:
    """Source text and file names may hold anything, a terminal's escape codes included."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text)
