"""Whatever a kernel of the core asks of its reader is declared where the reader is."""

import ast

from runtimes import ROOT

TREES = [
    ast.parse(path.read_text(encoding="utf-8"))
    for path in (ROOT / "lib" / "htmlparse_core").rglob("*.py")
]


def members(owner, nodes):
    return {
        node.attr
        for outer in nodes
        for node in ast.walk(outer)
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == owner
    }


def test_the_reader_declares_every_hook():
    definitions = [node for tree in TREES for node in tree.body]
    kernels = [it for it in definitions if isinstance(it, ast.FunctionDef) and it.decorator_list]
    declared = set()
    for reader in definitions:
        if isinstance(reader, ast.ClassDef) and reader.name in ("Reader", "Recovery"):
            for node in reader.body:
                if isinstance(node, ast.FunctionDef):
                    declared.add(node.name)
                elif isinstance(node, ast.AnnAssign):
                    declared.add(node.target.id)
                elif isinstance(node, ast.Assign):
                    declared.add(node.targets[0].id)
    asked = members("reader", kernels)
    assert {"opened", "closing", "text"} <= asked <= declared
