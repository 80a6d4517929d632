"""The lint for what the oldest firmware lacks."""

from pathlib import Path

import pytest
from old_firmware.rules import complaints

OTHER_MODULE = """
SCHEMES = ('http:', 'https:')
def decode(raw, charset): ...
class Page:
    def title(self): ...
    def split(self, raw): ...
"""


def lint(source):
    return list(complaints({Path("a.py"): source, Path("b.py"): OTHER_MODULE}, ["b"]))


@pytest.mark.parametrize(
    ("source", "lack"),
    [
        ("next(iter(x), None)", "next() with a default"),
        ("if hasattr(x, 'a'):\n next(x, 0)", "next() with a default"),
        ("x.startswith(('a', 'b'))", "a tuple in startswith"),
        ("ENDS = const(('a', 'b'))\ndef f(x): return x.endswith(ENDS)", "a tuple in endswith"),
        ("from b import SCHEMES as S\nx.startswith(S)", "a tuple"),
        ("import b\nx.startswith(b.SCHEMES)", "a tuple"),
        ("self.ends = tuple(y)\nx.endswith(self.ends)", "a tuple"),
        ("def f(x, ends: 'str | tuple[str, ...]'): x.endswith(ends)", "a tuple"),
        ("a = ('a',)\nb = a + c if d else 'e'\nx.endswith(b)", "a tuple"),
        ("x.endswith('a', 0)", "endswith() with 2"),
        ("x.startswith('a', 0, 5)", "startswith() with 3"),
        ("x.to_bytes(2)", "to_bytes() with defaults"),
        ("int.from_bytes(x, 'big', signed=True)", "keywords in from_bytes"),
        ("x.decode('utf-8', 'ignore')", "decode()"),
        ("x.split(',', maxsplit=1)", "keywords in split"),
        ("x.removeprefix('a')", ".removeprefix"),
        ("def f(x: str): return x.title()", ".title"),
        ("memoryview(x).itemsize", ".itemsize"),
        ("f.__code__", ".__code__"),
        ("found = pattern.search(x)\nfound.end()", "a match's .end()"),
        ("pattern.match(x).groups()", "a match's .groups()"),
        ("format(x, 'd')", "format"),
        ("try: x()\nexcept TimeoutError: pass", "TimeoutError"),
        ("import marshal", "the module marshal"),
        ("from typing import Any", "the module typing"),
        ("import hashlib\nhashlib.md5(x)", "hashlib.md5"),
        ("import sys as s\ns.intern(x)", "sys.intern"),
        ("from micropython import RingIO", "micropython.RingIO"),
        ("import os.path", "os.path"),
        ("import sys\nif sys.implementation.name == 'micropython':\n sys.atexit(f)", "sys.atexit"),
        ("if x or sys.implementation.name != 'micropython':\n import zlib", "zlib"),
        ("class A:\n def __ior__(self, b): ...", "__ior__"),
        ("rf'{x}\\d'", "raw f-strings"),
        ("(f'{x}'\n'y')", "an f-string joined"),
    ],
)
def test_it_refuses(source, lack):
    [complaint] = lint(source)
    assert lack in complaint


@pytest.mark.parametrize(
    "source",
    [
        "next(x); x.next(1, 2); x.startswith('a', 3); x.to_bytes(2, 'big'); f'{x:3}'",
        "for end in ('a', 'b'):\n x.endswith(end)",
        "page.title(); task.start(); pattern.match(x).group(1)",
        "def f(format: 'Callable[[], None]') -> TimeoutError: return format",
        "if False:\n from typing import Any",
        "try:\n from hashlib import md5\nexcept ImportError:\n md5 = None",
        "import hashlib\nmd5 = hashlib.md5 if hasattr(hashlib, 'md5') else None",
        "import sys\nif sys.implementation.name == 'micropython':\n pass\nelse:\n import zlib",
        "import b\nfrom . import c",
        "if x and sys.implementation.name != 'micropython':\n import zlib",
        "from b import decode\ndecode(x, 'utf-8')",
    ],
)
def test_it_allows(source):
    assert lint(source) == []


def test_names_that_all_stand_for_each_other_are_followed_once():
    tangle = "".join(f"a{one} = a{other}\n" for one in range(30) for other in range(30))
    assert len(lint(tangle + "a29 = ('a',)\nx.startswith(a0)")) == 1


def test_a_complaint_says_where():
    assert lint("\nnext(x, 0)")[0].startswith("a.py:2: ")


def test_syntax_is_free_in_what_only_mpy_cross_compiles():
    path = Path("a.py")
    assert not list(complaints({path: "rf'{x}'"}, [], precompiled=[path]))
