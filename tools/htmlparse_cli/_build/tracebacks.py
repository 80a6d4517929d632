"""Turn what a board says in a traceback back into the source's files, lines and names."""

import ast
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from .._project import dotted_name
from .code import Code
from .joining import Joined, Part

_FRAME = re.compile(r'File "(?P<file>[^"]+)"(?:, line (?P<line>\d+))?, in (?P<function><?\w+>?)')
_ANY_ARCHITECTURE = "armv6m"  # Names are numbered alike for all.


def restore_names(text: str, code: Code) -> str:
    """Only this project's frames change, so it may be given a whole log, or one line at a time.

    `code` must be the version that the board runs.
    """
    return _FRAME.sub(lambda frame: _restored(frame, code), text)


def _restored(frame: re.Match[str], code: Code) -> str:
    is_frozen = frame["file"].endswith(".py")
    name = dotted_name(PurePosixPath(frame["file"])) if is_frozen else frame["file"]
    if name not in code.joined:
        return frame[0]
    module, function = code.joined[name], frame["function"]
    if not is_frozen:
        function = code.built(_ANY_ARCHITECTURE)[name].numbers.get(function, function)
    # Code that was compiled without line numbers says 1 for every line.
    if (line := int(frame["line"] or 1)) > 1:
        part = module.part_at(line)
        return (
            f'File "{_path(part)}", line {line - part.first_line + 1},'
            f" in {_as_written(function, part)}"
        )
    return " or ".join(_definitions(module, function)) or (
        f'File "{_path(module.parts[-1])}", in {function}'
    )


def _definitions(module: Joined, function: str) -> Iterator[str]:
    for part in module.parts:
        for parent in part.source.nodes:
            owner = f"{parent.name}." if isinstance(parent, ast.ClassDef) else ""
            for node in ast.iter_child_nodes(parent):
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                    if part.renamed.get(node.name, node.name) == function:
                        lines = f"lines {node.lineno} to {node.end_lineno}"
                        yield f'File "{_path(part)}", {lines}, in {owner}{node.name}'


def _as_written(function: str, part: Part) -> str:
    return next((old for old, new in part.renamed.items() if new == function), function)


def _path(part: Part) -> str:
    return (
        f"{'lib' if part.source.name.startswith('htmlparse_') else 'firmware'}/{part.source.file}"
    )
