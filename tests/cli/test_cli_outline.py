"""`htmlparse outline`."""

import threading

from cli_support import htmlparse, start

PAGE = """<!DOCTYPE html><title>Café</title><!-- note -->
<table id="t"><td>1 &lt;
  2<br></b><td><svg><g/></svg></td></table>"""


def test_the_tree_marks_what_was_implied_and_ignored():
    assert htmlparse("outline", "-", page=PAGE).out.splitlines() == [
        "<!DOCTYPE html>",
        "<html> (implied)",
        "  <head> (implied)",
        "    <title>",
        '      "Café"',
        "    <!-- note -->",
        "  <body> (implied)",
        '    <table id="t">',
        "      <tbody> (implied)",
        "        <tr> (implied)",
        "          <td>",
        '            "1 < 2"',
        "            <br>",
        "            </b> (ignored)",
        "          </td> (implied)",
        "          <td>",
        "            <svg>",
        "              <g>",
    ]


def element(tag, *children, implied=False, end_implied=True, **attrs):
    node = {"type": "element", "tag": tag, "attrs": attrs, "implied": implied}
    return {**node, "children": list(children), "end_implied": end_implied}


def test_json_nests_the_nodes():
    paragraph = element(
        "p",
        {"type": "text", "text": "a  &"},
        element("br", end_implied=False),
        {"type": "ignored", "tag": "i"},
        {"type": "comment", "text": "c"},
        id="x",
    )
    head, body = element("head", implied=True), element("body", paragraph, implied=True)
    assert htmlparse("outline", "-", "--json", page="<p id=x>a  &amp;<br></i><!--c-->").json == {
        "type": "document",
        "children": [element("html", head, body, implied=True)],
    }


def test_it_prints_before_the_page_has_ended():
    with start("outline", "-") as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        process.stdin.write(b"<h1>first</h1>")
        process.stdin.flush()
        seen = any(b'"first"' in line for line in process.stdout)
        watchdog.cancel()
        rest = process.communicate(b"<p>second")[0]
    assert seen and b'"second"' in rest


def test_deep_nesting_is_numbered_and_then_refused():
    lines = htmlparse("outline", "-", page="<div>" * 1000 + "x").out.splitlines()
    assert " " * 80 + '[1002] "x"' in lines
    assert max(map(len, lines)) < 120
    assert "nests over 4096 deep" in htmlparse("-", "-tag", "a", page="<div>" * 5000).refusal


def test_what_is_cut_says_so():
    assert "(cut short)" in htmlparse("outline", "-", page=f"<p {'n' * 300}=1>").out


def test_undecodable_text_is_shown_with_a_warning():
    done = htmlparse("outline", "-", page=b"<p>21 \xb0C")
    assert done.status == 0 and '"21 \ufffdC"' in done.out and "--charset" in done.err
