"""XML: when a body is read as it, and what is then found."""

from random import Random
from xml.etree import ElementTree

import pytest
import runtimes
import xml_documents
from fields_support import error, outcome, value
from parser_support import events, events_of_each, outline
from runtimes import Raised

DECLARATION = '<?xml version="1.0"?>'
TELLING = "<probe><temp/><trim>4</trim></probe>"  # as HTML, temp holds trim


def reply(runtime, body, fields, headers=None, **options):
    body = body.encode() if isinstance(body, str) else body
    sizes = (1, 7, 256)
    [(first, *others)] = runtime.call(
        "page_end_probe.replies", [body], fields, sizes, headers, **options
    )
    assert others == [first, first]
    return first


@pytest.mark.parametrize(
    ("start", "content_type", "option", "is_xml"),
    [
        ("", "text/html", None, False),
        ("", "text/xml", None, True),
        ("", "application/xml", None, True),
        ("", "application/device-description+xml", None, True),
        ("", "text/xml", False, False),
        ("", "application/json", True, True),
        (DECLARATION, "text/html", None, True),
        (DECLARATION, "text/html", False, False),
        ("\ufeff" + DECLARATION, "text/plain", None, True),
        ("\r\n  " + DECLARATION, "", None, True),
        ('<?XML version="1.0">', "", None, True),
        ('<?xml version="1.0">', "text/xml", None, True),
        ("<?xmlish?>", "", None, False),
        ('<!--?xml version="1.0"?-->', "", None, False),
        ("text " + DECLARATION, "", None, False),
        ("Warning: ", "text/xml", None, True),
        (DECLARATION + "<!DOCTYPE probe>", "", None, True),
        (DECLARATION + "<!DOCTYPE htmlish>", "", None, True),
        (DECLARATION + '<!doctype HTML PUBLIC "-//W3C>', "", None, False),
        ("<!DOCTYPE html>" + DECLARATION, "text/xml", None, False),
        ("<!DOCTYPE html>", "text/xml", True, True),
    ],
)
def test_what_makes_a_body_xml(runtime, start, content_type, option, is_xml):
    headers = {"content_type": content_type}
    values, _ = reply(runtime, start + TELLING, {"t": "temp"}, headers, xml=option)
    assert values == {"t": "" if is_xml else "4"}


@pytest.mark.parametrize("root", ["html", "BODY", "div", "form", "table", "span"])
def test_a_root_that_starts_html_makes_it_html_unless_the_option_says_xml(runtime, root):
    body = f"<{root}>{TELLING}</{root}>"
    assert value(runtime, DECLARATION + body, "temp") == "4"
    assert reply(runtime, body, {"t": "temp"}, {"content_type": "text/xml"})[0] == {"t": "4"}
    assert value(runtime, body, "temp", xml=True) == ""


def test_a_script_as_the_root_is_raw_text(runtime):
    assert value(runtime, DECLARATION + "<script>if (a<b) v = 5;</script>", {"js": "v"}) == "5"


@pytest.mark.parametrize("options", [{"xml": "yes"}, {"xml": 1}, {"xml": True, "script": True}])
def test_a_wrong_option_is_refused(runtime, options):
    with pytest.raises(Raised, match="SpecError.*xml"):
        outcome(runtime, "", {"v": "v"}, **options)


def test_parser_reads_xml_only_when_told(runtime):
    page = DECLARATION + "<div><v/>1</div>"
    assert outline(events(runtime, page)).endswith("<div><v>1</v></div></body></html>")
    assert events(runtime, page, xml=True) == [
        ("comment", b'?xml version="1.0"?'),
        ("start", b"html", [], False),
        ("start", b"body", [], False),
        ("start", b"div", [], False),
        ("start", b"v", [], True),
        ("end", b"v"),
        ("text", b"1"),
        ("end", b"div"),
        ("end", b"body"),
        ("end", b"html"),
    ]


def test_xml_and_html_take_turns(runtime):
    bodies = [it.encode() for it in (DECLARATION + TELLING, TELLING) * 2]
    expected = [{"t": ""}, {"t": "4"}] * 2
    assert runtime.call("page_end_probe.by_turns", bodies, {"t": "temp"}) == expected
    results = runtime.call("page_end_probe.replies", bodies, {"t": "temp"})
    assert [values for [(values, _)] in results] == expected


ROOM = "<r><meta charset='koi8-r'/><room n='Küche'>Küche</room></r>"


@pytest.mark.parametrize(
    ("start", "encoding", "headers", "options"),
    [
        (DECLARATION, "utf-8", {}, {}),
        ("<?xml version='1.0' encoding = 'ISO-8859-1' ?>", "latin-1", {}, {}),
        ('<?xml version="1.0" encoding="latin1"?>', "latin-1", {"content_type": "text/xml"}, {}),
        ('<?xml version="1.0" encoding="latin1"?>', "utf-8", {"charset": "utf-8"}, {}),
        ('<?xml version="1.0" encoding="utf-8"?>', "latin-1", {}, {"charset": "latin1"}),
        ('\ufeff<?xml version="1.0" encoding="latin1"?>', "utf-8", {}, {}),
    ],
)
def test_the_encoding_counts_where_meta_would(runtime, start, encoding, headers, options):
    fields = {"v": "room[n=Küche]"}
    body = (start + ROOM).encode(encoding)
    assert reply(runtime, body, fields, headers, **options) == ({"v": "Küche"}, {})


