"""Tokens as the WHATWG tokenizer gives them, whole and byte by byte."""

import json
import re
from html.entities import html5 as NAMED_REFERENCES

import pytest
from parser_support import ROOMY, events, events_of_each

HTML5LIB_FILES = (
    "domjs entities namedEntities numericEntities test1 test2 test3 unicodeChars".split()
)
# An element that puts the tokenizer in each text mode.
ELEMENTS = {
    "RCDATA state": "textarea",
    "RAWTEXT state": "xmp",
    "Script data state": "script",
    "PLAINTEXT state": "plaintext",
}


def start(name, *attributes, closed=False):
    pairs = [(key.encode(), value.encode()) for key, value in attributes]
    return "start", name.encode(), pairs, closed


def end(name):
    return "end", name.encode()


def text(data):
    return "text", data.encode()


def comment(data):
    return "comment", data.encode()


def doctype(data):
    return "doctype", data.encode()


def tokens(runtime, page):
    return events(runtime, page, recover=False)


def html5lib_cases(shared, name):
    """Those of a file's tests that valid UTF-8 can express."""
    for case in json.loads((shared / f"html5lib-tokenizer/{name}.test").read_text())["tests"]:
        if case.get("doubleEscaped"):
            case = json.loads(re.sub(r"\\(\\u[0-9A-Fa-f]{4})", r"\1", json.dumps(case)))
        if not re.search("[\ud800-\udfff]", case["input"]):
            yield case


def expected_tokens(output):
    expected = []
    for kind, data, *rest in output:
        if kind == "StartTag":
            expected.append(start(data, *rest[0].items(), closed=rest[1:] == [True]))
        elif kind == "DOCTYPE":
            expected.append(("doctype",))
        elif kind == "Character" and expected and expected[-1][0] == "text":
            expected[-1] = "text", expected[-1][1] + data.encode()
        elif data or kind != "Character":
            expected.append({"EndTag": end, "Comment": comment, "Character": text}[kind](data))
    return expected


def assert_tokens(runtime, cases):
    """`cases` holds (page, tokens) pairs. A doctype's parts are not compared."""
    assert cases
    heard = events_of_each(runtime, [page for page, _ in cases], recover=False, limits=ROOMY)
    wrong = []
    for (page, expected), got in zip(cases, heard, strict=True):
        got = [token[:1] if token[0] == "doctype" else token for token in got]
        if got != expected:
            wrong.append(f"{page!r}\n  gave {got}\n  not  {expected}")
    assert not wrong, f"{len(wrong)} of {len(cases)} differ:\n" + "\n".join(wrong[:20])


@pytest.mark.parametrize("name", HTML5LIB_FILES)
def test_html5lib_data_state(micropython, shared, name):
    cases = []
    for case in html5lib_cases(shared, name):
        if "Data state" in case.get("initialStates", ["Data state"]):
            output = case["output"]
            if case["input"].startswith("\ufeff"):
                output = [["Character", output[0][1][1:]], *output[1:]]
            cases.append((case["input"], expected_tokens(output)))
    assert_tokens(micropython, cases)


@pytest.mark.parametrize("state", ELEMENTS)
def test_html5lib_text_mode(runtime, shared, state):
    element = ELEMENTS[state]
    cases = []
    for name in ("contentModelFlags", "escapeFlag", *HTML5LIB_FILES[:1], "test3"):
        for case in html5lib_cases(shared, name):
            if state in case.get("initialStates", ()):
                # The tests end a mode with whichever tag they name; a page can use only its own.
                last = case.get("lastStartTag", element)
                if state != "PLAINTEXT state" and last != element:
                    case = json.loads(re.sub(f"(?i){last}", element, json.dumps(case)))
                expected = [start(element), *expected_tokens(case["output"])]
                cases.append((f"<{element}>{case['input']}", expected))
    assert_tokens(runtime, cases)


