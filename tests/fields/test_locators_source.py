"""`js` and `between`, and `split` and `part` on texts of any length."""

import pytest
from fields_support import error, outcome, value


@pytest.mark.parametrize(
    ("page", "field", "expected"),
    [
        ("<script>var x = 'a' + \"b\";</script>", {}, "ab"),
        ("<script>x = 1.50</script>", {}, "1.50"),
        ("<script>x = true</script>", {"type": "bool"}, True),
        ("<script>x = ' a  &amp; '</script>", {}, " a  &amp; "),
        ("<script>x = [1, ['2', 3], []]</script>", {"type": "int"}, [1, [2, 3], []]),
        ("<script>x = [1, [2, 3]]</script>", {"part": 1}, ["2", "3"]),
        ("<script>x = new Array(1, 2, 3)</script>", {"part": -1}, "3"),
        ("<script>x = ['a|b', 'c|d']</script>", {"split": "|", "part": 1}, ["b", "d"]),
        ("<p>x = 1<a onclick='x=2'><!--x=3--><style>x:4</style><script>x=5</script>", {}, "5"),
        ("<script>/*</script><script>x=1</script>", {}, "1"),
        ("<script>x=1+</script><script>1;x=2</script>", {}, "2"),
        ("<script><!--\nx = 1\n//--></script>", {}, "1"),
        ("<script>x = '<b></b>'</script>", {}, "<b></b>"),
        ('<script type=application/json>{"x": 1}</script>', {}, "1"),
        ("<script>var x = null; x = f(); x = 1 + y; x = 2</script>", {}, "2"),
        ("<script>x=1;x=y;x=2</script><script>x=3</script>", {"all": True}, ["1", "2", "3"]),
        ("<script>x=1;x=y;x=2;x=y</script>", {"index": 1}, "2"),
        ("<script>x=1;x=2;x=y</script>", {"index": -1}, "2"),
        ("<script>x=1;function f(){x=2}</script>", {"after": "function f"}, "2"),
        ("<script>x=1</script><div><script>x=2</script></div>", {"within": "div"}, "2"),
        ("<script>x=1</script><h1>A</h1><script>x=2</script>", {"section": "A"}, "2"),
    ],
)
def test_js(runtime, page, field, expected):
    assert value(runtime, page, {"js": "x", **field}) == expected


def test_fields_share_a_literal(runtime):
    fields = {str(n): {"js": "x", "split": ",", "part": n} for n in range(3)}
    values, _ = outcome(runtime, "<script>x='a,b,c'</script>", {**fields, "x": {"js": "x"}})
    assert values == {"0": "a", "1": "b", "2": "c", "x": "a,b,c"}


def test_a_bare_script(runtime):
    page = "s = '</script><p>a'; if (a<b) x = 1; y = 2"
    fields = {"x": {"js": "x"}, "y": {"js": "y"}, "p": "p", "b": {"between": ["(", ")"]}}
    values, errors = outcome(runtime, page, fields, script=True)
    assert values == {"x": "1", "y": "2", "p": None, "b": "a<b"}
    assert "read as a script" in errors["p"]


@pytest.mark.parametrize("selector", ["*", "body", "html", "script"])
def test_a_bare_script_has_no_elements(runtime, selector):
    assert "not found" in error(runtime, "x = 1", selector, script=True)


@pytest.mark.parametrize(
    ("source", "field", "cause"),
    [
        ("x = 'a'", {"part": 0}, "`split`"),
        ("x = [1]", {"part": 1}, "too few for part 1"),
        ("x = '" + "a" * 1025 + "'", {}, "limits.value"),
        ("x = 'cut", {}, "not found: js 'x'"),
    ],
)
def test_js_without_a_value(runtime, source, field, cause):
    assert cause in error(runtime, f"<script>{source}</script>", {"js": "x", **field})


@pytest.mark.parametrize(
    ("page", "field", "expected"),
    [
        ("a[ <b>&lt;\r\n ]c]", {}, " <b>&lt;\r\n "),
        ("]a[b[c]", {}, "b[c"),
        ("[]", {}, ""),
        ("<!-- [a] -->", {}, "a"),
        ("<a href='[a]'>", {}, "a"),
        ("[&#45;5&nbsp;&deg;C]", {"type": "int"}, -5),
        ("[&minus;5]", {"type": "float"}, -5.0),
        ("[a][b][c", {"all": True}, ["a", "b"]),
        ("[a][b][c]", {"index": 1}, "b"),
        ("[a][b][c", {"index": -1}, "b"),
        ("[a] go [b]", {"after": "go"}, "b"),
        ("[a]<p>[b]</p>", {"within": "p"}, "b"),
        ("[a]<h1>S</h1>[b]", {"section": "S"}, "b"),
        ("[a,b]", {"split": ","}, ["a", "b"]),
        ("|a|b|c|", {"between": ["|", "|"], "all": True}, ["a", "c"]),
        ("aaab1aaab", {"between": ["aab", "aab"]}, "1a"),
        ("abc1bc", {"between": ["ab", "bc"]}, "c1"),
        ("T=1; t=2;", {"between": ["t=", ";"]}, "2"),
        ("Außen: 5 °C", {"between": ["Außen: ", " °C"]}, "5"),
        ("x" * 999 + "y" * 300 + "1" + "z" * 300, {"between": ["y" * 300, "z" * 300]}, "1"),
        ("[" + "x" * 1024 + "z" * 200, {"between": ["[", "z" * 200]}, "x" * 1024),
    ],
)
def test_between(runtime, page, field, expected):
    assert value(runtime, page, {"between": ["[", "]"], **field}) == expected


