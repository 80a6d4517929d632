"""A build joins modules that always load together, and each program then does what it did."""

import subprocess
import textwrap

import pytest
import runtimes
from htmlparse_cli._build import Code
from htmlparse_cli._errors import UserError
from simulated_board import put

KERNEL = "import micropython\n@micropython.viper\ndef a() -> int:\n    return 1\n"


@pytest.fixture
def joined(tmp_path):
    """The modules that a package is built into, once `main` has printed what its source prints."""

    def join(**modules):
        files = {name.replace("_S_", "/") + ".py": text for name, text in modules.items()}
        texts = {name: textwrap.dedent(text).encode() for name, text in files.items()}
        put(tmp_path / "lib/htmlparse_core", {"__init__.py": b"", **texts})
        (tmp_path / "gateway").mkdir()
        built = Code(tmp_path / "lib", tmp_path, None).built("host")
        put(tmp_path / "built", {module.file: module.mpy for module in built.values()})
        command = [runtimes.MICROPYTHON, "-c", "import htmlparse_core.main"]
        before, after = (
            subprocess.check_output(command, cwd=tmp_path / it, env={}) for it in ("lib", "built")
        )
        assert before == after != b""
        return {name.partition(".")[2] for name in built} - {""}

    return join


def test_helpers_go_into_the_module_that_loads_them(joined):
    assert joined(
        main="from ._a import a\nfrom ._b import (\n  b as other,\n)\nprint(a(), other())",
        _a="from ._b import b\ndef a(): return b() + 1",
        _b="def b(): return 1",
    ) == {"main"}


def test_what_two_modules_share_is_loaded_once_for_both(joined):
    assert joined(
        main="from ._a import a\nif a:\n    from .other import B\nprint(B is a())",
        other="from ._a import a\nfrom ._b import B",
        _a="from ._b import B\ndef a(): return B",
        _b="class B: pass",
    ) == {"main", "other", "_a"}


@pytest.mark.parametrize(
    "more, helper",
    [
        ("def later():\n    from ._a import a", "def a(): return 1"),
        ("from . import _a", "def a(): return 1"),
        ("NAME = '_a'", "def a(): return 1"),
        ("NAMES = '_z htmlparse_core._a'", "def a(): return 1"),
        ("", "def a(): return __name__"),
        ("", KERNEL),
    ],
)
def test_a_module_that_is_wanted_by_name_or_has_a_kernel_keeps_its_file(joined, more, helper):
    assert joined(main=f"from ._a import a\nprint(a())\n{more}", _a=helper) == {"main", "_a"}


@pytest.mark.parametrize("prefix, kept", [("", set()), ("_inner.", {"_inner.text"})])
def test_a_plain_word_names_a_module_only_where_a_prefix_awaits_it(joined, prefix, kept):
    assert joined(
        main=f"from ._inner.a import a\nprint(a, {prefix!r}, 'text')",
        _inner_S___init__="",
        _inner_S_a="from .text import a",
        _inner_S_text="a = 1",
    ) == {"main", "_inner", "_inner.a", *kept}


def test_folders_are_not_mixed_and_make_no_circle(joined):
    assert joined(
        main="from ._inner.a import a\nprint(a)",
        _inner_S___init__='"""Nothing."""',
        _inner_S_a="from .b import b\nfrom .._c import c\na = b + c",
        _inner_S_b="b = 1",
        _c="c = 2",
    ) == {"main", "_inner", "_inner.a", "_c"}


def test_private_names_that_clash_are_renamed(joined):
    module = """
        from micropython import const
        _SIZE = const({})
        _count = 0
        def _help(): return f"{{_SIZE}} {{_count}}"
        def {}():
            global _count
            _count += _SIZE
            return _help()
        """
    assert joined(
        main="from ._a import a\nfrom ._b import b\nprint(a(), b(), a(), b())",
        _a=module.format(1, "a"),
        _b=module.format(10, "b"),
    ) == {"main"}


@pytest.mark.parametrize(
    "own, helper",
    [
        ("size = 1\nprint(size)", "size = 2\ndef a(): return size"),
        ("print(len('abc'))", "len = 2\ndef a(): return len"),
        ("_x = 1", "_x = 2\nclass C:\n    def _x(self): return _x\ndef a(): return C()._x()"),
        ("_x = 1", "_x = 2\ndef a(): return '_x', _x"),
        ("from ._a import n", "n = 0\ndef a():\n    global n\n    n += 1"),
    ],
)
def test_a_clash_that_renaming_cannot_cure_keeps_them_apart(joined, own, helper):
    assert joined(main=f"from ._a import a\n{own}\nprint(a())", _a=helper) == {"main", "_a"}


def test_a_package_may_import_its_own_module(joined):
    modules = {"__init__": "from . import _a", "_a": "print(1)", "main": ""}
    assert joined(**modules) == {"main", "_a"}


def test_a_circle_of_imports_is_named(joined):
    with pytest.raises(UserError, match=r"circle: .*_a -> .*_b"):
        joined(main="from ._a import a", _a="from ._b import b", _b="from ._a import a")


def test_the_compilers_complaint_names_the_line_in_the_source(joined):
    with pytest.raises(UserError, match=r"main\.py, line 2,"):
        joined(main="from ._a import a\nreturn", _a="\n\na = 1")
