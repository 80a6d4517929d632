"""`htmlparse fingerprint`: the `ssl` line that pins a device's certificate."""

import argparse

from htmlparse_http import HttpError, Session, split_url

from ._errors import UserError

_NO_CERTIFICATE = "sha256:" + "0" * 64


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL", help="such as https://192.0.2.9, or only the host")


def run(arguments: argparse.Namespace) -> int:
    url = split_url(arguments.url if "://" in arguments.url else f"https://{arguments.url}")
    if url.scheme != "https" or not url.host:
        raise UserError("only an https:// address has a certificate")
    host = f"[{url.host}]" if ":" in url.host else url.host
    # No certificate has this pin, so the handshake is all that is sent.
    session = Session(ssl=_NO_CERTIFICATE)
    try:
        session.get(f"https://{host}:{url.port or 443}/")
    except HttpError:
        if not (session._trust and session._trust._impostor):
            raise
    print(f'"ssl": "sha256:{session._trust._impostor}"')
    return 0
