"""Fuzz the script reader: no error, events in order, and one result for any chunking.

Takes libFuzzer's arguments.
"""

import os
import sys
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "lib"), str(ROOT / "tests/probes")]
os.environ["HTMLPARSE_CHECK_POINTERS"] = "1"

with atheris.instrument_imports(include=["htmlparse_fields"]):
    import script_probe

NAMES = ["x", "a.x", "t[0]", "k"]
# The lexer's branches are in a table, where coverage cannot see them: some bytes stand for phrases.
PHRASES = (
    rb"x= x=' x=[ a.x= t[0]= {k: new Array( true \u \u{ \ud83d \ude00 ${ /* */ <!-- -->".split()
)
SPELLINGS = {0x80 + index: phrase for index, phrase in enumerate(PHRASES * 6)}


def check(data):
    if len(data) < 2:
        return
    source = b"".join(SPELLINGS.get(byte, bytes([byte])) for byte in data[1:])
    whole, cut = script_probe.read_at_sizes(NAMES, source, (len(source), 1 + data[0] % 8))
    assert cut == whole


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
