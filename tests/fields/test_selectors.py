"""Every selector that a field may use, and what is said of the others."""

import pytest
from fields_support import error, outcome, value
from runtimes import Raised

PAGE = """<!doctype html>
<div id=a class="box wide" lang=en-GB>
  <h1 id=b title="One two">x</h1> text <!-- comment -->
  <p id=c class=note data-n=1>
  <p id=d class="Note\tlast" data-n=12><span id=e title=""><b id=f></b></span></p>
  <hr id=g>
  <p id=h data-n=21 lang=en>
</div>
<ul id=i class=box><li id=j><li id=k class=note><ul id=l><li id=m></ul><li id=n><li id=o></ul>
<x-gauge id=p @click=go type=Dial></x-gauge><x-gauges id=q class=a:b></x-gauges>
<table id=r><tr id=s><td id=t></table>"""


def found(runtime, page, selector, **options):
    """The ids of the elements that it finds."""
    field = {"css": selector, "attr": "id", "all": True, "default": []}
    return "".join(outcome(runtime, page, {"x": field}, **options)[0]["x"])


@pytest.mark.parametrize(
    ("selector", "ids"),
    [
        ("p", "cdh"),
        (" LI ", "jkmno"),
        ("X-Gauge", "p"),
        ("*", "abcdefghijklmnopqrst"),
        ("#d", "d"),
        ("#D", ""),
        ("p#a", ""),
        (".note", "ck"),
        (".last", "d"),
        (".not", ""),
        ("*.box.wide", "a"),
        (r".a\:b", "q"),
        (r"#\61 ", "a"),
        ("[title]", "be"),
        ("[TITLE='']", "e"),
        ("[data-n=1]", "c"),
        ('[ title = "One two" ]', "b"),
        ("[title='one two']", ""),
        ("[title='one TWO' i]", "b"),
        ("[title~=two]", "b"),
        ("[title~='One two']", ""),
        ("[title~='']", ""),
        ("[class~=note i]", "cdk"),
        ("[lang|=en]", "ah"),
        ("[lang|=e]", ""),
        ("[data-n^=1]", "cd"),
        ("[data-n$=1]", "ch"),
        ("[data-n*=2]", "dh"),
        ("[title*='E T' i]", "b"),
        ("[title^=''], [title$=''], [title*='']", ""),
        ("[data-n^=1][data-n$=2]", "d"),
        ("[type=dial]", "p"),
        ("[@click=go]", "p"),
        ("div b", "f"),
        ("ul ul li", "m"),
        ("div > b", ""),
        ("div>*>*", "e"),
        (".box > li", "jkno"),
        ("html > body > table > tbody > tr > td", "t"),
        ("table > tr", ""),
        ("h1 + p", "c"),
        ("p + p", "d"),
        (".note + *", "dn"),
        ("h1 ~ p", "cdh"),
        (".note ~ li", "no"),
        ("h1 ~ p > span b", "f"),
        ("div + ul li + li li", "m"),
        ("hr, h1", "bg"),
        ("p, .note, #c", "cdhk"),
        ("p:not(.note)", "dh"),
        ("div > :not(p)", "bg"),
        (".box > :not(li.note):not([data-n])", "bgjno"),
        ("li:not(:first-child)", "kno"),
        (":not(.box) > li", "m"),
        (":not(*)", ""),
        ("li:first-child", "jm"),
        ("div > :nth-child(2)", "c"),
        ("#i > :nth-child(odd)", "jn"),
        ("#i > :nth-child(EVEN)", "ko"),
        ("#i > :nth-child(n+3)", "no"),
        ("#i > :nth-child(-n + 2)", "jk"),
        ("#i > :nth-child(3n-2)", "jo"),
        ("#i > :nth-child(-2n+3)", "jn"),
        ("#i > :nth-child(0)", ""),
        ("p:first-of-type", "c"),
        ("div > :first-of-type", "bcg"),
        ("p:nth-of-type(3)", "h"),
        ("p:nth-of-type(2) b", "f"),
        ("[data-n$=1]:nth-of-type(3)", "h"),
        ("body > :first-of-type", "aipqr"),
        ("li:last-child", "mo"),
        ("li:first-child:last-child", "m"),
        ("div > :last-of-type", "bgh"),
        (".note:last-of-type", ""),
        ("li:not(:last-child)", "jkn"),
        ("p:last-child, h1, div > :last-of-type", "bgh"),
    ],
)
def test_selector(runtime, selector, ids):
    assert found(runtime, PAGE, selector) == ids


@pytest.mark.parametrize(
    ("page", "selector", "ids"),
    [
        ("<a><b><b><i id=a>", "b > b > i, a > b i", "a"),
        ("<div class=x><p></p><div><div><i id=a>", ".x > div i", "a"),
        ("<p><i></i></p><p><b id=a></b></p>", "i + b, i ~ b", ""),
        ("<p class='&#97; b' id=a>", ".a", "a"),
        ("<p class=a class=b id=a>", ".b", ""),
        ("<p title=aaab id=a>", "[title*=aab]", "a"),
        ("<p title='ä ö' id=a>", "[title~=ö][title^=ä]", "a"),
        ("<p id=1>", "#1", "1"),
        ("<p id=1>", r"#\31", "1"),
        ("<svg><linearGradient id=a viewBox=1 /><g id=b /></svg>", "[viewBox] + g", "b"),
        ("<template><p id=a></template><noscript><p id=b></noscript>", "p", "b"),
        ("<table><form id=a><tr id=b>", "form tr", ""),
        ("<html id=a><body id=b><p id=c><p id=d>", ":last-child", "abd"),
        ("<html id=a><body id=b>", "html:first-child:last-child, body:nth-child(2)", "ab"),
    ],
)
def test_corners(runtime, page, selector, ids):
    assert found(runtime, page, selector) == ids


