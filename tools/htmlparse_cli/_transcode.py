"""A page in any declared charset as UTF-8, so that no byte of a character is taken for markup."""

import codecs
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

import webencodings
from htmlparse_mp import Limits, Parser

from ._errors import UserError
from ._parsing import DEEPEST
from ._terminal import warn

_BOMS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16le",
    codecs.BOM_UTF16_BE: "utf-16be",
}
_ASCII_SAMPLE = "<a+b> \\u0041"  # which codecs such as utf-7 and unicode_escape would change
_LIMITS = Limits(depth=DEEPEST)
_LOOKAHEAD = 1 << 20  # how far past its first non-ASCII byte a page may declare its charset
_NOT_ASCII = re.compile(rb"[\x1b\x80-\xff]")  # ISO-2022-JP shifts by an escape
_CHARSET = re.compile(rb"""charset\s*=\s*["']?\s*([^\s"';]+)""", re.IGNORECASE)
_XML_ENCODING = re.compile(rb"""\s*<\?xml\s[^>]*?encoding\s*=\s*["']?([^\s"'?>]+)""", re.IGNORECASE)
_LONGEST_DECLARATION = 1024

# Stands for bytes that the charset lacks. It is half a surrogate pair, so no decoder gives it.
_UNDECODABLE = "\udcff"
_MARK = _UNDECODABLE.encode(errors="surrogatepass")


def _mark(error: Any) -> tuple[str, int]:
    byte = error.object[error.start]
    is_control = error.encoding == "charmap" and 0x80 <= byte < 0xA0  # as windows-1252's gaps are
    return chr(byte) if is_control else _UNDECODABLE, error.end


codecs.register_error("htmlparse.mark", _mark)


def codec_for(label: str) -> codecs.CodecInfo | None:
    """By its name on the web, or else in Python if it leaves ASCII as it is."""
    if encoding := webencodings.lookup(label):
        if encoding.name == "gbk":
            return codecs.lookup("gb18030")  # as a browser decodes it
        return None if encoding.name == "replacement" else encoding.codec_info
    with suppress(LookupError, ValueError):
        if _ASCII_SAMPLE.encode().decode(label, "replace") == _ASCII_SAMPLE:
            codec = codecs.lookup(label)
            return codec_for("latin1") if codec.name == "iso8859-1" else codec
    return None


def byte_order_mark(chunks: Iterable[bytes]) -> tuple[str | None, Iterator[bytes]]:
    """The charset that the first bytes declare, and the chunks without those bytes."""
    rest, head = iter(chunks), b""
    while any(bom.startswith(head) and bom != head for bom in _BOMS) and (chunk := next(rest, b"")):
        head += chunk
    bom = next((bom for bom in _BOMS if head.startswith(bom)), b"")
    return _BOMS.get(bom), itertools.chain(filter(None, [head[len(bom) :]]), rest)


def first_bytes(
    chunks: Iterator[bytes], is_enough: Callable[[bytes], object]
) -> tuple[bytes, Iterator[bytes]]:
    """The start of a page, and all of its chunks still."""
    start = b""
    for chunk in chunks:
        start += chunk
        if is_enough(start) or len(start) > _LONGEST_DECLARATION:
            break
    return start, itertools.chain([start], chunks)


def _declared(label: bytes) -> str:
    """A declaration that could be read as ASCII is not in UTF-16, whatever it says."""
    name = label.decode("latin-1")
    return "utf-8" if name.lower().startswith("utf-16") else name


class Transcoder:
    """`forced` comes from --charset, and `announced` from the Content-Type."""

    def __init__(self, forced: str | None, announced: str | None, xml: bool = False) -> None:
        self._xml = xml
        self.charset = forced
        self._announced = announced
        self._damaged = False

    def to_utf8(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        marked, chunks = byte_order_mark(chunks)
        self.charset = self.charset or marked or self._announced
        if not self.charset and self._xml:
            start, chunks = first_bytes(chunks, lambda start: b">" in start)
            self.charset = _declared(found[1]) if (found := _XML_ENCODING.match(start)) else None
        elif not self.charset:
            meta = _MetaFinder()
            for chunk in chunks:
                plain = match.start() if (match := _NOT_ASCII.search(chunk)) else len(chunk)
                meta.add(chunk)
                yield chunk[:plain]  # ASCII need not wait for the declaration
                if match:
                    chunks = itertools.chain(meta.await_charset(chunk[plain:], chunks), chunks)
                    break
            self.charset = meta.charset
        codec = codec_for(self.charset or "utf-8") or codecs.lookup("ascii")
        decode = codec.incrementaldecoder("htmlparse.mark").decode
        for chunk in chunks:
            yield decode(chunk).encode(errors="surrogatepass")
        yield decode(b"", True).encode(errors="surrogatepass")

    def text(self, data: bytes | bytearray) -> str:
        """Part of the transcoded page as a str, with U+FFFD where a browser would show it."""
        self._damaged |= _MARK in data
        return data.replace(_MARK, "\ufffd".encode()).decode(errors="replace")

    @property
    def damage(self) -> str:
        """Why text() has had to give U+FFFD, if it has."""
        if not self._damaged:
            return ""
        if not self.charset:
            return "the page is not UTF-8 and declares no charset: name it, as in --charset latin1"
        if not codec_for(self.charset):
            return f"the charset {self.charset!r} is not known; name one with --charset"
        return f"bytes that are not {self.charset} were replaced; try --charset"

    def report_damage(self, fatal_if_unknown: bool) -> None:
        if not self.damage:
            return
        if fatal_if_unknown and not codec_for(self.charset or ""):
            raise UserError(self.damage)
        warn(f"htmlparse: {self.damage}")


class _MetaFinder:
    """Parsing is slow, so it is put off until the charset matters and the page mentions one."""

    def __init__(self) -> None:
        self.charset: str | None = None
        self._unparsed = bytearray()
        self._mentioned = False
        self._parser = Parser(self._meta, tags=["meta"], recover=False, limits=_LIMITS)

    def add(self, chunk: bytes) -> None:
        self._unparsed += chunk
        self._mentioned |= b"charset" in self._unparsed[-len(chunk) - len("charset") :].lower()

    def await_charset(self, first: bytes, chunks: Iterator[bytes]) -> list[bytes]:
        """Read on until the charset is known or cannot be expected. Gives what was read."""
        held, size = [first], len(first)
        while not self._found() and size < _LOOKAHEAD and (chunk := next(chunks, b"")):
            self.add(chunk)
            held.append(chunk)
            size += len(chunk)
        return held

    def _found(self) -> bool:
        if self._mentioned:
            self._parser.feed(bytes(self._unparsed))
            self._unparsed.clear()
        return self.charset is not None

    def _meta(self, _: bytes, attributes: Any) -> None:
        label = attributes.get(b"charset", b"").strip()
        if not label and attributes.get(b"http-equiv", b"").strip().lower() == b"content-type":
            label = found[1] if (found := _CHARSET.search(attributes.get(b"content", b""))) else b""
        if label:
            self.charset = _declared(label)
            self._parser.stop()
