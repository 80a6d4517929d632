"""The TLS context for the broker."""

from binascii import a2b_base64

import tls  # the firmware's own module, which `ssl` only wraps

from .._config import ConfigError
from .._config.files import read_bytes
from .._system import const

if False:
    from typing import Any

# DER's tags.
_OBJECT_ID = const(0x06)
_SEQUENCE = const(0x30)
_CURVE = const(0xA0)


def context_for(settings: "dict[str, Any]") -> "Any":
    context: "Any" = tls.SSLContext(tls.PROTOCOL_TLS_CLIENT)
    context.verify_mode = tls.CERT_REQUIRED if "ca" in settings else tls.CERT_NONE
    path = ""
    try:
        if "ca" in settings:
            path = settings["ca"]
            for certificate in _der(path, b"CERTIFICATE"):
                context.load_verify_locations(certificate)
        if "key" in settings:
            path = "%s or %s" % (settings["certificate"], settings["key"])
            key = _without_pkcs8(_der(settings["key"], b"PRIVATE KEY")[0])
            context.load_cert_chain(_der(settings["certificate"], b"CERTIFICATE")[0], key)
    except (OSError, ValueError, IndexError):
        raise ConfigError(path + ": not a certificate or an unencrypted key, in PEM or DER")
    return context


def _der(path: str, label: bytes) -> "list[bytes]":
    """Not every firmware reads PEM."""
    data = read_bytes(path)
    blocks = [block.split(b"-----") for block in data.split(b"-----BEGIN ")[1:]]
    return [a2b_base64(block[1]) for block in blocks if label in block[0]] or [data]


def _without_pkcs8(key: bytes) -> bytes:
    """The RSA or elliptic key inside the wrapping that OpenSSL gives it, which 1.23 refuses."""
    parts = _split(_split(key)[0][1])  # if it is wrapped: a version, the algorithm, and the key
    if parts[1][0] != _SEQUENCE:
        return key
    tag, curve = _split(parts[1][1])[-1]
    if tag != _OBJECT_ID:
        return parts[2][1]
    # An elliptic key must then name its curve itself, after its version and its secret.
    members = [member for member in _split(_split(parts[2][1])[0][1]) if member[0] != _CURVE]
    members.insert(2, (_CURVE, _element(_OBJECT_ID, curve)))
    return _element(_SEQUENCE, b"".join([_element(*member) for member in members]))


def _split(der: bytes) -> "list[tuple[int, bytes]]":
    """The tag and content of each element."""
    elements = []
    while len(der) > 1:
        size, start = der[1], 2
        if size > 0x7F:
            start += size & 0x7F
            size = int.from_bytes(der[2:start], "big")
        if start + size > len(der):
            break
        elements.append((der[0], der[start : start + size]))
        der = der[start + size :]
    return elements


def _element(tag: int, content: bytes) -> bytes:
    """No part of an elliptic key has over 255 bytes."""
    size = len(content)
    return bytes((tag, size) if size < 0x80 else (tag, 0x81, size)) + content
