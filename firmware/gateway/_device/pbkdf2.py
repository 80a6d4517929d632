"""PBKDF2 (RFC 8018), which can take a board minutes."""

import gc
import hashlib
import struct
import sys

from .. import _overlay
from .._system import const, now
from .functions import hmac_keys
from .poll import DeviceError
from .requests import hash_named

if False:
    from typing import Any

    from .poll import Device

_MOST_ROUNDS = const(300_000)  # _config/templates.py holds a config to these two
_LONGEST_KEY = const(64)
_ROUNDS_UNFED = const(128)
# A FRITZ!Box asks for one long derivation that is always the same, and a short one that is not.
_REMEMBERED = const(2)


def derive(
    device: "Device", hash_name: str, password: bytes, salt: bytes, rounds: bytes, size: bytes = b""
) -> bytes:
    new_hash = hash_named(hash_name)
    count = _number(rounds, _MOST_ROUNDS, "rounds")
    length = _number(size, _LONGEST_KEY, "bytes") if size else len(new_hash(b"").digest())
    asked = hashlib.sha256(repr((hash_name, password, salt, count, length)).encode()).digest()
    key = dict(device.derived_keys).get(asked, b"")
    started, number = now(), 1
    while len(key) < length:
        key += _block(new_hash, password, salt + struct.pack(">I", number), count, device.on_wait)
        number += 1
    device._ends_at += now() - started  # this is not the device's time
    others = [it for it in device.derived_keys if it[0] != asked]
    device.derived_keys = (others + [(asked, key)])[-_REMEMBERED:]
    return key[:length]


def _block(new_hash: "Any", password: bytes, digest: bytes, rounds: int, on_wait: "Any") -> bytes:
    """A board spends most of a round on its heap, so this joins no bytes and seldom collects."""
    keys = hmac_keys(new_hash, password)
    total = 0
    if sys.implementation.name == "micropython":
        gc.threshold(-1)  # nothing that is made here lasts
    try:
        for done in range(rounds):
            if on_wait and not done % _ROUNDS_UNFED:
                on_wait()
            for key in keys:
                hashed = new_hash(key)
                hashed.update(digest)
                digest = hashed.digest()
            total ^= int.from_bytes(digest, "big")
    finally:
        _overlay.collect()
    return total.to_bytes(len(digest), "big")


def _number(text: bytes, most: int, unit: str) -> int:
    text = text.strip()
    if not (text.isdigit() and len(text) < 10 and 0 < int(text) <= most):
        raise DeviceError("limit", "PBKDF2 takes from 1 to %d %s" % (most, unit))
    return int(text)
