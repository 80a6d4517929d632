"""SOURCE: a file, standard input or a URL, and the options that go with it."""

import argparse
import io
import os
import re
import sys
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from htmlparse_http import Session

from ._errors import UserError, file_error
from ._transcode import codec_for

PASSWORD_VARIABLE = "HTMLPARSE_PASSWORD"
LARGEST_PAGE = 60_000_000  # Limits.value goes up to 64 MiB

# A device's own log may start with {"log": too.
RECORDING_START = re.compile(
    rb'(?s)(\xef\xbb\xbf)?\s*\{\s*"log"\s*:\s*\{.*?("creator"\s*:\s*\{|"request"\s*:\s*\{)'
)

_CHUNK = 1 << 16
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_URL_WITH_LOGIN = re.compile(r"[^/]*//[^/]*@")
_ADDRESS = re.compile(r"([^/]*:.*@|\d+\.\d+\.\d+\.\d+([:/]|$))")  # and no scheme
# What a browser or curl may save in place of a page. Some of it would give wrong values.
_WRAPPED = {
    re.compile(rb"From: <Saved by|MIME-Version: 1\.0\s|bplist00"): (
        "is a web archive; save the page as HTML only"
    ),
    RECORDING_START: (
        "is a recording of many replies, which suggest, extract and pick take as a file;"
        " for this, give one saved page or its URL"
    ),
    re.compile(rb"\x1f\x8b\x08"): "is compressed with gzip; unpack it first",
}
_SCRIPT_FILES = {".js": "text/javascript", ".json": "application/json"}


class Source:
    """A page that is being read."""

    def __init__(
        self, name: str, stream: Any, charset: str | None, content_type: str, url: str | None
    ) -> None:
        self.name = name
        self.charset = charset
        self.content_type = content_type
        self.script = "script" in content_type or "json" in content_type
        self.url = url
        self.size = os.fstat(stream.fileno()).st_size or None if not url else None
        self._stream = stream

    @property
    def sized(self) -> bool:
        """False if only the device's hanging up has marked the end."""
        return getattr(self._stream, "sized", True)

    def read_some(self) -> bytes:
        """What has arrived, or nothing at the end."""
        buffer = bytearray(_CHUNK)
        try:
            return bytes(buffer[: self._stream.readinto(buffer)])
        except OSError as error:
            raise file_error("read", self.name, error) from error

    def chunks(self) -> Iterator[bytes]:
        size = 0
        while max(size, self.size or 0) <= LARGEST_PAGE:
            chunk = self.read_some()
            if not chunk:
                return
            for start, what in _WRAPPED.items() if not size else ():
                if start.match(chunk):
                    raise UserError(f"{self.name} {what}")
            size += len(chunk)
            yield chunk
        raise UserError(f"{self.name} is over {LARGEST_PAGE // 10**6} MB, the most allowed")

    def __enter__(self) -> "Source":
        return self

    def __exit__(self, *_: object) -> None:
        self._stream.close()


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a file, - for standard input, or a URL")
    group = parser.add_argument_group("reading SOURCE")
    group.add_argument("--charset", type=_charset, help="read it in this, whatever it declares")
    syntax = group.add_mutually_exclusive_group()
    syntax.add_argument("--script", action="store_true", help="all of it is JavaScript or JSON")
    syntax.add_argument("--xml", action=argparse.BooleanOptionalAction, help="it is XML, or is not")
    group.add_argument("--user", help="the user name for the device")
    group.add_argument("--password", help=f"its password; or set {PASSWORD_VARIABLE}")
    group.add_argument(
        "--header",
        type=_header,
        action="append",
        default=[],
        metavar="'NAME: VALUE'",
        help="send this header too, such as a Cookie",
    )
    group.add_argument(
        "--timeout", type=_seconds, metavar="SECONDS", help="how long the device may be silent (10)"
    )
    trust = group.add_mutually_exclusive_group()
    trust.add_argument("--ssl", metavar="TRUST", help="a CA file, or sha256:FINGERPRINT")
    trust.add_argument(
        "--insecure", dest="ssl", action="store_const", const=False, help="trust any certificate"
    )


def is_url(source: str) -> bool:
    return bool(_URL.match(source))


def xml_option(arguments: argparse.Namespace) -> bool | None:
    """The library's option `xml`."""
    given: bool | None = arguments.xml
    is_xml_file = arguments.source.lower().endswith(".xml") and not is_url(arguments.source)
    if arguments.script:
        return False
    return True if given is None and is_xml_file else given


def open_source(arguments: argparse.Namespace) -> Source:
    name, charset = arguments.source, arguments.charset
    content_type = "text/javascript" if arguments.script else ""
    if is_url(name):
        page = _session(arguments).get(name)
        content_type = content_type or page.content_type or ""
        return Source("the page", page, charset or page.charset, content_type, page.url)
    try:
        if name == "-":
            return Source(
                "standard input", io.FileIO(0, closefd=False), charset, content_type, None
            )
        content_type = content_type or _SCRIPT_FILES.get(PurePath(name).suffix.lower(), "")
        return Source(name, io.FileIO(name), charset, content_type, None)
    except OSError as error:
        if isinstance(error, FileNotFoundError) and _ADDRESS.match(name):
            raise UserError("there is no such file; for a device, begin with http://") from error
        raise file_error("read", "standard input" if name == "-" else name, error) from error


def credentials(arguments: argparse.Namespace) -> list[str] | None:
    user, password = arguments.user, arguments.password
    if user is None and password is None and _URL_WITH_LOGIN.match(arguments.source):
        return None
    if user and ":" in user and password is None:  # as curl takes it
        user, password = user.split(":", 1)
    if password is None:
        password = os.environ.get(PASSWORD_VARIABLE)
    if user is None and password is None:
        return None
    if password is None and sys.stdin and sys.stdin.isatty():
        from getpass import getpass

        try:
            password = getpass()
        except EOFError:
            raise UserError("no password was given") from None
    return [user or "", password or ""]


def _session(arguments: argparse.Namespace) -> Session:
    timeout = arguments.timeout or 10
    return Session(
        auth=credentials(arguments),
        headers=dict(arguments.header),
        timeout=timeout,
        deadline=None,  # the time that parsing and a paused reader take is not the device's fault
        ssl=arguments.ssl,
        max_body=LARGEST_PAGE,
    )


def _charset(label: str) -> str:
    if not codec_for(label):
        raise argparse.ArgumentTypeError(f"{label!r} is not known; try utf-8, windows-1252 or gbk")
    return label


def _header(line: str) -> tuple[str, str]:
    name, colon, value = line.partition(":")
    if not colon:
        raise argparse.ArgumentTypeError("write it as 'Name: value'")
    return name.strip(), value.strip()


def _seconds(text: str) -> float:
    if not re.fullmatch(r"\d{0,5}\.?\d+", text) or not 0 < float(text) <= 3600:
        raise argparse.ArgumentTypeError("give a number of seconds, up to 3600")
    return float(text)
