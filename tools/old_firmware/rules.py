"""Find in source what names.py does not list, and the calls that came with later releases."""

import ast
import builtins
import io
import re
import tokenize
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path

from . import guards, names

_NO_KEYWORDS = ("decode", "encode", "from_bytes", "rsplit", "split", "to_bytes", "int", "zip")


def complaints(
    sources: Mapping[Path, str], own_modules: Iterable[str], precompiled: Container[Path] = ()
) -> Iterator[str]:
    """Each as "PATH:LINE: sentence".

    `own_modules` are the project's top-level names. Files in `precompiled` reach a board only as
    .mpy, so they may use any syntax that mpy-cross takes.
    """
    trees = {path: ast.parse(source, path) for path, source in sources.items()}
    project = _Project(trees.values(), own_modules)
    for path, tree in trees.items():
        module = _Module(project, tree)
        for node, guarded in guards.walk(tree):
            lacks = list(module.lacks(node, guarded))
            if isinstance(node, ast.JoinedStr) and path not in precompiled:
                lacks += _later_f_strings(ast.get_source_segment(sources[path], node) or "")
            for lack in lacks:
                line = getattr(node, "lineno", 1)
                yield f"{path}:{line}: a board with firmware 1.23 may lack {lack}"


class _Project:
    """What the modules can take from each other."""

    def __init__(self, trees: Iterable[ast.Module], own_modules: Iterable[str]) -> None:
        self.modules = set(own_modules)
        self.attributes: set[str] = set()
        self.values: dict[str, list[ast.expr]] = {}  # Of attributes and top-level names.
        for tree in trees:
            for statement in tree.body:
                self._note(_bindings(statement), ast.Name)
            for node in ast.walk(tree):
                self._note(_bindings(node), ast.Attribute)
                if isinstance(node, ast.ClassDef):
                    self._note((it for line in node.body for it in _bindings(line)), ast.Name)
                if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
                    self.attributes.add(node.name)
                elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                    self.attributes.add(node.attr)

    def _note(self, bindings: Iterable[tuple[ast.expr, ast.expr]], kind: type[ast.expr]) -> None:
        for target, value in bindings:
            if isinstance(target, kind):
                self.attributes.add(_last_name(target))
                self.values.setdefault(_last_name(target), []).append(value)


