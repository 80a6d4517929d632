"""Compile text with `${variable}`, `${function:text}` and `${hook.function}` in it.

The result is the text itself if it has none, or else a tuple of parts. A part is text, or:

    ("", name)                        a variable
    (function, template)              one of _BASIC, which _device/requests.py has
    ("call", [function, *templates])  one of _FURTHER, which _device/functions.py has
    ("hook", [function, *templates])
    ("or", templates)                 the first that has a value; a None gives no value
"""

from .._system import const
from . import ConfigError
from .schema import suggest

if False:
    from typing import Any

    Wanted = dict[str, str] | None
    # What a device's requests need of the gateway: lists, under the keys that `note` is given.
    Needs = dict[str, list[Any]]

_BASIC = const("md5 sha1 sha256 base64 upper lower url xml json raw")
_FURTHER = const("""
    hmac_md5 hmac_sha1 hmac_sha256 pbkdf2_sha1 pbkdf2_sha256
    hex unhex unbase64 utf16 time nonce digits literal
""")
_DEEPEST = const(4)
_LONGEST_CHAIN = const(4)  # of named values, each of which uses the next
_LONGEST_NONCE = const(128)
_PBKDF2_MOST = (300_000, 64)  # rounds and bytes


class NotReadYet(ConfigError):
    """The variable is a field of a later request of the login."""


def note(needs: "Needs", key: str, item: object) -> None:
    if item not in needs.setdefault(key, []):
        needs[key].append(item)


class Scope:
    """What the templates of one request can use."""

    uses_header = False

    def __init__(
        self, known: "list[str]", later: "list[str]", hook: "Wanted", needs: "Needs"
    ) -> None:
        """`known` lists the variables that can have a value by now.

        `hook` is None if the device has none. It gains the functions that are named, with where.
        """
        self._known, self._later, self._hook, self._needs = known, later, hook, needs
        self.lets: "dict[str, tuple[str, str]]" = {}  # each named value's text, and where that is
        self.computed: "list[list[Any]]" = []  # those in use, each after those that it uses
        self._chain: "list[str]" = []

    def compile(self, text: str, where: str) -> "Any":
        parts: "list[Any]" = []
        # The functions that are open: a name, what preceded it, and its arguments so far.
        outer: "list[tuple[str, list[Any], list[Any]]]" = []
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
                    parts.append(self._variable(name, where))
                elif len(outer) == _DEEPEST:
                    message = '%s: functions nest more than %d deep; name a part in "let"'
                    raise ConfigError(message % (where, _DEEPEST))
                else:
                    outer.append((name, parts, []))
                    parts = []
            elif text[at] == "}" and outer:
                last = _joined(parts, literal)
                name, parts, arguments = outer.pop()
                parts.append(self._function(name, arguments + [last], where))
                literal = ""
                at += 1
            elif text[at] == "," and outer and _takes_another(outer[-1][0], len(outer[-1][2])):
                outer[-1][2].append(_joined(parts, literal))
                parts, literal = [], ""
                at += 1
            else:
                literal += text[at]
                at += 1
        if outer:
            raise ConfigError(where + ': a "${" lacks its "}"; write "$${" for the text "${"')
        return _joined(parts, literal)

    def use(self, name: str) -> None:
        """See to it that this one of `lets` is computed."""
        if any(name == it[0] for it in self.computed):
            return
        text, where = self.lets[name]
        if name in self._chain:
            raise ConfigError(where + ": this value needs itself")
        if len(self._chain) == _LONGEST_CHAIN:
            raise ConfigError("%s: named values nest more than %d deep" % (where, _LONGEST_CHAIN))
        self._chain.append(name)
        try:
            template = self.compile(text, where)
        finally:
            self._chain.pop()
        self.computed.append([name, template])

    def _variable(self, name: str, where: str) -> "tuple[str, Any]":
        source, _, member = name.partition(".")
        if source == "hook":
            return self._function("hook." + member, [], where)
        if name in self.lets:
            self.use(name)
            return "", name
        if name in self._known or member and (source == "cookie" or source + "." in self._known):
            return "", name
        if source == "header" and member:
            self.uses_header = True
            note(self._needs, "headers", header_name(member, where))
            note(self._needs, "variables", member.lower())
            return "", name.lower()
        if name in ("user", "password"):
            raise ConfigError('%s: needs the device\'s "auth": ["user", "password"]' % where)
        if name in ("time", "nonce") and name not in self._later:
            advice = "for the function, write ${time:s}, ${time:ms} or ${nonce:16}"
        else:
            advice = suggest(name, self._known + list(self.lets))
        message = '%s: no earlier field is named "%s"; %s' % (where, name, advice)
        raise NotReadYet(message) if name in self._later else ConfigError(message)

    def _function(self, name: str, arguments: "list[Any]", where: str) -> "tuple[str, Any]":
        if name.startswith("hook."):
            if self._hook is None:
                raise ConfigError('%s: needs a "hook" with a function "%s"' % (where, name[5:]))
            self._hook.setdefault(name[5:], where)
            return "hook", [name[5:]] + arguments
        if name == "or":
            return name, arguments
        if name in _BASIC.split():
            return name, arguments[0]
        if name not in _FURTHER.split():
            advice = suggest(name, (_BASIC + _FURTHER + "or").split())
            raise ConfigError('%s: unknown function "%s"; %s' % (where, name, advice))
        if usage := _misuse(name, arguments):
            raise ConfigError("%s: write ${%s:%s" % (where, name, usage))
        note(self._needs, "functions", name)
        if name.startswith("pbkdf2"):
            note(self._needs, "pbkdf2", [name] + arguments)
        return "call", [name] + arguments


def header_name(name: object, where: str) -> str:
    """In lower case."""
    if (
        not isinstance(name, str)
        or not name
        or not all(" " < c < "\x7f" and c != ":" for c in name)
    ):
        raise ConfigError(where + ': a header\'s name is one word, such as "X-Token"')
    return name.lower()


def _takes_another(name: str, commas: int) -> bool:
    """In the last argument that a function has, a comma is text."""
    if name.startswith("hmac"):
        return not commas
    return name == "or" or name.startswith("pbkdf2") or name.startswith("hook.")


def _misuse(name: str, arguments: "list[Any]") -> "str | None":
    """The rest of the right way to write it, if it is written wrongly."""
    first = arguments[0]
    if name.startswith("hmac") and len(arguments) != 2:
        return "KEY,TEXT}"
    if name.startswith("pbkdf2"):
        numbers = [it for it in zip(arguments[2:], _PBKDF2_MOST) if isinstance(it[0], str)]
        if len(arguments) not in (3, 4) or not all(_is_count(*it) for it in numbers):
            usage = "PASSWORD,SALT,ROUNDS} with 1 to %d rounds, and if need be ,BYTES up to %d"
            return usage % _PBKDF2_MOST
    if name == "time" and first not in ("s", "ms"):
        return "s} or ${time:ms}"
    if name in ("nonce", "digits") and not _is_count(first, _LONGEST_NONCE):
        return "LENGTH}, with a length from 1 to %d" % _LONGEST_NONCE
    return None


def _is_count(template: "Any", most: int) -> bool:
    text = template.strip() if isinstance(template, str) else ""
    return 0 < len(text) < 10 and not text.strip("0123456789") and 0 < int(text) <= most


def _joined(parts: "list[Any]", literal: str) -> "Any":
    return tuple(part for part in parts + [literal] if part) if parts else literal
