"""Fields on pages that declare a charset, or fail to."""

import pytest
from fields_support import error, outcome, value
from runtimes import Raised

BOM = b"\xef\xbb\xbf"
# Markup, and a field that looks for the word {0} and finds the word {1}.
SEARCHES = {
    "label": ("<b>{0}</b> {1}<br>", lambda word: {"label": word}),
    "column": ("<table><tr><th>{0}<tr><td>{1}</table>", lambda word: {"column": word}),
    "row": ("<table><td><td>H<tr><td>{0}<td>{1}</table>", lambda w: {"column": "H", "row": w}),
    "section": ("<h1>{0}</h1><i>{1}</i>", lambda word: {"css": "i", "section": word}),
    "after": ("<i></i>{0}<i>{1}</i>", lambda word: {"css": "i", "after": word}),
    "between": ("{0}={1};", lambda word: {"between": [word + "=", ";"]}),
    "input": ("<input name='{0}' value='{1}'>", lambda word: {"input": word}),
    "class": ("<i class='a {0}'>{1}</i>", lambda word: {"css": "." + word}),
    "split": ("<i>a{0}{1}</i>", lambda word: {"css": "i", "split": word, "part": 1}),
    "js": ("<script>s='{0}';v='{1}'</script>", lambda word: {"js": "v"}),
    "js split": ("<script>v='{0}|{1}'</script>", lambda w: {"js": "v", "split": "|", "part": 1}),
    "text split": ("<i>{0}|{1}</i>", lambda word: {"css": "i", "split": "|", "part": 1}),
}


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(
    ("charset", "sought", "found"),
    [
        ("utf-8", "Außen€", "5 °C à"),
        ("windows-1252", "Außen€", "5 °C Â"),
        ("windows-1251", "Мощность", "5 Вт"),
        ("iso-8859-2", "Vytápění", "5 °C ř"),
        # The second bytes of these characters are `|` and a backslash.
        ("shift_jis", "ポ表", "能ポ"),
        ("gbk", "皘癨", "温度"),
        ("big5", "四功", "許"),
    ],
)
def test_locators_follow_the_declaration(runtime, search, charset, sought, found):
    markup, field = SEARCHES[search]
    page = f"<meta charset={charset}>{markup.format(sought, found)}".encode(charset)
    if charset not in ("shift_jis", "gbk", "big5") or not runtime.is_micropython:
        assert value(runtime, page, field(sought)) == found
    else:
        assert "charset" in error(runtime, page, field(sought))


@pytest.mark.parametrize("charset", ["shift_jis", "gbk", "big5"])
def test_ascii_values_work_beside_double_bytes(runtime, charset):
    word = {"shift_jis": "ポ表", "gbk": "皘癨", "big5": "四功"}[charset]
    page = f"<meta charset={charset}><i>{word}|5</i><script>s='{word}';v=6</script>"
    fields = {"piece": {"css": "i", "split": "|", "part": 1, "type": "int"}, "js": {"js": "v"}}
    assert outcome(runtime, page.encode(charset), fields) == ({"piece": 5, "js": "6"}, {})


@pytest.mark.parametrize(
    ("page", "options"),
    [
        ("<p>é".encode(), {}),
        (b"<p>\xe9", {"charset": "ISO-8859-1"}),
        (b"<meta charset=utf-8><p>\xe9", {"charset": "latin1"}),
        (BOM + b"<p>\xe9", {"charset": "latin1"}),
        (BOM + "<meta charset=latin1><p>é".encode(), {}),
        (b"<META CHARSET=' Latin1 '><p>\xe9", {}),
        (b"<meta content='text/html;charset=\"latin1\"' http-equiv=content-type><p>\xe9", {}),
        (b"<meta http-equiv=content-type content=text/html><meta charset=latin1><p>\xe9", {}),
        (b"<meta charset=latin1><meta charset=utf-8><p>\xe9", {}),
        (b"<title>\xe9</title><meta charset=latin1>", {}),
        ("<meta name=a content='charset=latin1'><p>é".encode(), {}),
        ("<!-- <meta charset=latin1> --><p>é".encode(), {}),
        ("<meta charset=utf-16><p>é".encode(), {}),
        (b"<meta charset=koi8-r><p>&eacute;", {}),
    ],
)
def test_which_declaration_counts(runtime, page, options):
    assert value(runtime, page, "p, title", **options) == "é"


def test_references_and_single_bytes_meet(runtime):
    page = (
        b"<meta charset=latin1><b>K&uuml;hl\xa0\xe4</b> \xc3&copy;\xa0\x80<br><a id='\xe4&auml;'>"
    )
    fields = {"text": {"label": "Kühl ä"}, "id": {"css": "#ää", "attr": "id"}}
    assert outcome(runtime, page, fields) == ({"text": "Ã© €", "id": "ää"}, {})


@pytest.mark.parametrize("charset", ["cp866", "koi8-r", "macintosh"])
def test_a_label_knows_its_charsets_no_break_space(runtime, charset):
    page = f"<meta charset={charset}><b>U@</b> 1<br><b>U\xa0</b> 2<br>".encode(charset)
    assert value(runtime, page.replace(b"@", b"\xa0"), {"label": "U"}) == "2"


def test_the_keys_of_tables_and_forms_are_decoded(runtime):
    page = b"<meta charset=latin1><form><table><tr><th>\xe4<th>H<tr><td><input name=\xf6><td>\xfc"
    values, _ = outcome(runtime, page, {"table": {"table": "H"}, "form": {"form": "form"}})
    assert values == {"table": [{"ä": "", "H": "ü"}], "form": {"ö": ""}}


def test_nothing_is_guessed(runtime):
    page = b"<p>5 \xb0C<p><b>Au\xdfen</b> 1"
    fields = {"text": "p", "bytes": {"css": "p", "type": "bytes"}, "label": {"label": "Außen"}}
    values, errors = outcome(runtime, page, fields)
    assert values == {"text": None, "bytes": b"5 \xb0C", "label": None}
    assert "charset" in errors["text"] and "charset" in errors["label"]


def test_an_unknown_charset_fails_only_what_needs_it(runtime):
    values, errors = outcome(runtime, b"<meta charset=odd><p>\xe9<i>a", {"p": "p", "i": "i"})
    assert values == {"p": None, "i": "a"}
    assert "charset" in errors["p"]


def test_utf_16_is_named(runtime):
    assert "UTF-16" in error(runtime, "<p>a".encode("utf-16"), "p")


def test_a_charset_that_spells_its_text_in_ascii_is_refused(runtime):
    page = "<meta charset=ISO-2022-JP><p>日本".encode("iso2022_jp")
    with pytest.raises(Raised, match="SourceError.*charset is ISO-2022"):
        outcome(runtime, page, {"p": "p"})
    assert value(runtime, BOM + "<meta charset=ISO-2022-JP><p>日本".encode(), "p") == "日本"
