"""Hide what is known to be secret, and what is named or shaped like a secret."""

import html
import json
import re
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote, quote_plus

from ._page import body_text, outline_of
from ._recording import Exchange

HIDDEN = "HIDDEN"

_SHORTEST_TOKEN = 6  # a login also reads such things as "OK" and a number of rounds
_HARMLESS = {"time", "nonce", "digits", "literal", "or"}
_ESCAPES = {"raw", "url", "json", "in_json", "xml", "in_xml"}  # of which _SPELLINGS are the results
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    lambda text: quote(text, safe=""),
    quote_plus,
    lambda text: quote_plus(text, encoding="cp1252", errors="xmlcharrefreplace"),
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1].replace("/", "\\/"),
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    lambda text: re.sub("[&<>\"']", lambda it: f"&#{ord(it[0])};", text),
    html.escape,
)
_SECRET_NAME = re.compile(
    r"pass(?!word_?type)|pwd|^pw|pw$|psk|secret|token|key$|auth|session|(?<!s)sid$|csrf|signature"
    r"|cookie|^pin$",
    re.IGNORECASE,
)
_NAMED_VALUES = [  # in each, group 1 leads up to the value and has the name in it
    re.compile(pattern)
    for pattern in (
        r"""(["']?\b(?P<name>[\w.-]{1,64})["']?\s*[:=]\s*")(?:[^"\\]|\\.)+""",
        r"""(["']?\b(?P<name>[\w.-]{1,64})["']?\s*[:=]\s*')(?:[^'\\]|\\.)+""",
        r"""("(?P<name>[\w.-]{1,64})"\s*:\s*)\d+""",
        r"""(<(?P<name>[\w:.-]{1,64})(?: [^<>]*)?>(?:<!\[CDATA\[)?)[^<]+""",
        r"""((?:^|(?<=[?&;\s]))(?P<name>[\w%.\[\]-]{1,64})=)(?!["'])[^&\s]+""",
        r"""(name="(?P<name>[^"]{1,64})"\r\n\r\n)[^\r]+""",
    )
]
# Letters with digits between them, as in a random token and unlike a word or a model's name.
_RANDOM = re.compile(r"(?<![A-Za-z0-9+])[A-Za-z0-9+]{16,}")


class Secrets:
    def __init__(self, auth: Sequence[str] | None) -> None:
        self._texts: dict[str, None] = {}  # the latest last
        self._lasting = _spellings(auth[1]) if auth and auth[1] else set()
        self._names: set[str] = set()

    def add_token(self, value: object) -> None:
        text = value.decode(errors="replace") if isinstance(value, bytes) else value
        if isinstance(text, str) and len(text) >= _SHORTEST_TOKEN:
            self._add(text)

    def add_computed(self, function: str, value: object) -> None:
        if function not in _HARMLESS | _ESCAPES:
            self._add(value.decode(errors="replace") if isinstance(value, bytes) else str(value))

    def add_names_in(self, target: Any) -> None:
        """Those under which a request sends the password, in whatever charset its form has."""
        if isinstance(target, list | tuple) and isinstance(target[2], dict):
            pairs = target[2]["pairs"]
            self._names |= {name for name, template in pairs if "'password'" in repr(template)}

    def add_from(self, exchange: Exchange) -> None:
        if outline := outline_of(body_text(exchange)):
            for password in outline.passwords:
                self._add(password)

    def is_secret_name(self, name: str) -> bool:
        return name in self._names or bool(_SECRET_NAME.search(name))

    def hide(self, text: str) -> str:
        known = sorted(self._lasting.union(self._texts), key=len, reverse=True)
        # A short one is hidden only as a whole word, or nothing would be left to read.
        choices = [
            re.escape(it) if len(it) > 3 else rf"(?<![^\W_]){re.escape(it)}(?![^\W_])"
            for it in known
            if it in text
        ]
        if choices:
            text = re.sub("|".join(choices), HIDDEN, text)
        for pattern in _NAMED_VALUES:
            text = pattern.sub(self._unless_harmless, text)
        return _RANDOM.sub(_unless_a_word, text)

    def _unless_harmless(self, found: re.Match[str]) -> str:
        is_secret = self.is_secret_name(found["name"]) and found[0][len(found[1]) :].strip()
        return found[1] + HIDDEN if is_secret else found[0]

    def _add(self, text: str) -> None:
        for spelling in _spellings(text) if text else ():
            self._texts.pop(spelling, None)
            self._texts[spelling] = None
        while len(self._texts) > 1000:  # each request may have a new signature
            del self._texts[next(iter(self._texts))]


def _spellings(text: str) -> set[str]:
    """As it is, and after one or two escapes."""
    once = {spell(text) for spell in _SPELLINGS}
    return {spell(it) for it in once for spell in _SPELLINGS}


def _unless_a_word(found: re.Match[str]) -> str:
    return HIDDEN if len(re.findall(r"[A-Za-z]\d", found[0])) > 1 else found[0]
