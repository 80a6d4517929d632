"""Take secrets out of the text of a request or a reply."""

import html
import json
import re
from collections.abc import Callable, Iterable
from urllib.parse import quote, quote_plus

HIDDEN = "HIDDEN"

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


def spellings(text: str) -> set[str]:
    """As it is, and after one or two escapes."""
    once = {spell(text) for spell in _SPELLINGS}
    return {spell(it) for it in once for spell in _SPELLINGS}


def hide_texts(text: str, secrets: Iterable[str]) -> str:
    # A short one is hidden only as a whole word, or nothing would be left to read.
    choices = [
        re.escape(it) if len(it) > 3 else rf"(?<![^\W_]){re.escape(it)}(?![^\W_])"
        for it in sorted(secrets, key=len, reverse=True)
        if it in text
    ]
    return re.sub("|".join(choices), HIDDEN, text) if choices else text


def hide_named(text: str, is_secret: Callable[[str, str], bool]) -> str:
    """In a query, a form, JSON, XML or a script. `is_secret` is given each name and value."""

    def unless_harmless(found: re.Match[str]) -> str:
        value = found[0][len(found[1]) :].strip()
        return found[1] + HIDDEN if value and is_secret(found["name"], value) else found[0]

    for pattern in _NAMED_VALUES:
        text = pattern.sub(unless_harmless, text)
    return text
