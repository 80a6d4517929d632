"""The names that a build replaces by numbers."""

import importlib
import inspect
import subprocess

import pytest
import runtimes
from htmlparse_cli._build.own_names import own_names
from htmlparse_cli._mpy import (
    compile_module,
    numbered,
    numbers_for,
    take_stock,
    with_texts_as_names,
)

PUBLIC = """
from _inner import _shared, exported, internal

def api(argument): return _helper(argument) + internal(1) + _shared(by_name=2) + exported(3)
def _helper(number): return _TABLE[number]
_TABLE = [10, 20]
class Thing:
    def method(self, option): return self._secret(option)
    def _secret(self, hidden): return globals()["_looked_up"](hidden)
def _looked_up(value): return value
"""
INNER = """
def _shared(by_name): return by_name
def exported(named): return named
def internal(amount): return _add(amount)
def unseen(detail): return detail
def _add(term): return term + 100
"""


@pytest.fixture
def modules(tmp_path):
    (tmp_path / "public.py").write_text(PUBLIC)
    (tmp_path / "_inner.py").write_text(INNER)
    return sorted(tmp_path.glob("*.py"))


def test_only_what_no_other_module_or_user_can_name(modules):
    assert own_names(modules) == set("_helper _TABLE _add number hidden value detail term".split())


def test_a_numbered_module_works_as_before(modules, tmp_path):
    own = own_names(modules)
    for module in modules:
        compiled = compile_module(module, module.stem, "host")
        compiled = numbered(compiled, numbers_for(compiled, own))
        assert not {b"_helper", b"_add", b"term"} & set(take_stock(compiled).names)
        module.with_suffix(".mpy").write_bytes(compiled)
        module.unlink()
    program = "from public import *; print(api(argument=1), Thing().method(option=7))"
    printed = subprocess.check_output([runtimes.MICROPYTHON, "-c", program], cwd=tmp_path)
    assert printed.split() == [b"126", b"7"]


def test_a_text_that_is_made_a_name_takes_no_heap_of_its_own(tmp_path):
    texts = ("a sentence, with ü", "long " * 30, "too long " * 30)
    source = tmp_path / "texts.py"
    source.write_text(f"TEXTS = {texts!r}\nDATA = b'a sentence too'\n", encoding="utf-8")
    compiled = with_texts_as_names(compile_module(source, "texts", "host"))
    assert sorted(take_stock(compiled).texts) == [14, 270]
    source.with_suffix(".mpy").write_bytes(compiled)
    source.unlink()
    # Only an interned str is the same object however it is made.
    program = "from texts import *; print([it is it.encode().decode() for it in TEXTS], DATA)"
    printed = subprocess.check_output([runtimes.MICROPYTHON, "-c", program], cwd=tmp_path)
    assert printed == b"[True, True, False] b'a sentence too'\n"


def test_the_public_parameters_keep_their_names():
    sources = [*runtimes.ROOT.glob("lib/**/*.py"), *runtimes.ROOT.glob("firmware/**/*.py")]
    offered = {
        "htmlparse_mp": importlib.import_module("htmlparse_mp").__all__,
        "htmlparse_http": "Session split_url join_url quote unquote encode_form".split(),
        "gateway.config": ["load", "check_device"],
        "gateway.build": ["build_device", "Entities", "DeviceError"],
        "gateway.hooks": ["total", "rate", "Number"],
    }
    parameters = set()
    for module, names in offered.items():
        for thing in (getattr(importlib.import_module(module), name) for name in names):
            members = inspect.getmembers(thing) if inspect.isclass(thing) else [("", thing)]
            for name, member in members:
                if inspect.isfunction(member) and (name == "__init__" or name[:1] != "_"):
                    parameters.update(inspect.signature(member).parameters)
    assert len(parameters) > 40 and not parameters & own_names(sources)
