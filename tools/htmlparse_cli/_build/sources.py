"""Read the modules that go on a board, and find what each imports and defines."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.util import resolve_name
from pathlib import Path

from .._errors import UserError

# What a global name stands for: a module, and a name in it, or "" for the module itself.
Meaning = tuple[str, str]
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Source:
    name: str  # dotted
    path: Path
    text: str

    @cached_property
    def tree(self) -> ast.Module:
        """Less its `if False:` blocks, which only the type checker reads."""
        try:
            tree = ast.parse(self.text)
        except SyntaxError as error:
            raise UserError(f'File "{self.path}", line {error.lineno}: {error.msg}') from None
        tree.body = [it for it in tree.body if not _is_for_typing(it)]
        return tree

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    @property
    def is_package(self) -> bool:
        return self.path.name == "__init__.py"

    @property
    def file(self) -> str:
        """Its path within lib/ or firmware/."""
        return self.name.replace(".", "/") + ("/__init__.py" if self.is_package else ".py")

    @property
    def package(self) -> str:
        return self.name if self.is_package else self.name.rpartition(".")[0]

    @cached_property
    def top_imports(self) -> list[ast.ImportFrom]:
        """The `from module import name` statements that always run."""
        return [it for it in self.tree.body if isinstance(it, ast.ImportFrom)]

    def target(self, statement: ast.ImportFrom) -> str:
        return resolve_name("." * statement.level + (statement.module or ""), self.package)

    @cached_property
    def meanings(self) -> dict[str, Meaning]:
        """Every name that must keep its meaning if other code shares this module's globals."""
        used = {it.id for it in self.nodes if isinstance(it, ast.Name)}
        found = {name: ("builtins", name) for name in used if hasattr(builtins, name)}
        assigned = [name for it in self.nodes if isinstance(it, ast.Global) for name in it.names]
        for statement in self.tree.body:
            if isinstance(statement, ast.ImportFrom):
                target = self.target(statement)
                found.update({it.asname or it.name: (target, it.name) for it in statement.names})
            elif isinstance(statement, ast.Import) and not any(it.asname for it in statement.names):
                found.update({top: (top, "") for top in _bound_by(statement)})
            else:
                assigned += _bound_by(statement)
        # MicroPython puts a constant's value in place of its name in every scope.
        assigned += (name for name in used - found.keys() if name.isupper())
        return {**found, **{name: (self.name, name) for name in assigned}}


def _is_for_typing(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(test=ast.Constant(value=False), orelse=[]):
            return True
    return False


def _bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, _DEFINITIONS):
        yield node.name
        return
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.ExceptHandler(name=str(name)):
            yield name
        case ast.alias():
            yield node.asname or node.name.partition(".")[0]
    for child in ast.iter_child_nodes(node):
        yield from _bound_by(child)
