"""From captured bytes to values, by example, on each interpreter."""

import json
import re

import pytest
from runtimes import ROOT

INT, FLOAT, EXACT, SECONDS = ({"type": kind} for kind in ("int", "float", "exact", "seconds"))
COMMA = {**EXACT, "decimal": ","}
DOT = {**EXACT, "decimal": "."}
HEX = {**INT, "base": 16}
WATTS = {**EXACT, "si_unit": "W"}


class Fails:
    """A failure whose sentence holds this text."""

    def __init__(self, cure, kind=None):
        self.cure = cure
        self.kind = kind

    def __repr__(self):
        return f"Fails({self.cure!r})"


def check(runtime, spec, cases, charset=None, folded=False):
    raws = [raw.encode() if isinstance(raw, str) else raw for raw in cases]
    values = runtime.call("shape_probe.shaped", spec, raws, charset, folded)
    assert isinstance(values, list), values
    wrong = {}
    for (raw, expected), value in zip(cases.items(), values, strict=True):
        if isinstance(expected, Fails):
            right = isinstance(value, tuple) and expected.cure in value[1]
            right = right and expected.kind in (None, value[2])
        else:
            right = value == expected and type(value) is type(expected)
        if not right:
            wrong[raw] = value, expected
    assert not wrong


def failing(cure, *raws):
    return dict.fromkeys(raws, Fails(cure))


def test_a_number_may_have_text_around_it(runtime):
    cases = {
        "39.4 dB": "39.4",
        "46.10": "46.10",
        "007": "7",
        "+5": "5",
        "-0.0": "0.0",
        ".5 m3/h": "0.5",
        "-.5": "-0.5",
        "- 0.1 °C": "-0.1",
        "Temp: -3.": "-3",
        "(12%)": "12",
        "\t12\r\n": "12",
        "PM2.5 18 µg/m³": "18",
        "CO2: 400ppm": "400",
        "5m3": "5",
        "5m³/h": "5",
        "Büroé1 7": "7",
        "温度25℃": "25",
        "5-day mean": "5",
        "5 E": "5",
        "5E": "5",
        "3eV": "3",
        "1.5e3": "1500",
        "1.50E-2 A": "0.0150",
        "1e−2": "0.01",
        "－５": "-5",
    }
    check(runtime, EXACT, cases | {minus + "\xa05": "-5" for minus in "−–‐‑"})


def test_a_doubtful_number_fails(runtime):
    cases = (
        failing("no number", "", "--.-", "---", "N/A", "NaN", "inf", "m3", ".", "٣")
        | failing("match", "2 000", "2\u202f000", "1063-946136370", "12:30", "3/4", "5, 6")
        | failing("match", "230V,50Hz", "1h30", "4k7", "3V3", "1_000", "10³", "1½", "1.5 E3")
        | failing("match", "12.-", "5-", "--5", "--.5", "+/-5", "-$5", "Ch-5", "—5", "âˆ’5")
        | failing("match", "No.5", "...5", "1e3.5", "1920x1080")
        | failing("base", "0x1F", "0xFF", "0b101")
        | failing("range", "1e999999", "1e-999999", "9" * 1000)
    )
    for spec in (INT, FLOAT, EXACT):
        check(runtime, spec, cases)


def empty(*raws):
    return dict.fromkeys(raws, Fails("", "empty"))


def test_digits_beside_a_placeholder_are_no_reading(runtime):
    cases = (
        empty("1.#INF", "-1.#IND00", "1.#QNAN V", "1,#SNAN", "1.#J", "1.$", "-nan(0x8)", "nan(1)")
        | empty("--.- kWh/100km", "- l/100 km", "mm/24h", "m^3", "-- 1/min", "1/min", "∞ of 5")
        | empty("-- / 100", "— W (max 800)", "N/A (0-100)", "NaN% of 100", "L1: -- L2: 230")
        | empty("Fan 2: --", "PM 2.5: N/A", "Fan 2:", "Fan 2 --", "ovf", "-Infinity")
    )
    readings = {"Info 5": 5, "Full/100": 100, "Code 3: Running": 3, "5/min": 5, "5 / --": 5}
    for spec in (INT, {**INT, "scale": 1}):
        check(runtime, spec, cases | readings | {"- Power 5 W": 5, "Eco/5 min": 5, "#5": 5})


