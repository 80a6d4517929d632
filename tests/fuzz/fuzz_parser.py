"""Fuzz the tokenizer and the nesting, for the properties in tests/support/parser_properties.py.

Coverage comes from the kernels as plain Python. Each page also goes to viper on the unix port.
"""

import os
import sys
from functools import partial
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / folder) for folder in ("lib", "tests/support", "tests/probes")]
os.environ["HTMLPARSE_CHECK_POINTERS"] = "1"

with atheris.instrument_imports(
    include=["htmlparse_core"], exclude=["htmlparse_core._standin"], enable_loader_override=False
):
    import parser_probe

    parser_probe.traces(b"<b><p></b>&notin;&#1;", [0])  # loads what is loaded on demand

import parser_properties as properties  # noqa: E402
import runtimes  # noqa: E402

LONGEST_PAGE = 48  # in bytes of input, before they are spelt out
SIZES = (1, 2, 3, 7, 19, 64, 0, 0)
# The first byte picks a spelling: bytes as they are, ASCII with phrases, or whole tags alone.
AS_IS = [bytes([byte]) for byte in range(256)]
SPELLINGS = [
    AS_IS,
    (AS_IS[:128] + properties.SYNTAX * 3)[:256],
    (properties.SYNTAX + properties.MARKUP * 2)[:256],
    (properties.MARKUP * 3)[:256],
]


def check(viper, data):
    if len(data) < 3:
        return
    spelling = SPELLINGS[data[0] & 3]
    page = b"".join(spelling[byte] for byte in data[2:LONGEST_PAGE])
    properties.check_any_page(
        partial(viper.call, "parser_probe.traces"),
        parser_probe.traces,
        page,
        size=SIZES[data[0] >> 5],
        recover=bool(data[0] & 4),
        limits=properties.small_limits(data[1]) if data[0] & 8 else None,
    )
    events = partial(viper.call, "parser_probe.events")
    if spelling is not AS_IS:
        properties.check_tokens(events, page.decode())
    if spelling is SPELLINGS[-1]:
        properties.check_tree(events, page.decode())


if __name__ == "__main__":
    with runtimes.start("micropython") as unix:
        atheris.Setup(sys.argv, partial(check, unix))
        atheris.Fuzz()
