"""Draws recorded collections for the page. Radio buttons and CSS step through them, with no script.

The heap is a grid with a cell for each word. Each collection has a frame for each of its phases.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise

from gvm.heap.figures import Scene, SceneObject
from gvm.heap.sections import bytes_text
from gvm.reports.tables import printable

Range = tuple[int, int]

_WORD_BYTES = 8
_COLUMNS = 64
_CELL, _ROW, _HEIGHT = 16, 26, 18  # In the picture's own units.
_LONGEST_RUN = 128  # A stretch of more words in which nothing happens is shortened.
_SHORTENED = 8
_MAX_STEADY_CELLS = 1280
_MARKING_SECONDS = 1.5

STYLE = """
.replay > input { margin: 0 .15rem; accent-color: var(--curve2) }
.replay > input.before:not(:first-of-type) { margin-left: .8rem }
.replay svg { border: 0; margin-top: .5rem }
.replay text { font: 9px ui-monospace, monospace; fill: var(--ink); pointer-events: none }
.scene, .scene > div { display: none }
.scene > div { min-height: 4.6rem; margin-top: .5rem; grid-template-columns: auto auto 1fr;
  gap: .5rem; align-items: start }
.scene p { margin: 0 0 0 .5rem }
.scene label { border: 1px solid var(--faint); border-radius: .3rem; padding: .1rem .7rem;
  cursor: pointer; user-select: none }
