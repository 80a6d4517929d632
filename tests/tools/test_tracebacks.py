"""A traceback of built code, as MicroPython prints it, is turned back into the source's terms."""

import re
import subprocess

import runtimes
from cli_support import htmlparse
from htmlparse_cli._build import Code
from htmlparse_cli._build.tracebacks import Restorer
from simulated_board import put

SOURCE = {
    "lib/htmlparse_core/__init__.py": b"",
    "lib/htmlparse_core/entry.py": b"from ._maths import Ratio\n\ndef _divide(): return Ratio()",
    "lib/htmlparse_core/_maths.py": (
        b"def _divide():\n    return 1 / 0\n\nclass Ratio:\n    def __init__(self): _divide()"
    ),
    "firmware/gateway/__init__.py": b"from ._steps import step\n\ndef _go(): step()\n_go()",
    "firmware/gateway/_steps.py": (
        b"from htmlparse_core import entry\n\ndef _go():\n    entry.Ratio()\ndef step(): _go()"
    ),
}
GATEWAY_FRAMES = [
    'File "<stdin>", line 1, in <module>',
    'File "firmware/gateway/__init__.py", line 4, in <module>',
    'File "firmware/gateway/__init__.py", line 3, in _go',
    'File "firmware/gateway/_steps.py", line 5, in step',
    'File "firmware/gateway/_steps.py", line 4, in _go',
]


def traceback_of(folder, sources, files):
    """As the board says it, and restored."""
    put(folder, sources)
    code = Code(folder / "lib", folder / "firmware", None)
    put(folder / "board", files(code))
    command = [runtimes.MICROPYTHON, "-c", "import gateway"]
    done = subprocess.run(command, cwd=folder / "board", env={}, capture_output=True, text=True)
    said = done.stdout + done.stderr
    return said, Restorer(code).restore(said)


def compiled_files(code):
    return {it.file: it.mpy for it in code.built("host").values()}


def frames(folder, files):
    said, restored = traceback_of(folder, SOURCE, files)
    assert "_maths" not in said and "_steps" not in said
    *lines, last = restored.splitlines()[1:]
    assert last.startswith("ZeroDivisionError")
    return [line.strip() for line in lines]


def test_flashed_code(tmp_path):
    assert frames(tmp_path, compiled_files) == [
        GATEWAY_FRAMES[0],
        'File "firmware/gateway/__init__.py", in <module>',
        'File "firmware/gateway/__init__.py", lines 3 to 3, in _go',
        'File "firmware/gateway/_steps.py", lines 5 to 5, in step',
        'File "firmware/gateway/_steps.py", lines 3 to 4, in _go',
        'File "lib/htmlparse_core/_maths.py", lines 5 to 5, in Ratio.__init__',
        'File "lib/htmlparse_core/_maths.py", lines 1 to 2, in _divide',
    ]


def test_the_text_that_is_frozen_has_every_line(tmp_path):
    assert frames(
        tmp_path, lambda code: {it.file: it.text.encode() for it in code.joined.values()}
    ) == [
        *GATEWAY_FRAMES,
        'File "lib/htmlparse_core/_maths.py", line 5, in __init__',
        'File "lib/htmlparse_core/_maths.py", line 2, in _divide',
    ]


def test_the_command_reads_a_saved_console(tmp_path):
    program = "from htmlparse_mp import Limits; Limits(chunk=0)"
    with runtimes.start("mpy") as built:
        done = subprocess.run([*built.command, "-c", program], env=built.env, capture_output=True)
    said = done.stdout + done.stderr
    assert re.search(rb"in _\d+\n", said)
    (tmp_path / "log").write_bytes(b"roof: \x1b[2Jonline\r\n" + said.replace(b"\n", b"\r\n"))
    restored = htmlparse("traceback", tmp_path / "log")
    assert re.search(
        r'"lib/htmlparse_core/_limits.py", lines \d+ to \d+, in _checked', restored.out
    )
    assert restored.status == 0 and "online" in restored.out and "\x1b" not in restored.out


def test_a_missing_attribute_and_a_comprehension_get_their_names(tmp_path):
    sources = {
        "lib/htmlparse_core/__init__.py": b"",
        "lib/htmlparse_fields/__init__.py": b"",
        "lib/htmlparse_fields/_one.py": (
            b"class Meter:\n    reading = unit = 1\n\ndef read(all):\n"
            b"    return [it.reading for it in all]\nread([None])"
        ),
        "firmware/gateway/__init__.py": b"import htmlparse_fields._one",
    }
    said, restored = traceback_of(tmp_path, sources, compiled_files)
    assert re.search(r"attribute '_\d+'", said)
    assert restored.splitlines()[-2:] == [
        '  File "lib/htmlparse_fields/_one.py", lines 5 to 5, in <listcomp>',
        "AttributeError: 'NoneType' object has no attribute 'reading'",
    ]
