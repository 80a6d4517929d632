"""Seeded comparisons with `decimal`, with CPython's codecs and `re`, and between interpreters."""

import itertools
import json
import random
import re
from decimal import Decimal, localcontext

import pytest
import runtimes
import webencodings

PREFIXES = {"": 0, "µ": -6, "m": -3, "k": 3, "M": 6, "G": 9}


def failed(value):
    return isinstance(value, tuple)


@pytest.fixture(params=[10, pytest.param(1, marks=pytest.mark.slow)], ids=["short", "long"])
def rounds(request):
    """A tenth of the rounds in the short form, and under emulation, which is many times slower."""
    return lambda runtime, count: count // (10 if runtime.name == "arm" else request.param)


def written_number(rng, mark):
    """A number as a page may show it, and its value."""
    whole = rng.randrange(10 ** rng.randint(1, 14))
    fraction = "".join(rng.choices("0123456789", k=rng.randint(0, 5)))
    exponent = rng.choice(["", "", "", f"e{rng.randint(-9, 9)}", f"E+0{rng.randint(0, 9)}"])
    sign = rng.choice(["", "", "+", "-", "- ", "−"])
    grouped = f"{whole:,}".replace(",", rng.choice(["", "'", "," if mark == "." else "."]))
    value = Decimal(f"{whole}.{fraction}{exponent}")
    text = sign + grouped + (mark + fraction if fraction else "") + exponent
    return text, -value if sign.strip("+") else value


def test_numbers_agree_with_decimal(runtime, rounds):
    rng = random.Random(1)
    for mark, scale, unit in itertools.product(".,", (None, 0.1, 3600, -0.125), (None, "Wh")):
        spec = {"decimal": mark, "scale": scale, "si_unit": unit}
        spec = {key: value for key, value in spec.items() if value}
        raws, wanted = [], []
        for _ in range(rounds(runtime, 200)):
            text, value = written_number(rng, mark)
            prefix = rng.choice(list(PREFIXES))
            lead, space = rng.choice(["", "L1: ", "\n"]), rng.choice(["", " ", "\xa0"])
            raws.append(f"{lead}{text}{space}{prefix}Wh".encode())
            with localcontext() as context:
                context.prec = 99
                wanted.append(
                    value.scaleb(PREFIXES[prefix] if unit else 0) * Decimal(str(scale or 1))
                )
        exact, ints, floats = (
            runtime.call("shape_probe.shaped", {**spec, "type": kind}, raws)
            for kind in ("exact", "int", "float")
        )
        for raw, value, text, whole, near in zip(raws, wanted, exact, ints, floats, strict=True):
            assert json.loads(text, parse_float=Decimal) == value, raw
            assert whole == value if value == int(value) else "float" in whole[1], raw
            assert abs(Decimal(near) - value) <= abs(value) * Decimal("1e-14"), raw


def test_the_fast_path_changes_no_result(runtime, rounds):
    rng = random.Random(2)
    pieces = [
        "0",
        "1",
        "25",
        "000",
        "-",
        ".",
        ",",
        " ",
        "e",
        " dB",
        " °C",
        "\n",
        " kW",
        "W",
        "x",
        "/min",
    ]
    raws = [
        "".join(rng.choices(pieces, k=rng.randint(1, 5))).encode()
        for _ in range(rounds(runtime, 3000))
    ]
    options = {}, {"decimal": ","}, {"scale": 0.5}, {"si_unit": "W", "decimal": ","}
    for kind, option in itertools.product(("int", "exact"), options):
        spec = {"type": kind, **option}
        fast = runtime.call("shape_probe.shaped", spec, raws)
        slow = runtime.call("shape_probe.shaped", spec, [b" " + raw for raw in raws])
        assert [failed(v) or v for v in fast] == [failed(v) or v for v in slow]


def test_any_text_has_one_outcome_on_every_interpreter(micropython, rounds):
    rng = random.Random(3)
    pieces = [
        piece.encode() for piece in "0 1 5 25 000 - + . , : ' e x k W h d min ² − µ é".split()
    ]
    pieces += [b" ", b" ", b"\xb0", b"\x96", b"\xc2\xa0", b"\0\xc2\xb1", b"\x1c", b"(s)"]
    raws = [
        b"".join(rng.choices(pieces, k=rng.randint(0, 7))) for _ in range(rounds(micropython, 1500))
    ]
    specs = [{"type": kind} for kind in ("text", "bytes", "bool", "int", "exact", "seconds")]
    specs += [{"type": "int", "base": 16}, {"type": "exact", "si_unit": "W", "decimal": ","}]
    with runtimes.start("cpython") as cpython:
        for spec, charset in itertools.product(specs, (None, "windows-1252")):
            call = "shape_probe.handed_to_parse_float", spec, raws, charset, True
            assert micropython.call(*call) == cpython.call(*call), spec