def test_a_position_may_be_large(runtime):
    page = "<ul>" + "".join(f"<li>{n}" for n in range(1, 1101))
    fields = {"child": "li:nth-child(1099)", "type": "li:nth-of-type(300n+777)"}
    assert outcome(runtime, page, fields, sizes=(256,)) == ({"child": "1099", "type": "777"}, {})


@pytest.mark.parametrize("link", [" ", " > "])
@pytest.mark.parametrize("step", ["div", ".a", "div:nth-child(2)", "div:nth-of-type(1)"])
def test_a_selector_may_have_a_step_for_each_level(runtime, link, step):
    page = "<br><div class=a>" * 125 + "x<div class=a>" + "</div>" * 2
    page = page.replace("x<div class=a>", "x<br><div class=a>y")
    assert value(runtime, page, link.join(["html", "body"] + [step] * 126), sizes=(256,)) == "y"


@pytest.mark.parametrize("link", [" + ", " ~ "])
def test_a_long_run_of_siblings(runtime, link):
    page = "".join(f"<p>{n}" for n in range(1, 131))
    assert value(runtime, page, link.join(["p"] * 128), sizes=(256,)) == "128"


def test_an_attribute_too_long_to_test_fails_rather_than_misses(runtime):
    page = f"<p class='{'x ' * 1000}a'>1<p class=a>2"
    assert "limits.value" in error(runtime, page, ".a")
    assert value(runtime, page, ".a", limits={"value": 4096}) == "1"


def test_a_long_attribute_that_cannot_match_does_no_harm(runtime):
    page = f"<img src=data:{'x' * 5000} id=a><img src=/ink.png id=b>"
    assert found(runtime, page, "[src='/ink.png']") == "b"
    assert found(runtime, page, "[src^='/ink']") == "b"
    assert found(runtime, page, "[src]") == "ab"


def refusal(runtime, selector, key="css"):
    field = {key: selector} if key != "within" else {"css": "p", key: selector}
    with pytest.raises(Raised, match="SpecError: field 'x'") as raised:
        outcome(runtime, "", {"x": field})
    return raised.value.message


@pytest.mark.parametrize(
    "selector",
    [
        "td:contains('Power')",
        "tr:has(th)",
        "p:is(.a)",
        "p:empty",
        "p:only-child",
        "p:nth-last-child(2)",
        "p:nth-child(2 of .a)",
        "p::before",
        "p:not(a b)",
        "p:not(a, b)",
        "p:not(:not(a))",
        "tr:last-child td",
        "//td[2]",
        "svg|a",
        "[a!=b]",
    ],
)
def test_an_unsupported_selector_points_to_label(runtime, selector):
    message = refusal(runtime, selector)
    assert "`label` or `section`" in message


@pytest.mark.parametrize(
    "selector",
    [
        *("", " ", ",", "p,", "> p", "p >", "p > > b", "#", ".", "p.", "p:", "p\\", "p)", "*p"),
        *("[", "[]", "[a", "[a=", "[a=]", "[a='b]", "[a=b c]", "[a~b]", ":not(", ":not()"),
        *(":nth-child", ":nth-child()", ":nth-child(x)", ":nth-child(2n+)", ":nth-child(1 2)"),
        ":nth-child(99999999999)",
        ":nth-child(" + "0" * 40 + "x)",
        "x" * 100,
    ],
)
def test_a_malformed_selector_is_refused(runtime, selector):
    refusal(runtime, selector)


def test_a_selector_with_too_many_steps_names_the_limit(runtime):
    assert "limits.depth" in refusal(runtime, " ".join(["p"] * 129))


@pytest.mark.parametrize("key", ["within", "form"])
def test_what_must_be_known_at_once_cannot_wait_for_the_last_child(runtime, key):
    assert ":last-child" in refusal(runtime, "form:last-child", key)


@pytest.mark.parametrize(
    ("selector", "texts"),
    [
        (".a", ["1", "3"]),
        (".a + .b", ["2"]),
        (".b:nth-of-type(5)", ["5"]),
        ("td:not(.b)", ["1", "3", "4"]),
        ("tr > .b", ["2", "5"]),
    ],
)
def test_elements_without_attributes_count_where_a_selector_needs_them(runtime, selector, texts):
    """The column has every cell announced, whether or not the selector needs it."""
    page = "<table><tr><td class=a>1<td class=b>2<td class=a>3<td>4<td class=b>5</table>"
    fields = {"x": {"css": selector, "all": True}, "y": {"column": "None", "default": 0}}
    assert outcome(runtime, page, fields)[0]["x"] == texts
