"""Digest authentication (RFC 7616, and the older form with no qop)."""

import hashlib
import os
from binascii import hexlify

import htmlparse_http

from ._base import fault

if False:
    from collections.abc import Iterator

    Parameters = dict[bytes, bytes]


class Digest:
    """Answers one challenge, for as many requests as the device accepts its nonce."""

    def __init__(self, challenge: "Parameters", hash_name: str) -> None:
        self.stale = challenge.get(b"stale", b"").lower() == b"true"
        self._challenge = challenge
        self._hash_name = hash_name
        self._count = 0
        self._cnonce = hexlify(os.urandom(8))

    def authorization(self, user: bytes, password: bytes, method: bytes, uri: bytes) -> bytes:
        challenge = self._challenge
        realm, nonce = challenge.get(b"realm", b""), challenge[b"nonce"]
        algorithm = challenge.get(b"algorithm", b"")
        fields = [
            _quoted(b"username", user),
            _quoted(b"realm", realm),
            _quoted(b"nonce", nonce),
            _quoted(b"uri", uri),
        ]
        if algorithm:
            fields.append(b"algorithm=" + algorithm)
        secret = self._hash(user, realm, password)
        per_session = algorithm.lower().endswith(b"-sess")
        if per_session:
            secret = self._hash(secret, nonce, self._cnonce)
        request = self._hash(method, uri)
        if challenge.get(b"qop"):
            self._count += 1
            count = b"%08x" % self._count
            response = self._hash(secret, nonce, count, self._cnonce, b"auth", request)
            fields.append(b"qop=auth, nc=" + count)
        else:
            response = self._hash(secret, nonce, request)
        if self._count or per_session:
            fields.append(_quoted(b"cnonce", self._cnonce))
        fields.append(_quoted(b"response", response))
        if b"opaque" in challenge:
            fields.append(_quoted(b"opaque", challenge[b"opaque"]))
        return b"Digest " + b", ".join(fields)

    def _hash(self, *parts: bytes) -> bytes:
        new_hash = getattr(hashlib, self._hash_name, None) or htmlparse_http._md5.Md5
        return hexlify(new_hash(b":".join(parts)).digest())


def choose_digest(device: str, lines: list[bytes]) -> Digest | None:
    """Take the strongest Digest challenge in the WWW-Authenticate lines, if they have any."""
    usable = {}
    offered = False
    for line in lines:
        for scheme, challenge in _challenges(line):
            if scheme == b"digest":
                offered = True
                algorithm = (challenge.get(b"algorithm") or b"md5").lower().replace(b"-sess", b"")
                qops = (challenge.get(b"qop") or b"auth").lower().replace(b" ", b"")
                if b"nonce" in challenge and b",auth," in b"," + qops + b",":
                    usable[algorithm] = challenge
    for algorithm, hash_name in ((b"sha-256", "sha256"), (b"md5", "md5")):
        if algorithm in usable:
            return Digest(usable[algorithm], hash_name)
    if offered:
        raise fault(device, "unsupported", "asks for a Digest other than MD5 or SHA-256 auth")
    return None


def _challenges(line: bytes) -> "Iterator[tuple[bytes, Parameters]]":
    """Split `Basic realm="a", Digest realm="b", nonce=c` into schemes with their parameters."""
    scheme = b""
    parameters: Parameters = {}
    rest = line.replace(b"\t", b" ")
    while rest:
        rest = rest.lstrip(b" ,")
        end = min((rest + mark).find(mark) for mark in (b" ", b",", b"="))
        word, rest = rest[:end].lower(), rest[end:].lstrip()
        if rest.startswith(b"="):
            parameters[word], rest = _value(rest[1:].lstrip())
        elif word:
            yield scheme, parameters
            scheme, parameters = word, {}
    yield scheme, parameters


def _value(text: bytes) -> tuple[bytes, bytes]:
    """Give the token or quoted string that starts the text, and what follows it."""
    if not text.startswith(b'"'):
        end = min((text + mark).find(mark) for mark in (b" ", b","))
        return text[:end], text[end:]
    value = bytearray()
    index = 1
    while index < len(text) and text[index] != ord('"'):
        if text[index] == ord("\\"):
            index += 1
        value.extend(text[index : index + 1])
        index += 1
    return bytes(value), text[index + 1 :]


def _quoted(name: bytes, value: bytes) -> bytes:
    return name + b'="' + value.replace(b"\\", b"\\\\").replace(b'"', b'\\"') + b'"'
