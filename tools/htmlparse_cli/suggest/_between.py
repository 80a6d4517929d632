"""`between` fields, for a value that only the source holds: in a call, or in written markup."""

import re
from collections.abc import Iterator

from .._json_tree import FLAGS, STRING
from ._anchors import Anchors
from ._candidate import SOURCE, Anchor, Candidate, narrowed
from ._cuts import cuts
from ._document import Document
from ._wording import doubt

_WINDOW = 300
_OPEN_CALL = re.compile(
    rb"""(?: (?<![\w$]) (?:[\w$]+\ ?=\ ?)? [\w$]+\(    # f(  or  x = f(
    | \(["'][-\#\w]+["']\)\.\w+\(                  # ('#x').text(
    | (?:<\w+>)?<!\[CDATA\[ | \[(?:\s*\[)* )
    (?P<first> \s*(?:"[^"\n]*"|'[^'\n]*')\s*, )? [^()\[\]<>;]*\Z""",
    re.VERBOSE,
)
_KEY = re.compile(rb"""(?<![\w\x80-\xff])[A-Za-z\x80-\xff][\w\x80-\xff]*["']? ?[:=]["' ]?""")
_OPENER = re.compile(rb"""(?:<\w+>|[>"'\n(\[,=])(?=[^>"'\n(\[,=]*\Z)""")
_CLOSER = re.compile(rb"""</\w+>|-->|[<"'\r\n,;)\]}|\\]""")
# In a text, a comma or a semicolon may come to be part of a number: 1,200 or &minus;5.
_TEXT_OPENER = re.compile(rb"""(?:<\w+>|[>"'\n])(?=[^>"'\n]*\Z)""")
_TEXT_CLOSER = re.compile(rb"""</\w+>|-->|[<"'\r\n|\\]""")
_STRINGS = re.compile(STRING, FLAGS)
_WORDS = re.compile(
    rb"""(?<=[>"'])\s*([A-Za-z][^<>"'\n=;()]{2,40}?)\s*(?=[<"'])|\b([A-Za-z]\w+)\s*[=(]"""
)
_IN_TAG = re.compile(rb"<[^<>]*\Z")


class Between:
    def __init__(self, document: Document, anchors: Anchors) -> None:
        self._document = document
        self._anchors = anchors
        self._matches: dict[tuple[bytes, bytes], list[int]] = {}

    def candidates(self, start: int, end: int, is_text: bool = False) -> Iterator[Candidate]:
        """`is_text` if it is an element's text. Otherwise quotes tell text from code."""
        data, decode = self._document.data, self._document.decode
        line = data[max(0, start - _WINDOW) : start].rpartition(b"\n")[2]
        is_text = is_text or bool(re.search(rb"[\"']", _STRINGS.sub(b"", line)))
        anchors = list(self._words_before(start))
        for opener, first, closers, risk in self._openings(start, is_text):
            found = (c for c in closers.finditer(data, end, end + _WINDOW))
            closer = next((c for c in found if c[0] not in data[first:end]), None)
            if not closer:
                continue
            text = decode(data[first : closer.start()])
            offset = len(decode(data[first:start]))
            locator = Candidate({"between": [decode(opener), decode(closer[0])]}, SOURCE + risk)
            matches = self._offsets(opener, closer[0])
            at = first - len(opener)
            span = offset, offset + len(decode(data[start:end]))
            for cut in cuts(text, *span, has_references=is_text)[:1]:
                for way in narrowed(locator, matches, at, anchors, by_name=not risk):
                    yield way.plus(*cut)

    def _openings(
        self, start: int, is_text: bool
    ) -> Iterator[tuple[bytes, int, re.Pattern[bytes], float]]:
        """Each opener, where it ends, what may close it, and its risk: none if it is a name."""
        data = self._document.data
        window = max(0, start - _WINDOW)
        openers, closers = (_TEXT_OPENER, _TEXT_CLOSER) if is_text else (_OPENER, _CLOSER)
        if call := _OPEN_CALL.search(data, window, start):
            is_array = call[0].startswith((b"[", b"<"))
            first = data.rindex(b"[" if is_array else b"(", call.start(), start) + 1
            name = self._document.decode(call["first"] or b"").strip("\"', \r\n")
            if doubt(name) is not None:
                first = call.end("first")
            opener = data[call.start() : first]
            yield (
                opener,
                first,
                re.compile(rb"\]" if is_array else rb"\)"),
                0.3 * opener.startswith(b"["),
            )
        keys = list(_KEY.finditer(data, max(0, start - 60), start))
        if keys and not re.search(rb"[<>\[(\n]", data[keys[-1].end() : start]):
            yield keys[-1][0], keys[-1].end(), closers, 0
        if mark := openers.search(data, window, start):
            yield mark[0], mark.end(), closers, 0.3

    def _words_before(self, start: int) -> Iterator[Anchor]:
        data = self._document.data
        window = max(0, start - _WINDOW)
        for distance, found in enumerate(reversed(list(_WORDS.finditer(data, window, start)))):
            group = found.lastindex or 0
            text = self._document.decode(found[group])
            is_last = data.find(found[group], found.end(group)) < 0 or text.endswith(":")
            if (
                is_last
                and doubt(text) == 0
                and not _IN_TAG.search(data, window, found.start(group))
            ):
                risk = distance / 50 + 0.3 * (not text.endswith(":"))
                yield from self._anchors.after(found[group], *found.span(group), risk)

    def _offsets(self, opener: bytes, closer: bytes) -> list[int]:
        if (opener, closer) not in self._matches:
            data = self._document.data
            offsets = self._matches[opener, closer] = []
            at = data.find(opener)
            while at >= 0 and (end := data.find(closer, at + len(opener))) >= 0:
                offsets.append(at)
                at = data.find(opener, end + len(closer))
        return self._matches[opener, closer]
