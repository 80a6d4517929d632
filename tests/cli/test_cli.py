"""What all the commands share: help, bad input, output files, and a terminal's safety."""

import json
import os
import re
import select
import shlex
import signal
import stat
import subprocess
import time

import pytest
from broker import wait_until
from cli_support import COMMAND, ENV, htmlparse, on_terminal, start, write_json
from htmlparse_cli import __version__
from runtimes import ROOT

READERS = ["outline {}", "outline {} --json", "{} -tag p", "extract {} fields.json"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_json(tmp_path / "fields.json", {"text": "p"})
    (tmp_path / "page.html").write_text("<p>x")
    return tmp_path


def run(command, source, *more, **options):
    return htmlparse(*(word.format(source) for word in command.split()), *more, **options)


def test_version():
    assert htmlparse("--version").out == f"htmlparse {__version__}\n"


@pytest.mark.parametrize("command", ["suggest", "extract", "outline", "url", "check", "-tag"])
def test_help(command):
    assert f"\n  {command} " in htmlparse("--help").out
    own = htmlparse(command, "--help")
    assert own.status == 0 and command in own.out.partition("\n\n")[0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "name a command"),
        ("page.html", "-tag NAME"),
        ("extrct page.html", "did you mean extract"),
        ("extract page.html", "FIELDS"),
        ("extract page.html nothing.json", "nothing.json: No such file"),
        ("page.html -tag", "-tag"),
        ("page.html -tag td>a", "selector"),
        ("outline page.html --charset klingon", "klingon"),
        ("outline page.html --timeout soon", "seconds"),
        ("outline page.html --pasword hunter2", "--pasword"),
        ("outline page.html --pasword=hunter2", "--pasword"),
        ("outline page.html hunter2", "too many"),
        ("outline me:hunter2@192.0.2.7/status", "http://"),
        ("outline 192.0.2.7", "http://"),
        ("outline ftp://me:hunter2@192.0.2.7/", "http"),
        ("url http://me:hunter2@host:port/", "port"),
    ],
)
def test_a_mistyped_command_gets_one_line(words, cause):
    refusal = htmlparse(*words.split()).refusal
    assert cause in refusal and "hunter2" not in refusal


@pytest.mark.parametrize("command", READERS)
def test_an_unreadable_source_gets_one_line(command, folder):
    assert "gone.html: No such file" in run(command, "gone.html").refusal
    assert "directory" in run(command, ".").refusal
    with open(folder / "huge.html", "wb") as sparse:
        sparse.truncate(60_000_001)
    assert "over 60 MB" in run(command, "huge.html").refusal


def test_url_gives_the_parts():
    assert htmlparse("url", "HTTP://me:pw@[2001:DB8::1]:8080/a%20b?x=1#top").json == {
        "scheme": "http",
        "user": "me",
        "password": "pw",
        "host": "2001:db8::1",
        "port": 8080,
        "path": "/a%20b",
        "query": "x=1",
        "fragment": "top",
    }
    link = htmlparse("url", "../c.js", "--base", "http://192.0.2.7/a/b/index.html").json
    assert (link["host"], link["port"], link["path"]) == ("192.0.2.7", None, "/a/c.js")


