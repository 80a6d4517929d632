"""`htmlparse outline`: the nesting that selectors see, as the page arrives; or JSON's paths."""

import argparse
import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Any

from htmlparse_mp import Parser

from ._json_tree import read_json_body, starts_as_json, written
from ._outline_formats import Format, Indented, Nested
from ._output import add_output_argument, is_file, open_output
from ._parsing import depth_explained, generous_limits, is_read_as_xml
from ._progress import with_progress
from ._source import open_source, xml_option
from ._terminal import warn
from ._transcode import Transcoder, first_bytes

_LONGEST_VALUE = 1 << 20  # of an attribute or a comment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="give it as nested nodes")
    add_output_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    xml = xml_option(arguments)
    with open_output(arguments.output, arguments.source) as output, depth_explained():
        format = (Nested if arguments.json else Indented)(output, bool(xml))
        with open_source(arguments) as source:
            transcoder = Transcoder(arguments.charset, source.charset, bool(xml))
            # Output that can be seen is its own progress.
            received = with_progress(source.chunks(), source.size, wanted=is_file(output))
            with closing(received):
                start, chunks = first_bytes(transcoder.to_utf8(received), bytes.strip)
                tree = None
                if not xml and arguments.xml is None and starts_as_json(start):
                    data = b"".join(chunks)
                    tree, chunks = read_json_body(data, transcoder.text), iter([data])
                if tree:
                    for path, item in tree.leaves():
                        format.value(written(path), item)
                else:
                    _Outline(format, transcoder, bool(xml)).read(chunks, output.flush)
        format.close()
    transcoder.report_damage(fatal_if_unknown=False)
    if xml is None and sys.stderr and sys.stderr.isatty():
        if is_read_as_xml(start, source.content_type):
            warn("htmlparse: this is XML, and fields read it so: give --xml to see what they see")
    return 0


class _Outline:
    """Turns the parser's callbacks into a format's nodes, with each run of text whole."""

    def __init__(self, format: Format, transcoder: Transcoder, xml: bool) -> None:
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
            xml=xml,
        )

    def read(self, chunks: Iterable[bytes], flush: Callable[[], None]) -> None:
        for chunk in chunks:
            self.parser.feed(chunk)
            flush()
        self.parser.close()
        self._end_text()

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
