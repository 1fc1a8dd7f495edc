"""Prints the C that calls an imported function. The runtime checks and copies its arguments."""

from __future__ import annotations

from gvm.backends.c.spelling import string_literal
from gvm.backends.c.symbols import Symbols, argument_list
from gvm.frontend.foreign import INDIRECT, CType, parse_description

# C code cannot be made at run time, so each callback that C keeps needs a function made now.
KEPT_CALLBACKS = 64

_TYPES = {"v": "void", "d": "double", "?": "int32_t"}
_TYPES |= {"b": "int8_t", "h": "int16_t", "i": "int32_t"}
_TYPES |= {"B": "uint8_t", "H": "uint16_t", "I": "uint32_t"}


def import_text(description: bytes, name: str, symbols: Symbols) -> str:
    """Defines `name`, which is called as a primitive is."""
    symbol, function = parse_description(description)
    *parameters, result = function.parts
    definitions, before, after, args = [], [], [], []
    for at, parameter in enumerate(parameters):
        word, callback = f"words[{at}]", f"{name}_callback{at}"
        if parameter.letter not in "({":
            args.append(_from_word(parameter, word))
            continue
        first = symbols.module.variable_count
        count = KEPT_CALLBACKS if parameter.letter == "{" else 1
        symbols.module.variable_count += count
        definitions.append(_callbacks(parameter, callback, first, count, symbols))
        if parameter.letter == "{":
            before.append(f"static int used{at};")
            before.append(f"if (used{at} == {count}) return gvm_native_refuse(SIZE);")
            before.append(f"gvm_native_exchange(&variable({first} + used{at}), {word});")
            args.append(f"(int64_t){callback}[used{at}++]")
        else:
            before.append(f"gvm_native_exchange(&variable({first}), {word});")
            after.append(f"if (depth) gvm_native_exchange(&variable({first}), {word});")
            args.append(f"(int64_t){callback}[0]")
    prototype = ", ".join(map(_type, parameters[symbol == INDIRECT :]))
    prototype = f"{prototype} OR_MORE" if prototype else "void"
    if symbol == INDIRECT:
        before.insert(0, "if (U(words[0]) < 4096) return gvm_native_refuse(DOMAIN);")
        code = f"(({_type(result)} (*)({prototype})){args.pop(0)})"
    else:
        code, label = f"{name}_symbol", string_literal(symbol.encode())
        definitions.append(f"{_type(result)} {code}({prototype}) __asm__(C_NAME({label}));\n")
    call = f"{code}({', '.join(args)})"
    call = f"{call};" if result.letter == "v" else f"*result = {_to_word(result, call)};"
    if after:  # An outer call of the same import gets its closures back.
        before, after = ["static int depth;", *before, "depth++;"], ["depth--;", *after]
    body = [*before, "gvm_native_leave();", call, *after, "return gvm_native_return();"]
    signature = string_literal(function.text.encode())
    return "\n".join(
        [
            *definitions,
            f"static int {name}_call(void *rt, void *context, int64_t *words, int64_t *result) {{",
            *(f"    {line}" for line in body),
            "}\n",
            f"Value {name}(void *rt) {{",
            f"    return gvm_foreign_invoke(rt, {signature}, {name}_call, 0);",
            "}\n",
        ]
    )


def _callbacks(callback: CType, name: str, first: int, count: int, symbols: Symbols) -> str:
    """An array of C functions, of which each applies the closure in one variable."""
    *parameters, result = callback.parts
    prototype = ", ".join(f"{_type(each)} a{at}" for at, each in enumerate(parameters)) or "void"
    words = ", ".join(_to_word(each, f"a{at}") for at, each in enumerate(parameters)) or "0"
    args = argument_list(symbols.module.low.closures, ["argument", "closure"])
    lines = [
        f"static Value {name}_apply(Value argument, Value closure) {{",
        f"    return REENTER({symbols.closure_code('closure', 1)}({args}));",
        "}\n",
        f"static __attribute__((noinline)) int64_t {name}_answer(int at, const int64_t *words) {{",
        f"    const char *signature = {string_literal(callback.text.encode())};",
        f"    return gvm_native_answer(signature, words, &variable(at), {name}_apply);",
        "}\n",
    ]
    for at in range(count):
        answer = f"{name}_answer({first + at}, words)"
        answer = answer if result.letter == "v" else f"return {_from_word(result, answer)}"
        lines.append(
            f"static {_type(result)} {name}n{at}({prototype}) "
            f"{{ int64_t words[] = {{{words}}}; {answer}; }}"
        )
    members = ", ".join(f"{name}n{at}" for at in range(count))
    lines.append(f"static {_type(result)} (*const {name}[])({prototype}) = {{{members}}};\n")
    return "\n".join(lines)


def _type(kind: CType) -> str:
    return _TYPES.get(kind.letter, "int64_t")


def _from_word(kind: CType, word: str) -> str:
    return f"real_from_bits(U({word}))" if kind.letter == "d" else f"({_type(kind)}){word}"


def _to_word(kind: CType, value: str) -> str:
    return f"(int64_t)real_to_bits({value})" if kind.letter == "d" else value
