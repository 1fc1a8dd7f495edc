"""The targets that write a script: Lua, LuaJIT and JavaScript."""

from __future__ import annotations

import os

from gvm.backends.target import BuildFailure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gvm.backends.settings import Settings
    from gvm.backends.target import ClosedProgram

# The commands to look for, and the package that has one.
_INTERPRETERS = {
    "lua": (("lua5.4", "lua", "lua5.3"), "lua5.4"),
    "luajit": (("luajit",), "luajit"),
    "js": (("node", "nodejs"), "nodejs"),
}
_DECLARATION_SUFFIXES = {".mjs": ".d.mts", ".js": ".d.ts"}


def write(
    program: ClosedProgram, settings: Settings, path: str, tell: Callable[[str], None]
) -> str | None:
    from gvm.backends.scripting.script import make_script

    text, warnings = make_script(program, settings)
    program.warnings += warnings
    with open(path, "w", encoding="ascii") as file:
        file.write(text)
    if settings.backend != "js" or program.exports is None:
        return None
    if suffix := _DECLARATION_SUFFIXES.get(os.path.splitext(path)[1]):
        from gvm.backends.scripting.typescript import declarations

        program.companions[suffix] = declarations(program.exports)
    if not path.endswith(".mjs"):
        return (
            'Node needs the suffix .mjs, or "type": "module" in package.json, to see an ES module'
        )
    return None


def cache_key(settings: Settings) -> tuple[object, ...]:
    return (settings.max_heap, settings.max_stack)


def invocation(path: str, settings: Settings) -> tuple[list[str], dict[str, str]]:
    names, package = _INTERPRETERS[settings.backend]
    folders = os.get_exec_path()
    for command in (os.path.join(folder, name) for name in names for folder in folders):
        if os.path.isfile(command) and os.access(command, os.X_OK):
            variables = {"GVM_PROGRAM_NAME": os.fsdecode(settings.program_name)}
            return [command, path], variables
    raise BuildFailure(
        f"--backend={settings.backend} needs `{names[0]}`, which is not on the PATH; "
        f"install it, as with `apt install {package}`"
    )
