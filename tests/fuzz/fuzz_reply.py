"""Fuzz the reply reader, with no socket: only HttpError, and one result for any chunking."""

import sys
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "lib"), str(ROOT / "tests/probes")]

with atheris.instrument_imports(include=["htmlparse_http"]):
    from http_reply_probe import replay

    for on_demand in "page transport chunked cookies expiry gzip redirect".split():
        __import__("htmlparse_http._" + on_demand)

# The first byte picks a start, so that the fuzzer need not discover header names.
STARTS = [
    b"",
    b"HTTP/1.1 200 OK\r\n",
    b"HTTP/1.1 200\nContent-Length:",
    b"HTTP/1.1 200\nContent-Type: text/html; charset=",
    b"HTTP/1.1 200\nTransfer-Encoding: chunked\n\n",
    b"HTTP/1.1 200\nContent-Encoding: gzip\n\n\x1f\x8b\x08\0\0\0\0\0\0\0",
    b"HTTP/1.1 302\nLocation:",
    b"HTTP/1.1 302\nLocation: /\nSet-Cookie:",
    b"HTTP/1.1 302\nLocation: /\nSet-Cookie: a=b; expires=",
    b"HTTP/1.1 401\nWWW-Authenticate: Digest nonce=",
]


def check(data):
    reply = STARTS[data[0] % len(STARTS)] + data[1:] + b"\n\n" if data else b""
    whole, stepped = replay(reply, 256), replay(reply, 1)
    # In gzip that is both corrupt and cut, either fault may show first.
    assert whole == stepped or {whole, stepped} <= {"protocol", "truncated", "limit"}


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
