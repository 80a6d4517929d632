"""Imports go one way, from the top of the file. docs/design.md describes the layers."""

import ast
import functools
import graphlib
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
    "gateway._system gateway._values gateway._plan gateway._json_text",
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
LOADERS = {"htmlparse_mp", "htmlparse_fields._link", "gateway._overlay"}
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


@functools.cache
def parsed(path):
    return ast.parse(path.read_text(encoding="utf-8"))


def imports(name, path, node=None, in_function=False):
    """Each module that is imported when the code runs, and whether that is inside a function."""
    node = node or parsed(path)
    if isinstance(node, ast.If) and ast.unparse(node.test) == "False":
        return
    if isinstance(node, ast.Import):
        yield from ((alias.name, in_function) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        base = name.split(".") + ["__init__"] * (path.stem == "__init__")
        origin = ".".join((base[: -node.level] if node.level else []) + [node.module or ""])
        origin = origin.rstrip(".")
        for alias in node.names:
            member = f"{origin}.{alias.name}"
            yield member if member in MODULES else origin, in_function
    in_function |= isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
    for child in ast.iter_child_nodes(node):
        yield from imports(name, path, child, in_function)


def loaded_by_name(name):
    """What it gets through load("...") or `late.NAME`."""
    late = {it.rpartition(".")[2]: it for it in MODULES if it.startswith("htmlparse_fields.")}
    for node in ast.walk(parsed(MODULES[name])):
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("load", "call")):
            first = node.args[0] if node.args else None
            if isinstance(first, ast.Constant) and first.value in MODULES:
                yield first.value
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "late":
            yield "htmlparse_fields._late" if node.attr == "deferral" else late[node.attr]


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


@pytest.mark.parametrize("name", sorted(MODULES.keys() - LOADERS))
def test_imports_stand_at_the_top(name):
    inner = {it for it, in_function in imports(name, MODULES[name]) if in_function}
    assert inner <= OPTIONAL


def test_nothing_imports_from_the_folders_above_it():
    """tests -> tools -> firmware -> lib"""
    above = {path.stem for path in (ROOT / "tests").rglob("*.py")} - {"machine", "network"}
    for folder in "tools", "firmware", "lib":
        own = {name.partition(".")[0] for name, _ in modules_in(folder)}
        for name, path in modules_in(folder):
            used = {it.partition(".")[0] for it, _ in imports(name, path)}
            assert used & above - own - sys.stdlib_module_names == set(), path
        above |= own
