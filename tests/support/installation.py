"""Install the project as a user does, into an environment that knows nothing of the checkout."""

import os
import shutil
import subprocess
import sys

from cli_support import Watched
from runtimes import ROOT

_NEEDED = "lib firmware tools boards pyproject.toml LICENSE README.md .gitignore .gitattributes"
_LEFT_OUT = ("PYTHON", "MICROPY", "HTMLPARSE_")
_ENV = {name: value for name, value in os.environ.items() if not name.startswith(_LEFT_OUT)}
_PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")


def _run(*command, cwd, env=_ENV):
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def git_url(folder):
    """Of a repository that holds the working tree, as it would be once committed."""
    clone = folder / "clone"
    clone.mkdir()
    for name in _NEEDED.split():
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, clone / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for step in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "--message=test")):
        _run(*git, *step, cwd=clone)
    return f"git+{clone.as_uri()}"


def wheel(folder):
    _run(*_PIP, "wheel", "--no-deps", ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


class Installation:
    """Commands run in `home`, and find no other program: no MicroPython, git or make."""

    def __init__(self, folder):
        self.home = folder / "Jörg's [home]"
        self.home.mkdir()
        programs = folder / "my venv/bin"
        self.python, self.htmlparse = programs / "python", programs / "htmlparse"
        self.env = {**_ENV, "PATH": str(programs), "XDG_CACHE_HOME": str(folder / "cache")}
        python = os.environ.get("INSTALL_PYTHON", sys.executable)
        _run(python, "-m", "venv", "--without-pip", programs.parent, cwd=folder)

    def install(self, *words):
        _run(*_PIP, "--python", self.python, "install", "--no-compile", *words, cwd=self.home)

    def run_python(self, program):
        return _run(self.python, "-c", program, cwd=self.home, env=self.env)

    def run(self, *words):
        """What the command printed. It must succeed."""
        return _run(self.htmlparse, *map(str, words), cwd=self.home, env=self.env)

    def start(self, *words):
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        command = [self.htmlparse, *map(str, words)]
        return Watched(subprocess.Popen(command, cwd=self.home, env=self.env, **pipes))
