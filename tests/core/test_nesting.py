"""Elements nest as in a browser, for which html5lib stands in."""

import re

import pytest
from parser_support import (
    ROOMY,
    browser_outline,
    browser_tree,
    children_of,
    events,
    in_body,
    name_of,
    outline,
)
from runtimes import SHARED

PAGES = sorted(path.name for path in SHARED.glob("pages/*.html")) or ["absent"]
VOID = "area base basefont bgsound br embed hr img input keygen link meta param source track wbr"

AS_IN_HTML5LIB = [
    # Void elements
    *[f"<p>a<{name}>b<{name}/>c" for name in VOID.split()],
    "a<img>b</img></input></br>c",
    "<div/>a<span/>b",
    # Implied html, head and body
    "",
    "a",
    " \n<!--c--> <html> <head> <title>a</title> </head><body> b",
    "<title>a</title><meta><p>b",
    "<link>a",
    "<script>a</script><style>b</style><div>",
    "<head><div>a</div></head><body>b",
    "<head><noscript><link></noscript></head>a",
    "<head><noscript>a</noscript>b",
    "<body><title>a</title><head>b",
    "</div></p>a",
    "<p>a</body>b</html><p>c",
    "<div><body><html>a",
    "<frameset><frame><frameset><frame></frameset><noframes><p>a</noframes></frameset>",
    "<frameset><p>a<frame></frameset>b",
    # Tables
    "<table><tr><td>X",
    "<table><td>a<th>b<tr><td>c",
    "<table><col><col><tr><td>a",
    "<table><caption>a<colgroup><col><thead><tr><th>b<tbody><td>c<tfoot><td>d",
    "<table> <tr> <td>a</td> </tr> </table> ",
    "<table><tr><td><font>a<td>X",
    "<table><form><tr><td>X",
    "<table><tr><form><td>a</td></form></tr></table>b",
    "<table><input type=hidden><script>a</script><tr><td>b",
    "<div><table><tr><td></div>X",
    "<table><tr><td><table><tr><td>a</table>b<td>c</table>d",
    "<table><tr><td>a</td></tr><table><tr><td>b",
    "<table><tr><td>a</th></thead></caption>b</tbody><tr><td>c",
    "<table><tr><td><select><option>a<td>b",
    "<tr><td>a</td></tr>b",
    "<p><table><td>a",
    "<!DOCTYPE html><p><table><td>a",
    '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN"><p><table><td>a',
    '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN" "x"><p><table><td>a',
    '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.0 Transitional//EN" "x"><p><table><td>a',
    '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01//EN"><p><table><td>a',
    '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 3.2 Final//EN"><p><table><td>a',
    '<!DOCTYPE HTML PUBLIC "-//IETF//DTD HTML 2.0//EN"><p><table><td>a',
    '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN"><p><table><td>a',
    # Optional end tags
    "<p>a<p>b<div>c</div><p>d<ul>",
    "<p><span>a<h1>b<h2>c</h3>d",
    "<p><button><p>a</button>b",
    "<ul><li>a<li>X",
    "<ul><li>a<ul><li>b<li>c</ul><li>d",
    "<li><div><span>a<li>b<section><li>c",
    "<dl><dt>a<dd>b<dd><p>c<dt>d",
    "<select><option>a<option>b<optgroup><option>c<optgroup><option>d</select>e",
    "<select><b>a</b><option>b<input>c",
    "<select><option>a<select>b",
    "<datalist><option>a<option>b</datalist>",
    "<ruby>a<rp>b<rt>c<rp>d</ruby>",
    "<button>a<button>b",
    "<a>a<a>b",
    "<nobr>a<nobr>b",
    # Scope and stray end tags
    "<div><span>a</div>b",
    "<span><div>a</span>b</div>c",
    "<div>a</span></li></td></table>b",
    "<div>a</p>b",
    "<li><ul>a</li>b",
    "<div><object>a</div>b</object>c",
    "<x-a><x-b>a</x-a>b</x-b>c",
    "<form><form>a</form>b</form>c",
    "<div><form></div><form>a",
    "<form><div>a</form>b</div>c",
    # Formatting elements are reopened
    "<p><b>a<p>b",
    "<b><i>a</b>b</i>c",
    "<div><font><b>a</div>b</font>c",
    "<ul><li><a>a<li>b",
    "<b><table><td>a</b>b</table>c",
    "<p><b></p><table><td>a</table>b",
    "<p><b></p></b>a",
    # SVG and MathML
    "<svg><path/><g><circle/></g></svg>a",
    "<svg/>a",
    "<svg><g><p>a",
    "<svg><title>a</title><link>b</svg>c",
    "<svg><foreignObject><p>a</p><div/>b</div></foreignObject><g/></svg>",
    "<div><svg><g></div>a",
    "<svg><g></body>a",
    "<math></html>a",
    "<math><mi><b>a</b></mi><mspace/>b</math>",
    "<table><td><svg><g></td><td>a",
    # Text
    "<pre>\na</pre><pre>\n\nb</pre><textarea>\r\nc</textarea><listing>\nd",
    "<pre>\r\n<b>a</b>\r\n<b>c</b>\r</pre>",
    "a\0b<svg>\0",
    "<p>a<plaintext></p>",
]


