"""`htmlparse url`: a URL's parts, as the board sees them."""

import argparse

from htmlparse_http import join_url, split_url

from ._errors import UserError
from ._terminal import to_json

_PARTS = ("scheme", "user", "password", "host", "port", "path", "query", "fragment")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    parser.add_argument("--base", metavar="PAGE_URL", help="take URL as a link on this page")
    parser.add_argument("--json", action="store_true", help="accepted; the output is always JSON")


def run(arguments: argparse.Namespace) -> int:
    try:
        url = split_url(
            join_url(arguments.base, arguments.url) if arguments.base else arguments.url
        )
    except UnicodeError as error:
        raise UserError("the URL is not UTF-8; percent-encode its other bytes") from error
    print(to_json({part: getattr(url, part) for part in _PARTS}, indent=2))
    return 0
