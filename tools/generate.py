"""Write the packed tables, and the shared constants of each kernel, from tools/tables/."""

import re
from pathlib import Path

from tables import json_rules, script
from tables.core import Tables

LIB = Path(__file__).resolve().parent.parent / "lib"
HEADING = "# Shared constants, written by `make generate` from tools/tables/.\n"
_BLOCK = re.compile(re.escape(HEADING) + r"(?:_\w+ = const\(.*\n)*")


def _with_constants(source: str, constants: dict[str, tuple[int, str]]) -> str:
    """Fill the block under HEADING with the shared names that the rest of the file uses."""
    rest = _BLOCK.sub("", source)
    used = set(re.findall(r"\b_([A-Z][A-Z0-9_]*)\b", rest))
    shadowed = constants.keys() & set(re.findall(r"^_(\w+) = ", rest, re.MULTILINE))
    if shadowed:
        raise ValueError(f"{sorted(shadowed)} are shared names; call the file's own otherwise")
    lines = []
    for name, (value, comment) in constants.items():
        if name in used:
            line = f"_{name} = const(0x{value:X})" if value >> 13 else f"_{name} = const({value})"
            commented = f"{line}  # {comment}"
            lines.append(commented if comment and len(commented) <= 100 else line)
    return _BLOCK.sub(lambda _: HEADING + "".join(line + "\n" for line in lines), source)


def outputs() -> dict[Path, bytes]:
    tables = Tables()
    files = {LIB / "htmlparse_core" / "tables.bin": tables.file, **script.outputs()}
    files.update(json_rules.outputs())
    for path in LIB.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if HEADING in source:
            files[path] = _with_constants(source, tables.constants).encode()
    return files


if __name__ == "__main__":
    for path, content in outputs().items():
        if not path.exists() or path.read_bytes() != content:
            path.write_bytes(content)
            print("wrote", path.relative_to(LIB.parent))
