"""Walk the code that any board may run, leaving out what is guarded or is only for mypy."""

import ast
from collections.abc import Iterator

_TESTS_FOR_A_FEATURE = ("hasattr(", "sys.platform", "sys.implementation.version")
_FALSE_ON_A_BOARD = ("False", "TYPE_CHECKING", "sys.implementation.name != 'micropython'")
_ERRORS_FOR_A_FEATURE = ("ImportError", "AttributeError", "NameError")


def walk(node: ast.AST, guarded: bool = False) -> Iterator[tuple[ast.AST, bool]]:
    """Each node, and whether the code around it allows for a missing name."""
    yield node, guarded
    for child, child_guarded in _children(node):
        yield from walk(child, guarded or child_guarded)


def _children(node: ast.AST) -> Iterator[tuple[ast.AST, bool]]:
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns") and not _is_never_run(node, name):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    yield child, _is_guarded(node, name)


def _is_never_run(node: ast.AST, part: str) -> bool:
    if not isinstance(node, (ast.If, ast.IfExp)):
        return False
    test = node.test
    if part == "body":
        is_and = isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And)
        conditions = ast.iter_child_nodes(test) if is_and else [test]
        return any(ast.unparse(it) in _FALSE_ON_A_BOARD for it in conditions)
    return part == "orelse" and ast.unparse(test) == "sys.implementation.name == 'micropython'"


def _is_guarded(node: ast.AST, part: str) -> bool:
    if isinstance(node, ast.Try):
        caught = " ".join(ast.unparse(handler.type) for handler in node.handlers if handler.type)
        return part != "finalbody" and any(error in caught for error in _ERRORS_FOR_A_FEATURE)
    if isinstance(node, (ast.If, ast.IfExp)):
        return any(test in ast.unparse(node.test) for test in _TESTS_FOR_A_FEATURE)
    return False
