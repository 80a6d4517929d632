"""Loopback servers for the HTTP tests: scripted devices, and a real lighttpd."""

import contextlib
import fcntl
import hashlib
import shutil
import socket
import socketserver
import ssl
import struct
import subprocess
import tempfile
import threading
import time
from pathlib import Path

from prerequisites import lacking
from runtimes import TOOLS

HOLD, RESET = "stay open until the client closes", "reset the connection"


def reply(status=200, *headers, body=b"ok"):
    lines = [b"HTTP/1.1 %d X" % status, *headers, b"Content-Length: %d" % len(body)]
    return b"\r\n".join([*lines, b"", body])


def chunked(body, size):
    pieces = [body[at : at + size] for at in range(0, len(body), size)]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])


class Request:
    def __init__(self, stream):
        self.method, self.path, _ = stream.readline().decode().split()
        self.headers = {}
        while line := stream.readline().strip():
            name, _, value = line.partition(b":")
            self.headers[name.decode().lower()] = value.strip()
        self.body = stream.read(int(self.headers.get("content-length", 0)))


class Device(socketserver.ThreadingTCPServer):
    """Gives its answers in turn, repeating the last.

    An answer is bytes; steps, each bytes, seconds to pause, HOLD or RESET; or a function from the
    request to either.
    """

    daemon_threads = True

    def __init__(self, *answers, host="127.0.0.1"):
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), None)
        self.answers, self.requests = answers, []
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def finish_request(self, peer, _):
        with contextlib.suppress(OSError, ValueError), peer:
            with peer.makefile("rb") as stream:
                request = Request(stream)
            answer = self.answers[min(len(self.requests), len(self.answers) - 1)]
            self.requests.append(request)
            answer = answer(request) if callable(answer) else answer
            for step in [answer] if isinstance(answer, bytes) else answer:
                if step is HOLD:
                    peer.recv(1)
                elif step is RESET:
                    peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                elif isinstance(step, bytes):
                    peer.sendall(step)
                else:
                    time.sleep(step)

    def sent(self, header):
        return [request.headers.get(header) for request in self.requests]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def make_certificate(folder, name, subject_name, *signer):
    """Write NAME.pem and NAME.key, and give the certificate's path."""
    pem = folder / f"{name}.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2".split()
    files = ["-out", pem, "-keyout", pem.with_suffix(".key"), *signer]
    names = ["-subj", f"/CN={name}", "-addext", f"subjectAltName={subject_name}"]
    subprocess.run([*command, *files, *names], check=True, capture_output=True)
    return pem


def fingerprint(pem):
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(pem.read_text())).hexdigest()


def _unpack_lighttpd(folder):
    """apt runs on state of its own and only downloads, so this needs no root."""
    packages = "lighttpd lighttpd-mod-openssl".split()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "lists/partial").mkdir(parents=True)
        settings = [f"Dir::State::Lists={scratch}/lists", f"Dir::Cache={scratch}"]
        apt = ["apt-get", "-qq", *(f"-o={it}" for it in [*settings, "APT::Sandbox::User=root"])]
        # One unreachable source need not matter: the download fails if it does.
        subprocess.run([*apt, "update"], capture_output=True, timeout=200)
        subprocess.run([*apt, "download", *packages], check=True, cwd=scratch, timeout=200)
        for package in Path(scratch).glob("*.deb"):
            subprocess.run(["dpkg", "--extract", package, folder], check=True)
    # Its libraries are ones that apt itself needs. This fails if one is missing all the same.
    subprocess.run([folder / "usr/sbin/lighttpd", "-v"], check=True, capture_output=True)
    (folder / "installed").touch()


def _install_lighttpd():
    folder = TOOLS / "lighttpd"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            if not shutil.which("openssl"):
                raise OSError("there is no openssl command")
            if not (folder / "installed").exists():
                _unpack_lighttpd(folder)
        except (OSError, subprocess.SubprocessError) as error:
            lacking(f"lighttpd from Debian, and openssl: {error}")
    return folder


_CONFIG = """
server.modules = ("mod_auth", "mod_authn_file", "mod_setenv", "mod_openssl")
server.document-root = "{root}"
server.bind = "127.0.0.1"
server.port = {ports[http]}
mimetype.assign = (".html" => "text/html; charset=utf-8")
auth.backend = "plain"
auth.backend.plain.userfile = "{root}/users"
auth.require = (
  "/basic" => ("method" => "basic", "realm" => "a", "require" => "valid-user"),
  "/md5" => ("method" => "digest", "realm" => "b", "require" => "valid-user", "algorithm" => "MD5"),
  "/sha256" => (
    "method" => "digest", "realm" => "c", "require" => "valid-user", "algorithm" => "SHA-256"))
$HTTP["url"] == "/gzip.html" {{ setenv.add-response-header = ("Content-Encoding" => "gzip") }}
"""
_TLS_CONFIG = """
$SERVER["socket"] == "127.0.0.1:{port}" {{
  ssl.engine = "enable"
  ssl.pemfile = "{root}/{name}.pem"
  ssl.privkey = "{root}/{name}.key"
  ssl.openssl.ssl-conf-cmd = ("MinProtocol" => "TLSv1.2")
}}
"""


@contextlib.contextmanager
def lighttpd(root):
    """Serve a folder. Gives URLs by name: `http`, and one for each kind of certificate."""
    installed = _install_lighttpd()
    ca = make_certificate(root, "ca", "DNS:ca.invalid")
    make_certificate(root, "signed", "IP:127.0.0.1", "-CA", ca, "-CAkey", ca.with_suffix(".key"))
    make_certificate(root, "own", "IP:127.0.0.1")
    make_certificate(root, "misnamed", "DNS:printer.invalid")
    with contextlib.ExitStack() as stack:
        ports = {
            name: stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
            for name in ("http", "signed", "own", "misnamed")
        }
    config = _CONFIG.format(root=root, ports=ports)
    for name in list(ports)[1:]:
        config += _TLS_CONFIG.format(root=root, name=name, port=ports[name])
    (root / "config").write_text(config)
    program, modules = installed / "usr/sbin/lighttpd", installed / "usr/lib/lighttpd"
    with subprocess.Popen([program, "-D", "-f", root / "config", "-m", modules]) as server:
        try:
            for port in ports.values():
                while True:
                    assert server.poll() is None, "lighttpd did not start"
                    with socket.socket() as knock:
                        if not knock.connect_ex(("127.0.0.1", port)):
                            break
                    time.sleep(0.02)
            yield {
                name: f"{'http' if name == 'http' else 'https'}://127.0.0.1:{port}"
                for name, port in ports.items()
            }
        finally:
            server.kill()
