"""The script reader, case by case."""

import pytest
from runtimes import Raised

# What each source gives to `x`.
TEXTS = [
    ("x = 5", b"5"),
    ("var x='a';", b"a"),
    ('let a = 1, x = "", b = 2', b""),
    ("a.b.x = true", b"true"),
    ("if (a) { x = false }", b"false"),
    ("f(x = 5)", b"5"),
    ("c ? x = 5 : 6", b"5"),
    ("a = x = 5", b"5"),
    ("x /* a */ = // b\n /* c */ 5 /* d */ ;", b"5"),
    ("x\r\n=\r\n5\r\n", b"5"),
    ("x = 5;\0\0", b"5"),
    ("a = {x: 5}", b"5"),
    ("a = {b: 1,\n 'x' : 'y'}", b"y"),
    ('{"a":[{"x":-1.5e+3}]}', b"-1.5e+3"),
    ('{"x": "a"', b"a"),
    *((f"x = {n};", n.encode()) for n in "0 -5 +5 .5 -.5 5. 1E-7 2e3 0xFe 0b11 007".split()),
    ("x =\n- 5", b"-5"),
    ("x = " + "9" * 600, b"9" * 600),
    ("x = '" + "ab" * 5000 + "'", b"ab" * 5000),
    ("x = 'a' + \"b\" /* c */ +\n// d\n'c'\n + 'd'", b"abcd"),
    ("""x = "it's // /* <!-- `" """, b"it's // /* <!-- `"),
    (r"""x = '\'\"\\\/\q\b\t\n\v\f\r' """, b"'\"\\/q\b\t\n\v\f\r"),
    (r"x = '\x41\u0042\u{43}\u{000044}\1051\61\8\400'", b"ABCDE118 0"),
    (r"x = '\xe9a\u00E9\u{e9}\351'", "\0éa\0é\0é\0é".encode()),
    (r"x = '\ud83d\ude00\u{1F600}\u{10FFFF}'", "\0😀\0😀\0\U0010ffff".encode()),
    (r"x = '\ud83da\ude00\ud83d\n\ud83d\ud83d\ude00\ud83d'",
     "\0\ufffda\0\ufffd\0\ufffd\n\0\ufffd\0😀\0\ufffd".encode()),
    ("x = 'a\\0b\0\0c\\\0\\u0000'", "a\0\ufffdb\0\ufffd\0\ufffdc\0\ufffd\0\ufffd".encode()),
    ("x = '\xe9\\\xff\x80'", b"\xe9\xff\x80"),
    ("x = 'a\\\nb\\\r\nc\\\rd\\\r\n'", b"abcd"),
    # Where a line break ends the statement.
    *((f"x = 5\n{after}", b"5") for after in
      ["y = 6", "++y", "--y", "!f()", "{}", "'a'", "6", "new Y", "inner()", "-->", "//-->"]),
    ("x = 'a'\n++y", b"a"),
    ("x = 5 /* a\n b */ y = 6", b"5"),
    ("x = 5 <!-- * 2", b"5"),
    ("a = 'b'\nx = 5", b"5"),
]  # fmt: skip

ARRAYS = [
    ("x = []", []),
    ("x = new Array()", []),
    ("x = [1, 'a' + 'b', true,\n-2,]", [b"1", b"ab", b"true", b"-2"]),
    ("x = new Array ( 'up' )", [b"up"]),
    ("x = Array(5, 6)", [b"5", b"6"]),
    ("x = Array([5])", [[b"5"]]),
    ("x = [[1, [2]], [], new Array(3, 4), 5]", [[b"1", [b"2"]], [], [b"3", b"4"], b"5"]),
    ("x = [,1,,null,2]", [None, b"1", None, None, b"2"]),
    ("x = [f(1, 2), {a: [1, ']']}, 3]", [None, None, b"3"]),
    ("x = ['a' + y, 1 + 2, 'b'.length, -y, true && y, 3]", [None] * 5 + [b"3"]),
    ("x = [/,]/, `,${[1, 2]}]`, function () { a; b }, 3]", [None] * 3 + [b"3"]),
    ("x = [Array.of(1, 2), new Date(1, 2), Array, 3]", [None] * 3 + [b"3"]),
]