@pytest.mark.parametrize(
    "spec", [{"type": "bool"}, SECONDS, HEX, WATTS, {"map": {"a": 1}}, {"match": r"(\d+) W"}]
)
def test_a_placeholder_is_empty_for_every_shape(runtime, spec):
    blanks = empty("", "\xa0", "-", "–", "--:--:--", "N/A", "NaN", "--.- W", "Up: --", "?")
    check(runtime, spec, blanks | {"-5 5 x": Fails("", "shape")})


def test_a_sign_is_never_lost_or_made_up(runtime):
    unclear = failing("sign", "- € 5", "- $5", "-EUR 5", "- £ 5", "minus 5", "Channel - 6")
    check(runtime, INT, unclear | {"€ -5": -5, "T: - 5": -5, "➖5": -5, "Load - (5 W)": 5})


def test_a_bound_is_no_reading(runtime):
    bounds = failing("bound", "<5", "< 5 W", ">100", ">= 100", "<=-5", "≤ -40", "≥5", "Load: <5 %")
    check(runtime, INT, bounds | {"=> 5": 5, "5 <": 5})
    check(runtime, {"type": "float", "scale": 10}, failing("bound", "<0.5", "<.5", "＜5"))
    check(runtime, {"type": "float", "si_unit": "W"}, failing("bound", "<5 kW"))
    check(runtime, {**INT, "match": r"<(\d+)"}, {"<5": 5})


@pytest.mark.parametrize("shape", [SECONDS, HEX])
def test_nor_is_it_a_duration_or_a_number_in_another_base(runtime, shape):
    check(runtime, shape, failing("", "<5", "< 1 min", "≥ 2 min", ">10:00:00"))


def test_a_pattern_may_not_take_only_the_end_of_a_number(runtime):
    cut = failing("into match", "-5 W", "Grid: −5 W", "49.9 W", "1,200 W")
    check(runtime, {**INT, "match": r"(\d+) W"}, cut | {"Ch-5 W": 5, "3 V, 5 W": 5})
    check(runtime, {**INT, "match": r"-(\d+)"}, {"-5": 5})
    check(runtime, {**INT, "match": r"(\d+)$"}, {"12,34": 34})


def test_a_prefix_suits_its_unit(runtime):
    cubes = {"500 cm³": "0.000500", "2 m³": "2", "1 Mm³": Fails("si_unit")}
    check(runtime, {**EXACT, "si_unit": "m³"}, cubes)
    check(runtime, {**INT, "si_unit": "m2"}, {"3 km2": 3_000_000})
    check(runtime, {**INT, "si_unit": "W/m2"}, {"3 kW/m2": 3000})
    check(runtime, {**INT, "si_unit": "bps"}, {"1 Mbps": 10**6, "1000 mbps": Fails("si_unit")})


def test_map_looks_past_padding(runtime):
    cases = {"  No   load\xa0": 0, " a": 1, "a ": 2}
    check(runtime, {"map": {"No load": 0, " a": 1, "a": 2}}, cases)


NO_COLON = "Firmware update available please restart the device now"


@pytest.mark.parametrize(
    "pattern, name",
    [
        (r"((?:\w+ ?)+):", "Fan speed"),
        (r"((?:\w|\D|[a-z])+):", "Fan speed"),
        ("(.*).*.*.*.*.*.*.*:", "Fan speed"),
        ("(" + ".?" * 40 + "):", "Fan speed"),
    ],
)
def test_a_pattern_with_very_many_ways_still_ends(runtime, pattern, name):
    cases = {"Fan speed: 900": name, NO_COLON: Fails("change match"), "é " * 3000: Fails("match")}
    check(runtime, {"match": pattern}, cases)
    (warning,) = runtime.call("shape_probe.warnings", {"match": pattern})
    assert "slow" in warning


def test_a_search_that_is_given_up_names_the_cure(runtime):
    check(runtime, {"match": "(.*)" + ".*" * 30 + ":"}, {"a" * 900: Fails("simplify", "limit")})


