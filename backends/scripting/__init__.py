"""The Lua, LuaJIT and JavaScript back ends. Each of the three is a *host*.

    closed IR -> context (shapes, splitting, calls) -> lowering -> a host's syntax -> linking

A function that raises an exception stores it in `thrown` and returns nothing, so a handler is
only a label. A *deep* function is one that may recurse without limit or force a suspension. Its
first parameter, `d`, is how many words of the host's stack are left.
"""