NO_VALUE = [
    *("myx = 5", "x1 = 5", "$x = 5", "_x = 5", "\xe9x = 5", "X = 5", "x.y = 5", "x[0] = 5"),
    *(f"x {operator} 5" for operator in "== === += -= *= /= <= >= != => |= ??=".split()),
    *("c ? x : 5", "c ? a.x : 5", "c ? 'x' : 5", "c ? 'a,x' : 5", "case x: 5", "case 'x': 5"),
    *("{'a x': 5}", "{'a.x': 5}", "{[x]: 5}", "'x' = 5", "'x\n= 5"),
    *("x = y", "x = null", "x = truest", "x = {}", "x = `a`", "x = /a/", "x = -y", "x = (5)"),
    *("x = 'a' + y", "x = 'a' + 5", "x = 5 + 'a'", "x = 5 * 3", "x = 5 / 3", "x = 5 < 3"),
    *("x = 'a'.length", "x = 'ab'[0]", "x = [1, 2].join()", "x = true ? 1 : 2", "x = 5 in y"),
    *("x = 0xe+1", "x = 5px", "x = 1.2.3", "x = 1e", "x = 5 6", "x = 5..toFixed(1)", "x = y = 5"),
    *(f"x = 5\n{after}" for after in ["+ y", "- y", "!= y", "/ 2", "(y)", "[0]", "`a`", "in y"]),
    *("x = 'a'\n.trim()", "x = 'a' // b\n + y", "x = []\ninstanceof Y"),
    *("x = new Array(5)", "x = Array(n)", "x = new Date(5)", "x = [...a, 1]", "x = [[1].pop()]"),
    *("x =", "x = 'a", "x = 'a\\", "x = 'a\n'", "x = 'a' +", "x = [1, 2", "x = [1)", "x = [f(]"),
    *('{"x": 12', "x = 5 /* cut", "x = [1; 2]"),
    *(r"x = '\xg0'", r"x = '\u12'", r"x = '\u{110000}'", r"x = '\u{12'", r"x = '\u{}'"),
    "x = " + "[" * 17 + "]" * 17,
]

# Each hides an assignment or holds a lone quote, and leaves the lexer in code.
NOISE = [
    *("/* x = 1; ' **/", "// x = 1; '\n", "// x = 1\r", "<!-- x = 1; '\n", "\n --> x = 1; '\n"),
    *("s = 'x = 1; \" \\' x = 1;';", 's = "\\\\";', "s = 'a\\\r\n x = 1;';", "s = 'broken\n"),
    *("s = `\nx = 1; ' \\` \\${ $ $`;", "s = `${ {a: `x = 1; ${'`'}`}.a } x = 1; $${b} '`;"),
    *("r = /x = 1;'/g;", "r = /[/']x = 1;/;", r"r = /\/'[\]/']/;", "f(/='/);", "{} /'/.test(a);"),
    *("return /'/;", "typeof /* a */ /'/;", "a = b / /'/;", "a = b +\n/'/;"),
    *(f"a = {left} / 2;" for left in "b (b) b[0] 5 5. 'b' `b` /b/ /b/g b++ b--".split()),
    *("a = b.in / 2;", "a = myreturn / 2;"),
    *("a /= 2;", "while (a --> 0);", "a = b <!c;", "a = b <!-c;"),
]  # fmt: skip


def values(runtime, names, source):
    first, *others = runtime.call("script_probe.read_at_sizes", names, source.encode("latin-1"))
    assert others == [first, first]
    return first


def short(value):
    return ascii(value)[:50]


@pytest.mark.parametrize(("source", "value"), TEXTS + ARRAYS, ids=short)
def test_literal(runtime, source, value):
    assert values(runtime, ["x"], source) == [("x", value)]


@pytest.mark.parametrize("source", NO_VALUE, ids=short)
def test_no_value(runtime, source):
    assert values(runtime, ["x"], source) == []


@pytest.mark.parametrize("noise", NOISE, ids=short)
def test_only_code_is_read(runtime, noise):
    assert values(runtime, ["x"], noise + " x = 2;") == [("x", b"2")]


