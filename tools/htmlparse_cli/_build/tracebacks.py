"""Turn what a board says in a traceback back into the source's files, lines and names."""

import ast
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from .._project import dotted_name
from .code import Code
from .joining import Joined, Part

_FRAME = re.compile(r'File "(?P<file>[^"]+)"(?:, line (?P<line>\d+))?, in (?P<function><?\w+>?)')
_NO_ATTRIBUTE = re.compile(r"(AttributeError: .* has no attribute )'(_\d+)'")
_ANY_ARCHITECTURE = "armv6m"  # Names are numbered alike for all.
_UNNAMED: dict[type[ast.expr], str] = {
    ast.Lambda: "<lambda>",
    ast.ListComp: "<listcomp>",
    ast.DictComp: "<dictcomp>",
    ast.SetComp: "<setcomp>",
    ast.GeneratorExp: "<genexpr>",
}


class Restorer:
    """Only this project's frames change, so it may be given a whole log, or one line at a time.

    `code` must be the version that the board runs.
    """

    def __init__(self, code: Code) -> None:
        self._code = code
        self._attributes: set[str] = set()  # those that the latest frame's function uses

    def restore(self, text: str) -> str:
        return "".join(
            _NO_ATTRIBUTE.sub(self._attribute, _FRAME.sub(self._frame, line))
            for line in text.splitlines(keepends=True)
        )

    def _attribute(self, error: re.Match[str]) -> str:
        """Many names share a number, but few within one function."""
        names = [it for it in self._attributes if self._code.inner_numbers.get(it) == error[2]]
        return error[1] + " or ".join(map(repr, sorted(names) or [error[2]]))

    def _frame(self, frame: re.Match[str]) -> str:
        self._attributes = set()
        is_frozen = frame["file"].endswith(".py")
        name = dotted_name(PurePosixPath(frame["file"])) if is_frozen else frame["file"]
        if name not in self._code.joined:
            return frame[0]
        module, function = self._code.joined[name], frame["function"]
        if not is_frozen:
            function = self._code.built(_ANY_ARCHITECTURE)[name].numbers.get(function, function)
        # Code that was compiled without line numbers says 1 for every line.
        if (line := int(frame["line"] or 1)) > 1:
            part = module.part_at(line)
            return (
                f'File "{_path(part)}", line {line - part.first_line + 1},'
                f" in {_as_written(function, part)}"
            )
        places = []
        for place, node in _definitions(module, function):
            places.append(place)
            self._attributes |= {it.attr for it in ast.walk(node) if isinstance(it, ast.Attribute)}
        return " or ".join(places) or f'File "{_path(module.parts[-1])}", in {function}'


def _definitions(module: Joined, function: str) -> Iterator[tuple[str, ast.AST]]:
    """Whatever has a frame of this name: a function, a class's body, or a comprehension."""
    for part in module.parts:
        for parent in part.source.nodes:
            owner = f"{parent.name}." if isinstance(parent, ast.ClassDef) else ""
            for node in ast.iter_child_nodes(parent):
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                    name = node.name
                elif isinstance(node, ast.expr) and type(node) in _UNNAMED:
                    name = _UNNAMED[type(node)]
                else:
                    continue
                if part.renamed.get(name, name) == function:
                    lines = f"lines {node.lineno} to {node.end_lineno}"
                    yield f'File "{_path(part)}", {lines}, in {owner}{name}', node


def _as_written(function: str, part: Part) -> str:
    return next((old for old, new in part.renamed.items() if new == function), function)


def _path(part: Part) -> str:
    return (
        f"{'lib' if part.source.name.startswith('htmlparse_') else 'firmware'}/{part.source.file}"
    )
