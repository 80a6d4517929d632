"""Freezes the library and the gateway into MicroPython firmware of your own: see docs/flashing.md.

MicroPython's build runs this in its own folder, and provides `options`, `module` and `require`.
"""

import runpy
from pathlib import Path

files_for_boards = runpy.run_path("../tools/htmlparse_cli/_project.py")["files_for_boards"]

options.defaults(gateway=True)

library = Path("../lib")
for source in files_for_boards(library):
    if source.suffix == ".py":
        module(source.relative_to(library).as_posix(), base_path=str(library))

# Only modules can be frozen, so the file of packed tables becomes one.
generated = Path("../build/frozen")
tables = "htmlparse_core/_frozen_tables.py"
packed = (library / "htmlparse_core/tables.bin").read_bytes()
(generated / tables).parent.mkdir(parents=True, exist_ok=True)
(generated / tables).write_text(f"TABLE = {packed!r}\n")
module(tables, base_path=str(generated))

# main.py stays a file: a frozen one would run in place of any other, and could not be removed.
if options.gateway:
    require("umqtt.simple")
    for source in sorted(Path("gateway").rglob("*.py")):
        module(source.as_posix())
