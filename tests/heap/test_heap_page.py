"""Opens the page in Chromium, and has it report what it laid out."""

import html
import json
import re
from itertools import pairwise

import pytest

from gvm.heap.example import example_scenes
from support import COLLECTORS, gvm, page_in_browser

PROGRAM = """\
datatype item = None | Item of string * item
val kept = ref None
fun add n = kept := Item ("<script>document.title='x'</script>&" ^ Int.toString n, !kept)
fun fill n = (add n; fill (n + 1))
val () = fill 0
"""
# It shows the page in a desktop's width and in a phone's.
PROBE = """<!doctype html><meta charset="utf-8">
<iframe src="page.html" width="1100" height="800"></iframe>
<iframe src="page.html" width="380" height="800"></iframe>
<script>
function inspect(frame) {
  const view = frame.contentWindow, page = view.document;
  const all = selector => [...page.querySelectorAll(selector)];
  const width = element => element.getBoundingClientRect().width;
  const hidden = page.querySelector("details td");
  const wasShown = hidden.checkVisibility();
  page.querySelector("summary").click();
  return {
    title: page.title,
    text: page.body.innerText,
    headings: all("h2 > span").map(heading => heading.textContent),
    chartWidth: width(page.querySelector("svg.timeline")),
    curves: all("svg.timeline path").map(path => path.getBBox().height),
    colours: all("svg.timeline path").map(path => view.getComputedStyle(path).fill),
    bands: all("svg.bands path").slice(0, 2).map(path => path.getBBox().height),
    bars: all("section:nth-of-type(3) > table .bar div").map(width),
    unfolds: !wasShown && hidden.checkVisibility(),
    overflows: page.documentElement.scrollWidth > view.innerWidth,
    outside: view.performance.getEntriesByType("resource").length + page.scripts.length,
  };
}
const frameList = [...document.querySelectorAll("iframe")];
onload = () => document.title = JSON.stringify(frameList.map(inspect));
</script>"""


# It presses Next until the end of each page's replay, and says what each frame shows.
REPLAY_PROBE = """<!doctype html><meta charset="utf-8">
<iframe src="cheney.html" width="1100"></iframe><iframe src="mark-sweep.html" width="1100"></iframe>
<script>
function play(frame) {
  const view = frame.contentWindow, page = view.document, frames = [];
  const shown = selector => [...page.querySelectorAll(selector)].filter(e => e.checkVisibility());
  const style = element => view.getComputedStyle(element);
  for (let next = true; next; next && next.click()) {
    page.getAnimations().forEach(animation => animation.finish());
    const origin = shown(".scene svg")[0].getBoundingClientRect();
    const ring = shown(".live g").find(each => each.textContent.includes("held by keep"));
    const box = ring.querySelector("rect").getBoundingClientRect();
    frames.push({
      captions: shown(".scene p").map(caption => caption.innerText),
      fill: style(ring.querySelector("rect")).fill,
      place: [Math.round(box.x - origin.x), Math.round(box.y - origin.y)],
      garbage: shown(".dead").filter(each => style(each).opacity > 0).length,
    });
    next = shown("label[for]").find(label => label.textContent == "Next");
  }
  return frames;
}
onload = () => document.title = JSON.stringify([...document.querySelectorAll("iframe")].map(play));
</script>"""
SMALL = """\
val keep = List.tabulate (3, fn n => n + length (CommandLine.arguments ()))
fun round n = (print (Int.toString (length (List.tabulate (n, SOME)))); Gc.collect ())
val () = (round 10; round 20; print (Int.toString (hd keep + length keep)))
"""


def probe(folder, script=PROBE):
    (folder / "probe.html").write_text(script)
    page = page_in_browser(folder / "probe.html")
    return json.loads(html.unescape(re.search(r"<title>(.*)</title>", page)[1]))


def test_the_page_draws_its_charts_and_needs_nothing_else(tmp_path):
    (tmp_path / "<i>é.sml").write_text(PROGRAM)
    assert gvm("heap", "<i>é.sml", "--html=page.html", "--max-heap=4M", cwd=tmp_path).status == 3
    wide, narrow = probe(tmp_path)
    assert wide["chartWidth"] > 900 and 250 < narrow["chartWidth"] < 380
    for seen in (wide, narrow):
        assert seen["title"] == "Heap of <i>é.sml with generational"
        assert "The heap is full" in seen["text"] and "val kept" in seen["text"]
        assert PROGRAM.splitlines()[2] in seen["text"]
        assert seen["headings"] == [
            "Over time",
            "Live data by type",
            "Live at the peak, by constructor",
            "Live at the peak, by type",
            "What keeps it alive",
            "Live at the peak, by the line that allocated it",
            "Lines that allocate most",
            "Pauses",
            "Fragmentation",
            "Replay",
        ]
        heap, used, live = seen["curves"]
        assert 100 == heap >= used >= live > 80
        assert len(set(seen["colours"])) == 3
        assert seen["bands"][0] == 100
        strings, items = seen["bars"]  # 56 bytes and 16 for each item.
        assert 3 < strings / items < 4
        assert (seen["unfolds"], seen["overflows"], seen["outside"]) == (True, False, 0)


def test_the_replay_marks_copies_and_sweeps_one_collection_at_a_time(tmp_path):
    for name in ("cheney", "mark-sweep"):
        words = ["heap", "-", f"--gc={name}", f"--html={name}.html"]
        assert gvm(*words, stdin=SMALL, cwd=tmp_path).status == 0
    copied, swept = probe(tmp_path, REPLAY_PROBE)
    for frames, phases in ((copied, "before mark move sweep"), (swept, "before mark sweep")):
        titles = [caption.split(".")[0] for frame in frames for caption in frame["captions"]]
        assert titles == [f"Collection {n} of 2: {p}" for n in (1, 2) for p in phases.split()]
        before, mark, *_, sweep = frames[: len(frames) // 2]
        assert before["fill"] != mark["fill"] == sweep["fill"]
        assert before["garbage"] == mark["garbage"] > sweep["garbage"] == 0
        assert before["place"] == mark["place"]
        assert (mark["place"] == sweep["place"]) == (frames is swept)
        assert frames[len(frames) // 2]["place"] == sweep["place"]


@pytest.mark.parametrize("collector", COLLECTORS)
def test_any_collector_has_an_example_to_replay(collector):
    scenes = example_scenes(collector)
    assert len(scenes) >= 4 or (collector, scenes) == ("arena", [])
    for earlier, scene in pairwise(scenes):
        # Each live object either came through the last collection, or has been made since.
        kept = {each.after for each in earlier.objects}
        for each in scene.objects:
            assert each.before in kept or any(a <= each.before < b for a, b in scene.allocated)
        if collector == "cheney":  # From one half to the other.
            assert not kept & {each.after for each in scene.objects}
        assert {"tree", "recent"} <= {each.root for each in scene.objects}