def test_html5lib_cdata(runtime, shared):
    cases = [
        ("<svg><![CDATA[" + case["input"], [start("svg"), *expected_tokens(case["output"])])
        for name in ("domjs", "test3")
        for case in html5lib_cases(shared, name)
        if "CDATA section state" in case.get("initialStates", ())
    ]
    assert_tokens(runtime, cases)


def test_every_named_reference_in_text(runtime):
    assert len(NAMED_REFERENCES) == 2231
    cases = [(f"a&{name} b", [text(f"a{value} b")]) for name, value in NAMED_REFERENCES.items()]
    assert_tokens(runtime, cases)


def test_every_named_reference_in_an_attribute(micropython):
    cases = []
    for name, value in NAMED_REFERENCES.items():
        cases.append((f'<a b="&{name}">', [start("a", ("b", value))]))
        if not name.endswith(";"):
            for after in "=x1":
                cases.append((f"<a b=&{name}{after}>", [start("a", ("b", f"&{name}{after}"))]))
    assert_tokens(micropython, cases)


TAGS = [
    ("<P CLASS=Big>", [start("p", ("class", "Big"))]),
    ("</DiV >", [end("div")]),
    ("</a b='>'>", [end("a")]),
    ("<a b='1' c=\"2\" d=3 e>", [start("a", ("b", "1"), ("c", "2"), ("d", "3"), ("e", ""))]),
    ("<a b\n=\t'1'c = 2>", [start("a", ("b", "1"), ("c", "2"))]),
    ("<a b=1 B=2 c b=3>", [start("a", ("b", "1"), ("c", ""))]),
    ("<a @click=f :x=1 v-for=y>", [start("a", ("@click", "f"), (":x", "1"), ("v-for", "y"))]),
    ("<a =b \"c'=d <e>", [start("a", ("=b", ""), ("\"c'", "d"), ("<e", ""))]),
    ('<a b="x>y" c=\'"\'>', [start("a", ("b", "x>y"), ("c", '"'))]),
    ("<a b=>", [start("a", ("b", ""))]),
    ("<a b=c/>", [start("a", ("b", "c/"))]),
    ("<a b='c'/>", [start("a", ("b", "c"), closed=True)]),
    ("<a/b/ >", [start("a", ("b", ""))]),
    ("<My-Élément É=É>", [start("my-Élément", ("É", "É"))]),
    ("<a<b>", [start("a<b")]),
    ("1 < 2 <3 <=", [text("1 < 2 <3 <=")]),
    ("a</>b", [text("ab")]),
    ("a<", [text("a<")]),
    ("a</", [text("a</")]),
    ("a<b c='d", [text("a")]),
]
DECLARATIONS = [
    ("<!-- a -- b --->", [comment(" a -- b -")]),
    ("<!--><!--->", [comment(""), comment("")]),
    ("<!--a--!>b", [comment("a"), text("b")]),
    ("<!--a--!b-->", [comment("a--!b")]),
    ("<!--a<!--b-->", [comment("a<!--b")]),
    ("<!--&amp;<b>--", [comment("&amp;<b>")]),
    ("<!--[if IE]><b><![endif]-->", [comment("[if IE]><b><![endif]")]),
    ("<![if !IE]><b><![endif]>", [comment("[if !IE]"), start("b"), comment("[endif]")]),
    ("<?xml v='1'?>", [comment("?xml v='1'?")]),
    ("</ a><!-b><!>", [comment(" a"), comment("-b"), comment("")]),
    ("<!DOC>", [comment("DOC")]),
    ("<!dOcTyPe html>a", [doctype("html"), text("a")]),
    ('<!DOCTYPE HTML PUBLIC "a>b', [doctype('HTML PUBLIC "a'), text("b")]),
    ("<![CDATA[a>b]]>", [comment("[CDATA[a"), text("b]]>")]),
    ("<svg><![CDATA[<a>&lt;]]]>b", [start("svg"), text("<a>&lt;]b")]),
    ("<math><![CDATA[a]>b]]", [start("math"), text("a]>b]]")]),
    ("<svg></svg><![CDATA[a]]>", [start("svg"), end("svg"), comment("[CDATA[a]]")]),
]
CHARACTERS = [
    ("a\r\nb\rc\n\rd\r", [text("a\nb\nc\n\nd\n")]),
    ("<a\rb='\r\n'><!--\r\n\r-->", [start("a", ("b", "\n")), comment("\n\n")]),
    ("\r\n<b> \r<i>\r\na", [text("\n"), start("b"), text(" \n"), start("i"), text("\na")]),
    ("a\0b", [text("a\0b")]),
    ("<a\0 b\0=\0><!--\0-->", [start("a\ufffd", ("b\ufffd", "\ufffd")), comment("\ufffd")]),
    ("\ufeff\ufeffa", [text("\ufeffa")]),
    ("\ufefea", [text("\ufefea")]),
    (b"\xef\xbb", [("text", b"\xef\xbb")]),
    (b"25\xb0C\xff", [("text", b"25\xb0C\xff")]),
    ("&#65;&#x42;&#X43&#68x", [text("ABCDx")]),
    ("&#13;&#10;", [text("\r\n")]),
    ("&#128;&#x81;&#x1F600;", [text("€\x81😀")]),
    ("&#0;&#xD800;&#x110000;&#4294967361;", [text("\ufffd" * 4)]),
    ("&#" + "0" * 600 + "65;", [text("A")]),
    ("&#" + "9" * 600 + ";", [text("\ufffd")]),
    ("&#;&#x;&#xg&;& &", [text("&#;&#x;&#xg&;& &")]),
    ("&notit;&notin;&notin", [text("¬it;∉¬in")]),
    ("&amp;lt;&AMP&Amp;", [text("&lt;&&Amp;")]),
    ("&" + "a" * 600 + ";", [text("&" + "a" * 600 + ";")]),
    ("<a b='?c&copy=1&copy;=&copy'>", [start("a", ("b", "?c&copy=1©=©"))]),
]


