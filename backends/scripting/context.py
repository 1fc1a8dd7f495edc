"""Runs the passes that come before lowering, and keeps what they find of the whole program."""

from __future__ import annotations

import re

from gvm.backends.scripting.calls import Behaviours
from gvm.backends.scripting.host import Host
from gvm.backends.scripting.laziness import mark_forcing
from gvm.backends.scripting.moduli import REDUCED_PRODUCT, note_moduli
from gvm.backends.scripting.places import RaiseSites
from gvm.backends.scripting.shapes import Shaper
from gvm.backends.scripting.splitting import Splitter
from gvm.backends.scripting.truncation import truncated_words
from gvm.backends.scripting.walking import all_functions, all_lets
from gvm.ir.nodes import APPLY, PRIMITIVE, Function, Program, Var


class Context:
    """Takes the units of one program, and changes them."""

    def __init__(self, host: Host, units: list[Program], places: RaiseSites) -> None:
        self.host = host
        self.places = places
        lets = all_lets(units)
        shaper = Shaper(all_functions(units))
        shaper.reshape()
        forcing = [function for function in shaper.functions if mark_forcing(function)]
        splitter = Splitter(bool(forcing))
        self.truncated: set[Var] = set()
        for function in shaper.functions:
            if REDUCED_PRODUCT in host.definitions:
                note_moduli(function)
            self.truncated |= truncated_words(function)
            splitter.add(function)
        self.functions, self.slots, self.frame = splitter.functions, splitter.slots, splitter.frame
        entries = list(shaper.entries.values())
        sizes = {function: splitter.frame_size(function) for function in self.functions}
        self.behaviours = Behaviours(sizes, entries, host.has_tail_calls).of
        self.entries = set(entries)
        # Whether a closure is ever given two arguments.
        self.passes_pairs = any(let.op == APPLY and len(let.args) == 3 for let in lets)
        primitives = [let for let in lets if let.op == PRIMITIVE]
        self.has_writable_strings = any(let.name == "unsafe_string_new" for let in primitives)
        own_errors = {let.var for let in primitives if let.name == "os_error"}
        self.shows_only_own_errors = all(
            let.args[0] in own_errors for let in primitives if let.name == "os_error_message"
        )
        self._names: dict[Function, str] = {}

    def name(self, function: Function) -> str:
        """Of the source's name, only letters and digits remain: enough to read a profile by."""
        if function not in self._names:
            hint = re.sub("[^A-Za-z0-9]", "", function.var.name)[:20]
            self._names[function] = f"f{len(self._names)}{hint and '_'}{hint}"
        return self._names[function]

    def takes_depth(self, function: Function) -> bool:
        return function in self.entries or self.behaviours[function].is_deep