def test_ordinary_patterns_draw_no_warning(runtime):
    for pattern in r"(.*) kWh", r"up (.*), \d+ users", r"1: \S+ (-? ?\d+,\d+)", r"((?:\d+,)+\d+)":
        assert runtime.call("shape_probe.warnings", {"match": pattern}) == []
    check(runtime, {"match": r"up (.*), \d+ users"}, {"x" * 300 + "up 5é, 2 users": "5é"})


def test_marks(runtime):
    unclear = failing("decimal", "21,145", "17,9", "1.234,5", "1.234.567", "12,34,567", ",5")
    sure = {"21.145": "21.145", "1,234.5": "1234.5", "1,234,567": "1234567", "1'234": "1234"}
    check(runtime, EXACT, unclear | sure)
    check(runtime, DOT, {"21,145": "21145"} | failing("decimal", "17,9", "0,123", "1234,567"))
    comma = {"17,9": "17.9", "1.234,5": "1234.5", "21,145": "21.145", "1.234": "1234", ",5": "0.5"}
    check(runtime, COMMA, comma | failing("decimal", "17.9", "0.123", "1,234.5", "1,2,3", ".500"))


def test_spaces_group_only_with_match_and_decimal(runtime):
    check(runtime, COMMA, failing("match", "2 000"))
    cases = {"12 345,6 kWh": "12345.6", "2\u202f000 kWh": "2000", "2 00 kWh": Fails("match")}
    check(runtime, {**COMMA, "match": "(.*) kWh"}, cases)


def test_int_and_float(runtime):
    cases = {"12 %": 12, "7.0": 7, "1e3": 1000, "0.000": 0, "1234.000": 1234, str(2**70): 2**70}
    check(runtime, INT, cases | failing("float", "7.5", "1e-1") | failing("decimal", "1.000"))
    check(runtime, {**INT, "decimal": "."}, {"1.000": 1})
    check(runtime, FLOAT, {"12": 12.0, "-10.5 dBmV": -10.5, "1e309": Fails("range")})


def test_parse_float_is_handed_every_digit(runtime):
    raws = [b"9876543.21 kWh", b"+.50", b"1e2"]
    values = runtime.call("shape_probe.handed_to_parse_float", FLOAT, raws)
    assert values == [["9876543.21"], ["0.50"], ["100"]]


def test_base(runtime):
    cases = {"ff": 255, "0x1F": 31, "-0X10": -16, "0b1": 177, "1e3": 483, "0x1F errors": 31}
    wrong = failing("base", "", "-", "N/A", "bad link", "1F 2F", "- 1F", "1_0", "0x", "1.8", "1G")
    check(runtime, HEX, cases | wrong)
    check(runtime, {**INT, "base": 2, "scale": 2}, {"0b101": 10, "102": Fails("base")})


def test_si_unit(runtime):
    cases = {"6.63 kW": "6630", "5W": "5", "5 mW": "0.005", "5 MW": "5000000", "2\xa0KW.": "2000"}
    cases |= {f"5 {micro}W": "0.000005" for micro in "uµμ"} | {"1e3 kW (peak)": "1000000"}
    others = failing('"W"', "5", "5 V", "5 kWh", "5 W/m2", "5 W·h", "5 kW h", "5 kw", "5 xW", "5 k")
    check(runtime, WATTS, cases | others | {b"5 \xb5W": Fails("charset")})
    check(runtime, {**EXACT, "si_unit": "m"}, {"5 m": "5", "5 mm": "0.005", "5 m²": Fails('"m"')})
    check(runtime, {**INT, "si_unit": "\u03a9"}, {"4.7 k\u2126": 4700, "1 M\u03a9": 10**6})
    check(runtime, {**INT, "si_unit": "Pa"}, {"1013.25 hPa": 101325, "3 Pa": 3})


@pytest.mark.parametrize(
    "scale, text, value",
    [
        (0.1, "3", "0.3"),
        (0.001, "9876543210", "9876543.210"),
        (1e-7, "5", "0.0000005"),
        (1000, "1.5", "1500"),
        (-1, "0", "0"),
        (-2.5, "-2", "5.0"),
        ("0.000277777778", "3600", "1.000000000800"),
    ],
)
def test_scale_is_exact(runtime, scale, text, value):
    check(runtime, {**EXACT, "scale": scale}, {text: value})


