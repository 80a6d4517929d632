"""`htmlparse SOURCE -tag NAME`: every element of one name, as the HtmlParse tool gives them."""

import argparse
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TextIO

from ._elements import Elements, doctypes
from ._output import add_output_argument, is_file, open_output
from ._parsing import depth_explained
from ._progress import with_progress
from ._source import open_source, xml_option
from ._terminal import printable_code, to_json
from ._transcode import Transcoder

_STEP = 1 << 16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-tag", "--tag", required=True, type=_name, metavar="NAME", help="an element, or doctype"
    )
    parser.add_argument(
        "-attr",
        "--attr",
        action="append",
        nargs="?",
        default=[],
        type=_attribute,
        metavar="NAME",
        help="give only this attribute; may be repeated",
    )
    add_output_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    tag, xml = arguments.tag, bool(xml_option(arguments))
    wanted = [name for name in arguments.attr if name]
    with open_output(arguments.output, arguments.source) as output, depth_explained():
        with open_source(arguments) as source:
            transcoder = Transcoder(arguments.charset, source.charset, xml)
            page = b"".join(transcoder.to_utf8(source.chunks()))
        with closing(with_progress(_steps(page), len(page))) as steps:
            if tag == "doctype":
                entries = [{"text": transcoder.text(it)} for it in doctypes(page, steps)]
                transcoder.report_damage(fatal_if_unknown=True)
                _write_json(output, tag, entries)
                return 0
            elements = Elements(tag, wanted, transcoder, page, xml)
            elements.read(steps)
        transcoder.report_damage(fatal_if_unknown=True)
        if tag in ("script", "style") and not wanted and not xml:
            _write_code(output, (entry["text"] for entry in elements))
        else:
            _write_json(output, tag, elements)
    return 0


def _steps(page: bytes) -> Iterator[bytes]:
    return (page[at : at + _STEP] for at in range(0, len(page), _STEP))


def _write_json(output: TextIO, tag: str, entries: Iterable[dict[str, str]]) -> None:
    """An entry at a time, since nested matches repeat their text."""
    output.write(f"{{{to_json(tag)}: [")
    separator = ""
    for entry in entries:
        output.write(f"{separator}\n  {to_json(entry)}")
        separator = ","
    output.write("\n]}\n" if separator else "]}\n")


def _write_code(output: TextIO, contents: Iterable[str]) -> None:
    exact = is_file(output)
    for text in filter(None, contents):
        output.write(text if exact else printable_code(text))
        if not text.endswith("\n"):
            output.write("\n")


def _attribute(text: str) -> str:
    if re.search(r"[\s,]", text):
        raise argparse.ArgumentTypeError("give one name, and repeat -attr for another")
    return text.lower()


def _name(text: str) -> str:
    name = re.sub("[A-Z]", lambda letter: letter[0].lower(), text.strip("<>! "))
    if not re.fullmatch(r"[a-z][^\s/>,#\[\ud800-\udfff]{0,62}", name):
        raise argparse.ArgumentTypeError("give one element's name; for a selector, use extract")
    return name
