"""A board's files and firmware, reached through mpremote, with its watchdog kept fed."""

import ast
import contextlib
import hashlib
import io
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from mpremote.transport import Transport, TransportError, TransportExecError

from .._errors import UserError
from .._ports import open_port

# In the order of the number in bits 10 to 13 of sys.implementation._mpy.
_ARCHITECTURES = dict(
    enumerate(
        "none x86 x64 armv6 armv6m armv7m armv7em armv7emsp armv7emdp xtensa xtensawin rv32imc"
        " rv64imc".split()
    )
)
_SILENCE_SECONDS = 10
_FEED_SECONDS = 1
_PATHS_AT_ONCE = 32
_UNFINISHED = "/htmlparse.part"

# A watchdog outlives both Ctrl-C and a soft reset, and cannot be asked whether it runs. So one is
# always started here, and fed before each command. The reset at the end stops it.
_SET_UP = """
import machine, os, sys
feed = machine.WDT(timeout=8000).feed if hasattr(machine, "WDT") else int

def files(path):
    feed()
    try:
        is_folder = os.stat(path)[0] & 0x4000
    except OSError:
        return []
    if not is_folder:
        return [path]
    return [found for name in os.listdir(path) for found in files(path + "/" + name)]

def digest(path):
    import binascii, hashlib
    sha = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(512):
            feed()
            sha.update(block)
    return binascii.hexlify(sha.digest()).decode()

def move(source, target):
    parts = target.split("/")
    for count in range(2, len(parts)):
        try:
            os.stat("/".join(parts[:count]))
        except OSError:
            os.mkdir("/".join(parts[:count]))
    os.rename(source, target)

def prune(path):
    while (path := path.rpartition("/")[0]) and not os.listdir(path):
        os.rmdir(path)

def has_wifi():
    try:
        return hasattr(__import__("network"), "WLAN")
    except ImportError:
        return False

def frozen(name):
    path = sys.path[:]
    sys.path[:] = [".frozen"]
    for loaded in name, name.partition(".")[0]:
        sys.modules.pop(loaded, None)
    try:
        return __import__(name)
    except ImportError:
        return None
    finally:
        sys.path[:] = path
"""


class LinkError(UserError):
    """The board does not answer as it should."""


@dataclass(frozen=True)
class Firmware:
    version: tuple[int, int]
    mpy_version: tuple[int, int]
    architecture: str
    machine: str = ""  # such as "Raspberry Pi Pico W with RP2040"
    platform: str = ""
    has_wifi: bool = True
    has_sha1: bool = True

    @property
    def release(self) -> str:
        return "{}.{}".format(*self.version)

    def __str__(self) -> str:
        return f"MicroPython {self.release} for {self.machine or self.platform}"


@dataclass(frozen=True)
class Flash:
    """The file system."""

    block: int  # bytes
    blocks: int
    free: int


class _FedTransport(Transport):
    """mpremote's file operations, each command of which first feeds the watchdog."""

    def __init__(self, serial: Any) -> None:
        self._serial = serial

    def exec(self, command: str) -> bytes:
        return bytes(self._serial.exec("feed()\n" + command))

    def eval(self, expression: str) -> Any:
        return ast.literal_eval(self.exec(f"print(repr({expression}))").decode())


