"""Call the functions of a probe, in tools/probes/ or tests/probes/, in another interpreter.

Arguments and results are Python literals. A runtime is a child process that stays up between
calls, so a crash or a hang in machine code fails one test rather than the whole run.

    cpython      the source, with viper stood in for and its pointers checked
    micropython  the source, on the unix port 1.29
    mpy          build/unix/, on the unix port 1.29
    mpy-1.28     build/unix/, on the unix port 1.28
    arm          build/RPI_PICO_W/, on Debian's 32-bit ARM MicroPython 1.25 under qemu
    xtensawin    build/ESP32_GENERIC/, on emulators/qemu, which has no sockets
    rv32imc      build/ESP32_GENERIC_C3/, likewise
    armv7emsp    build/RPI_PICO2_W/, likewise

`start(name)` rebuilds the .mpy files, once in each process. A script with this folder on its
path can use it too, for a probe or for a program of its own:

    with runtimes.start("arm") as runtime:
        runtime.call("some_probe.function", 1)
        small = runtime.fresh("-X", "heapsize=128K")
        subprocess.run([*small.command, "program.py"], env=small.env)

`runtime.library` holds the two folders that it imports the product from, for lib/ and firmware/.
The last three install themselves, and `make runtimes` installs the others.
"""

import ast
import functools
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import built_probes
from emulators.qemu import interpreter
from installing import InstallError

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
PROBES = ROOT / "tests" / "probes"
TOOLS = ROOT / ".tools"
MICROPYTHON = os.environ.get("MICROPYTHON") or str(TOOLS / "micropython/bin/micropython")
MOSQUITTO = TOOLS / "mosquitto"
MPY_LIB = TOOLS / "mpy-lib"

_OWN_PROBES = ROOT / "tools" / "probes"
_ARM = TOOLS / "arm"
# Each MicroPython's command, and the board whose build it runs.
_MICROPYTHONS: dict[str, tuple[Sequence[str | Path], str | None]] = {
    "micropython": ([MICROPYTHON], None),
    "mpy": ([MICROPYTHON], "unix"),
    "mpy-1.28": ([TOOLS / "micropython-1.28/bin/micropython"], "unix"),
    "arm": ([_ARM / "qemu-arm", "-L", _ARM, _ARM / "usr/bin/micropython"], "RPI_PICO_W"),
}
BOARD_OF = {"xtensawin": "ESP32_GENERIC", "rv32imc": "ESP32_GENERIC_C3", "armv7emsp": "RPI_PICO2_W"}
NAMES = ("cpython", *_MICROPYTHONS, *BOARD_OF)


class Raised(Exception):
    """The probe raised: `type` is the class's name, and `details` holds its attributes."""

    def __init__(self, type: str, message: str, details: dict[str, Any]) -> None:
        super().__init__(f"{type}: {message}")
        self.type, self.message, self.details = type, message, details


class Runtime:
    def __init__(
        self, name: str, command: list[str], library: Sequence[Path], probes: Path = PROBES
    ) -> None:
        self.name = name
        self.command = command
        self.library = library
        self.is_micropython = name != "cpython"
        path = [str(folder) for folder in (*library, probes)]
        self.env = {
            "HTMLPARSE_CHECK_POINTERS": "1",
            **os.environ,
            "PYTHONPATH": ":".join(path),
            "PYTHONUTF8": "1",
            "MICROPYPATH": ":".join([*path, ".frozen", str(MPY_LIB)]),
        }
        self._child: subprocess.Popen[bytes] | None = None

    def call(self, target: str, *args: object, **options: object) -> Any:
        """Run "module.function" of a probe, and return its result."""
        if self._child is None:
            self._child = subprocess.Popen(
                [*self.command, str(_OWN_PROBES / "serve_calls.py")],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=self.env,
            )
        child = self._child
        assert child.stdin and child.stdout
        watchdog = threading.Timer(300, child.kill)
        watchdog.start()
        try:
            child.stdin.write(ascii((*target.split("."), args, options)).encode() + b"\n")
            child.stdin.flush()
            for line in child.stdout:
                if line.startswith(b"=> "):
                    returned, result = ast.literal_eval(line[3:].decode())
                    if returned:
                        return result
                    raise Raised(*result)
                if line.strip():
                    print(line.decode(errors="replace"), end="")
        finally:
            watchdog.cancel()
        self.close()
        raise RuntimeError(f"{self.name} died in {target} with status {child.returncode}")

    def fresh(self, *flags: str) -> "Runtime":
        """A new process of the same kind, such as `fresh("-X", "heapsize=128K")`."""
        other = Runtime(self.name, [*self.command, *flags], self.library)
        other.env = self.env
        return other

    def close(self) -> None:
        if self._child:
            self._child.kill()
            self._child.communicate()
            self._child = None

    def __enter__(self) -> "Runtime":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@functools.cache
def built(board: str) -> Path:
    """build/BOARD/, up to date."""
    command = [sys.executable, str(ROOT / "tools/build.py"), board]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return ROOT / "build" / board


def start(name: str) -> Runtime:
    if name == "cpython":
        return Runtime(name, [sys.executable], (ROOT / "lib", ROOT / "firmware"))
    command, board = _MICROPYTHONS.get(name) or (interpreter.command(name), BOARD_OF[name])
    program = shutil.which(command[0])
    if not program:
        raise InstallError(f"{command[0]} is missing: `make runtimes` installs it")
    root = built(board) if board else ROOT
    words = [os.path.abspath(program), *map(str, command[1:]), "-X", "heapsize=16M"]
    probes = built_probes.for_build(PROBES, board) if board else PROBES
    return Runtime(name, words, (root / "lib", root / "firmware"), probes)
