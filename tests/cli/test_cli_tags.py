"""`htmlparse SOURCE -tag NAME`, and the charsets that it shares with `outline`."""

import codecs
import json

import html5lib
import pytest
from cli_support import htmlparse
from htmlparse_cli import _elements, _outline_formats, _parsing
from htmlparse_cli._transcode import Transcoder
from htmlparse_mp import extract
from standin_devices import Device, Reply
from tables import elements

LINKS = '<A HREF="/a?x=1&amp;y=2" class=nav>Café <b>one</b></a><a name=top></a>'


def entries(page, tag, *more):
    return htmlparse("-", "-tag", tag, *more, page=page).json[tag]


def test_one_attribute_goes_to_a_file_with_readable_text(tmp_path):
    (tmp_path / "my page.html").write_text(LINKS, encoding="utf-8")
    done = htmlparse("my page.html", "-tag", "a", "-attr", "href", "-o", "out.json", cwd=tmp_path)
    written = (tmp_path / "out.json").read_text(encoding="utf-8")
    assert (done.status, done.out, done.err) == (0, "", "")
    assert "Café" in written
    assert json.loads(written) == {
        "a": [{"href": "/a?x=1&y=2", "text": "Café one"}, {"href": "", "text": ""}]
    }


@pytest.mark.parametrize(
    "words", ["- -tag a", "-tag A -", "- --tag=a", "- -tag a -attr", "- -tag <a> -o -"]
)
def test_all_attributes_by_default(words):
    assert htmlparse(*words.split(), page=LINKS).json == {
        "a": [
            {"href": "/a?x=1&y=2", "class": "nav", "text": "Café one"},
            {"name": "top", "text": ""},
        ]
    }


@pytest.mark.parametrize(
    ("page", "words", "expected"),
    [
        ("<p>none", "a", []),
        ("", "a", []),
        (
            "<img src=a alt=b id=c>",
            "img -attr SRC -attr alt",
            [{"src": "a", "alt": "b", "text": ""}],
        ),
        ("<body text=red>x", "body", [{"@text": "red", "text": "x"}]),
        ("<div>a<div>b</div>c</div><div>d", "div", [{"text": it} for it in ("a b c", "b", "d")]),
        ("<ul><li>a<li>b</ul>", "li", [{"text": "a"}, {"text": "b"}]),
        ("<o:p>x</o:p>", "o:p", [{"text": "x"}]),
        ("<!-- <a>no</a> --><script>'<a>no</a>'</script>", "a", []),
        ("<script src=a.js></script>", "script -attr src", [{"src": "a.js", "text": ""}]),
        (
            "<!doctype HTML SYSTEM 'x'>",
            "doctype -attr id",
            [{"text": "<!doctype HTML SYSTEM 'x'>"}],
        ),
        ("<p>x", "doctype", []),
    ],
)
def test_entries(page, words, expected):
    assert entries(page, *words.split()) == expected


@pytest.mark.parametrize(
    "page", ["<p><font id=1><font id=2>a<p>b</font>c", "<li><font id=1>a<li><font id=2>b<li>c"]
)
def test_reopened_formatting_has_the_attributes_that_a_browser_gives_it(page):
    tree = html5lib.parse(page, namespaceHTMLElements=False)
    expected = [{**it.attrib, "text": "".join(it.itertext())} for it in tree.iter("font")]
    assert entries(page, "font") == expected


@pytest.mark.parametrize("tag", ["div", "td", "pre", "textarea", "title", "svg"])
def test_text_is_what_a_field_reads(tag):
    page = """<title> a\n b </title><div> a&nbsp;<b>b</b>c<br>d<script>e</script><p>f</div>
        <table><td>1<table><td>2<td>3</table>4</table><pre>\n a\r\n<p>b<br>c<style>d</style></pre>
        <textarea>\n a  &lt; </textarea><svg><style>a</style><text>b</text></svg>"""
    expected = extract(page.encode(), {"all": {"css": tag, "all": True}})["all"]
    assert [entry["text"] for entry in entries(page, tag)] == expected


def test_kinds_of_element_agree_with_the_library():
    assert _parsing.BLOCKS == elements.BLOCKS
    assert _elements.FORMATTING == elements.FORMATTING
    assert _parsing.CODE == elements.FLAGS["CODE"][0] - elements.NOT_HTML
    assert _parsing.VERBATIM == elements.FLAGS["VERBATIM"][0] - elements.NOT_HTML
    assert _outline_formats._VOID == elements.VOID


def test_nothing_long_is_cut():
    link, text = "x" * 150_000, "word " * 30_000 + "end"
    assert entries(f"<a href={link} id=z>{text}", "a") == [{"href": link, "id": "z", "text": text}]