@pytest.mark.parametrize("scaling", [{"scale": 1000}, {"si_unit": "W"}])
def test_three_decimals_are_no_doubt_in_an_int_that_is_scaled(runtime, scaling):
    check(runtime, {"type": "int", **scaling}, {"1.234 kW": 1234, "2.000 kW": 2000})


def test_seconds(runtime):
    cases = {
        "21 days 15h: 20m: 33s": 1869633,
        "1308:19:22": 4709962,
        "0 d:  7 h: 40 m": 27600,
        "49710d:6h:28m": 4294967280,
        "2 hours, 1 minute and 5 seconds": 7265,
        "10 days 01:41:16": 870076,
        "Uptime: 3 day(s), 4:05": 273900,
        "D:1 H:2 M:3 S:4": 93784,
        "1:02:03:04": 93784,
        "1w2d": 777600,
        "2 Tage, 3 Std., 4 Min.": 183840,
        "12:34 h": 45240,
        "12:34 min": 754,
        "1.5 h": 5400,
        "0:01:02.50": 62.5,
        "500 ms": 0.5,
        "3600": 3600,
        "12:34": Fails("clock"),
        "1,234 hours": Fails("decimal"),
        "never": Fails("no number"),
        "9" * 300 + ".5": Fails("range"),
    }
    unclear = failing("duration", "--:--:--", "-5 s", "1h30", "5 min 2 h", "1 h 1 h", "1:60:00")
    unclear |= failing("duration", "2 months 3 days", "a year 3 days", "-- days 5 h", "5 kWh")
    unclear |= failing("duration", "1:02:03 PM", "Jan 5 12:00:00", "1:2:3:4:5", "1.5:00:00")
    unclear |= failing("decimal", "1-234 s", "1/000 s")
    check(runtime, SECONDS, cases | unclear)
    check(runtime, {**SECONDS, "clock": "h:mm"}, {"12:34": 45240, "0:12:34": 754})
    check(runtime, {**SECONDS, "clock": "m:ss"}, {"12:34": 754, "1:12:34": 4354})
    check(runtime, {**SECONDS, "scale": 0.01}, {"12300": 123, "12350": 123.5})
    check(runtime, {**SECONDS, "decimal": ","}, {"1,5 h": 5400})


def test_bool(runtime):
    cases = {"On": True, " ENABLED\n": True, "1": True, "no": False, "Down": False}
    check(runtime, {"type": "bool"}, cases | failing("map", "", "2", "on off", "not enabled"))


def test_map(runtime):
    entries = {"Ein": 1, "Störung": "fault", "--": None, "on": True}
    check(runtime, {"map": entries}, entries | failing("map", "ein", ""))
    check(runtime, {"map": entries}, {b"St\xf6rung": Fails("charset")})
    typed = {"map": {"low": 0.5, "high": "2,5"}, "match": r"is (\w+)", "scale": 10, **COMMA}
    check(runtime, typed, {"is low": "5", "is high": "25", "is 3": Fails("map")})


@pytest.mark.parametrize(
    "spec, on, off",
    [
        ({}, True, False),
        ({"type": "bool"}, True, False),
        ({"type": "text"}, "true", "false"),
        (INT, 1, 0),
        ({"map": {"true": "ON", "false": "OFF"}}, "ON", "OFF"),
        ({"map": {True: 5, False: 6}, **FLOAT}, 5.0, 6.0),
    ],
)
def test_a_checkbox(runtime, spec, on, off):
    check(runtime, spec, {True: on, False: off})


def test_text_that_is_already_decoded(runtime):
    assert runtime.call("shape_probe.shaped", {}, ["é"], "windows-1252") == ["é"]
    assert runtime.call("shape_probe.shaped", INT, ["−5 °C"]) == [-5]


