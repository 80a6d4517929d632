"""Compile text with `${variable}`, `${function:text}` and `${hook.function}` in it.

The result is the text itself if it has none, or else a tuple of parts: text, or (function,
argument), where a variable's function is "" and a hook's is "hook".
"""

from .._system import const
from . import ConfigError
from .schema import suggest

if False:
    from typing import Any

    Wanted = dict[str, str] | None

_FUNCTIONS = const("md5 sha256 base64 upper url json raw")
_DEEPEST = const(4)


def compile_template(text: str, known: "list[str]", hook: "Wanted", where: str) -> "Any":
    """`known` lists the variables that can have a value by now.

    `hook` is None if the device has none. It gains the functions that are named, each with `where`.
    """
    parts: "list[Any]" = []
    outer: "list[tuple[str, list[Any]]]" = []  # the functions that are open, and what preceded each
    literal = ""
    at = 0
    while at < len(text):
        if text.startswith("$${", at):
            literal += "${"
            at += 3
        elif text.startswith("${", at):
            parts.append(literal)
            literal = ""
            start = at = at + 2
            while at < len(text) and text[at] not in ":}":
                at += 1
            name, mark = text[start:at], text[at : at + 1]
            at += 1
            if mark == "}":
                parts.append(_variable(name, known, hook, where))
            elif mark and name not in _FUNCTIONS.split():
                advice = suggest(name, _FUNCTIONS.split())
                raise ConfigError('%s: unknown function "%s"; %s' % (where, name, advice))
            elif len(outer) == _DEEPEST:
                raise ConfigError("%s: functions nest more than %d deep" % (where, _DEEPEST))
            else:
                outer.append((name, parts))
                parts = []
        elif text[at] == "}" and outer:
            argument = _joined(parts, literal)
            name, parts = outer.pop()
            parts.append((name, argument))
            literal = ""
            at += 1
        else:
            literal += text[at]
            at += 1
    if outer:
        raise ConfigError(where + ': a "${" lacks its "}"; write "$${" for the text "${"')
    return _joined(parts, literal)


def _joined(parts: "list[Any]", literal: str) -> "Any":
    return tuple(part for part in parts + [literal] if part) if parts else literal


def _variable(name: str, known: "list[str]", hook: "Wanted", where: str) -> "tuple[Any, str]":
    source, _, member = name.partition(".")
    if source == "hook":
        if hook is None:
            raise ConfigError('%s: needs a "hook" with a function "%s"' % (where, member))
        hook.setdefault(member, where)
        return source, member
    if name in known or member and (source == "cookie" or source + "." in known):
        return "", name
    if name in ("user", "password"):
        raise ConfigError('%s: needs the device\'s "auth": ["user", "password"]' % where)
    raise ConfigError(
        '%s: no earlier field is named "%s"; %s' % (where, name, suggest(name, known))
    )