.scene label:not([for]) { opacity: .35; cursor: default }
.free { fill: var(--curve0); opacity: .45 }
.dead, .kept, .left, .live rect { fill: var(--filled); stroke: var(--paper) }
.live rect.root { stroke: var(--ink); stroke-width: 1.5 }
.left { opacity: 0 }
.live .runtime { filter: saturate(.45) contrast(.9) brightness(1.12) }
.pointers { fill: none; stroke: var(--ink); stroke-width: .7; opacity: 0; pointer-events: none }
.replay i { font-style: normal; padding: 0 .3rem; background: var(--marked) }
.replay i.garbage { background: var(--garbage) }
"""
# What each phase shows. `&` is the scene, while that phase is chosen.
_MARKED = "& .live rect { fill: var(--marked) }"
_MOVED = "& .live g { transform: var(--move) }"
_PHASE_STYLES = {
    "before": "& .pointers.from { opacity: .3 }",
    "mark": "& .live rect { fill: var(--marked); transition: fill .3s var(--wait) }"
    "& .pointers.from { opacity: .55 }"
    f"& .dead, & .kept {{ fill: var(--garbage); transition: fill .4s {_MARKING_SECONDS}s }}",
    "move": f"{_MARKED} {_MOVED} & .live g {{ transition: transform 1s var(--wait) }}"
    "& .dead, & .kept { fill: var(--garbage) } & .left { opacity: 1; fill: var(--garbage) }",
    "sweep": f"{_MARKED} {_MOVED} & .kept {{ fill: var(--garbage) }}"
    "& .dead, & .left { fill: var(--garbage); opacity: 0; transition: opacity 1s }"
    "& .pointers.to { opacity: .55; transition: opacity 1s }",
}


class _Grid:
    """Maps words to cells. No stretch between two of the `edges` takes more than a few."""

    def __init__(self, edges: Iterable[int], longest: int) -> None:
        self.edges = sorted(set(edges))
        self.cells = [0]
        self.shortened: list[Range] = []
        for start, end in pairwise(self.edges):
            is_long = end - start > longest
            self.cells.append(self.cells[-1] + (_SHORTENED if is_long else end - start))
            self.shortened += [(start, end)] * is_long

    def cell(self, edge: int) -> int:
        return self.cells[bisect_right(self.edges, edge) - 1]

    def span(self, start: int, end: int) -> Range:
        return self.cell(start), self.cell(end)


def replay_html(scenes: list[Scene]) -> str:
    garbage = list(_garbage(scenes))
    edges = [_edges(scene, *found) for scene, found in zip(scenes, garbage, strict=True)]
    steady = _Grid((edge for each in edges for edge in each), _LONGEST_RUN)
    phases = [
        (number, phase)
        for number, scene in enumerate(scenes)
        for phase in _PHASE_STYLES
        if phase != "move" or _moved(scene)
    ]
    buttons = [
        f'<input type="radio" name="replay" id="frame{frame}" class="{phase}"'
        f' title="Collection {number + 1}: {phase}"{" checked" * (frame == 0)}>'
        for frame, (number, phase) in enumerate(phases)
    ]
    rules = [
        f"#frame{frame}:checked ~ #scene{number} {{ display: block }}"
        f"#frame{frame}:checked ~ #scene{number} > .{phase} {{ display: grid }}"
        for frame, (number, phase) in enumerate(phases)
    ]
    rules += [
        style.replace("&", f".{phase}:checked ~ .scene") for phase, style in _PHASE_STYLES.items()
    ]
    drawn = []
    for number, scene in enumerate(scenes):
        is_steady = steady.cells[-1] <= _MAX_STEADY_CELLS
        grid = steady if is_steady else _Grid(edges[number], 3 * _SHORTENED)
        captions = _captions(scene, *garbage[number])
        steps = "".join(
            f'<div class="{phase}">{_button("Back", frame - 1, len(phases))}'
            f"{_button('Next', frame + 1, len(phases))}"
            f"<p><b>Collection {number + 1} of {len(scenes)}: {phase}.</b> {captions[phase]}</div>"
            for frame, (shown, phase) in enumerate(phases)
            if shown == number
        )
        picture = _picture(scene, grid, *garbage[number])
        drawn.append(f'<div class="scene" id="scene{number}">{steps}{picture}</div>')
    style = "<style>" + "\n".join(rules) + "</style>"
    return f'<div class="replay">{style}{"".join(buttons)}\n' + "\n".join(drawn) + "</div>"


def _button(text: str, frame: int, count: int) -> str:
    target = f' for="frame{frame}"' if 0 <= frame < count else ""
    return f"<label{target}>{text}</label>"


def _moved(scene: Scene) -> list[SceneObject]:
    return [each for each in scene.objects if each.before != each.after]


def _programs_own(scene: Scene) -> set[int]:
    """The objects that the program's variables lead to. The others are the runtime's."""
    own = {number for number, each in enumerate(scene.objects) if each.root}
    while more := {target for source, target in scene.pointers if source in own} - own:
        own |= more
    return own


def _without(ranges: Iterable[Range], holes: Iterable[Range]) -> list[Range]:
    holes, pieces = sorted(holes), []
    for start, end in ranges:
        for low, high in holes:
            if low < end and high > start:
                pieces.append((start, low))
                start = high
        pieces.append((start, end))
    return [(start, end) for start, end in pieces if start < end]


def _bytes_in(ranges: Iterable[Range]) -> int:
    return _WORD_BYTES * sum(end - start for start, end in ranges)


def _garbage(scenes: list[Scene]) -> Iterator[tuple[list[Range], list[Range]]]:
    """For each collection, the dead words that it frees, and those that it leaves."""
    survivors: list[Range] = []
    for scene in scenes:
        live = [(each.before, each.before + each.words) for each in scene.objects]
        after = [(each.after, each.after + each.words) for each in scene.objects]
        young = _without(scene.allocated, live)
        old = _without(survivors, live + scene.allocated)
        kept = [] if scene.is_full else _without(old, after)
        # A collector may promote its whole nursery in place, with the garbage.
        if not scene.is_full and scene.kept_bytes >= _bytes_in(live + kept + young):
            kept += _without(young, after)
        yield _without(young + old, kept), kept
        survivors = after + kept


def _edges(scene: Scene, dead: list[Range], kept: list[Range]) -> list[int]:
    ranges = [(at, at + each.words) for each in scene.objects for at in (each.before, each.after)]
    return [edge for each in [*ranges, *dead, *kept] for edge in each]


def _captions(scene: Scene, dead: list[Range], kept: list[Range]) -> dict[str, str]:
    def size(ranges: Iterable[Range]) -> str:
        return bytes_text(_bytes_in(ranges))

    live = size((0, each.words) for each in scene.objects)
    moved = _moved(scene)
    scope = "the whole heap" if scene.is_full else "only what is young"
    waiting = f" {size(kept)} of garbage waits for a later collection." if kept else ""
    return {
        "before": f"The program has allocated {size(scene.allocated)} more. This collection will"
        f" take {scope}. Variables point at the outlined objects, and the pale ones are the"
        " runtime's.",
        "mark": f"From the roots, pointers lead to {len(scene.objects):,} <i>live objects</i>, of"
        f' {live}. The other {size(dead + kept)} is <i class="garbage">garbage</i>.',
        "move": f"{len(moved):,} live objects are copied, and every pointer to them changes.",
        "sweep": f"{size(dead)} of garbage is free again"
        + (", and so are the places that objects left." if moved else ". No object has moved.")
        + waiting,
    }


def _corner(cell: int) -> tuple[int, int]:
    return cell % _COLUMNS * _CELL + 1, cell // _COLUMNS * _ROW + _ROW - _HEIGHT


def _pieces(count: int, *starts: int) -> Iterator[Range]:
    """Cuts `count` cells wherever they reach the end of a row, from any of the `starts`."""
    done = 0
    while done < count:
        length = min(count - done, *(_COLUMNS - (start + done) % _COLUMNS for start in starts))
        yield done, length
        done += length


def _rectangle(cell: int, length: int, css_class: str) -> str:
    x, y = _corner(cell)
    size = f'width="{length * _CELL}" height="{_HEIGHT}"'
    return f'<rect class="{css_class}" x="{x}" y="{y}" {size} rx="3"/>'


def _strip(span: Range, css_class: str) -> str:
    start, end = span
    pieces = _pieces(end - start, start)
    return "".join(_rectangle(start + done, length, css_class) for done, length in pieces)


def _text(cell: int, length: int, words: str) -> str:
    x, y = _corner(cell)
    fitting = words[: length * _CELL // 6]
    return f'<text x="{x + 2}" y="{y + _HEIGHT - 6}">{escape(printable(fitting))}</text>'


def _object(each: SceneObject, grid: _Grid, wait: float, is_own: bool) -> str:
    start, end = grid.span(each.before, each.before + each.words)
    target, target_end = grid.span(each.after, each.after + each.words)
    tip = f"{each.name}, {each.words * _WORD_BYTES} bytes"
    tip += f", held by {each.root}" if each.root else ""
    pieces = []
    for done, length in _pieces(min(end - start, target_end - target), start, target):
        (x, y), (to_x, to_y) = _corner(start + done), _corner(target + done)
        pieces.append(
            f'<g class="{"" if is_own else "runtime"}"'
            f' style="--move: translate({to_x - x}px, {to_y - y}px); --wait: {wait:.2f}s">'
            f"<title>{escape(printable(tip))}</title>"
            f"{_rectangle(start + done, length, 'root' if each.root else '')}"
            f"{_text(start, length, each.name) if is_own and not done else ''}</g>"
        )
    return "".join(pieces)


def _pointers(pointers: list[tuple[int, int]], cells: list[int], css_class: str) -> str:
    curves = []
    for source, target in pointers:
        (x, y), (to_x, to_y) = _corner(cells[source]), _corner(cells[target])
        bend = min(y, to_y) - (_ROW - _HEIGHT) * 1.5 if y == to_y else (y + to_y) // 2
        # It leaves from inside its source, and ends in a small square on the corner of its target.
        curves.append(f"M{x + 12} {y + 2}Q{(x + to_x) // 2 + 8} {bend} {to_x + 3} {to_y}h2v2h-2v-2")
    return f'<path class="pointers {css_class}" d="{"".join(curves)}"/>'


def _picture(scene: Scene, grid: _Grid, dead: list[Range], kept: list[Range]) -> str:
    objects = scene.objects
    left = [(each.before, each.before + each.words) for each in _moved(scene)]
    shapes = [_strip((0, grid.cells[-1]), "free")]
    for css_class, ranges in (("dead", dead), ("kept", kept), ("left", left)):
        shapes += [_strip(grid.span(*each), css_class) for each in ranges]
    own = _programs_own(scene)
    drawn = (
        _object(each, grid, _MARKING_SECONDS * order / len(objects), order in own)
        for order, each in enumerate(objects)
    )
    shapes.append(f'<g class="live">{"".join(drawn)}</g>')
    for start, end in grid.shortened:
        size = bytes_text((end - start) * _WORD_BYTES)
        done, length = max(_pieces(_SHORTENED, grid.cell(start)), key=lambda piece: piece[1])
        shapes.append(_text(grid.cell(start) + done + length - 4, 4, f"… {size} …"))
    pointers = [pointer for pointer in scene.pointers if pointer[0] in own]
    shapes.append(_pointers(pointers, [grid.cell(each.before) for each in objects], "from"))
    shapes.append(_pointers(pointers, [grid.cell(each.after) for each in objects], "to"))
    height = -(-grid.cells[-1] // _COLUMNS) * _ROW + 2
    opening = '<svg role="img" aria-label="The heap"'
    opening += f' viewBox="0 0 {_COLUMNS * _CELL + 2} {height}">'
    return f"{opening}{''.join(shapes)}</svg>"
