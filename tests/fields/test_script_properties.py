"""The script reader on generated input, and its table."""

import json

from htmlparse_fields._engine import script_lexer
from hypothesis import given, settings
from hypothesis import strategies as st
from probes import script_probe
from tables import script as rules
from test_script import ARRAYS, NO_VALUE, NOISE, TEXTS

PIECES = [
    *"x a.x t[0] k = : , ; [ ] ( ) { } ' \" ` ${ / /* */ // <!-- --> + - ! . \\ \\u \\x".split(),
    *"x= x=' x=[ {k: 0 5 e d83d true new Array( return".split(),
    *" \n\r\0\xe9",
]
NAMES = ["x", "a.x", "t[0]", "k"]

gaps = st.sampled_from(["", "", " ", "\n", "\r\n\t", "/* ', */", " // ]\n", "/*\n*/"])
noise = st.lists(st.sampled_from(NOISE), max_size=4).map("".join)


def written(character, escaped):
    """What the sink gets for a character of a string."""
    if character == "\0":
        return "\0\ufffd".encode()
    return (b"\0" if escaped and character > "\x7f" else b"") + character.encode()


@st.composite
def strings(draw):
    pieces, value = [], b""
    for text in draw(st.lists(st.text(max_size=6), min_size=1, max_size=3)):
        quote = draw(st.sampled_from("'\""))
        source = quote
        for character in text:
            units = character.encode("utf-16-be").hex(" ", 2).split()
            forms = [f"\\u{{{ord(character):X}}}", "".join("\\u" + unit for unit in units)]
            if character <= "\xff":
                forms += [f"\\x{ord(character):02x}", f"\\{ord(character):03o}"]
            if character not in quote + "\\\r\n":
                forms += [character] * 4
            form = draw(st.sampled_from(forms))
            source += form + draw(st.sampled_from(["", "", "", "\\\n", "\\\r\n"]))
            value += written(character, form != character)
        pieces.append(draw(gaps) + source + quote + draw(gaps))
    return "+".join(pieces), value


numbers = st.from_regex(r"[-+]?(0x[0-9a-fA-F]+|([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?)",
                        fullmatch=True)  # fmt: skip
scalars = strings() | (numbers | st.sampled_from(["true", "false"])).map(lambda s: (s, s.encode()))
others = st.sampled_from(["null", "f(1, [2])", "{a: ']'}", "'a' + b", "1 / 2", "/]/"])


@st.composite
def arrays(draw, literals):
    items = draw(st.lists(literals | others.map(lambda source: (source, None)), max_size=4))
    inside = ",".join(draw(gaps) + source + " " + draw(gaps) for source, _ in items)
    forms = ["[%s]"] if len(items) == 1 else ["[%s]", "new Array(%s)", "Array (%s)"]
    return draw(st.sampled_from(forms)) % inside, [value for _, value in items]


@settings(max_examples=150)
@given(
    noise,
    st.sampled_from(["var x%s=%s;", "a.x%s=%s\nb = 1;", "f({x%s:%s});", "a = {b: 1, 'x'%s:%s};"]),
    gaps,
    st.recursive(scalars, arrays, max_leaves=6),
    noise,
)
def test_a_literal_is_found_in_noise(runtime, before, statement, gap, literal, after):
    source = (before + statement % (gap, literal[0]) + after).encode()
    assert runtime.call("script_probe.read_at_sizes", ["x"], source) == [[("x", literal[1])]] * 3


documents = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8)
    | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=4)
    | st.dictionaries(st.sampled_from(["k", "rx-bytes", "kk", "a k", ",k", ""]), inner),
    max_leaves=12,
)  # fmt: skip


def as_read(value, escaped):
    if isinstance(value, list):
        return [as_read(item, escaped) for item in value]
    if isinstance(value, str):
        return b"".join(written(character, escaped) for character in value)
    return None if value is None or isinstance(value, dict) else json.dumps(value).encode()


def members(value):
    """Every key and value, in the order in which they end."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from members(inner)
            yield key, inner
    elif isinstance(value, list):
        for inner in value:
            yield from members(inner)


@settings(max_examples=200)
@given(documents, st.booleans(), st.sampled_from([None, 1]))
def test_json_reads_as_the_json_module_wrote_it(runtime, document, escaped, indent):
    names = ["k", "rx-bytes"]
    source = json.dumps(document, ensure_ascii=escaped, indent=indent).encode()
    pairs = [(key, as_read(value, escaped)) for key, value in members(document) if key in names]
    expected = [pair for pair in pairs if pair[1] is not None]
    assert runtime.call("script_probe.read_at_sizes", names, source) == [expected] * 3


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=5, max_size=60), st.integers(2, 20))
def test_any_chunking_of_any_input_reads_as_plain_python_does(runtime, pieces, size):
    source = "".join(pieces).encode("latin-1")
    whole = script_probe.read(NAMES, [source], len(source))
    assert runtime.call("script_probe.read_at_sizes", NAMES, source, (1, size)) == [whole] * 2


def test_a_cut_anywhere_leaves_no_receiver_open_and_no_part_of_an_array(runtime):
    for source, value in ARRAYS:
        prefixes = [source[:length].encode() for length in range(len(source) + 1)]
        assert runtime.call("script_probe.read", ["x"], prefixes, 7) == [("x", value)]
    for source in [source for source, _ in TEXTS if len(source) < 99] + NO_VALUE:
        prefixes = [source[:length].encode("latin-1") for length in range(len(source))]
        runtime.call("script_probe.read", ["x"], prefixes, 7)  # the probe checks the events


def test_the_table_is_what_the_rules_give():
    for path, content in rules.outputs().items():
        assert path.read_bytes() == content


def test_the_kernel_knows_the_layout_of_the_table():
    kernel, states = script_lexer, list(rules.STATES)
    assert kernel._STATE_COUNT == len(states)
    assert kernel._WORD_CLASSES == len(set(map(rules.column, rules.WORD)))
    assert kernel._KEEP_SHIFT == rules.STATE_BITS
    known = 0, kernel._AFTER_SLASH, kernel._IN_REGEX, kernel._IN_TEMPLATE, kernel._AFTER_DOLLAR
    assert [states[n] for n in known] == ["line start", "/", "regex", "template", "template $"]
    for action in "CLOSE", "MARK", "END", "SPECIAL":
        assert getattr(kernel, f"_{action}_ACTION") == rules.Action[action] << rules.STATE_BITS


def test_no_byte_is_read_again_for_ever():
    for state_rules in rules.STATES.values():
        assert all(state == "code" for _, action, state in state_rules if action is rules.END)
    for state in "code", "regex":
        assert all(action is not rules.END for _, action, _ in rules.STATES[state])
