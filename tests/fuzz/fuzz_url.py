"""Fuzz the URL functions: only HttpError, and no text can break a request line."""

import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "lib"))

with atheris.instrument_imports(include=["htmlparse_http"]):
    from htmlparse_http import HttpError, join_url, quote, split_url, unquote
    from htmlparse_http._url import Target


def check(data):
    assert unquote(quote(data)) == data
    reference = data.decode(errors="surrogateescape")
    try:
        url = split_url(reference)
        joined = join_url("http://device.invalid/a/b?c", reference)
        target = Target(joined)
    except HttpError as error:
        assert error.kind == "url"
        return
    if url.scheme is None and url.host is None:
        assert target.origin == "http://device.invalid"
    assert all(" " < character < "\x7f" for character in target.authority + target.resource)
    again = Target(target.origin + target.resource)
    assert (again.origin, again.resource) == (target.origin, target.resource)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
