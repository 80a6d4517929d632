"""Why a value that the browser shows may not be in the page."""

import re
from collections.abc import Iterator, Sequence

from htmlparse_http import HttpError, join_url
from htmlparse_mp import Limits

from ._selectors import HTML_TAGS
from ._survey import Survey
from ._wording import MEASURE

_REQUEST = re.compile(
    rb"""(?:\b(?:fetch|getJSON|get|post|load|ajax|WebSocket|EventSource)\s*\(
    | \.open\s*\(\s*["']\w+["']\s*, | \burl\s*[:=] | \blocation(?:\.href)?\s*= )
    \s*["']([^"'\s<>]*[./][^"'\s<>]*)["']""",
    re.VERBOSE,
)
_UNSEEN = r"[\s\xad\u200b]*"  # between two characters, with soft hyphens and zero-width spaces
_REFRESH = re.compile(r"""url\s*=\s*['"]?([^'"\s]+)""", re.IGNORECASE)
_SAVED_AFTER_SCRIPTS = re.compile(rb"<!-- saved from url=\(\d+\)")
_LOOKS_LIKE_SCRIPT = re.compile(rb"\s*(?:var|let|const)\s")
_WHOLE_ELEMENT = re.compile(rb"\s*<([\w:.-]+)[\s>].*</\1>\s*", re.DOTALL)


def reasons(survey: Survey, value: str) -> Iterator[str]:
    document = survey.document
    if not document.data.strip():
        yield "The page is empty."
        return
    if document.is_too_deep:
        yield f"A board stops reading where the nesting goes past limits.depth = {Limits().depth}."
    if document.damage and not value.isascii():
        yield f"Not all of it could be decoded: {document.damage}."
    if any(control.kind == "password" for control in survey.controls.all):
        yield (
            "The page asks for a password, so it may be the login page. Save the page from a"
            " browser that is logged in, or send its cookie with --header."
        )
    yield from near_misses((document.text, document.source), value)
    if any(map(str.isdigit, value)):
        yield "A reading may have changed since: try one that is steady, or a saved page."
    if survey.scripts.spans:
        yield "A script may work it out, or fetch it: see the Network tab of the browser's tools."


def hints_on_source(survey: Survey) -> Iterator[str]:
    page = survey.document.page
    if not page.script and _LOOKS_LIKE_SCRIPT.match(page.data):
        yield "This looks like JavaScript: with --script, its names can be used."
    root = None if survey.xml or page.script else _WHOLE_ELEMENT.fullmatch(page.data)
    if root and root[1].decode().lower() not in HTML_TAGS:
        yield "This looks like XML, but does not say so: give --xml, or <a/> is not taken as empty."
    if not page.url and _SAVED_AFTER_SCRIPTS.search(survey.document.data, 0, 2048):
        yield (
            "A browser saved this after running its scripts, so the device may send other markup."
            " Save it as HTML only, or give its URL."
        )


def near_misses(texts: Sequence[str], value: str) -> Iterator[str]:
    spellings = [(_UNSEEN.join(map(re.escape, "".join(value.split()))), "in other case or spacing")]
    if measure := MEASURE.match(value):
        number = measure["number"]
        digits = re.sub(r"\D", "", number)
        if number != value:
            spellings.append((re.escape(number), "without the unit"))
        if len(digits.strip("0")) > 1:
            spellings.append(("[.,]?".join(digits.lstrip("0")) + r"\d*", "with the same digits"))
        if number.isdecimal() and 255 < int(number[:20]):
            spellings.append((f"(?:0x)?0*{int(number[:20]):x}", "the same in hexadecimal"))
    for pattern, how in spellings:
        for text in texts:
            found = re.search(rf"(?<![\w.]){pattern}(?!\w)", text, re.IGNORECASE)
            if found and found[0] != value:
                yield f'The page has "{found[0]}", {how}: try that.'
                return


def loaded(survey: Survey) -> list[tuple[str, str]]:
    """What else the browser fetches for this page: each one's kind and address."""
    document = survey.document
    found = [
        (kind, node.attrs.get("src", ""))
        for tag, kind in (("frame", "frame"), ("iframe", "frame"), ("script", "script"))
        for node in document.by_tag[tag]
    ]
    for node in document.by_tag["meta"]:
        if node.attrs.get("http-equiv", "").lower() == "refresh":
            found += [("redirect", url) for url in _REFRESH.findall(node.attrs.get("content", ""))]
    for span in survey.scripts.spans:
        found += [("request", document.decode(u)) for u in _REQUEST.findall(document.data, *span)]
    base = document.page.url
    for node in document.by_tag["base"][:1]:
        base = _absolute(base, node.attrs.get("href", ""))
    return list(
        dict.fromkeys(
            (kind, _absolute(base, url.strip()))
            for kind, url in found
            if url.strip() and not url.startswith(("data:", "about:", "javascript:"))
        )
    )


def _absolute(base: str | None, url: str) -> str:
    try:
        return join_url(base, url) if base and "://" in base else url
    except HttpError:
        return url
