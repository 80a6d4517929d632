"""Hide what is known to be secret, and what is named or shaped like a secret."""

import re
from collections.abc import Sequence
from typing import Any

from ..._hiding import HIDDEN, hide_named, hide_texts, spellings
from ._page import body_text, outline_of
from ._recording import Exchange

_SHORTEST_TOKEN = 6  # a login also reads such things as "OK" and a number of rounds
_HARMLESS = {"time", "nonce", "digits", "literal", "or"}
_ESCAPES = {"raw", "url", "json", "in_json", "xml", "in_xml"}  # whose results `spellings` knows
_SECRET_NAME = re.compile(
    r"pass(?!word_?type)|pwd|^pw|pw$|psk|secret|token|key$|auth|session|(?<!s)sid$|csrf|signature"
    r"|cookie|^pin$",
    re.IGNORECASE,
)
# Letters with digits between them, as in a random token and unlike a word or a model's name.
_RANDOM = re.compile(r"(?<![A-Za-z0-9+])[A-Za-z0-9+]{16,}")


class Secrets:
    def __init__(self, auth: Sequence[str] | None) -> None:
        self._texts: dict[str, None] = {}  # the latest last
        self._lasting = spellings(auth[1]) if auth and auth[1] else set()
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
        text = hide_texts(text, self._lasting.union(self._texts))
        text = hide_named(text, lambda name, _: self.is_secret_name(name))
        return _RANDOM.sub(_unless_a_word, text)

    def _add(self, text: str) -> None:
        for spelling in spellings(text) if text else ():
            self._texts.pop(spelling, None)
            self._texts[spelling] = None
        while len(self._texts) > 1000:  # each request may have a new signature
            del self._texts[next(iter(self._texts))]


def _unless_a_word(found: re.Match[str]) -> str:
    return HIDDEN if len(re.findall(r"[A-Za-z]\d", found[0])) > 1 else found[0]
