"""`htmlparse extract`: the values that a fields file or a profile reads."""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

from htmlparse_mp import Extractor, LimitError, Limits, SpecError

from ._errors import UserError
from ._extract_recorded import poll_recording
from ._outcome import Outcome
from ._output import add_output_argument, open_output
from ._page_stream import PageStream
from ._profile import is_profile, poll
from ._project import PROFILES, names_in
from ._settings import is_field, load_board, make_limits, read_json, without_comments
from ._source import xml_option
from ._terminal import warn
from .har import is_recording

_NAME_IT = 'this looks like one field; give it a name, as in {"power": {"label": "Power"}}'


class _Incomplete(Exception):
    """Leaves the output file as it was."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "fields", metavar="FIELDS", help="a JSON file of fields, a profile, or a ready one's name"
    )
    add_output_argument(parser)
    parser.add_argument("--page", type=int, metavar="N", help="which of a profile's pages to read")
    parser.add_argument("--board", help="use this board's limits")
    parser.add_argument(
        "--limit",
        type=_limit,
        action="append",
        default=[],
        metavar="NAME=N",
        help="change a limit, such as value=4096",
    )


def run(arguments: argparse.Namespace) -> int:
    path = _find(arguments.fields)
    document = read_json(path)
    pinned = vars(load_board(arguments.board).limits) if arguments.board else {}
    limits = make_limits(pinned | dict(arguments.limit), "--limit: ")
    try:
        with open_output(arguments.output, arguments.source, str(path)) as output:
            outcome = _outcome(document, path, limits, arguments)
            if outcome.failed and output is not sys.stdout:
                raise _Incomplete
            print(outcome.json(), file=output, flush=True)
    except _Incomplete:
        print(outcome.json(), flush=True)
        warn(f"htmlparse: {arguments.output} was not written, because a field failed")
    for sentence in outcome.sentences():
        warn(sentence)
    return int(outcome.failed)


def _find(name: str) -> Path:
    path = Path(name)
    if path.is_file() or not re.fullmatch(r"[\w-]+", name):
        return path
    if name not in names_in(PROFILES):
        ready = ", ".join(names_in(PROFILES))
        raise UserError(f"there is no file or ready profile {name}; the ready ones are {ready}")
    return PROFILES / f"{name}.json"


def _outcome(document: Any, path: Path, limits: Limits, arguments: argparse.Namespace) -> Outcome:
    if not is_profile(document):
        _check_fields(document, path, arguments)
    if is_recording(arguments.source):
        profile = document if is_profile(document) else {"fields": document}
        return poll_recording(profile, path, limits, arguments)
    return (poll if is_profile(document) else _read)(document, path, limits, arguments)


def _check_fields(fields: Any, path: Path, arguments: argparse.Namespace) -> None:
    if not isinstance(fields, dict) or not fields:
        raise UserError(f'{path}: write an object of names and fields, as {{"model": "title"}}')
    if isinstance(fields.get("devices"), list):
        raise UserError(f"{path} is a gateway's config: give one device's fields, or its profile")
    if arguments.page is not None:
        raise UserError(f"--page is for a profile, and {path} holds only fields")


def _read(fields: Any, path: Path, limits: Limits, arguments: argparse.Namespace) -> Outcome:
    fields = {name: without_comments(field) for name, field in fields.items()}
    try:
        extractor = Extractor(fields, limits, arguments.charset, xml=xml_option(arguments))
    except SpecError as error:
        raise UserError(f"{path}: {_NAME_IT if is_field(fields) else error}") from error
    with PageStream(arguments) as page:
        try:
            found, errors = extractor.read(page), extractor.errors
            kinds = extractor.error_kinds
        except LimitError as error:
            found = error.values or {}
            errors = {name: str(error) for name in fields if found.get(name) is None}
            kinds = dict.fromkeys(errors, "limit")
            if not errors:
                raise
    if errors and is_field(fields):
        warn(f"htmlparse: {path}: {_NAME_IT}")
    return Outcome(fields, {name: found.get(name) for name in fields}, errors, kinds)


def _limit(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(\w+)=(\d{1,10})", text)
    if not found:
        raise argparse.ArgumentTypeError("write it as value=4096")
    return found[1], int(found[2])
