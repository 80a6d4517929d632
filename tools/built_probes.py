"""A build joins private modules, so a probe that names one needs the name of the joined module.

One that reaches into the fields package also needs the numbers that stand for names there.
"""

import ast
import functools
import re
from pathlib import Path

from htmlparse_cli._build import Code, board_modules

from build import ROOT, load_board, mirror


@functools.cache
def for_build(probes: Path, board: str) -> Path:
    """A copy of this folder of probes, with the stand-ins beside it, that works on build/BOARD/."""
    modules = board_modules(load_board(board).architecture)
    holders = {source: name for name, module in modules.items() for source in module.sources}
    files = {}
    numbers = functools.cache(lambda: Code().inner_numbers)
    for path in (*probes.glob("*.py"), *probes.parent.glob("standins/*.py")):
        text = path.read_text(encoding="utf-8")
        text = re.sub(r"[\w.]+", lambda word: holders.get(word[0], word[0]), text)
        if "htmlparse_fields._" in text:
            text = _with_numbers(text, numbers())
        files[path.relative_to(probes.parent).as_posix()] = text.encode()
    mirror(files, ROOT / "build/tests")
    return ROOT / "build/tests" / probes.name


def _with_numbers(text: str, numbers: dict[str, str]) -> str:
    tree = ast.parse(text)
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(attr=name):
                node.attr = numbers.get(name, name)
            case ast.alias(name=name) if name in numbers:
                node.name, node.asname = numbers[name], node.asname or name
            case ast.ClassDef(body=body):
                for member in body:
                    if isinstance(member, ast.FunctionDef):
                        member.name = numbers.get(member.name, member.name)
    return ast.unparse(tree)
