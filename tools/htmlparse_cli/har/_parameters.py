"""The named values that a request sends: in its query, or as a form, JSON or XML."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote_plus

_PAIRS = re.compile(r"[^\s=&{<\[][^\s=&]*=[^\n]*\n?")
_PART = re.compile(r'; name="([^"]*)"[^\n]*\n(?:[^\r\n]+\r?\n)*\r?\n(.*?)\r?\n--', re.DOTALL)
_ELEMENT = re.compile(r"<(?:[\w.-]+:)?([\w.-]+)([^<>]*)>([^<]*)")
_ATTRIBUTE = re.compile(r"""\s(?!xmlns|\w+:)([\w.-]+)\s*=\s*["']([^"']*)""")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_TIME_OR_DICE = re.compile(r"[12]\d{9}(?:\d{3})?|0\.\d{8,}|\w{3} \w{3} \d\d \d{4} [\d:]{8} GMT.*")
_AGAINST_CACHES = re.compile(r"_|rnd|rand(?:om)?|no_?cache|cache_?bust(?:er)?", re.IGNORECASE)
_DEEPEST = 32


class Parameter(NamedTuple):
    name: str  # "" for a query or a body that is only a value
    value: str
    within: tuple[str, ...] = ()  # the names of the JSON objects around it

    @property
    def defeats_caches(self) -> bool:
        """It only makes each request differ from the last."""
        is_nameless = len(self.name) < 3 or self.name.lower() in ("time", "timestamp")
        return bool(
            _AGAINST_CACHES.fullmatch(self.name)
            or is_nameless
            and _TIME_OR_DICE.fullmatch(self.value)
        )


def words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def in_query(query: str) -> list[Parameter]:
    return [one_in_query(piece) for piece in query.split("&") if piece]


def one_in_query(piece: str) -> Parameter:
    name, equals, value = piece.partition("=")
    is_padded_base64 = len(name) > 15 and not value.strip("=")
    if not equals or is_padded_base64:
        return Parameter("", unquote_plus(piece.replace("+", "%2B")))
    return Parameter(unquote_plus(name), unquote_plus(value))


def is_form(body: str) -> bool:
    return bool(_PAIRS.fullmatch(body))


def is_multipart(body: str) -> bool:
    return body.startswith("--") and "form-data" in body


def as_json(body: str) -> Any:
    """None unless it is an object or an array."""
    try:
        return json.loads(body) if body.lstrip()[:1] in ("{", "[") else None
    except (ValueError, RecursionError):
        return None


def in_body(body: str) -> list[Parameter]:
    if (document := as_json(body)) is not None:
        return list(leaves(document))
    if is_multipart(body):
        return [Parameter(*part) for part in _PART.findall(body)]
    if body.lstrip().startswith("<"):
        return list(_in_xml(body))
    return in_query(body.strip()) if is_form(body) else [Parameter("", body)] * bool(body)


def unpacked(parameter: Parameter) -> Iterable[Parameter]:
    document = as_json(parameter.value)
    return leaves(document, (*parameter.within, parameter.name)) if document else [parameter]


def leaves(value: Any, path: tuple[str, ...] = ()) -> Iterator[Parameter]:
    if isinstance(value, dict) and value and len(path) < _DEEPEST:
        for name, member in value.items():
            yield from leaves(member, (*path, name))
    elif isinstance(value, list) and value and len(path) < _DEEPEST:
        for item in value:
            yield from leaves(item, (*path, "") if isinstance(item, list) else path)
    else:
        is_empty = value is None or value in ({}, [])
        text = value if isinstance(value, str) else "" if is_empty else json.dumps(value)
        yield Parameter(path[-1] if path else "", text, path[:-1])


def _in_xml(body: str) -> Iterator[Parameter]:
    for name, attributes, text in _ELEMENT.findall(body):
        yield Parameter(name, text.strip())
        yield from (Parameter(key, it, (name,)) for key, it in _ATTRIBUTE.findall(attributes))
