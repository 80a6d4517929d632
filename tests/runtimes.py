"""Call the functions of tests/probes/ in another interpreter.

Arguments and results are Python literals. A runtime is a child process that stays up between
calls, so a crash or a hang in machine code fails one test rather than the whole run.
"""

import ast
import os
import subprocess
import sys
import threading
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
PROBES = ROOT / "tests" / "probes"
MICROPYTHON = os.environ.get("MICROPYTHON") or str(ROOT / ".tools/micropython/bin/micropython")


class Raised(Exception):
    """The probe raised: `type` is the class's name, and `details` holds its attributes."""

    def __init__(self, type, message, details):
        super().__init__(f"{type}: {message}")
        self.type, self.message, self.details = type, message, details


class Runtime:
    def __init__(self, name, command, library):
        self.name = name
        self.command = command
        self.is_micropython = name != "cpython"
        path = [str(folder) for folder in (*library, PROBES)]
        self.env = {
            **os.environ,
            "PYTHONPATH": ":".join(path),
            "PYTHONUTF8": "1",
            "MICROPYPATH": ":".join([*path, ".frozen"]),
        }
        self._child = None

    def call(self, target, *args, **options):
        """Run "module.function" from tests/probes/ and return its result."""
        if self._child is None:
            self._child = subprocess.Popen(
                [*self.command, str(PROBES / "serve_calls.py")],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=self.env,
            )
        child = self._child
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

    def fresh(self, *flags):
        """A new process of the same kind, such as `fresh("-X", "heapsize=128K")`."""
        other = Runtime(self.name, [*self.command, *flags], ())
        other.env = self.env
        return other

    def close(self):
        if self._child:
            self._child.kill()
            self._child.communicate()
            self._child = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def start(name):
    sources = (ROOT / "lib", ROOT / "firmware")
    if name == "cpython":
        return Runtime(name, [sys.executable], sources)
    return Runtime(name, [MICROPYTHON, "-X", "heapsize=16M"], sources)
