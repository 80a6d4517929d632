"""Set-up for the script reader: checks names, and spells them as the lexer's trail would."""

from htmlparse_core import SpecError
from htmlparse_core._viper import const

from ._field import Field
from ._js import Scripts
from ._program_spec import element
from ._script import Scanner

if False:
    from typing import Any

    from ._spec import Compiler, Make, Spec

# Shared constants, written by `make generate` from tools/tables/.
_LITERAL = const(3)

_NAME_BUCKETS = const(8)
_MAX_NAMES = const(256)
# The trail must hold a name, the token before it, and `= new Array` after it.
_MAX_SPELLING = const(101)


def js(compiler: "Compiler", spec: "Spec", make: "Make") -> "Any":
    engine, name = compiler.engine, spec["js"]
    check_name(name)
    engine.scripts = engine.scripts or Scripts(engine)
    names = compiler.pending.setdefault(_install, [])
    if name not in names:
        names.append(name)
        engine.scripts.fields.append([])
    field = make(Field)
    engine.scripts.fields[names.index(name)].append(field)
    compiler.program.add(element("script"), compiler.owner, engine.scripts.selected)
    compiler.sources.add(_LITERAL)
    return field


def _install(compiler: "Compiler") -> None:
    engine, scripts = compiler.engine, compiler.engine.scripts
    scripts.scanner = compile_scanner(compiler.pending[_install], scripts)
    engine.script = scripts.feed = scripts.scanner.feed
    engine.on_begin += (scripts.begin,)
    engine.on_charset += (scripts.charset_changed,)


def check_name(name: str) -> None:
    """Raise SpecError for a name that could never match."""
    if not isinstance(name, str) or not name.strip():
        problem = 'must be the name of a variable or key, such as "power", "a.x" or "t[0]"'
    elif "\n" in name or "\r" in name:
        problem = "has a line break: write the name on one line"
    elif name.rstrip().endswith("=") or (
        len(name.split()) == 2 and name.split()[0] in ("var", "let", "const")
    ):
        problem = 'must be the name alone, without "var" or "="'
    elif name[0] == name[-1] and name[0] in "\"'":
        problem = "must be the key without its quotes"
    elif len(name) == 1 and not _in_word(name):
        problem = "is only a mark: find its value with `between`"
    elif max(len(spelling) for spelling in _spellings(name)) > _MAX_SPELLING:
        problem = "is too long: use its last parts, or find its value with `between`"
    else:
        return
    raise SpecError(f"js name {name!r} {problem}")


def compile_scanner(names: "list[str]", sink: "Any") -> Scanner:
    if len(names) > _MAX_NAMES:
        raise SpecError(f"more than {_MAX_NAMES} js names: share them between two Extractors")
    buckets = [b"\0"] * _NAME_BUCKETS
    for index in range(len(names) - 1, -1, -1):
        check_name(names[index])
        for spelling in _spellings(names[index]):
            entry = bytes((len(spelling),)) + spelling + bytes((index,))
            buckets[spelling[-1] % _NAME_BUCKETS] = entry + buckets[spelling[-1] % _NAME_BUCKETS]
    return Scanner(tuple(buckets), sink)


def _spellings(name: str) -> "set[bytes]":
    """Any name may be a quoted key, and some are also the target of an assignment."""
    return {("\n" + "\n".join(tokens)).encode() for tokens in ([name], _path(name) or [name])}


def _path(name: str) -> "list[str] | None":
    """The tokens of `a.b[0]["c"]`, or None if the name is no such path."""
    tokens: list[str] = []
    shape = ""  # the tokens again, with "w" for a word and "s" for a string
    rest = name.strip()
    while rest:
        length = 1
        if rest[0] in "\"'":
            length = rest.find(rest[0], 1) + 1
            if not length:
                return None
            tokens.append(rest[1 : length - 1] + "\r")
            shape += "s"
        else:
            while _in_word(rest[0]) and length < len(rest) and _in_word(rest[length]):
                length += 1
            tokens.append(rest[:length])
            shape += "w" if _in_word(rest[0]) else rest[0]
        rest = rest[length:].lstrip()
    for step in ".w", "[w]", "[s]":
        shape = shape.replace(step, "+")
    return tokens if shape.rstrip("+") == "w" else None


def _in_word(character: str) -> bool:
    return character > "\x7f" or character in "_$" or character.isalpha() or character.isdigit()
