"""Join each group of modules into the text of one. Every line keeps its place within its part."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

from .groups import find_entries, find_groups
from .sources import Meaning, Source

# MicroPython's compiler knows these by name. Only CPython and the type checker need their imports.
KNOWN_TO_COMPILER = {"const", "ptr8", "ptr16", "ptr32"}
_ON_MICROPYTHON = re.compile(r'sys\.implementation\.name ([=!])= "micropython"')


@dataclass(frozen=True)
class Part:
    source: Source
    first_line: int  # in the joined text
    renamed: dict[str, str]  # the private names that another part uses too, and their new spelling


@dataclass(frozen=True)
class Joined:
    parts: list[Part]
    text: str

    @property
    def file(self) -> str:
        return self.parts[-1].source.file

    def part_at(self, line: int) -> Part:
        return [it for it in self.parts if it.first_line <= max(line, 1)][-1]

    def place(self, line: int) -> tuple[Path, int]:
        """The file and line that a line of the text came from."""
        part = self.part_at(line)
        return part.source.path, line - part.first_line + 1


class _Clash(Exception):
    """This module cannot share its globals with the rest of its group."""


def join_modules(sources: dict[str, Source]) -> dict[str, Joined]:
    """The modules of a board, by their dotted names."""
    entries = find_entries(sources)
    while True:
        groups = find_groups(sources, entries)
        try:
            renamed = [_settle_names(group, sources) for group in groups]
            break
        except _Clash as clash:
            entries.add(clash.args[0])
    holders = {source.name: group[-1].name for group in groups for source in group}
    joined = {it[-1].name: _join(it, new, holders) for it, new in zip(groups, renamed, strict=True)}
    return dict(sorted(joined.items()))


def _settle_names(group: list[Source], sources: dict[str, Source]) -> dict[str, dict[str, str]]:
    """What each module must rename. The last module renames nothing."""
    taken: dict[str, Meaning] = {}
    renamed: dict[str, dict[str, str]] = {source.name: {} for source in group}
    for number, source in enumerate(reversed(group)):
        for name in source.meanings:
            meaning = _first_meaning(source, name, sources)
            if taken.setdefault(name, meaning) != meaning:
                new = f"{name}_{number}"
                if not _can_rename(source, name, sources) or any(new in it.text for it in group):
                    raise _Clash(source.name)
                renamed[source.name][name] = new
    return renamed


def _first_meaning(source: Source, name: str, sources: dict[str, Source]) -> Meaning:
    """Follow imports back to the definition. Importing a variable makes a copy, so stop there."""
    module, original = source.meanings[name]
    other = sources.get(module)
    if other is None or other is source or original not in other.meanings:
        return module, original
    if any(isinstance(it, ast.Global) and original in it.names for it in other.nodes):
        return source.name, name
    return _first_meaning(other, original, sources)


def _can_rename(source: Source, name: str, sources: dict[str, Source]) -> bool:
    """Only a private name that no other module imports, and that is nothing but a variable."""
    if name.startswith("__") or not name.startswith("_") or source.meanings[name][0] != source.name:
        return False
    if any((source.name, name) in it.meanings.values() for it in sources.values() if it != source):
        return False
    for node in source.nodes:
        match node:
            case ast.Attribute(attr=word) | ast.keyword(arg=str(word)) | ast.alias(name=word):
                words = [word]
            case ast.arg(arg=word):
                words = [word]
            case ast.ClassDef(body=body):
                members = [target for it in body for target in getattr(it, "targets", [it])]
                words = [getattr(it, "name", getattr(it, "id", "")) for it in members]
            case ast.Constant(value=str() | bytes() as text):
                words = re.findall(r"\w+", repr(text).replace("\\", " "))
            case _:
                continue
        if name in words:
            return False
    return True


def _join(
    group: list[Source], renamed: dict[str, dict[str, str]], holders: dict[str, str]
) -> Joined:
    parts, text = [], ""
    for source in group:
        parts.append(Part(source, text.count("\n") + 1, renamed[source.name]))
        piece = _with_imports_redirected(source, holders)
        # With the answer in its place, the compiler leaves out what is for CPython.
        piece = _ON_MICROPYTHON.sub(lambda test: str(test[1] == "="), piece)
        for old, new in renamed[source.name].items():
            piece = re.sub(rf"(?<![\w.]){old}\b", new, piece)
        text += piece
    return Joined(parts, text)


def _with_imports_redirected(source: Source, holders: dict[str, str]) -> str:
    """Imports become absolute too, since a board would intern each relative spelling."""
    lines = source.text.removesuffix("\n").split("\n")
    for statement in source.nodes:
        if not isinstance(statement, ast.ImportFrom):
            continue
        target = source.target(statement)
        holder = holders.get(target, target)
        start, end = statement.lineno - 1, statement.end_lineno or statement.lineno
        is_inside = holder == holders[source.name] and target != source.package
        if is_inside and statement in source.top_imports:
            aliases = [it for it in statement.names if it.asname not in (None, it.name)]
            assignments = "; ".join(f"{it.asname} = {it.name}" for it in aliases)
            lines[start:end] = [assignments] + [""] * (end - start - 1)
        elif target in holders and statement in source.top_imports:
            names = [ast.unparse(it) for it in statement.names if it.name not in KNOWN_TO_COMPILER]
            needed = f"from {holder} import {', '.join(names)}" * bool(names)
            lines[start:end] = [needed] + [""] * (end - start - 1)
        else:
            lines[start] = re.sub(r"\bfrom +[\w.]+", f"from {holder}", lines[start], count=1)
    return "\n".join(lines) + "\n"
