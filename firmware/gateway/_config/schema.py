"""Check an object's keys against a schema: words of the form `key:kind`, with `!` if required.

Messages name a key and never quote its value, which may be a password.
"""

from htmlparse_fields._compile.spelling import nearest

from .._system import const
from . import ConfigError

if False:
    from typing import Any

_LONGEST_SECONDS = const(7 * 24 * 3600)
_TYPES = {
    "text": (str, "text in quotes"),
    "flag": (bool, "true or false"),
    "count": (int, "a whole number from 0 to 65535, without quotes"),
    "seconds": ((int, float), "a number of seconds above 0 and up to a week, without quotes"),
    "number": ((int, float), "a number"),
    "list": (list, "a list in [ ]"),
    "object": (dict, "an object in { }"),
    "name": (str, "text of 1 to 64 printable characters, without / \\ + # or a space at an end"),
}


def check(given: "Any", schema: str, where: str) -> "dict[str, Any]":
    """A copy of `given` without its comment. A key that is null counts as absent."""
    if not isinstance(given, dict):
        raise ConfigError(where + ": must be an object in { }")
    kinds = dict(word.split(":") for word in schema.split())
    checked = {}
    for key, value in given.items():
        if key == "comment":
            continue
        if key not in kinds:
            raise ConfigError('%s: unknown key "%s"; %s' % (where, key, suggest(key, list(kinds))))
        if value is not None:
            options = kinds[key].rstrip("!").split("|")
            if not any(_is(kind, value) for kind in options):
                wanted = (
                    _TYPES[kind][1] if kind in _TYPES else '"%s"' % kind[1:] for kind in options
                )
                raise ConfigError('%s: "%s" must be %s' % (where, key, ", or ".join(wanted)))
            checked[key] = value
    for key, kind in kinds.items():
        if kind.endswith("!") and key not in checked:
            raise ConfigError('%s: "%s" is missing' % (where, key))
    return checked


def suggest(word: str, choices: "list[str]") -> str:
    meant = nearest(word, choices)
    if meant:
        return 'did you mean "%s"?' % meant
    return "choose from " + ", ".join(sorted(choices)) if choices else "none is available here"


def _is(kind: str, value: "Any") -> bool:
    if kind[0] == "=":
        return bool(value == kind[1:])
    if not isinstance(value, _TYPES[kind][0]) or isinstance(value, bool) != (kind == "flag"):  # type: ignore[arg-type]
        return False
    if kind == "count":
        return bool(0 <= value <= 65535)
    if kind == "seconds":
        return bool(0 < value <= _LONGEST_SECONDS)
    if kind == "name":
        plain = all(c not in "/\\+#" and c >= " " and not "\x7f" <= c <= "\x9f" for c in value)
        return plain and 0 < len(value) <= 64 and value == value.strip()
    return True