def test_utf8_is_checked_as_strictly_as_in_cpython(runtime):
    edges = (
        b"A\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xec\xed\xee\xef\xf0\xf3\xf4\xf5\xff"
    )
    tails = (b"", b"A", b"\x80", b"\xbf\xbf", b"\x80\xc0", b"\x80\x80\x80")
    raws = [bytes(pair) + tail for pair in itertools.product(edges, edges) for tail in tails]
    for raw, value in zip(raws, runtime.call("shape_probe.shaped", {}, raws), strict=True):
        text = raw.decode(errors="replace")
        assert "charset" in value[1] if "\ufffd" in text else value == text, raw


def test_windows_1252_is_the_webs(runtime):
    raw = bytes(range(1, 256))
    text = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in raw)
    assert runtime.call("shape_probe.shaped", {}, [raw], "windows-1252") == [text]
    assert runtime.call("shape_probe.encoded", text, "windows-1252") == raw


def test_every_single_byte_charset_is_known_by_every_label(runtime):
    others = ("big5", "euc", "gb", "iso-2022", "replacement", "shift", "utf", "x-user")
    # Where the standard's indexes differ from CPython's codecs, besides their control characters.
    changes = {"koi8-u": {0xAE: "ў", 0xBE: "Ў"}, "windows-1255": {0xCA: "\u05ba"}}
    for label, name in webencodings.LABELS.items():
        if name.startswith(others):
            continue
        decode = webencodings.lookup(name).codec_info.decode
        chars = {b: decode(bytes([b]), "ignore")[0] or chr(b) * (b < 0xA0) for b in range(128, 256)}
        chars |= changes.get(name, {})
        raw, text = bytes(filter(chars.get, chars)), "".join(chars.values())
        assert runtime.call("shape_probe.encoded_for_form", text, label) == raw, label
        if label == name:
            gaps = [bytes([byte]) for byte in chars if not chars[byte]]
            value, *refused = runtime.call("shape_probe.shaped", {}, [raw, *gaps], name)
            assert value == text and all(map(failed, refused)), name


def test_the_bounded_search_finds_what_re_does(runtime, rounds):
    rng = random.Random(5)

    def part(depth):
        if depth and rng.random() < 0.5:
            choices = ("".join(part(depth - 1) for _ in range(rng.randint(1, 2))) for _ in "12")
            atom = rng.choice(["(", "(?:"]) + rng.choice(["", "|"]).join(choices) + ")"
        else:
            atom = rng.choice(["a", "b", ".", r"\d", "[^a]", r"\."])
        return atom + rng.choice(["", "", "", "*", "+", "?", "*?", "+?", "??"])

    patterns = [
        f"{rng.choice(['', '^'])}{part(1)}({part(2)}){part(1)}{rng.choice(['', '$'])}"
        for _ in range(rounds(runtime, 1000))
    ]
    raws = [bytes(rng.choices(b"aab1.", k=rng.randint(0, 7))) for _ in range(12)]
    outcomes = runtime.call("shape_probe.backtracked", patterns, raws)
    assert sum(map(bool, outcomes)) > len(patterns) // 2
    for pattern, groups in zip(patterns, outcomes, strict=True):
        if groups is not None:  # `re` takes minutes over some that are refused
            wanted = [(found := re.search(pattern.encode(), raw)) and found[1] for raw in raws]
            assert groups == wanted, pattern


@pytest.mark.filterwarnings("ignore:Possible .*set:FutureWarning")
def test_an_accepted_pattern_means_what_it_does_in_cpython(runtime, rounds):
    rng = random.Random(4)
    pieces = r"a b é 1 . \d \W \s \. \é ( ) (?: | * + ? ^ [ ] [^ - { } , & [a-c] [\dé] (a) (.+)"
    pieces = pieces.split() + ["$", "\n"]
    texts = ["".join(rng.choices("aab1é€ .-\n]{", k=rng.randint(0, 6))) for _ in range(25)]
    raws = [text.encode() for text in texts]
    accepted = 0
    for _ in range(rounds(runtime, 3000)):
        parts = rng.choices(pieces, k=rng.randint(1, 7))
        pattern = "".join(parts)
        pattern = f"({pattern})" if rng.random() < 0.5 else pattern
        values = runtime.call("shape_probe.shaped", {"match": pattern}, raws)
        if failed(values):
            continue
        accepted += 1
        # Outside a class, $ is the very end.
        strict = re.sub(r"\\.|\[(?:\\.|[^]])+]|(\$)", lambda m: r"\Z" if m[1] else m[0], pattern)
        regex = re.compile(strict, re.ASCII | re.DOTALL)
        wanted = [(found := regex.search(text)) and found[1] for text in texts]
        assert [None if failed(value) else value for value in values] == wanted, pattern
    assert accepted > rounds(runtime, 400)


def test_the_longest_accepted_repeat_compiles(runtime):
    for form in ("(%s)*b", "(%s)+b", "(%s)?b", "(%s|b)", "(b|%s)", "(b)|%s", "([%s])+"):
        outcomes = [
            failed(runtime.call("shape_probe.shaped", {"match": form % ("a" * size)}, []))
            for size in range(50, 70)
        ]
        assert outcomes == sorted(outcomes) and set(outcomes) == {False, True}, form
