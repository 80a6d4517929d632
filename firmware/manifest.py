"""Freezes the library and the gateway into MicroPython firmware of your own: see docs/flashing.md.

MicroPython's build runs this in its own folder, and provides `options`, `module` and `require`.
"""

from pathlib import Path

options.defaults(gateway=True)

library = Path("../lib")
for source in sorted(library.rglob("*.py")):
    if source.name not in ("_standin.py", "_cpython.py"):
        module(source.relative_to(library).as_posix(), base_path=str(library))

# Only modules can be frozen, so the table of named references becomes one.
generated = Path("../build/frozen")
references = "htmlparse_core/_frozen_references.py"
table = (library / "htmlparse_core/references.bin").read_bytes()
(generated / references).parent.mkdir(parents=True, exist_ok=True)
(generated / references).write_text(f"TABLE = {table!r}\n")
module(references, base_path=str(generated))

# main.py stays a file: a frozen one would run in place of any other, and could not be removed.
if options.gateway:
    require("umqtt.simple")
    for source in sorted(Path("gateway").rglob("*.py")):
        module(source.as_posix())
