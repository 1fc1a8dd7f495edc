"""Finds the name that a misspelt one stands for."""

from __future__ import annotations

_LONGEST = 60


def nearest(name: str, known: list[str]) -> str:
    """The first of the closest, or "" if none is close. Case counts for nothing."""
    if len(name) > _LONGEST:
        return ""
    lower = name.lower()
    best, allowed = "", (len(name) + 1) // 4 if name[0].isalpha() else 0
    letters = set(lower)
    for other in known:
        is_near = abs(len(other) - len(name)) <= allowed and other != name
        if is_near and len(letters.difference(other.lower())) <= allowed:
            distance = _distance(lower, other.lower(), allowed)
            if distance <= allowed:
                best, allowed = other, distance - 1
    return best


def _distance(one: str, other: str, allowed: int) -> int:
    """Insertions, deletions, changes and swaps of neighbours; not exact once past `allowed`."""
    earlier: list[int] = []
    previous = list(range(len(other) + 1))
    for i, letter in enumerate(one):
        row = [i + 1]
        for j, rival in enumerate(other):
            cost = min(row[j] + 1, previous[j + 1] + 1, previous[j] + (letter != rival))
            if i and j and letter == other[j - 1] and one[i - 1] == rival:
                cost = min(cost, earlier[j - 1] + 1)
            row.append(cost)
        if min(row) > allowed:
            return allowed + 1
        earlier, previous = previous, row
    return previous[-1]
