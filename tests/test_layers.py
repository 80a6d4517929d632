"""Imports go one way, from the top of the file. docs/design.md describes the layers."""

import ast
import functools
import graphlib
import re
import sys

import pytest
from runtimes import ROOT

# From the bottom up. A module is in the layer with the longest name that it starts with, and may
# import from that layer and those before it.
LAYERS = [
    "htmlparse_core",
    "htmlparse_http",
    "htmlparse_fields",
    "htmlparse_fields._values",
    "htmlparse_fields._engine",
    "htmlparse_fields._locators",
    "htmlparse_fields._link",
    "htmlparse_fields._compile",
    "htmlparse_fields._extractor",
    "htmlparse_mp",
    "gateway._system gateway._values gateway._paths gateway._plan gateway._json_text",
    "gateway._overlay",
    "gateway._board gateway._hardware",
    "gateway._device",
    "gateway._mqtt gateway._console",
    "gateway._app",
    "gateway._config",
    "gateway._start",
    "gateway",
]
# What a layer does without, though it lies lower.
APART = {
    "htmlparse_fields._compile": ("htmlparse_fields._engine", "htmlparse_fields._l"),
    "htmlparse_fields": ("htmlparse_http",),
}
# Their job is to load on demand.
LOADERS = {
    "htmlparse_mp",
    "htmlparse_http",
    "htmlparse_core._modules",
    "htmlparse_fields._extractor",
    "htmlparse_fields._link",
    "htmlparse_fields._late",
    "gateway._overlay",
}
# All else that `load` brings in: code that few programs or pages need, and parts of the compiler,
# for whose nested imports a Pico's stack is too small.
RARE = {
    "htmlparse_core._async_read",
    "htmlparse_core._board_file",
    "htmlparse_core._frozen_tables",
    "htmlparse_core._rare_references",
    "htmlparse_core._response",
    "htmlparse_core._xml",
    "htmlparse_fields._engine.cut",
    "htmlparse_fields._compile.check",
    "htmlparse_fields._compile.css",
    "htmlparse_fields._compile.locators",
    "htmlparse_fields._compile.patterns",
}
UNLOADERS = {"htmlparse_mp", "htmlparse_http", "htmlparse_fields._extractor", "gateway._overlay"}
# The parts of htmlparse_http that may touch a socket or a clock. The rest is the protocol.
HTTP_IO = {
    f"htmlparse_http.{name}"
    for name in "aio _session _stream _transport _page _connection _tls _lwip _cpython".split()
}
# Only some firmware has these.
OPTIONAL = {"network", "ntptime"}


def modules_in(*folders):
    for folder in folders:
        for path in sorted((ROOT / folder).rglob("*.py")):
            parts = path.relative_to(ROOT / folder).with_suffix("").parts
            yield ".".join(parts).removesuffix(".__init__"), path


MODULES = {
    name: path
    for name, path in modules_in("lib", "firmware")
    if name.startswith(("htmlparse_", "gateway"))
}
TOOLS = dict(modules_in("tools"))