def test_html_after_a_declaration_keeps_its_own_charset(runtime):
    page = '<?xml version="1.0" encoding="latin1"?><html><meta charset=utf-8><p>Küche'
    assert value(runtime, page, "p") == "Küche"


HOUSE = """<?xml version="1.0"?>
<s:Envelope><s:Body>
  <Zone id="1"><name>Hall</name><temp unit="C">21.5</temp><alarm/></Zone>
  <Zone id="2"><name>Loft</name><temp unit="F"><![CDATA[70]]></temp><alarm>fire</alarm></Zone>
  <item><key>Mode</key><value/><least>4</least></item>
  <item><key>Fan</key> <value>900</value></item>
  <script>var limit = 12</script><more>3</more>
</s:Body></s:Envelope>"""


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("html > body > s\\:envelope > S\\:Body > zone > name", "Hall"),
        ("zone:nth-of-type(2) > :last-child", "fire"),
        ("alarm + *, value + least", "4"),
        ({"css": "zone[id='2'] temp", "attr": "unit"}, "F"),
        ({"css": "alarm", "all": True}, ["", "fire"]),
        ({"css": "temp", "within": "#\\32"}, "70"),
        ({"css": "temp", "after": "Loft"}, "70"),
        ({"css": "temp", "section": "Loft"}, "70"),
        ({"label": "Fan", "type": "int"}, 900),
        ({"label": "Loft"}, "70"),
        ({"between": ["<least>", "<"]}, "4"),
        ({"js": "limit"}, "12"),
        (
            {"each": "zone", "key": "n", "fields": {"n": "name", "a": "alarm"}},
            {"Hall": {"n": "Hall", "a": ""}, "Loft": {"n": "Loft", "a": "fire"}},
        ),
    ],
)
def test_locators(runtime, field, expected):
    assert value(runtime, HOUSE, field) == expected


def test_an_empty_element_after_a_label_is_its_value(runtime):
    assert outcome(runtime, HOUSE, {"v": {"label": "Mode", "type": "int"}})[0] == {"v": None}


def test_a_field_that_finds_nothing_says_that_the_page_was_xml(runtime):
    assert "read as XML" in error(runtime, HOUSE, {"label": "No such label"})


@pytest.mark.parametrize("locator", ["column", "table"])
def test_a_locator_for_tables_says_that_xml_has_none(runtime, locator):
    assert "XML, which has no tables: use `each`" in error(runtime, HOUSE, {locator: "name"})


@pytest.mark.parametrize(
    ("body", "values", "kinds"),
    [
        ("<r><t>1 < 2 & 3</t><u>4</u></r>", {"t": "1 < 2 & 3", "u": "4"}, {}),
        ("<r></x><T a=1>1&nbsp;&e;</t></r><u>4</u>", {"t": "1 &e;", "u": "4"}, {}),
        ("<r><u>4</u><t>12</r>", {"t": "12", "u": "4"}, {}),
        ("<r><t>12<u>4</u></r>", {"t": None, "u": "4"}, {"t": "structure"}),
        ("<r><s><t>12</tt><v>3</v></s><u>4</u></r>", {"t": None, "u": "4"}, {"t": "structure"}),
        ("<r><u>4</u><t>12", {"t": None, "u": "4"}, {"t": "cut"}),
        ("<r><u>4</u><t><![CDATA[12</t></r>", {"t": None, "u": "4"}, {"t": "cut"}),
        ("<r><u>4</u><", {"t": None, "u": "4"}, {"t": "not_found"}),
    ],
)
def test_broken_xml_fails_only_what_it_affects(runtime, body, values, kinds):
    assert reply(runtime, body, {"t": "t", "u": "u"}, xml=True) == (values, kinds)


def test_events_agree_with_element_tree(runtime):
    random = Random(1)
    bodies = [xml_documents.document(random) for _ in range(60)]
    for body, heard in zip(bodies, events_of_each(runtime, bodies, xml=True), strict=True):
        expected = xml_documents.outline(ElementTree.fromstring(body))
        assert outline(heard) == f"<html><body>{expected}</body></html>", body


def test_fields_agree_with_element_tree(runtime):
    random = Random(2)
    for _ in range(40):
        body = xml_documents.document(random)
        fields, values = xml_documents.fields_and_values(random, body)
        assert outcome(runtime, body, fields, sizes=(3, 256)) == (values, {}), (body, fields)


def test_truncated_xml_gives_the_right_value_or_an_error(runtime):
    random = Random(3)
    for _ in range(8):
        body = xml_documents.document(random)
        fields, right = xml_documents.fields_and_values(random, body)
        prefixes = [body[:end] for end in range(0, len(body), 3)]
        for [(values, kinds)] in runtime.call("page_end_probe.replies", prefixes, fields):
            assert all(values[name] == right[name] or name in kinds for name in fields), body


def test_ten_megabytes_allocate_nothing(compiled):
    part = b"<row n='1'><v>2 &amp; 3</v><e/><![CDATA[x]]><?pi?></row>".ljust(256)
    results = compiled.call("page_end_probe.heap_for_xml", part, (40, 40_000), {"total": "total"})
    assert results == [({"total": "7"}, 0)] * 2


def test_html_loads_no_code_for_xml():
    with runtimes.start("micropython") as fresh:
        after_html = fresh.call("page_end_probe.loaded_after", b"<!DOCTYPE html><v>1</v>")
        after_xml = fresh.call("page_end_probe.loaded_after", b"<?xml ?><v>1</v>")
    assert set(after_xml) - set(after_html) == {"htmlparse_core._xml"}