@pytest.mark.parametrize("command", [*READERS, "url {}", "--help"])
def test_a_closed_pipe_gets_one_line(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(command, "page.html", stdout=writer)
    os.close(writer)
    assert (done.status, done.err.count("\n")) == (141, 1) and "closed" in done.err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", READERS)
def test_a_full_disk_gets_one_line(command):
    with open("/dev/full", "wb") as full:
        assert "No space" in run(command, "page.html", stdout=full).refusal


@pytest.mark.parametrize("command", READERS)
def test_output_replaces_the_file_that_a_link_names_and_keeps_its_mode(command, folder):
    (folder / "kept").write_text("old")
    (folder / "kept").chmod(0o600)
    (folder / "link").symlink_to("kept")
    assert run(command, "page.html", "-o", "link").out == ""
    assert (folder / "kept").read_text() == run(command, "page.html").out
    assert (folder / "link").is_symlink()
    assert stat.S_IMODE((folder / "kept").stat().st_mode) == 0o600


@pytest.mark.parametrize("command", READERS)
def test_a_failed_run_leaves_the_output_as_it_was(command, folder):
    (folder / "out").write_text("old")
    (folder / "deep.html").write_text("<div>" * 5000)
    before = sorted(os.listdir())
    for source in ("gone.html", "deep.html"):
        assert run(command, source, "-o", "out").status
    assert "also the input" in run(command, "page.html", "-o", "./page.html").refusal
    assert "cannot write no/out" in run(command, "page.html", "-o", "no/out").refusal
    assert "directory" in run(command, "page.html", "-o", ".").refusal
    assert ((folder / "out").read_text(), (folder / "page.html").read_text()) == ("old", "<p>x")
    assert sorted(os.listdir()) == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_output_as_it_was(number, folder):
    (folder / "out").write_text("old")
    before = sorted(os.listdir())

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start("outline", "-", "-o", "out", preexec_fn=heed_ctrl_c) as process:
        process.stdin.write(b"<p>x")
        process.stdin.flush()
        wait_until(lambda: any(it.stat().st_size for it in folder.glob(".htmlparse*")), "a draft")
        process.send_signal(number)
        assert (process.wait(), process.stderr.read()) == (128 + number, b"")
    assert ((folder / "out").read_text(), sorted(os.listdir())) == ("old", before)


def test_output_to_a_named_pipe_does_not_replace_it(folder):
    os.mkfifo("pipe")
    with start("page.html", "-tag", "p", "-o", "pipe"):
        assert json.loads((folder / "pipe").read_text()) == {"p": [{"text": "x"}]}
    assert (folder / "pipe").is_fifo()


HOSTILE = "[red]a[/b]:smile:\x1b]0;title\x07\x9b2J\u202e\x08\x7f"


@pytest.mark.parametrize("command", [*READERS, "{} -tag script", "extract {} number.json"])
def test_a_page_cannot_steer_the_terminal(command, folder):
    write_json(folder / "number.json", {"n": {"css": "b", "type": "bool"}})
    names = "<x\x1b[1m y\x1b[1m=z></z\x1b[1m>"
    page = "<!DOCTYPE {0}><!--{0}--><p id='{0}'>{0}</p><b>{0}</b><script>{0}\rz</script>{1}"
    (folder / "page.html").write_text(page.format(HOSTILE, names), encoding="utf-8")
    shown = on_terminal(*command.format("page.html").split()).replace("\r\n", "\n")
    assert "[red]a[/b]:smile:" in shown
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", shown)


def test_escaped_json_still_holds_the_text():
    assert htmlparse("-", "-tag", "p", page="<p>" + HOSTILE).json == {"p": [{"text": HOSTILE}]}


def test_output_is_utf8_in_any_locale():
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "中" in htmlparse("-", "-tag", "p", page="<p>中", env=plain).out


def test_a_long_run_shows_progress_on_a_terminal():
    ours, theirs = os.openpty()
    shown = b""
    env = {**ENV, "TERM": "xterm", "TTY_INTERACTIVE": "1"}
    with start("extract", "-", "fields.json", stderr=theirs, env=env) as process:
        give_up = time.monotonic() + 60
        while b"Reading" not in shown and time.monotonic() < give_up:
            process.stdin.write(b"<br>")
            process.stdin.flush()
            if select.select([ours], [], [], 0.1)[0]:
                shown += os.read(ours, 4096)
        out = process.communicate(b"<p>x")[0]
    os.close(ours)
    os.close(theirs)
    assert b"Reading" in shown and json.loads(out) == {"text": "x"}


def test_the_manuals_examples(folder):
    manual = (ROOT / "docs/cli.md").read_text(encoding="utf-8")
    (folder / "page.html").write_text(re.search(r"```html\n(.*?)```", manual, re.DOTALL)[1])
    sessions = re.findall(r"```console\n((?:\$ [^\n]*\n)+)(.*?)```", manual, re.DOTALL)
    assert len(sessions) == 4
    for typed, shown in sessions:
        script = f'htmlparse() {{ {shlex.join(COMMAND)} "$@"; }}\n' + typed.replace("$ ", "")
        assert subprocess.check_output(["sh", "-c", script], env=ENV, text=True) == shown


@pytest.mark.parametrize("words", ["run {}", "flash {}", "check {} --board unix", "act {} a b"])
def test_a_profile_in_place_of_a_config_is_named_as_that(tmp_path, words):
    write_json(tmp_path / "roof.json", {"description": "Roof", "fields": {"text": "p"}})
    assert '"profile": "roof"' in htmlparse(*words.format("roof.json").split()).refusal
