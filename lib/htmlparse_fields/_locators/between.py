"""The `between` locator: the source from one text to another."""

from htmlparse_core._viper import const

from .. import Failure
from .._engine.field import Field, claim, fill

if False:
    from typing import Any

    from .._engine.field import Match
    from .._engine.finder import Needle

# Shared constants, written by `make generate` from tools/tables/.
_ORIGIN = const(10)  # the page offset of the chunk's first byte
_TOKEN_END = const(14)

_PASSWORD = b"type=password"
_LINE_ENDS = b"br p div td th tr li dd dt table hr h1 h2 h3 h4 h5 h6 option"


class Between(Field):
    opener: "Needle"
    closer: "Needle"
    reads_source = True
    waits = False  # for an `after` text
    text_only = False  # it is a number

    def reset(self) -> None:
        super().reset()
        self.match: Match | None = None
        self.closer.since, self.closer.send = -1, None
        # Looking for the opener costs a stop at each, so that waits for the `after` text.
        self.opener.since = -1 if self.waits else 0

    def opened(self, at: int) -> None:
        self.match = match = claim(self, False)
        if match:
            self.held = self.recent = b""
            self.last_end = -1  # the page offset at which its `within` element has ended
            self.splitter = self.pieces and self.pieces.splitter(self, match)
            self.opener.since, self.closer.since, self.closer.send = -1, at, self.write

    def element_ended(self) -> None:
        if self.match and self.last_end < 0:
            self.last_end = self.engine.words[_TOKEN_END]

    def write(self, source: bytes) -> None:
        recent = self.recent[-len(_PASSWORD) :] + b"".join(source.lower().split())
        self.recent = recent.replace(b'"', b"").replace(b"'", b"").replace(b"\\", b"")
        if self.match and _PASSWORD in self.recent:
            self.match.secret = True
        source = source.replace(b"\0", b"\0\xef\xbf\xbd")
        if self.splitter:
            self.splitter(source)
        else:
            self.held += source
            if len(self.held) > self.engine.buffers.limits.value:
                self.closer.send = None

    def closed(self, at: int) -> None:
        self.opener.since = at
        if self.splitter:
            raw = self.splitter(None)
        else:
            raw = self.held if self.closer.send else self.engine.too_much("piece")
        if 0 <= self.last_end < self.engine.words[_ORIGIN] - len(self.closer.bytes):
            raw = Failure("not_found", "not found: its closing text is not inside `within`")
        elif self.hides_passwords and self.match and self.match.secret:
            raw = Failure("structure", "it covers a password: narrow it, or use `input`")
        self.stop(_text_of(raw, self.opener.bytes) if self.text_only else raw)

    def stop(self, raw: "Any") -> None:
        match, self.match = self.match, None
        self.closer.since, self.closer.send = -1, None
        if match:
            fill(self, match, raw)

    def finish(self) -> None:
        self.stop(None)
        super().finish()


def _text_of(source: "Any", opener: bytes) -> "Any":
    """The first line of text, with a blank for each tag: a digit of the markup is no number."""
    if type(source) is list:
        return [_text_of(piece, b"") for piece in source]
    if type(source) is not bytes:
        return source
    text, *rest = source.split(b"<")
    tag, ends, after = text.partition(b">")
    if ends and b"=" in tag and not tag.lstrip(b"\"' -")[:1].isdigit():
        text = after  # the opening text lay inside this tag
    is_later_line = False
    cells = 0
    for part in rest:
        tag, _, after = part.lstrip(b"/").partition(b">")
        if not (tag[:1].isalpha() or tag[:1] == b"!"):
            after = b"<" + part
        elif tag.lower().rstrip(b"/").split()[0] in _LINE_ENDS.split():
            if text.replace(b"&nbsp;", b"").strip(b" \t\r\n:"):
                break
            cells += part[:2].lower() == b"td"
            if cells and tag[:2].lower() == b"tr":
                return b""  # the value's cell was empty
            text, is_later_line = b"", True
        text += b" " + after
    # A word is the next label on a later line, or if it has a colon as this one does.
    text = text.strip()
    has_label = opener.rstrip()[-1:] == b":" and b": " in text
    is_label = text.lstrip(b",;| ")[:1].isalpha() and (is_later_line or has_label)
    return b"" if is_label else text
