"""Number the names that only the library's inner modules use: members, classes and functions.

own_names.py says why. Here a name has the same number in every module, and two names share one
unless some module or object could hold both. A hundred numbers then stand for five hundred names.
"""

import array
import ast
import builtins
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

# These hand no object to a user, and handle none but the library's and those of `_FOREIGN`.
_INNER = re.compile(
    r"htmlparse_fields\._(?!extractor)"
    r"|htmlparse_core\._(attributes|nesting|reader|recovery|references|text|tokenizer|xml)$"
)
_FOREIGN = (builtins, sys, list, dict, set, str, bytes, memoryview, int, array.array, re, re.Match)
_FUNCTION = ast.FunctionDef | ast.AsyncFunctionDef
_FOREIGN_NAMES = {name for it in _FOREIGN for name in dir(it)} | {"send", "throw", "close"}


def is_inner(module: str) -> bool:
    return bool(_INNER.match(module))


def inner_numbers(texts: dict[str, str]) -> dict[str, str]:
    """`texts` holds every module of a board, joined, by its dotted name."""
    trees = {name: ast.parse(text) for name, text in texts.items()}
    inner = [tree for name, tree in trees.items() if is_inner(name)]
    kept = _FOREIGN_NAMES | {part for name in texts for part in name.split(".")}
    for name, tree in trees.items():
        kept.update(_spelt_out(tree), () if is_inner(name) else _mentioned(tree))
    names = {name for tree in inner for name in _bound(tree) if not name.endswith("__")} - kept

    rivals: dict[str, set[str]] = defaultdict(set)
    for namespace in _namespaces(inner):
        for name in namespace & names:
            rivals[name] |= namespace
    numbers: dict[str, int] = {}
    for name in sorted(names, key=lambda name: (-len(rivals[name]), name)):
        taken = {numbers.get(rival) for rival in rivals[name]}
        numbers[name] = next(number for number in count(1) if number not in taken)
    return {name: f"_{number}" for name, number in numbers.items()}


def functions_in(text: str) -> list[str]:
    """Within a module these never share a number, so a traceback can be turned back."""
    return [it.name for it in ast.walk(ast.parse(text)) if isinstance(it, _FUNCTION | ast.ClassDef)]


def _compiled(node: ast.AST, stop_at: tuple[type, ...] = ()) -> Iterator[ast.AST]:
    """What lies inside a node, less annotations, `if False` and constants, which leave no name."""
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            match child:
                case ast.If(test=ast.Constant(value=False)):
                    continue
                case ast.Assign(
                    targets=[ast.Name(id=name)], value=ast.Call(func=ast.Name(id="const"))
                ) if name.startswith("_"):
                    continue
                case ast.AST() if field not in ("annotation", "returns"):
                    yield child
                    if not isinstance(child, stop_at):
                        yield from _compiled(child, stop_at)


def _spelt_out(tree: ast.AST) -> Iterator[str]:
    """A file has one entry for a word, so a string or keyword keeps the name that it spells."""
    for node in _compiled(tree):
        match node:
            case ast.Constant(value=str(word)) | ast.keyword(arg=str(word)):
                yield word
            case ast.Attribute(value=ast.Constant(value=str(words)), attr="split"):
                yield from words.split()
            case ast.Import(names=aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module=str(module), names=aliases) if not is_inner(module):
                yield from (module, *(alias.name for alias in aliases))


def _mentioned(tree: ast.AST) -> Iterator[str]:
    """By a module that is not numbered: all that it could give to an inner one, or take."""
    yield from _defined(tree)
    for node in _compiled(tree):
        match node:
            case ast.Attribute(attr=name) | ast.alias(name=name):
                yield name
            case ast.ClassDef():
                yield from _defined(node)


def _bound(tree: ast.AST) -> Iterator[str]:
    yield from _defined(tree)
    for node in _compiled(tree):
        match node:
            case ast.Attribute(attr=name, ctx=ast.Store()) | ast.arg(arg=name):
                yield name
            case ast.FunctionDef(name=name):
                yield name
            case ast.ClassDef():
                yield from _defined(node)


def _defined(scope: ast.AST) -> Iterator[str]:
    """The names that a module's or class's own body defines or looks up."""
    for node in _compiled(scope, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
            case ast.Name(id=name, ctx=context):
                if isinstance(context, ast.Store) or isinstance(scope, ast.ClassDef):
                    yield name
            case ast.alias():
                yield node.asname or node.name


def _namespaces(trees: Iterable[ast.AST]) -> Iterator[set[str]]:
    """Sets of names that must differ. Parameters need not, as none of these is passed by name."""
    members: dict[str, set[str]] = defaultdict(set)
    bases: dict[str, set[str]] = defaultdict(set)
    anywhere = set()  # set from outside, on who knows what object
    for tree in trees:
        nodes = list(_compiled(tree))
        yield {*_defined(tree), *(n for it in nodes if type(it) is ast.Global for n in it.names)}
        yield {it.name for it in nodes if isinstance(it, _FUNCTION | ast.ClassDef)}
        for node in nodes:
            match node:
                case ast.ClassDef(name=name):
                    bases[name].update(map(ast.unparse, node.bases))
                    members[name].update(_defined(node), _of_self(node))
                case ast.Attribute(ctx=ast.Store()) if ast.unparse(node.value) != "self":
                    anywhere.add(node.attr)

    def inherited(name: str) -> set[str]:
        return members[name].union(*map(inherited, bases[name] - {name}))

    for name in list(members):
        yield inherited(name) | anywhere


def _of_self(node: ast.ClassDef) -> Iterator[str]:
    for inside in _compiled(node):
        match inside:
            case ast.Attribute(value=ast.Name(id="self"), attr=name):
                yield name