@pytest.mark.parametrize("page", AS_IN_HTML5LIB)
def test_nesting(runtime, page):
    assert outline(events(runtime, page)) == browser_outline(page)


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        # html5lib 1.1 is older than these rules.
        ("<p>a<search>b", "<p>a</p><search>b</search>"),
        ("<p>a<dialog>b", "<p>a</p><dialog>b</dialog>"),
        ("<ruby><rb>a<rb>b<rt>c", "<ruby><rb>a</rb><rb>b</rb><rt>c</rt></ruby>"),
        ("a<template><td>b</template>c", "a<template><td>b</td></template>c"),
        ("<div><template></div>a</template>b", "<div><template>a</template>b</div>"),
        ("<svg></p>a", "<svg></svg><p></p>a"),
    ],
)
def test_nesting_by_the_standard(runtime, page, expected):
    assert in_body(outline(events(runtime, page))) == expected


def saved_page(shared, name):
    """As UTF-8, whatever it was, so that both parsers see the same characters."""
    return (shared / "pages" / name).read_bytes().decode("utf-8-sig", "replace")


def folded(spelt):
    """White space does not count beside a tag: head, body and html close late."""
    return re.sub(r"\s*(<[^<>]*>)\s*", r"\1\n", spelt)


@pytest.mark.slow
@pytest.mark.parametrize("name", PAGES)
def test_tree_of_a_saved_page(micropython, shared, name):
    page = saved_page(shared, name)
    heard = events(micropython, page, limits=ROOMY)
    assert folded(outline(heard)) == folded(browser_outline(page))


def leaves(element, path):
    children = children_of(element)
    if not children:
        yield path, element
    for position, child in enumerate(children, 1):
        name = re.sub(r"[^\w-]", r"\\\g<0>", name_of(child))
        yield from leaves(child, f"{path} > {name}:nth-child({position})")


def text_of(leaf):
    text = (leaf.text or "") + "".join(comment.tail or "" for comment in leaf)
    if name_of(leaf) in ("pre", "textarea", "script", "style"):
        return text
    return re.sub("[ \t\n\f\r\xa0]+", " ", text).strip(" ")


@pytest.mark.slow
@pytest.mark.parametrize("name", PAGES)
@pytest.mark.not_emulated
def test_path_to_every_leaf_of_a_saved_page(micropython, shared, name):
    page = saved_page(shared, name)
    root = browser_tree(page)
    top = children_of(root)[-1]  # the body, or a frameset
    expected = [(path, text_of(leaf)) for path, leaf in leaves(top, name_of(top))]
    passes = [dict(expected[at : at + 64]) for at in range(0, len(expected), 64)]
    paths = [list(wanted) for wanted in passes]
    assert micropython.call("parser_probe.texts_at", page.encode(), paths) == passes