def test_match_takes_group_1_by_characters(runtime):
    check(runtime, {"match": r"(\d+).C"}, {"25°C": "25", b"25\xb0C": "25", "25": Fails("match")})
    check(runtime, {"match": "^(.)[äö]+"}, {"€öä": "€", "xü": Fails("match")})
    check(runtime, {"match": r"(\w+)"}, {"éa_1é": "a_1"})
    check(runtime, {"match": "(a.b)$"}, {"a\nb": "a\nb", "a b\n": Fails("match")})
    check(runtime, {"match": "(a)?b"}, failing("match", "b"))
    check(runtime, {"match": "{a:(.*)}"}, {"{a:}": "", b"{a:\xb0}": Fails("charset")})
    check(runtime, {"match": "(.)"}, failing("split", "".join(map(chr, range(0x4E00, 0x4F00)))))


def test_a_pattern_that_exhausts_the_stack_fails_its_field(micropython):
    check(micropython, {"match": "(.*)"}, {"a" * 100_000: Fails("split"), "a": "a"})


def test_references_meet_the_pages_own_bytes(runtime):
    raw = b"5 \xb0C \0\xc2\xb1\xb0 \x80\0\xe2\x82\xac\0\xf0\x9f\x98\x80"
    check(runtime, {}, {raw: "5 °C ±° €€😀", b"\xc3\xa9": "Ã©", b"\x81": "\x81"}, "windows-1252")
    check(runtime, {}, {raw: Fails("charset"), b"\xc3\xa9\0\xc3\xa9": "éé"})


def test_no_break_spaces_fold_only_in_element_text(runtime):
    check(runtime, {}, {"\xa0à \xa0b\u2003\xa0": "à b\u2003"}, folded=True)
    check(runtime, {}, {b"\xa0\0\xc3\xa0\xa0 b": "à b"}, "windows-1252", folded=True)
    check(runtime, {}, {"\xa0a  b": "\xa0a  b"})


def test_bytes_are_not_decoded(runtime):
    spec = {"type": "bytes"}
    check(runtime, spec, {b"\xb0 \0\xc2\xb1\xc2\xa0": b"\xb0 \xc2\xb1\xc2\xa0"})
    check(runtime, spec, {b"\xc2\xa0\xff \xc2\xa0b": b"\xff b"}, folded=True)
    check(runtime, spec, {b"\xa0\0\xc3\xa0\xa0\xe0": b"\xc3\xa0 \xe0"}, "windows-1252", True)
    check(runtime, {**spec, "match": "=(.+)"}, {b"a=\xff": b"\xff", b"\xff": Fails("match")})


@pytest.mark.parametrize("charset", [None, "gb2312", "no-such-charset", "unicode_escape"])
def test_ascii_and_numbers_work_under_any_charset(runtime, charset):
    check(runtime, {}, {"ok": "ok", b"\\u0041\xff": Fails("charset")}, charset)
    check(runtime, INT, {b"5 \xb0C": 5, b"\xce\xc2\xb6\xc8-25": -25}, charset)


def test_an_undecodable_minus_is_not_dropped(runtime):
    check(runtime, INT, failing("charset", b"\x965", b"\x96 5", b"\xa3\xad5"))
    check(runtime, INT, {b"\xe2\x88\x925 \xb0C": -5})


@pytest.mark.parametrize(
    "charset, raw, text",
    [("gb2312", b"\xce\xc2\x81\x40", "温丂"), ("sjis", b"\x87\x40", "①"), ("cp437", b"\x81", "ü")],
)
def test_only_cpython_knows_other_charsets(runtime, charset, raw, text):
    board = runtime.is_micropython
    check(runtime, {}, {raw: Fails("charset") if board else text}, charset)
    assert runtime.call("shape_probe.encoded", text, charset) == (None if board else raw)


def test_encode(runtime):
    assert runtime.call("shape_probe.encoded", "ß€", None) == "ß€".encode()
    assert runtime.call("shape_probe.encoded", "aß€", "windows-1252") == b"a\xdf\x80"
    assert runtime.call("shape_probe.encoded", "a", "no-such-charset") == b"a"
    for lacking in ("д", "\x80"):
        assert runtime.call("shape_probe.encoded", lacking, "windows-1252") is None


def test_text_for_a_form_is_encoded_as_a_browser_would(runtime):
    assert runtime.call("shape_probe.encoded_for_form", "aěд", "Latin2") == b"a\xec&#1076;"
    assert runtime.call("shape_probe.encoded_for_form", "ě", None) == "ě".encode()
    assert runtime.call("shape_probe.encoded_for_form", "ě", "no-such-charset") is None


