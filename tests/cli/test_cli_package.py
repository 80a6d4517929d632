"""Installed outside the checkout, both the command and the library work."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from cli_support import write_json
from gateway_support import WIFI
from runtimes import ROOT
from standin_devices import modem_page

ENV = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENV, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a git URL, as the working tree would be once committed."""
    folder = tmp_path_factory.mktemp("package")
    clone = folder / "clone"
    for name in ("lib", "firmware", "tools", "boards"):
        shutil.copytree(ROOT / name, clone / name)
    for name in ("pyproject.toml", "LICENSE", ".gitignore", "README.md"):
        if (ROOT / name).exists():
            shutil.copy(ROOT / name, clone)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for step in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "--message=test")):
        run(*git, *step, cwd=clone)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", f"git+{clone.as_uri()}", cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.mark.slow
def test_the_installed_package(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        assert all(name.startswith("htmlparse_") for name in archive.namelist())
    python, htmlparse = tmp_path / "venv/bin/python", tmp_path / "venv/bin/htmlparse"
    install = (sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", wheel)
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)

    run(*install, "--no-deps", cwd=tmp_path)
    program = "import htmlparse_mp as h; print(ascii(h.extract(b'<p>&hearts;', {'a': 'p'})))"
    assert run(python, "-c", program, cwd=tmp_path) == "{'a': '\\u2665'}\n"

    run(*install, cwd=tmp_path)
    (tmp_path / "page.html").write_text(modem_page())
    device = {"name": "a", "url": "http://192.0.2.9", "profile": "netgear-gs308ep"}
    write_json(tmp_path / "config.json", {"wifi": WIFI, "devices": [{**device, "auth": ["", "x"]}]})

    def command(words):
        return run(htmlparse, *words.split(), cwd=tmp_path)

    assert command("--version").split()[1] in wheel.name
    assert len(json.loads(command("extract page.html arris-sb8200"))["downstream"]) == 32
    assert "Connectivity State" in command("suggest page.html OK")
    assert "Needed" in command("check config.json --board RPI_PICO2_W")
