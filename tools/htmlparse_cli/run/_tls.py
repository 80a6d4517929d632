"""MicroPython's module `tls`: the library's stand-in, with what else a config may ask of it."""

import base64
import ipaddress
import socket
import ssl
import tempfile
from pathlib import Path
from typing import Any

from htmlparse_http._cpython import tls

PROTOCOL_TLS_CLIENT = tls.PROTOCOL_TLS_CLIENT
CERT_NONE, CERT_OPTIONAL, CERT_REQUIRED = tls.CERT_NONE, tls.CERT_OPTIONAL, tls.CERT_REQUIRED


class SSLContext(tls.SSLContext):
    verify_callback: Any = None

    def load_cert_chain(self, certificate: bytes, key: bytes) -> None:
        """Both are DER. `ssl` takes only a PEM file, whose label must name the kind of key."""
        with tempfile.TemporaryDirectory() as private:
            path = Path(private, "client.pem")
            for label in ("RSA PRIVATE KEY", "EC PRIVATE KEY"):
                path.write_bytes(_pem("CERTIFICATE", certificate) + _pem(label, key))
                try:
                    return self._context.load_cert_chain(path)
                except ssl.SSLError:
                    continue
        raise ValueError("the key is of no known kind, or is not the certificate's")

    def wrap_socket(self, plain: socket.socket, **options: Any) -> ssl.SSLSocket:
        """A board also takes an address for a name, as home-made certificates have it."""
        if self.verify_mode != CERT_REQUIRED:
            return super().wrap_socket(plain, **options)
        address = _as_address(options["server_hostname"])
        self._context.check_hostname = address is None
        wrapped = super().wrap_socket(plain, **options)
        self.verify_callback = address and (lambda *_: _check_address(wrapped, address))
        return wrapped


def _as_address(host: str) -> object:
    try:
        return ipaddress.ip_address(host.strip())
    except ValueError:
        return None


def _check_address(connection: ssl.SSLSocket, address: object) -> None:
    """As mbed TLS does: the common name counts only if there are no alternative names."""
    certificate: Any = connection.getpeercert()
    subject = [pair for part in certificate["subject"] for pair in part]
    names = certificate.get("subjectAltName", subject)
    kinds = ("IP Address", "DNS", "commonName")
    if not any(kind in kinds and _as_address(name) == address for kind, name in names):
        raise ValueError(f"the certificate is not for {address}")


def _pem(label: str, der: bytes) -> bytes:
    body = base64.encodebytes(der).decode()
    return f"-----BEGIN {label}-----\n{body}-----END {label}-----\n".encode()