def test_charset_names_are_the_webs(runtime):
    from webencodings.labels import LABELS

    known = ("utf-8", "windows-1252")
    names = runtime.call("shape_probe.names", [f" {label.upper()}\t" for label in LABELS])
    assert names == [name if name in known else label for label, name in LABELS.items()]


def test_a_sentence_shows_the_text_short_and_harmless(runtime):
    raw = "\x1b[J\n\x9b\u202e%s°".encode() + b"x" * 900
    ((_, sentence, _),) = runtime.call("shape_probe.shaped", INT, [raw])
    assert sentence.startswith(r'"\u001b[J\u000a\u009b\u202e%s°xxx')
    assert len(sentence) < 160


@pytest.mark.parametrize(
    "spec, hint",
    [
        ({"type": "integer"}, "use int"),
        ({"type": "Float"}, "use float"),
        ({"type": "str"}, "use text"),
        ({"type": ["int"]}, "text, bytes"),
        ({"scale": 2}, "needs a type"),
        ({"type": "bool", "decimal": ","}, "needs a type"),
        ({**FLOAT, "base": 16}, "int"),
        ({**SECONDS, "si_unit": "s"}, "needs a type"),
        ({**INT, "clock": "h:mm"}, "seconds"),
        ({**SECONDS, "clock": "hm"}, "h:mm"),
        ({**HEX, "decimal": ","}, "without"),
        *(({**INT, "base": base}, "2 to 36") for base in (1, 37, "16", True, 16.0, None)),
        *(({**INT, "decimal": mark}, "decimal") for mark in (2, "", ";", None)),
        *(({**INT, "si_unit": unit}, "si_unit") for unit in (True, "", " ")),
        *(({**INT, "scale": scale}, "scale") for scale in (0, 0.0, True, "x", "0,1", None, [1])),
        *(({"map": entries}, "dict") for entries in ({}, ["a"], None)),
        ({**INT, "map": {"a": "high"}}, '"high"'),
        ({**INT, "map": {"a": [1]}}, "list"),
        ({"match": 5}, "text"),
        ({"match": "(é)", "type": "bytes"}, "ASCII"),
    ],
)
def test_a_bad_spec_is_refused(runtime, spec, hint):
    outcome, message = runtime.call("shape_probe.shaped", spec, [])
    assert outcome == "refused" and hint in message


@pytest.mark.parametrize(
    "hint, patterns",
    [
        ("{}", ["(a{2})", "(a{2,})", "(a{,3})", "(a{1,3})", "(a{,})"]),
        ("look-around", ["(a)(?=b)", "(?<!a)(b)", "(?i)(a)", "(?P<n>a)"]),
        ("knows only", [r"\b(a)", r"(a)\1", r"(\n)", r"(\x41)", r"([\t])", r"(a)\Z", "(a)\\"]),
        ("repeats", ["(a*+)", "(a*)*", "(a|)+", "(*a)", "^*(a)", "(?:a?b?)+(c)"]),
        ("class", ["([]a])", "([^])", "([a)", "([[:digit:]])"]),
        ("range", [r"([\w-.])", "([z-a])", "([à-ü])", r"([+-\]])"]),
        ("( )", ["abc", "(?:a)", "(a"]),
        ("too many", ["(a))"]),
        ("too long", ["(%s|b)" % ("a" * 70), "(%s)+" % ("a" * 70)]),
        ("NUL", ["(\0)", "(%s)" % ("a" * 300)]),
    ],
)
def test_a_pattern_that_could_be_misread_is_refused(runtime, hint, patterns):
    for pattern in patterns:
        outcome, message = runtime.call("shape_probe.shaped", {"match": pattern}, [])
        assert outcome == "refused" and hint in message, pattern


def test_the_examples_in_the_manual(runtime):
    manual = (ROOT / "docs/values.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\| `(.+)` \| `(\{.+})` \| `(.+)` \|$", manual, re.MULTILINE)
    assert len(examples) > 10
    for text, spec, value in examples:
        check(runtime, json.loads(spec), {text: json.loads(value)})
