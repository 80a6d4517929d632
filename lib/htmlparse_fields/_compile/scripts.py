"""Check the names of `js` fields, and spell them as the lexer's trail would."""

from htmlparse_core import SpecError
from htmlparse_core._viper import const

_NAME_BUCKETS = const(8)
_MAX_NAMES = const(256)
# The trail must hold a name, the token before it, and `= new Array` after it.
_MAX_SPELLING = const(101)


class ScriptNames:
    """`buckets` holds the lists that `find` in _engine/script_lexer.py searches."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self.buckets = [b"\0"] * _NAME_BUCKETS

    def add(self, name: str) -> int:
        """The number that the scanner gives for this name."""
        check_name(name)
        if name in self.names:
            return self.names.index(name)
        number = len(self.names)
        if number == _MAX_NAMES:
            raise SpecError(f"more than {_MAX_NAMES} js names: share them between two Extractors")
        self.names.append(name)
        for spelling in sorted(_spellings(name)):
            bucket = spelling[-1] % _NAME_BUCKETS
            entry = bytes((len(spelling),)) + spelling + bytes((number,))
            self.buckets[bucket] = self.buckets[bucket][:-1] + entry + b"\0"
        return number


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