@pytest.mark.parametrize(
    ("name", "matches", "misses"),
    [
        ("a.x", ["a.x=1", "w.a . /**/ x=1", "{'a.x':1}"], ["ba.x=1", "x=1", "a={x:1}", "a\nx=1"]),
        ("t[0]", ["t[0]=1", "a.t [ 0 ] = 1"], ["t[10]=1", "t['0']=1", "t[0][0]=1", "at[0]=1"]),
        ("t [ 1 ] . v", ["t[1].v=1"], ["t[1]=1"]),
        ('t["k y"]', ['t["k y"]=1', "t[ 'k y' ]=1"], ["t['ky']=1"]),
        ("t['k']", ['t["k"]=1'], ["t[k]=1"]),
        ("rx-bytes", ['{"rx-bytes":1}'], ["rx-bytes=1", '{"max-rx-bytes":1}']),
        ("Rx bytes", ["{a:0,'Rx bytes':1}"], ["Rx\nbytes=1"]),
        ("varx", ["varx=1"], ["var x=1", "var/**/x=1"]),
        ("7", ["{7:1}", '{"7":1}'], ["{17:1}", "t[7]=1"]),
        ("é", ["\xc3\xa9=1"], ["\xc3\xa8=1"]),
        ("n" * 100, ["{'" + "n" * 100 + "':1}"], ["n" * 101 + "=1", "n" * 228 + "=1"]),
    ],
    ids=short,
)
def test_names(runtime, name, matches, misses):
    for source in matches:
        assert values(runtime, [name], source) == [(name, b"1")], source
    for source in misses:
        assert values(runtime, [name], source) == [], source


def test_the_longest_name_outlasts_new_array(runtime):
    name = "n" * 100
    assert values(runtime, [name], f"{{'{name}': new Array(1, 2)}}") == [(name, [b"1", b"2"])]


def test_several_names_share_one_literal(runtime):
    assert values(runtime, ["x", "a.x", "b.x"], "a.x = 'v'") == [("x", b"v"), ("a.x", b"v")]


def test_keys_are_found_inside_an_array_being_read(runtime):
    assert values(runtime, ["x", "k"], r"x = [1, {k: '\t],', j: {k: [2, {k: 3}]}}, 4]") == [
        ("k", b"\t],"),
        ("k", b"3"),
        ("k", [b"2", None]),
        ("x", [b"1", None, b"4"]),
    ]


def test_an_item_is_given_up_before_a_literal_inside_it_begins(runtime):
    source = "x = ['a' + f({k: 'b'}), 1]"
    assert values(runtime, ["x", "k"], source) == [("k", b"b"), ("x", [None, b"1"])]


def test_literals_within_literals_are_bounded(runtime):
    assert len(values(runtime, ["x"], "{x:[" * 500 + "]}" * 500)) == 8


def test_many_names(runtime):
    names = [f"v{number}" for number in range(256)]
    source = "".join(f"{name} = '{name}'\n" for name in names)
    assert values(runtime, names, source) == [(name, name.encode()) for name in names]
    with pytest.raises(Raised, match="SpecError: more than 256"):
        values(runtime, [*names, "more"], "")


@pytest.mark.parametrize("before", [b"a.", b"/*", b"'", b"`${", b"x =", b"x = [", b"x = '\\u"])
def test_nothing_carries_over_to_the_next_script(runtime, before):
    scripts = [before, b"x = 1} x = 2"]
    assert runtime.call("script_probe.read", ["x", "a.x"], scripts, 7) == [("x", b"1"), ("x", b"2")]


def test_text_is_written_in_whole_runs(runtime):
    source = rb"x = 'abc\tdef' + 'ghi'; x = 12.5e3"
    runs = [b"abc", b"\t", b"def", b"ghi", b"12.5e3"]
    assert runtime.call("script_probe.writes", ["x"], source) == runs


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        *((name, "must be the name of") for name in ("", " ", 5, None)),
        *((name, "name alone") for name in ("var x", "x =")),
        *((name, "too long") for name in ("n" * 101, "a." * 30 + "a")),
        ("a\nb", "line break"),
        ('"x"', "without its quotes"),
        ("+", "only a mark"),
    ],
    ids=short,
)
def test_a_name_that_cannot_match_is_refused(runtime, name, hint):
    with pytest.raises(Raised, match=f"SpecError: js name .*{hint}"):
        runtime.call("script_probe.check_name", name)


@pytest.mark.parametrize("size", [1, 7, 256])
def test_what_nobody_wants_allocates_nothing(micropython, size):
    source = "\n".join(NOISE).encode() + b"x == 1; c ? x : 1; x = y; x = 'a'; {x: new Array(1)}"
    assert micropython.call("script_probe.refuse_with_heap_locked", ["x"], source, size) == 2
