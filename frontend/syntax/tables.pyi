from typing import Any

STATES: int
WIDTH: int
AUTOMATON: str
PRODUCTIONS: list[tuple[int, int, tuple[int, ...], str, Any, bool]]
