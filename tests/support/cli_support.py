"""Run the `htmlparse` command as a user does: in a process of its own."""

import codecs
import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from threading import Thread

from broker import wait_until
from runtimes import ROOT

COMMAND = [sys.executable, "-m", "htmlparse_cli"]
_LEFT_OUT = ("HTMLPARSE_", "PYTHONDONTWRITEBYTECODE")
ENV = {
    **{name: value for name, value in os.environ.items() if not name.startswith(_LEFT_OUT)},
    # Compiling the source anew would be most of each run's time.
    "PYTHONPYCACHEPREFIX": str(ROOT / ".tools" / "pycache"),
    "PYTHONPATH": f"{ROOT / 'lib'}{os.pathsep}{ROOT / 'tools'}",
}


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert (self.status, self.err) == (0, "")
        return json.loads(self.out)

    @property
    def refusal(self):
        """The one line that bad input gets."""
        assert (self.status, self.out) == (2, ""), self.err
        assert self.err.startswith("htmlparse: ") and self.err.count("\n") == 1, self.err
        return self.err


def htmlparse(*words, page=b"", env=None, **options):
    """`page` is standard input."""
    done = subprocess.run(
        [*COMMAND, *map(str, words)],
        input=page.encode() if isinstance(page, str) else page,
        env={**ENV, **(env or {})},
        timeout=120,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
    )
    return Result(done.returncode, (done.stdout or b"").decode(), (done.stderr or b"").decode())


def start(*words, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*COMMAND, *map(str, words)], **{"env": ENV, **pipes, **options})


def on_terminal(*words):
    """All that a terminal is sent."""
    ours, theirs = pty.openpty()
    shown = b""
    with start(*words, stdout=theirs, stderr=theirs), suppress(OSError):
        os.close(theirs)
        while data := os.read(ours, 4096):
            shown += data
    os.close(ours)
    return shown.decode()


def write_json(path, value):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1), encoding="utf-8")
    return path


class Watched:
    """A command that runs until it is stopped. `out` and `err` are what it has written so far."""

    def __init__(self, process):
        self.process = process
        self.out = self.err = ""
        self._readers = [Thread(target=self._read, args=(it,)) for it in ("out", "err")]

    def _read(self, name):
        decoder = codecs.getincrementaldecoder("utf-8")()
        while data := getattr(self.process, f"std{name}").read1():
            setattr(self, name, getattr(self, name) + decoder.decode(data))

    def wait_for(self, text, count=1):
        def has_come():
            is_over = not any(reader.is_alive() for reader in self._readers)
            found = (self.out + self.err).count(text) >= count
            assert found or not is_over, self.out + self.err
            return found

        wait_until(has_come, repr(text), 60)

    def stop(self, number=signal.SIGTERM):
        """Gives the exit status."""
        self.process.send_signal(number)
        status = self.process.wait(30)
        for reader in self._readers:
            reader.join()
        return status

    def __enter__(self):
        for reader in self._readers:
            reader.start()
        return self

    def __exit__(self, *details):
        self.stop(signal.SIGKILL)
        self.process.__exit__(*details)
