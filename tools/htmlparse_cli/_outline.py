"""`htmlparse outline`: the nesting that fields and selectors see, printed as the page arrives."""

import argparse
from contextlib import closing
from typing import Any

from htmlparse_mp import Parser

from ._outline_formats import Format, Indented, Nested
from ._output import add_output_argument, is_file, open_output
from ._parsing import depth_explained, generous_limits
from ._progress import with_progress
from ._source import open_source
from ._transcode import Transcoder

_LONGEST_VALUE = 1 << 20  # of an attribute or a comment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="give it as nested nodes")
    add_output_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    with open_output(arguments.output, arguments.source) as output, depth_explained():
        with open_source(arguments) as source:
            transcoder = Transcoder(arguments.charset, source.charset)
            outline = _Outline(Nested(output) if arguments.json else Indented(output), transcoder)
            # Output that can be seen is its own progress.
            chunks = with_progress(source.chunks(), source.size, wanted=is_file(output))
            with closing(chunks):
                for chunk in transcoder.to_utf8(chunks):
                    outline.parser.feed(chunk)
                    output.flush()
        outline.close()
    transcoder.report_damage(fatal_if_unknown=False)
    return 0


class _Outline:
    """Turns the parser's callbacks into a format's nodes, with each run of text whole."""

    def __init__(self, format: Format, transcoder: Transcoder) -> None:
        self._format = format
        self._decoded = transcoder.text
        self._text = bytearray()
        self.parser = Parser(
            on_start=self._start,
            on_end=self._end,
            on_text=self._text.extend,
            on_comment=lambda data: self._leaf("comment", data),
            on_doctype=lambda data: self._leaf("doctype", data),
            on_stray=lambda name: self._leaf("ignored", name),
            limits=generous_limits(_LONGEST_VALUE),
        )

    def close(self) -> None:
        self.parser.close()
        self._end_text()
        self._format.close()

    def _start(self, name: bytes, attributes: Any) -> None:
        self._end_text()
        pairs = {self._decoded(key): self._decoded(value) for key, value in attributes.items()}
        self._format.start(self._decoded(name), pairs, self.parser.implied, self.parser.truncated)

    def _end(self, _: bytes) -> None:
        self._end_text()
        self._format.end(self.parser.implied and not self.parser.self_closing)

    def _leaf(self, kind: str, data: bytes) -> None:
        self._end_text()
        self._format.leaf(kind, self._decoded(data), self.parser.truncated)

    def _end_text(self) -> None:
        if self._text:
            self._format.leaf("text", self._decoded(self._text), False)
            self._text.clear()