@functools.cache
def parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def imports(name, path, node=None, in_function=False):
    """Each module that is imported when the code runs, and whether that is inside a function."""
    node = node or parsed(path)
    if isinstance(node, ast.If) and ast.unparse(node.test) in ("False", "TYPE_CHECKING"):
        return
    if isinstance(node, ast.Import):
        yield from ((alias.name, in_function) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        base = name.split(".") + ["__init__"] * (path.stem == "__init__")
        origin = ".".join((base[: -node.level] if node.level else []) + [node.module or ""])
        origin = origin.rstrip(".")
        for alias in node.names:
            member = f"{origin}.{alias.name}"
            yield member if member in MODULES or member in TOOLS else origin, in_function
    in_function |= isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    for child in ast.iter_child_nodes(node):
        yield from imports(name, path, child, in_function)


def loaded_by_name(name):
    """What it names in a string, or gets as `late.NAME` or `htmlparse_http._NAME`."""
    late = {it.rpartition(".")[2]: it for it in MODULES if it.startswith("htmlparse_fields.")}
    for node in ast.walk(parsed(MODULES[name])):
        match node:
            case ast.Constant(value=str(text)) if "." in text and text in MODULES:
                yield text
            case ast.Attribute(value=ast.Name(id="late"), attr=member):
                yield "htmlparse_fields._late" if member == "deferral" else late[member]
            case ast.Attribute(value=ast.Name(id="htmlparse_http" | "http"), attr=member):
                yield from {f"htmlparse_http.{member}"} & MODULES.keys()


def calls(path, *functions):
    for node in ast.walk(parsed(path)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in functions:
            yield node


def layer(name):
    inside = [
        (len(prefix), at)
        for at, prefixes in enumerate(LAYERS)
        for prefix in prefixes.split()
        if f"{name}.".startswith(prefix + ".")
    ]
    return max(inside)[1]


@functools.cache
def own_imports(name):
    return {it for it, _ in imports(name, MODULES[name]) if it in MODULES}


def test_every_layer_has_modules_and_every_private_part_of_the_gateway_a_layer():
    assert {prefix for prefixes in LAYERS for prefix in prefixes.split()} <= MODULES.keys()
    on_top = [name for name in MODULES if layer(name) == len(LAYERS) - 1]
    assert sorted(on_top) == ["gateway", "gateway.build", "gateway.config", "gateway.hooks"]


@pytest.mark.parametrize("name", MODULES)
def test_imports_go_downwards(name):
    # The overlay is how the gateway reaches code of any layer.
    needed = own_imports(name) | set(() if name == "gateway._overlay" else loaded_by_name(name))
    assert [it for it in needed if layer(it) > layer(name)] == []
    for prefix, shunned in APART.items():
        if name.startswith(prefix):
            assert [it for it in needed if it.startswith(shunned)] == []


def test_no_imports_form_a_circle():
    graphlib.TopologicalSorter({name: own_imports(name) for name in MODULES}).prepare()
    graph = {name: {it for it, _ in imports(name, path)} for name, path in TOOLS.items()}
    graphlib.TopologicalSorter(graph).prepare()


@pytest.mark.parametrize("name", sorted(MODULES.keys() - LOADERS))
def test_imports_stand_at_the_top(name):
    inner = {it for it, in_function in imports(name, MODULES[name]) if in_function}
    assert inner <= OPTIONAL
    if name != "gateway._start.link":  # which imports a user's hook
        assert not list(calls(MODULES[name], "__import__"))
    if "htmlparse_core._modules" in own_imports(name):
        assert {ast.literal_eval(it.args[0]) for it in calls(MODULES[name], "load")} <= RARE


def test_few_modules_unload():
    spellings = "drop_modules", "_drop_modules", "sys.modules.pop"
    found = {name for name, path in MODULES.items() if any(calls(path, *spellings))}
    assert found - {"htmlparse_core._modules", "gateway._start.link"} == UNLOADERS


def test_the_http_protocol_does_no_io():
    protocol = {name for name in MODULES if name.startswith("htmlparse_http.")} - HTTP_IO
    assert "htmlparse_http._exchange" in protocol and HTTP_IO <= MODULES.keys()
    shunned = HTTP_IO - {"htmlparse_http._cpython"} | {"socket", "select", "time", "asyncio", "tls"}
    for name in protocol:
        used = {it for it, _ in imports(name, MODULES[name])} | set(loaded_by_name(name))
        assert used & shunned == set(), name


def test_nothing_searches_the_words_of_an_exception():
    for path in *MODULES.values(), *TOOLS.values():
        for handler in ast.walk(parsed(path)):
            if isinstance(handler, ast.ExceptHandler) and handler.name:
                text = rf"(str\({handler.name}\)|{handler.name}\.args\[0\])"
                search = rf"( in |== ){text}|{text}( ==|\.(lower\(\)\.)?(startswith|endswith|find))"
                assert not re.search(search, ast.unparse(handler)), path


def test_nothing_imports_from_the_folders_above_it():
    """tests -> tools -> firmware -> lib"""
    above = {path.stem for path in (ROOT / "tests").rglob("*.py")} - {"machine", "network"}
    for folder in "tools", "firmware", "lib":
        own = {name.partition(".")[0] for name, _ in modules_in(folder)}
        for name, path in modules_in(folder):
            used = {it.partition(".")[0] for it, _ in imports(name, path)}
            assert used & above - own - sys.stdlib_module_names == set(), path
        above |= own