@pytest.mark.parametrize(("page", "expected"), TAGS + DECLARATIONS + CHARACTERS)
def test_tokens(runtime, page, expected):
    assert tokens(runtime, page) == expected


@pytest.mark.parametrize(
    ("element", "written", "content"),
    [
        ("title", "<b>&lt;<!--", "<b><<!--"),
        ("textarea", "</textareas></text>\0\r\n", "</textareas></text>\ufffd\n"),
        *[
            (name, "<b>&lt;</b><!--", None)
            for name in ("style", "xmp", "iframe", "noembed", "noframes")
        ],
        ("style", "<", None),
        ("style", "</styl", None),
        ("script", "a<b&&c&amp;'</scrip>'", None),
        ("script", "\0\r", "\ufffd\n"),
        ("script", "<!-- a", None),
        ("script", "<script>", None),
        ("script", "<!--<script></script>", None),
        ("script", "<!--<SCRIPT ></script/>-->", None),
        ("script", "<!--<script>-->", None),
        ("script", "<!--><script>", None),
        ("script", "<!--<scripts>", None),
        ("script", "<!-<script>", None),
    ],
)
@pytest.mark.parametrize("end_tag", ["</{}>", "</{}\n a='>'>"])
def test_text_mode(runtime, element, written, content, end_tag):
    page = f"<{element}>{written}{end_tag.format(element.upper())}<i>"
    expected = [start(element), text(content or written), end(element), start("i")]
    assert tokens(runtime, page) == expected


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<plaintext></plaintext>&lt;", [start("plaintext"), text("</plaintext>&lt;")]),
        ("<script><!--<script></script>", [start("script"), text("<!--<script></script>")]),
        ("<title>a</title", [start("title"), text("a</title")]),
        ("<title>a</title ", [start("title"), text("a")]),
        ("<script/><b>", [start("script", closed=True), text("<b>")]),
        ("<noscript><b>", [start("noscript"), start("b")]),
        ("<svg><title><b>", [start("svg"), start("title"), start("b")]),
        ("<svg><style><g>", [start("svg"), start("style"), start("g")]),
    ],
)
def test_where_text_modes_start_and_end(runtime, page, expected):
    assert tokens(runtime, page) == expected
