"""One request of a recording, and its reply."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from .._page_stream import Page
from .._parsing import is_read_as_xml
from .._transcode import Transcoder, byte_order_mark
from ._parameters import Parameter, in_body, in_query, is_form, is_multipart, unpacked

_DEFAULT_PORTS = re.compile(r"(?<=^http:)(.*):80$|(?<=^https:)(.*):443$")
_NOT_TEXT = re.compile(r"(image|font|audio|video)/|text/css|application/(.*font|wasm|pdf|zip)")
_NOT_TEXT_FILE = re.compile(r"\.(css|gif|ico|jpe?g|png|svg|webp|woff2?|ttf|eot|map)$", re.I)
_PASSWORD_INPUT = re.compile(rb"""<input\b(?=[^<>]*\stype\s*=\s*["']?password)[^<>]*""", re.I)
_TEXT_INPUT = re.compile(
    rb"""<input\b(?![^<>]*\stype\s*=\s*(?!["'\s]*(?:text|email)))[^<>]*""", re.I
)
_INPUT_NAME = re.compile(rb"""\sname\s*=\s*["']?([\w.$\[\]-]+)""", re.I)


class Headers(list[tuple[str, str]]):
    def all(self, name: str) -> list[str]:
        return [value for key, value in self if key.lower() == name]

    def get(self, name: str) -> str:
        """The first of that name, which is given in lower case, or nothing."""
        return next(iter(self.all(name)), "")


@dataclass(frozen=True, eq=False)
class Exchange:
    """All but the number, method, status and type may hold secrets: show it through Secrets."""

    number: int  # from 1, in the order of the network tab
    method: str
    url: str = field(repr=False)
    request_headers: Headers = field(repr=False)
    request_body: str = field(repr=False)
    status: int  # 0 if there was no answer
    headers: Headers = field(repr=False)
    content_type: str  # in lower case, with no parameters
    body: bytes | None = field(repr=False)  # as the device sent it; None if it was not saved
    charset: str | None = None  # of `body`; None leaves it to the page
    needs_charset: bool = False  # the device declares none, and the browser did not read UTF-8

    @cached_property
    def origin(self) -> str:
        parts = urlsplit(self.url)
        origin = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}".lower()
        return _DEFAULT_PORTS.sub(r"\1\2", origin)

    @cached_property
    def path(self) -> str:
        return urlsplit(self.url).path or "/"

    @property
    def query(self) -> str:
        return urlsplit(self.url).query

    @property
    def target(self) -> str:
        """The path with its query."""
        return f"{self.path}?{self.query}" if self.query else self.path

    @cached_property
    def parameters(self) -> list[Parameter]:
        """With the members of any that is itself JSON in its place."""
        return [it for outer in in_query(self.query) + self.in_body for it in unpacked(outer)]

    @cached_property
    def in_body(self) -> list[Parameter]:
        return in_body(self.request_body)

    @property
    def sends_a_form(self) -> bool:
        return is_form(self.request_body) or is_multipart(self.request_body)

    @property
    def is_script_file(self) -> bool:
        return self.method == "GET" and self.path.lower().endswith(".js")

    @cached_property
    def cookies(self) -> dict[str, str]:
        """Those that the browser sent."""
        return _cookies(it for line in self.request_headers.all("cookie") for it in line.split(";"))

    @cached_property
    def cookies_set(self) -> dict[str, str]:
        return _cookies(line.partition(";")[0] for line in self.headers.all("set-cookie"))

    @cached_property
    def password_inputs(self) -> list[str]:
        """The names of those in the reply, with "" for one that has none."""
        return self._names_of(_PASSWORD_INPUT)

    @cached_property
    def text_inputs(self) -> list[str]:
        return self._names_of(_TEXT_INPUT)

    def _names_of(self, inputs: re.Pattern[bytes]) -> list[str]:
        tags = inputs.findall(self.body or b"") if self.is_text else []
        return [found[1].decode() if (found := _INPUT_NAME.search(tag)) else "" for tag in tags]

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300 or self.status == 304

    @cached_property
    def is_text(self) -> bool:
        """As against an image, a font or a style sheet, which hold no values."""
        if _NOT_TEXT.match(self.content_type) or _NOT_TEXT_FILE.search(self.path):
            return False
        return b"\0" not in (self.body or b"")[:512] or (self.charset or "").startswith("utf-16")

    @property
    def is_readable(self) -> bool:
        return self.succeeded and self.is_text and bool(self.body and not self.body.isspace())

    def page(self, charset: str | None = None) -> Page:
        """The reply, as `suggest` takes a page. Its address has no query, which may be secret."""
        marked, chunks = byte_order_mark([self.body or b""])
        charset = charset or marked or self.charset
        if charset and charset.lower().startswith("utf-16"):
            chunks, charset = Transcoder(charset, None).to_utf8(chunks), "utf-8"
        data = b"".join(chunks)
        xml = is_read_as_xml(data, self.content_type)
        script = not xml and ("script" in self.content_type or "json" in self.content_type)
        return Page(data, charset, script, self.origin + self.path.partition(";")[0], xml)


def _cookies(pairs: Iterable[str]) -> dict[str, str]:
    parted = (pair.strip().partition("=") for pair in pairs)
    return {name: value.strip('"') for name, _, value in parted if value}