class Link:
    """Paths are absolute. A folder is made when a file needs it, and goes with its last file."""

    def __init__(self, serial: Any) -> None:
        self._board: Any = _FedTransport(serial)  # mpremote has no annotations.
        self.port: str = serial.device_name

    @contextlib.contextmanager
    def kept_awake(self) -> Iterator[None]:
        """Feed the watchdog while this computer does other work, which must not use the link."""
        is_done = threading.Event()

        def feed() -> None:
            while not is_done.wait(_FEED_SECONDS):
                self._board.exec("")

        with ThreadPoolExecutor(1) as pool:
            feeding = pool.submit(feed)
            try:
                yield
            finally:
                is_done.set()
            feeding.result()

    def firmware(self) -> Firmware:
        version = self._board.eval("tuple(sys.implementation.version[:2])")
        mpy = self._board.eval("getattr(sys.implementation, '_mpy', 0)")
        architecture = _ARCHITECTURES.get(mpy >> 10 & 0xF, "unknown")
        identity = "getattr(sys.implementation, '_machine', ''), sys.platform, has_wifi()"
        identity += ", hasattr(__import__('hashlib'), 'sha1')"
        mpy_version = mpy & 0xFF, mpy >> 8 & 3
        return Firmware(version, mpy_version, architecture, *self._board.eval(f"({identity})"))

    def is_frozen(self, module: str) -> bool:
        return bool(self._board.eval(f"bool(frozen({module!r}))"))

    def frozen_stamp(self) -> str | None:
        """Of the frozen library: None if there is none, and empty if it is too old to have one."""
        if not self.is_frozen("htmlparse_core"):
            return None
        return str(self._board.eval("getattr(frozen('htmlparse_core'), 'BUILD', '')"))

    def flash(self) -> Flash:
        status = self._board.eval("os.statvfs('/')")
        return Flash(block=status[1], blocks=status[2], free=status[4])

    def sizes(self, *paths: str) -> list[int]:
        return [
            size
            for some in _in_batches(paths)
            for size in self._board.eval(f"[(feed(), os.stat(path)[6])[1] for path in {some!r}]")
        ]

    def digests(self, *paths: str) -> dict[str, str]:
        """The SHA-256 of every file that is at or under one of these paths."""
        found = {}
        for some in _in_batches(paths):
            pairs = f"[(file, digest(file)) for path in {some!r} for file in files(path)]"
            found.update(self._board.eval(pairs))
        return found

    def read(self, path: str) -> bytes:
        return bytes(self._board.fs_readfile(path, chunk_size=1024))

    def write(self, path: str, content: bytes, on_sent: Callable[[int], object] = int) -> None:
        """Replace a file in one step, once the whole of it is known to have arrived."""
        self._board.fs_writefile(
            _UNFINISHED, content, chunk_size=1024, progress_callback=lambda sent, _: on_sent(sent)
        )
        if self.digests(_UNFINISHED) != {_UNFINISHED: digest(content)}:
            raise LinkError(f"{path} was garbled on its way. Check the cable, and run this again.")
        self.move(_UNFINISHED, path)

    def move(self, source: str, target: str) -> None:
        self._board.exec(f"move({source!r}, {target!r})\nprune({source!r})")

    def remove(self, path: str) -> None:
        self._board.exec(f"os.remove({path!r})\nprune({path!r})")


def _in_batches(paths: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [paths[at : at + _PATHS_AT_ONCE] for at in range(0, len(paths), _PATHS_AT_ONCE)]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@contextlib.contextmanager
def connect(port_name: str) -> Iterator[Link]:
    """Interrupt the board's program, and restart the board afterwards, whatever has happened."""
    with open_port(port_name) as port:
        serial = port.transport
        try:
            serial.serial.timeout = _SILENCE_SECONDS
            # mpremote prints all that it had read when it finds no prompt.
            with contextlib.redirect_stdout(io.StringIO()):
                serial.enter_raw_repl()
            serial.exec(_SET_UP)
            yield Link(serial)
        except TransportExecError as error:
            cause = error.error_output.strip().splitlines()[-1]
            raise LinkError(f"The board answered {cause}. Mend that, and run this again.") from None
        except (TransportError, OSError) as error:
            if not serial.in_raw_repl:
                raise LinkError(
                    f"No MicroPython prompt on {port.name}. Install MicroPython on the board, or"
                    " reset it and run this again at once. If that is not the board, give --port."
                ) from None
            raise LinkError(f"Copying stopped ({error}). Run this again to finish.") from None
        finally:
            with contextlib.suppress(TransportError, OSError):
                if serial.in_raw_repl:
                    serial.exec_raw_no_follow(
                        "import machine, time\ntime.sleep_ms(100)\nmachine.reset()"
                    )
