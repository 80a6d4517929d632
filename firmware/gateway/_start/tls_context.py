"""The TLS context for the broker."""

from binascii import a2b_base64

import tls  # the firmware's own module, which `ssl` only wraps

from .._config import ConfigError
from .._config.files import read_bytes

if False:
    from typing import Any


def context_for(settings: "dict[str, Any]") -> "Any":
    context: "Any" = tls.SSLContext(tls.PROTOCOL_TLS_CLIENT)
    context.verify_mode = tls.CERT_REQUIRED if "ca" in settings else tls.CERT_NONE
    path = ""
    try:
        if "ca" in settings:
            path = settings["ca"]
            for certificate in _der(path):
                context.load_verify_locations(certificate)
        if "key" in settings:
            path = "%s or %s" % (settings["certificate"], settings["key"])
            context.load_cert_chain(_der(settings["certificate"])[0], _der(settings["key"])[-1])
    except (OSError, ValueError):
        raise ConfigError(path + ": not a certificate or an unencrypted key, in PEM or DER")
    return context


def _der(path: str) -> "list[bytes]":
    """Not every firmware reads PEM."""
    data = read_bytes(path)
    blocks = data.split(b"-----BEGIN ")[1:]
    return [a2b_base64(block.split(b"-----")[1]) for block in blocks] or [data]
