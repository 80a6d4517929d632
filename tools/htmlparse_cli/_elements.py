"""Collect the attributes and text of every element of one name, and the doctype."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from htmlparse_mp import Parser

from ._errors import UserError
from ._parsing import (
    BLOCKS,
    CODE,
    LONGEST_NAME,
    VERBATIM,
    folded,
    generous_limits,
    room_for_any_value,
)
from ._transcode import Transcoder

FORMATTING = frozenset("a b big code em font i nobr s small strike strong tt u".split())


@dataclass(slots=True)
class _Match:
    attributes: tuple[tuple[str, str], ...]
    start: int  # in the text of all matches
    end: int = 0


class Elements:
    """Nested matches share one copy of their text, so memory grows only with the page."""

    def __init__(
        self, tag: str, wanted: list[str], transcoder: Transcoder, page: bytes, xml: bool
    ) -> None:
        self._is_html = not xml
        self._tag = tag
        self._wanted = wanted
        self._transcoder = transcoder
        self._matches: list[_Match] = []
        self._open: list[_Match] = []
        self._to_reopen: list[_Match] = []
        self._text = bytearray()
        self._after_edge = False
        self._hidden = 0  # how many scripts and styles are open
        limits = generous_limits(room_for_any_value(page))
        self._parser = Parser(self._start, self._end, self._add, limits=limits, xml=xml)

    def read(self, chunks: Iterable[bytes]) -> None:
        for chunk in chunks:
            self._parser.feed(chunk)
        self._parser.close()
        self._transcoder.text(self._text)  # to learn of damage before anything is written

    def __iter__(self) -> Iterator[dict[str, str]]:
        for match in self._matches:
            entry = {"@text" if key == "text" else key: value for key, value in match.attributes}
            text = self._transcoder.text(self._text[match.start : match.end])
            is_verbatim = self._is_html and self._tag in VERBATIM
            yield entry | {"text": text if is_verbatim else folded(text)}

    def _start(self, written: bytes, attributes: Any) -> None:
        name = written.decode(errors="replace")
        self._pass_edge(name, 1)
        if name != self._tag:
            return
        if self._parser.truncated:
            raise UserError(
                f"the tag at byte {self._parser.start} has a name of over {LONGEST_NAME} bytes,"
                " or too many attributes"
            )
        if self._parser.implied and self._to_reopen:
            pairs = self._to_reopen.pop().attributes
        else:
            pairs = self._attributes(attributes)
        self._open.append(_Match(pairs, len(self._text)))
        self._matches.append(self._open[-1])

    def _attributes(self, attributes: Any) -> tuple[tuple[str, str], ...]:
        text = self._transcoder.text
        if self._wanted:
            names = ((name, name.encode(errors="replace")) for name in self._wanted)
            return tuple((name, text(attributes.get(key, b""))) for name, key in names)
        return tuple((text(name), text(value)) for name, value in attributes.items())

    def _end(self, written: bytes) -> None:
        name = written.decode(errors="replace")
        if name == self._tag:
            match = self._open.pop()
            match.end = len(self._text)
            if self._is_html and name in FORMATTING and self._parser.implied:
                self._to_reopen.append(match)  # a browser's copy of it has the same attributes
        self._pass_edge(name, -1)

    def _pass_edge(self, name: str, step: int) -> None:
        if not self._is_html:
            return
        if name in CODE and self._tag not in CODE:
            self._hidden += step
        elif name in BLOCKS:
            self._after_edge = bool(self._open)

    def _add(self, data: bytes) -> None:
        if self._open and not self._hidden:
            if self._after_edge:
                self._text += b"\n"
                self._after_edge = False
            self._text += data


def doctypes(page: bytes, chunks: Iterable[bytes]) -> list[bytes]:
    """The first doctype as it is written, if there is one."""
    found = []

    def note(_: bytes) -> None:
        found.append(page[parser.start : parser.end])
        parser.stop()

    parser = Parser(on_doctype=note, limits=generous_limits(value=1024))
    for chunk in chunks:
        parser.feed(chunk)
    parser.close()
    return found
