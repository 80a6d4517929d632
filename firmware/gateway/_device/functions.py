"""The functions of `${...}` that few configs need: signatures, encodings, the time and nonces."""

import binascii
import os
import struct
import time

from .. import _overlay
from .._system import const
from .poll import DeviceError
from .requests import hash_named

if False:
    from typing import Any

    from .poll import Device

_BLOCK = const(64)  # bytes, in MD5, SHA-1 and SHA-256 alike
_SECONDS_FROM_1970_TO_2000 = const(946_684_800)
_BASE64 = const(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")


def call(device: "Device", name: str, arguments: "list[bytes]") -> "str | bytes":
    family, _, hash_name = name.partition("_")
    text = arguments[-1]
    if family == "hmac":
        new_hash = hash_named(hash_name)
        inner, outer = hmac_keys(new_hash, arguments[0])
        return binascii.hexlify(new_hash(outer + new_hash(inner + text).digest()).digest())
    if family == "pbkdf2":
        key: bytes = _overlay.load("gateway._device.pbkdf2").derive(device, hash_name, *arguments)
        return binascii.hexlify(key)
    if name == "time":
        return str(_milliseconds() // (1000 if text == b"s" else 1))
    if name == "nonce":
        return binascii.hexlify(os.urandom(int(text)))[: int(text)]
    if name == "digits":
        return "".join(str(int.from_bytes(os.urandom(3), "big") % 10) for _ in range(int(text)))
    try:
        return _recode(name, text)
    except ValueError:
        raise DeviceError("protocol", "${%s:...} was given text that it cannot take" % name)


def hmac_keys(new_hash: "Any", key: bytes) -> "tuple[bytes, bytes]":
    """What the inner and the outer hash of RFC 2104 start with."""
    if len(key) > _BLOCK:
        key = new_hash(key).digest()
    key += bytes(_BLOCK - len(key))
    return bytes(byte ^ 0x36 for byte in key), bytes(byte ^ 0x5C for byte in key)


def _milliseconds() -> int:
    counts_from_2000 = time.gmtime(0)[0] == 2000  # as an ESP32 does
    return time.time_ns() // 1_000_000 + counts_from_2000 * _SECONDS_FROM_1970_TO_2000 * 1000


def _recode(name: str, text: bytes) -> bytes:
    """Raises ValueError."""
    if name == "hex":
        return binascii.hexlify(text)
    if name == "unhex":
        return binascii.unhexlify(text)
    if name == "utf16":
        return b"".join(_utf16(ord(character)) for character in text.decode())
    if name == "unbase64":  # in either alphabet, padded or not
        text = text.strip().rstrip(b"=").replace(b"-", b"+").replace(b"_", b"/")
        if text.strip(_BASE64) or len(text) % 4 == 1:
            raise ValueError
        return binascii.a2b_base64(text + b"=" * (-len(text) % 4))
    if text in (b"True", b"False"):  # a field's bool
        return text.lower()
    if text not in (b"true", b"false", b"null") and not _is_json_number(text):
        raise ValueError
    return text


def _utf16(code: int) -> bytes:
    if code < 0x10000:
        return struct.pack("<H", code)
    return struct.pack("<HH", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF))


def _is_json_number(text: bytes) -> bool:
    whole, point, fraction = text[text.startswith(b"-") :].partition(b".")
    has_leading_zero = len(whole) > 1 and whole.startswith(b"0")
    return whole.isdigit() and not has_leading_zero and (not point or fraction.isdigit())
