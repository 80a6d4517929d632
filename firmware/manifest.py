"""Freezes the library and the gateway into MicroPython firmware of your own: see docs/flashing.md.

MicroPython's build runs this in its own folder, and provides `options` and `module`.
"""

import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

options.defaults(gateway=True)

# The compiler that tools/makemanifest.py, which is running this, will use.
compiler = (
    os.getenv("MICROPY_MPYCROSS") or Path(sys.argv[0]).parent / "../mpy-cross/build/mpy-cross"
)
if Path(compiler).is_file():
    version = re.search(rb"v(\d+)\.(\d+)", subprocess.check_output([compiler, "--version"]))
    if version and (int(version[1]), int(version[2])) < (1, 29):
        sys.exit("mpy-cross before 1.29 gets some viper code wrong. Use htmlparse's make firmware.")

sys.path.insert(0, str(Path("../tools").resolve()))
code = import_module("htmlparse_cli._build").Code(Path("../lib"), Path("."))
texts = {joined.file: joined.text for joined in code.joined.values()}
# Only modules can be frozen, so the file of packed tables becomes one.
texts["htmlparse_core/_frozen_tables.py"] = f"TABLE = {code.data['htmlparse_core/tables.bin']!r}\n"

# main.py stays a file: a frozen one would run in place of any other, and could not be removed.
generated = Path("../build/frozen")
for name, text in texts.items():
    if options.gateway or not name.startswith("gateway/"):
        (generated / name).parent.mkdir(parents=True, exist_ok=True)
        (generated / name).write_bytes(text.encode())
        # With line numbers, the image would not fit a Pico W's flash.
        module(name, base_path=str(generated), opt=3)
