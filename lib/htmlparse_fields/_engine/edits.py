"""What is cut from a value's text, or respelt: hidden and raised text, and a select's options."""

from htmlparse_core._viper import const

from .. import Failure

if False:
    from typing import Any

    from .contents import Contents
    from .tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_TOP = const(25)  # the current element's frame

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"


class Edits:
    aside = -1  # where the hidden or raised element that is open began
    failure: "Failure | None" = None

    def __init__(self, contents: "Contents") -> None:
        self.contents = contents
        self.made: list[tuple[int, int, bytes]] = []  # from, to, and what stands there instead

    def read_aside(self, is_raised: bool) -> "Task":
        contents = self.contents
        if self.aside >= 0:
            return
        before = contents.text_since(contents.start).replace(b"\xc2\xa0", b" ")
        if is_raised and before[-1:].isalpha() and _has_digit(before):
            return  # the power of a unit
        if is_raised and before[-2:-1].isdigit() and before[-1] in b".,":
            return  # a fraction, as thermostats show it
        self.aside, self.is_raised = contents.position(), is_raised
        yield contents.field.engine.words[_TOP]
        self.end_aside()

    def part(self) -> "Task":
        """Digits that touch across this element's edges are two numbers, as in <a>1</a><b>2</b>."""
        self.gap()
        yield self.contents.field.engine.words[_TOP]
        self.gap()

    def gap(self) -> None:
        contents = self.contents
        at = contents.position()
        if (
            self.aside < 0
            and type(contents.clip) is int
            and at - contents.start < contents.lane.size
        ):
            if at > contents.start and (not self.made or self.made[-1][1] < at):
                self.made.append((at, at, b" "))

    def end_aside(self) -> None:
        start, self.aside = self.aside, -1
        text = self.contents.text_since(start) if start >= 0 else b""
        if text and not self.is_raised:
            self.put(start, b" " if text[:1] == b" " else b"")
        elif _has_digit(text) and text.lstrip()[:1] not in b".,":
            self.put(start, b"".join(map(_raised, text)))

    def put(self, start: int, text: bytes) -> None:
        """In place of all that has been read since `start`."""
        contents = self.contents
        if type(contents.clip) is not int:
            if _has_digit(contents.text_since(start)):
                self.failure = Failure(
                    "structure", "it has hidden or raised digits, so cannot be split: narrow it"
                )
        elif start < contents.position() <= contents.start + contents.lane.size:
            if not self.made or self.made[-1][1] <= start:
                self.made.append((start, contents.position(), text))

    def applied(self, raw: "Any", end: int) -> "Any":
        """`end` is where `raw` ended in its lane."""
        if self.made and type(raw) is bytes:
            offset = end - len(raw)
            for start, stop, text in reversed(self.made):
                head, tail = raw[: max(start - offset, 0)], raw[stop - offset :]
                if start < stop or head[-1:].isdigit() and tail[:1].isdigit():
                    raw = head + text + tail
            raw = b" ".join(raw.split())
        return self.failure or raw


def _has_digit(text: bytes) -> bool:
    return any(48 <= byte <= 57 for byte in text)


def _raised(byte: int) -> bytes:
    return b"\0" + _SUPERSCRIPTS[byte - 48].encode() if 48 <= byte <= 57 else bytes((byte,))
