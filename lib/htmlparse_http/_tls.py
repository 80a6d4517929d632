"""Decide whom to trust over HTTPS, from a Session's `ssl` option."""

import errno
import hashlib
from binascii import a2b_base64, hexlify

from ._base import HttpError, const, fault

try:
    import tls
except ImportError:
    try:
        from ._cpython import tls  # type: ignore[no-redef]
    except ImportError:
        tls = None  # type: ignore[assignment]

if False:
    from typing import Any

_PIN_PREFIX = "sha256:"
# mbed TLS codes. To stop a handshake the code must be negative: a positive one passes for success.
_X509_FATAL_ERROR = const(-0x3000)
_ALLOCATION_FAILED = (-0x7F00, -0x2880, -0x3F80, -0x4D80, -0x10)  # SSL, X509, PK, ECP, MPI


class Trust:
    def __init__(self, option: "Any") -> None:
        if not tls:
            raise HttpError("unsupported", "This firmware has no TLS, so it cannot use https")
        self._pin = self._impostor = ""
        self._is_callers = hasattr(option, "wrap_socket")
        if self._is_callers:
            self._context = option
            return
        context: Any = tls.SSLContext(tls.PROTOCOL_TLS_CLIENT)
        self._context = context
        context.verify_mode = tls.CERT_NONE if option is False else tls.CERT_REQUIRED
        if isinstance(option, str) and option.lower().startswith(_PIN_PREFIX):
            self._pin = option[len(_PIN_PREFIX) :].replace(":", "").replace(" ", "").strip().lower()
            if len(self._pin) != 64 or self._pin.strip("0123456789abcdef"):
                raise HttpError("tls", 'In ssl, "sha256:" must be followed by 64 hex digits')
            context.verify_mode = tls.CERT_OPTIONAL  # the callback alone decides
            context.verify_callback = self._check_pin
        elif option is not None and not isinstance(option, bool):
            _load_certificates(context, option)

    def wrap(self, stream: "Any", host: str) -> "Any":
        """The handshake is left to the first write, so that its waits are bounded too."""
        self._impostor = ""
        if hasattr(stream, "start_tls"):
            return stream.start_tls(self._context, host)
        return self._context.wrap_socket(
            stream, server_hostname=host, do_handshake_on_connect=False
        )

    def _check_pin(self, certificate: bytes, depth: int) -> int:
        fingerprint = hexlify(hashlib.sha256(certificate).digest()).decode()
        if depth or fingerprint == self._pin:
            return 0
        self._impostor = fingerprint
        return _X509_FATAL_ERROR

    def explain(self, device: str, error: Exception) -> HttpError | None:
        """Give the error to raise, or None if the fault is the network's rather than TLS's."""
        code = isinstance(error, OSError) and error.errno or 0
        if isinstance(error, MemoryError) or code == errno.ENOMEM or code in _ALLOCATION_FAILED:
            return fault(device, "memory", "needs TLS, and there is not enough memory for it")
        if self._impostor:
            return fault(
                device, "tls", "has the certificate sha256:%s, not the one in ssl", self._impostor
            )
        if code > 0 and not hasattr(error, "library"):  # CPython's SSLError has a library
            return None
        reason = getattr(error, "verify_message", None) or getattr(error, "reason", None) or error
        reason = " ".join(str(reason).split())
        if self._is_callers:  # who may have no `ssl` option, and no https
            return fault(device, "tls", "failed in TLS (%s)", reason)
        # -0x7680 is mbed TLS's CA_CHAIN_REQUIRED: nothing to verify against.
        if isinstance(error, ValueError) or code == -0x7680:
            return fault(
                device,
                "tls",
                "has a certificate that is not trusted (%s). Set ssl to the file of a CA or of the"
                " device's certificate, to \"sha256:\" and the certificate's fingerprint, or to"
                " false to turn verification off",
                reason if code >= 0 else "no CA is set",
            )
        return fault(device, "tls", "failed in TLS (%s). Does that port speak https?", reason)


def _load_certificates(context: "Any", source: "Any") -> None:
    """Trust a file's or a bytes object's certificates. Not every firmware reads PEM: give DER."""
    try:
        if not isinstance(source, bytes):
            if not (isinstance(source, str) or hasattr(source, "__fspath__")):
                raise ValueError
            with open(source, "rb") as file:
                source = file.read()
        blocks = source.split(b"-----BEGIN CERTIFICATE-----")[1:]
        for der in [a2b_base64(block.partition(b"-")[0]) for block in blocks] or [source]:
            context.load_verify_locations(der)
    except (OSError, ValueError):
        raise HttpError("tls", "ssl must name a readable file of certificates, in PEM or DER")
