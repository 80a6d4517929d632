"""Find the names that matter only within one module: its `_helper`, and internal parameters.

MicroPython interns every name that it loads and never frees one, in a table that doubles when it
is full. In a .mpy file these names can be `_1`, `_2` and so on, which all modules then share.
"""

import ast
import os
import symtable
from collections.abc import Iterable, Iterator
from pathlib import Path


def own_names(modules: Iterable[Path]) -> set[str]:
    """`modules` must include all that import private names from each other."""
    sources = {module: module.read_text(encoding="utf-8-sig") for module in modules}
    trees = {module: ast.parse(source) for module, source in sources.items()}
    root = os.path.commonpath([module.parent for module in sources])
    public = (
        tree
        for module, tree in trees.items()
        if not any(map(_is_private, module.relative_to(root).with_suffix("").parts))
    )
    exported = {name for tree in public for name in _defined_or_imported(tree)}

    own: set[str] = set()
    shared = {name for tree in trees.values() for node in ast.walk(tree) for name in _outward(node)}
    for module, source in sources.items():
        top = symtable.symtable(source, str(module), "exec")
        for scope, parent in _scopes(top, top):
            # Users may pass arguments by name to a method, or to a function that they can import.
            is_callable = parent.get_type() == "class" or scope.get_name() in exported
            is_internal = _is_private(scope.get_name()) or not is_callable
            for symbol in scope.get_symbols():
                name = symbol.get_name()
                if symbol.is_parameter():
                    (own if is_internal else shared).add(name)
                elif symbol.is_global():
                    (own if _is_private(name) else shared).add(name)
                elif scope.get_type() == "class":
                    shared.add(name)
    return own - shared


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def _defined_or_imported(tree: ast.AST) -> list[str]:
    return [node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.alias)]


def _scopes(
    scope: symtable.SymbolTable, parent: symtable.SymbolTable
) -> Iterator[tuple[symtable.SymbolTable, symtable.SymbolTable]]:
    yield scope, parent
    for child in scope.get_children():
        yield from _scopes(child, scope)


def _outward(node: ast.AST) -> list[str]:
    """What must keep its spelling. A file has one entry for a word, however many uses it has."""
    match node:
        case ast.Attribute(attr=name) | ast.keyword(arg=str(name)) | ast.Constant(value=str(name)):
            return [name]
        case ast.alias(name=name) | ast.ImportFrom(module=str(name)):
            return name.split(".")
        case ast.Global(names=names):  # state, which tests and the REPL look at
            return names
    return []