def test_between_without_a_value(runtime):
    field = {"between": ["[", "]"]}
    assert "not found" in error(runtime, "] [a", field)
    assert "limits.value" in error(runtime, "[" + "a" * 1025 + "]", field)


def test_betweens_may_overlap(runtime):
    pairs = ["ad", "bc", "be", "ab"]
    values, _ = outcome(runtime, "a1b2c3d4e", {pair: {"between": list(pair)} for pair in pairs})
    assert values == {"ad": "1b2c3", "bc": "2", "be": "2c3d4", "ab": "1"}


HOLDERS = {
    "text": ("<p>{}</p>", {"css": "p"}),
    "pre": ("<pre>{}</pre>", {"css": "pre"}),
    "attribute": ("<p title='{}'>", {"css": "p", "attr": "title"}),
    "cell": ("<table><tr><td>L<td>{}</table>", {"label": "L"}),
    "bare text": ("<b>L</b>{}<br>", {"label": "L"}),
    "column": ("<table><tr><td>H<tr><td>{}</table>", {"column": "H"}),
    "input": ("<input name=n value='{}'>", {"input": "n"}),
    "textarea": ("<textarea name=n>{}</textarea>", {"input": "n"}),
    "js": ("<script>x='{}'</script>", {"js": "x"}),
    "between": ("[[{}]]", {"between": ["[[", "]]"]}),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_split(runtime, holder):
    page, field = HOLDERS[holder]
    parts = {str(part): {**field, "split": "::", "part": part} for part in (0, 1, 3, -1, -5, 5, -6)}
    fields = {**parts, "list": {**field, "split": "::"}}
    values, errors = outcome(runtime, page.format("a:b::::é:::c::"), fields)
    assert values.pop("list") == ["a:b", "", "é", ":c", ""]
    assert values == {"0": "a:b", "1": "", "3": ":c", "-1": "", "-5": "a:b", "5": None, "-6": None}
    assert "5 piece(s), too few for part 5" in errors["5"]


@pytest.mark.parametrize("holder", HOLDERS)
def test_only_the_piece_must_fit(runtime, holder):
    page, field = HOLDERS[holder]
    pieces = ["a", "x" * 3000, *map(str, range(500)), "y" * 1024, "z" * 1025, "b"]
    parts = (0, 2, 400, -3, -1, 1, -2)
    fields = {str(part): {**field, "split": "||", "part": part} for part in parts}
    values, errors = outcome(runtime, page.format("||".join(pieces)), fields, sizes=(7, 256))
    assert values == {**{str(part): pieces[part] for part in parts}, "1": None, "-2": None}
    assert all("limits.value" in sentence for sentence in errors.values())


def test_one_item_of_a_huge_array(runtime):
    page = f"<script>x = ['{'a' * 3000}', {', '.join(map(str, range(2000)))}]</script>"
    fields = {"a": {"js": "x", "part": 1500}, "b": {"js": "x", "part": -2}}
    assert outcome(runtime, page, fields, sizes=(256,)) == ({"a": "1499", "b": "1998"}, {})


@pytest.mark.parametrize(
    ("page", "separator", "expected"),
    [
        ("<p> a , b </p>", ",", ["a", "b"]),
        ("<p> a \n b<br>c </p>", " ", ["a", "b", "c"]),
        ("<p>a&nbsp;b\xa0c</p>", " ", ["a", "b", "c"]),
        ("<p>a&#124;b|c</p>", "|", ["a", "b", "c"]),
        ("<p>a·b&middot;c</p>", "·", ["a", "b", "c"]),
        ("<p>a / <b>b</b>\n/\nc</p>", " / ", ["a", "b", "c"]),
        ("<p>a</p>", ",", ["a"]),
    ],
)
def test_an_elements_text_is_folded_before_it_is_split(runtime, page, separator, expected):
    assert value(runtime, page, {"css": "p", "split": separator}) == expected