@pytest.mark.parametrize("tag", ["script", "style"])
def test_code_is_written_as_it_is(tag, tmp_path):
    first, second = "if (a < b &amp;&amp; c)\n\t  s = '<b>é\x1b';", "\nlast\n"
    page = f"<{tag}>{first}</{tag}><{tag} src=x></{tag}><p>no<{tag}>{second}</{tag}>"
    assert htmlparse("-", "-tag", tag, "-o", tmp_path / "out", page=page).status == 0
    assert (tmp_path / "out").read_bytes() == f"{first}\n{second}".encode()
    piped = htmlparse("-", "-tag", tag, page=page).out
    assert piped == f"{first}\n{second}".replace("\x1b", "\\u001b")


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("gb2312", "gb18030", "设为首页 喆 𠀀"),
        ("Big5", "big5", "許功蓋"),  # each ends in the byte of a backslash
        ("Shift_JIS", "cp932", "表示①"),
        ("ISO-2022-JP", "iso2022_jp", "自社"),  # holds the byte of a <
        ("iso-8859-1", "cp1252", "5 € für"),
        ("windows-1251", "cp1251", "Сеть"),
        ("utf-16", "utf-8", "é"),
        ("latin-1", "cp1252", "5 €"),  # these two are names in Python, not on the web
        ("cp437", "cp437", "5 °C"),
    ],
)
@pytest.mark.parametrize(
    "meta", ["<meta charset={}>", "<META content='text/html; charset={}' http-equiv=Content-Type>"]
)
def test_a_declared_charset_is_followed(label, codec, text, meta):
    page = f"<title>{text}</title>{meta.format(label)}<a title='{text}'>{text}&euro;</a>"
    expected = [{"title": text, "text": text + "€"}]
    assert entries(page.encode(codec), "a") == expected
    bytewise = (bytes([byte]) for byte in page.encode(codec))
    assert b"".join(Transcoder(None, None).to_utf8(bytewise)) == page.encode()


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_outranks_meta(codec):
    page = "\ufeff<meta charset=gbk><body>é".encode(codec)
    assert entries(page, "body") == [{"text": "é"}]
    bytewise = (bytes([byte]) for byte in page)
    assert b"".join(Transcoder(None, None).to_utf8(bytewise)).decode() == page.decode(codec)[1:]


def test_only_a_real_meta_declares():
    page = """<!-- <meta charset=gbk> --><script charset=gbk>"<meta charset=gbk>"</script>
        <meta name=about content="charset=gbk"><p>é"""
    assert entries(page, "p") == [{"text": "é"}]


def test_the_content_type_outranks_meta_and_the_option_outranks_all():
    body = "<meta charset=big5><p>中文".encode("gbk")
    with Device({"/": Reply(body, 200, {"Content-Type": "text/html; charset=GBK"})}) as device:
        assert htmlparse(device.url, "-tag", "p").json == {"p": [{"text": "中文"}]}
    assert entries(codecs.BOM_UTF8 + body, "p", "--charset", "gbk") == [{"text": "中文"}]


def test_an_undeclared_charset_is_not_guessed():
    page = b"<p>21 \xb0C<a>plain"
    assert "--charset" in htmlparse("-", "-tag", "p", page=page).refusal
    assert entries(page, "a") == [{"text": "plain"}]
    assert "--charset" in htmlparse("-", "-tag", "p", page=b"<meta charset=x1><p>\xb0").refusal
    assert entries("<meta charset=x1><p>plain", "p") == [{"text": "plain"}]


@pytest.mark.parametrize("label", ["x1", "unicode_escape", "utf-7", "hex", "idna", "iso-2022-kr"])
def test_only_ascii_is_read_under_a_label_that_is_no_charset(label):
    page = f"<meta charset={label}><p>é<a>\\u0041+AGE-"
    assert entries(page, "a") == [{"text": "\\u0041+AGE-"}]
    assert "not known" in htmlparse("-", "-tag", "p", page=page).refusal


def test_bytes_that_the_declared_charset_lacks_are_replaced_with_a_warning():
    done = htmlparse("-", "-tag", "p", page=b"<meta charset=utf-8><p>21 \xb0C")
    assert (done.status, json.loads(done.out)) == (0, {"p": [{"text": "21 \ufffdC"}]})
    assert "not utf-8" in done.err


def test_a_list_of_attributes_is_refused_and_an_empty_output_is_the_console():
    assert "repeat -attr" in htmlparse("-", "-tag", "a", "-attr", "href,name", page=LINKS).refusal
    assert entries(LINKS, "a", "-o", "") == entries(LINKS, "a")
