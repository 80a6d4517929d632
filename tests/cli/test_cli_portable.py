"""What the wheel holds asks only for what pip installs, and for what every system has.

`make lint` adds mypy's view of Windows, which finds names such as os.fork and signal.SIGHUP.
"""

import ast
import re
import sys
from importlib.metadata import packages_distributions

import pytest
from htmlparse_cli import _mpy, _terminal
from htmlparse_cli._errors import UserError
from runtimes import ROOT

ONLY_POSIX = set("curses fcntl grp posix pty pwd readline resource syslog termios tty".split())
COMMAND = sorted((ROOT / "tools/htmlparse_cli").rglob("*.py"))
SHIPPED = [*COMMAND, *(ROOT / "lib").rglob("*.py"), *(ROOT / "firmware/gateway").rglob("*.py")]


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def is_in_the_locales_encoding(call):
    """On Windows that is a code page, in which text is silently something else."""
    function = ast.unparse(call.func)
    keywords = {it.arg: it.value for it in call.keywords}
    if "encoding" in keywords or function.startswith("self."):
        return False
    if function.endswith((".read_text", ".write_text", "TextIOWrapper")) or (
        "subprocess" in function and keywords.keys() & {"text", "universal_newlines"}
    ):
        return True
    words = [it.value for it in (*call.args, *keywords.values()) if isinstance(it, ast.Constant)]
    modes = [it for it in words if isinstance(it, str) and re.fullmatch("[rwxab+t]+", it)]
    if function == "open" or function.endswith((".open", ".fdopen", "TemporaryFile")) and modes:
        return "b" not in "".join(modes)
    return False


def unportable(text):
    tree = ast.parse(text)
    calls = [it for it in ast.walk(tree) if isinstance(it, ast.Call)]
    found = [ast.unparse(it) for it in calls if is_in_the_locales_encoding(it)]
    return [*ONLY_POSIX.intersection(imported(tree)), *found]


@pytest.mark.parametrize(
    "text", ["from fcntl import flock", "open(a)", "a.open('w')", "a.read_text()"]
)
def test_what_is_not_portable_is_found(text):
    assert unportable(text)


def test_nothing_needs_posix_or_its_encoding():
    found = [it for path in SHIPPED for it in unportable(path.read_bytes())]
    assert found == ["open(_INTERRUPTED, 'w')"]  # a board's, and empty


def test_the_dependencies_are_what_the_command_imports():
    names = {it for path in COMMAND for it in imported(ast.parse(path.read_bytes()))}
    foreign = {
        it for it in names - sys.stdlib_module_names if not re.match("htmlparse|gateway", it)
    }
    providers = packages_distributions()
    needed = {providers[it][0].lower().replace("_", "-") for it in foreign}
    listed = re.search(r"(?ms)^dependencies = \[$(.*?)^\]", (ROOT / "pyproject.toml").read_text())
    assert needed == set(re.findall(r'(?m)^ +"([\w-]+)', listed[1]))


def test_json_that_windows_redirects_is_ascii(monkeypatch, capsys):
    monkeypatch.setattr(_terminal, "_encoder", _terminal._encoder.__wrapped__)
    assert _terminal.to_json("°C") == '"°C"'
    monkeypatch.setattr(sys, "platform", "win32")
    assert _terminal.to_json("°C") == '"\\u00b0C"'


def test_a_computer_without_mpy_cross_is_told_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "mpy_cross", None)
    with pytest.raises(UserError, match="another computer"):
        _mpy.compile_text("", "module", "armv6m")
