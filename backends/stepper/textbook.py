"""The functions of the Basis that `--open` can step into, as a textbook would define them.

Each has the meaning that the Basis specifies, with effects in the same order, and names no other
definition here.
"""

from __future__ import annotations

DEFINITIONS = {
    "List.@": "op @ ([], ys) = ys | op @ (x :: xs, ys) = x :: (xs @ ys)",
    "List.all": "all p [] = true | all p (x :: xs) = p x andalso all p xs",
    "List.app": "app f [] = () | app f (x :: xs) = (f x; app f xs)",
    "List.concat": "concat [] = [] | concat (xs :: rest) = xs @ concat rest",
    "List.exists": "exists p [] = false | exists p (x :: xs) = p x orelse exists p xs",
    "List.filter": """filter p [] = []
        | filter p (x :: xs) = if p x then x :: filter p xs else filter p xs""",
    "List.find": "find p [] = NONE | find p (x :: xs) = if p x then SOME x else find p xs",
    "List.foldl": "foldl f a [] = a | foldl f a (x :: xs) = foldl f (f (x, a)) xs",
    "List.foldr": "foldr f a [] = a | foldr f a (x :: xs) = f (x, foldr f a xs)",
    "List.length": "length [] = 0 | length (_ :: xs) = 1 + length xs",
    "List.map": "map f [] = [] | map f (x :: xs) = f x :: map f xs",
    "List.mapPartial": """mapPartial f [] = []
        | mapPartial f (x :: xs) =
            case f x of NONE => mapPartial f xs | SOME y => y :: mapPartial f xs""",
    "List.partition": """partition p [] = ([], [])
        | partition p (x :: xs) =
            if p x then let val (yes, no) = partition p xs in (x :: yes, no) end
            else let val (yes, no) = partition p xs in (yes, x :: no) end""",
    "List.rev": "rev xs = List.revAppend (xs, [])",
    "List.revAppend": """revAppend ([], ys) = ys
        | revAppend (x :: xs, ys) = revAppend (xs, x :: ys)""",
    "List.tabulate": """tabulate (n, f) =
        if n < 0 then raise Size
        else let fun from i = if i = n then [] else f i :: from (i + 1) in from 0 end""",
    "ListPair.map": """map f (x :: xs, y :: ys) = f (x, y) :: map f (xs, ys) | map f _ = []""",
    "ListPair.unzip": """unzip [] = ([], [])
        | unzip ((x, y) :: rest) = let val (xs, ys) = unzip rest in (x :: xs, y :: ys) end""",
    "ListPair.zip": "zip (x :: xs, y :: ys) = (x, y) :: zip (xs, ys) | zip _ = []",
    "Option.map": "map f NONE = NONE | map f (SOME x) = SOME (f x)",
    "Option.mapPartial": "mapPartial f NONE = NONE | mapPartial f (SOME x) = f x",
    "General.o": "op o (f, g) x = f (g x)",
}


def named_by(word: str) -> list[str]:
    """`map`, `List.map` and `List` all stand for `List.map`."""
    return [name for name in DEFINITIONS if word in (name, *name.split("."))]