class _Module:
    def __init__(self, project: _Project, tree: ast.Module) -> None:
        self._project = project
        self._values: dict[str, list[ast.expr]] = {}  # Of names, in whichever function.
        self._modules: dict[str, str] = {}  # By the name that each is imported as.
        for node in ast.walk(tree):
            for target, value in _bindings(node):
                if isinstance(target, ast.Name):
                    self._values.setdefault(target.id, []).append(value)
            if isinstance(node, ast.Import):
                self._modules.update({it.asname or it.name: it.name for it in node.names})
            elif isinstance(node, ast.ImportFrom):
                for it in node.names:
                    self._values[it.asname or it.name] = list(project.values.get(it.name, []))
            elif isinstance(node, (ast.FunctionDef, ast.ClassDef)):
                self._values.setdefault(node.name, [])
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self._values.setdefault(node.id, [])

    def lacks(self, node: ast.AST, guarded: bool) -> Iterator[str]:
        if not guarded:
            yield from self._missing_names(node)
        if isinstance(node, ast.Call):
            yield from self._later_calls(node)
        elif isinstance(node, ast.FunctionDef) and node.name in names.MISSING_SPECIAL_METHODS:
            yield f"calls to {node.name}"

    def _missing_names(self, node: ast.AST) -> Iterator[str]:
        match node:
            case ast.Import():
                for it in node.names:
                    yield from self._missing_from(*it.name.split(".")[:2])
            case ast.ImportFrom(module=str(module), level=0):
                for it in node.names:
                    yield from self._missing_from(*[*module.split("."), it.name][:2])
            case ast.Name(id=name) if hasattr(builtins, name):
                if name not in names.BUILTINS and name not in self._values:
                    yield name
            case ast.Attribute(value=ast.Name(id=owner)) if owner in self._modules:
                if self._modules[owner] in names.MODULES:
                    yield from self._missing_from(self._modules[owner], node.attr)
            case ast.Attribute(attr="start" | "end" | "span" | "groups"):
                if any(_is_match(value) for value in self._possible(node.value)):
                    yield f"a match's .{node.attr}()"
            case ast.Attribute(attr=name) if name in names.MISSING_ATTRIBUTES:
                if name not in self._project.attributes or any(
                    isinstance(it, ast.Constant) and hasattr(it.value, name)
                    for it in self._possible(node.value)
                ):
                    yield f".{name}"

    def _missing_from(self, module: str, name: str | None = None) -> Iterator[str]:
        if module in names.MODULES:
            if name and name not in names.MODULES[module]:
                yield f"{module}.{name}"
        elif module not in self._project.modules:
            yield f"the module {module}"

    def _later_calls(self, call: ast.Call) -> Iterator[str]:
        name, count = _last_name(call.func), len(call.args)
        first = self._possible(call.args[0]) if count else set()
        if name == "next" and isinstance(call.func, ast.Name) and count > 1:
            yield "next() with a default"
        if name in ("startswith", "endswith"):
            if any(map(_is_tuple, first)):
                yield f"a tuple in {name}()"
            if count > (2 if name == "startswith" else 1):
                yield f"{name}() with {count} arguments"
        if isinstance(call.func, ast.Name) and name in self._values:  # A function of ours.
            return
        if name in ("to_bytes", "from_bytes") and count < 2:
            yield f"{name}() with defaults"
        if name == "decode" and count > 1:
            yield "decode() with a way to handle errors"
        if name in _NO_KEYWORDS and call.keywords:
            yield f"keywords in {name}()"

    def _possible(self, value: ast.expr) -> set[ast.expr]:
        """`value`, and what it may stand for."""
        found: set[ast.expr] = set()
        latest = {value}
        while latest:
            found |= latest
            latest = {source for it in latest for source in self._sources(it)} - found
        return found

    def _sources(self, value: ast.expr) -> list[ast.expr]:
        match value:
            case ast.Name():
                return self._values.get(value.id, [])
            case ast.Attribute():
                return self._project.values.get(value.attr, [])
            case ast.IfExp():
                return [value.body, value.orelse]
            case ast.BoolOp():
                return value.values
            case ast.BinOp(op=ast.Add()):
                return [value.left, value.right]
            case ast.Call(func=ast.Name(id="const")):
                return value.args
        return []


def _bindings(node: ast.AST) -> list[tuple[ast.expr, ast.expr]]:
    """Each target, with the value or the annotation that this node gives it."""
    match node:
        case ast.Assign():
            return [(target, node.value) for target in node.targets]
        case ast.AnnAssign():
            return [(node.target, node.value or _example_of(node.annotation))]
        case ast.NamedExpr():
            return [(node.target, node.value)]
        case ast.For(iter=ast.Tuple(elts=items) | ast.List(elts=items)):
            return [(node.target, item) for item in items]
        case ast.arg():
            return [(ast.Name(node.arg), _example_of(node.annotation))]
    return []


def _example_of(annotation: ast.expr | None) -> ast.expr:
    kinds = re.sub(r"\[.*?\]+|'", "", ast.unparse(annotation) if annotation else "").split(" | ")
    if "tuple" in kinds:
        return ast.Tuple([])
    return ast.Constant("" if kinds == ["str"] else b"" if kinds == ["bytes"] else None)


def _last_name(node: ast.expr) -> str:
    return str(getattr(node, "attr", "") or getattr(node, "id", ""))


def _is_tuple(value: ast.expr) -> bool:
    return isinstance(value, ast.Tuple) or _calls(value, "tuple")


def _is_match(value: ast.expr) -> bool:
    return _calls(value, "match") or _calls(value, "search")


def _calls(value: ast.expr, name: str) -> bool:
    return isinstance(value, ast.Call) and _last_name(value.func) == name


def _later_f_strings(text: str) -> Iterator[str]:
    tokens = tokenize.generate_tokens(io.StringIO(f"({text})").readline)
    starts = [
        it.string for it in tokens if tokenize.tok_name[it.type] in ("STRING", "FSTRING_START")
    ]
    if len(starts) > 1:
        yield "an f-string joined to another string, or with one inside"
    if any(start.lower().startswith(("rf", "fr")) for start in starts):
        yield "raw f-strings"
