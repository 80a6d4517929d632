"""Find the modules that always load together, and so can be one file on a board.

An *entry* is a module that something can load or drop by itself. Two modules of one folder load
together if the same entries lead to them through imports at the top of files.
"""

import ast
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from .._errors import UserError
from .sources import Source

# Code that uses these would notice another name, or other modules' globals.
_ABOUT_ITSELF = {"globals", "__name__", "__file__"}


def find_entries(sources: dict[str, Source]) -> set[str]:
    """The modules that keep their names."""
    imported = {name for source in sources.values() for name in _always_loads(source, sources)}
    on_demand = {name for source in sources.values() for name in _loads_otherwise(source)}
    strings = {word for source in sources.values() for word in _strings(source)}
    return {
        name
        for name, source in sources.items()
        if "._" not in name  # public
        or source.is_package
        or name not in imported
        or name in on_demand
        or _is_named(name, strings)
        or "micropython" in source.meanings  # a kernel, which is never unloaded
        or any(isinstance(it, ast.Name) and it.id in _ABOUT_ITSELF for it in source.nodes)
    }


def find_groups(sources: dict[str, Source], entries: set[str]) -> list[list[Source]]:
    """In a group, each module follows those that it imports. The last gives the group its name."""
    loads = {name: _always_loads(source, sources) for name, source in sources.items()}
    try:
        order = list(TopologicalSorter(loads).static_order())
    except CycleError as error:
        circle = " -> ".join(reversed(error.args[1]))
        raise UserError(f"These modules import each other in a circle: {circle}") from None

    loaded_by = {name: {name} & entries for name in sources}
    # Imports that leave a folder and come back to it must not turn into a circle of groups.
    folders_crossed = dict.fromkeys(sources, 0)
    for name in reversed(order):
        for other in loads[name]:
            loaded_by[other] |= loaded_by[name]
            crossed = folders_crossed[name] + (sources[name].package != sources[other].package)
            folders_crossed[other] = max(folders_crossed[other], crossed)

    groups: dict[object, list[Source]] = {}
    for name in order:
        key = frozenset(loaded_by[name]), sources[name].package, folders_crossed[name]
        groups.setdefault(key, []).append(sources[name])
    return list(groups.values())


def _always_loads(source: Source, sources: dict[str, Source]) -> list[str]:
    """Not counting itself and its own packages, which are loading already."""
    names = []
    for statement in source.top_imports:
        target = source.target(statement)
        names += [target, *(f"{target}.{it.name}" for it in statement.names)]
    return [it for it in names if it in sources and not f"{source.name}.".startswith(f"{it}.")]


def _loads_otherwise(source: Source) -> Iterator[str]:
    """Only at times, or as a module object."""
    for node in source.nodes:
        if isinstance(node, ast.Import):
            yield from (it.name for it in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{source.target(node)}.{it.name}" for it in node.names)
            if node not in source.top_imports:
                yield source.target(node)


def _strings(source: Source) -> Iterator[str]:
    """And the words in them that may be a list of names. Docstrings name nothing."""
    docstrings = {it.value for it in source.nodes if isinstance(it, ast.Expr)}
    for node in source.nodes:
        match node:
            case ast.Constant(value=str(text)) if node not in docstrings:
                yield text.lstrip(".")
                yield from (word for word in text.split() if "_" in word or "." in word)
            case ast.Attribute(value=ast.Constant(value=str(text)), attr="split"):
                yield from text.split()


def _is_named(name: str, strings: set[str]) -> bool:
    """Whole, or as it would be added to the name of one of its packages."""
    *packages, last = name.split(".")
    if any(".".join([*packages[start:], last]) in strings for start in range(len(packages))):
        return True
    # A plain word such as "text" is a module's name only where a string awaits one.
    awaits = tuple(f"{packages[-1]}.{gap}" for gap in ("", "%s", "{}"))
    return last in strings and (last.startswith("_") or any(it.endswith(awaits) for it in strings))
