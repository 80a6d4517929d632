"""What holds for every page. The property tests and the fuzzer supply the pages."""

import re
from itertools import zip_longest

import html5lib
from html5lib._tokenizer import HTMLTokenizer
from html5lib.constants import tokenTypes
from parser_support import ROOMY, outline, spelt_out

PROPERTIES = ("depth", "start", "end", "implied", "self_closing", "truncated", "reference")

# The branches are in tables, where neither chance nor coverage finds them: pages are made of these.
SYNTAX = [
    *rb"""< > </ /> <a <b/ b= c=' d=" ' " = / - -- <!-- --> --!> <! <? <!doctype <![CDATA[ ] ]]>
    & &# &#x ; 0 65 x &amp &amp; &not &notin; &nbsp; &#10; &#x1F600; &NotEqualTilde; A
    <script> </script> <script </script <title> </title> <textarea> </textarea> <style> </style
    <svg> </svg> <pre> <plaintext>""".split(),
    *(b" ", b"\t", b"\f", b"\n", b"\r", b"\r\n", b"\0", b"\xc3\xa9", b"\xef\xbb\xbf", b"0" * 30),
]
ELEMENTS = """a b body br button caption col colgroup dd div dt font foreignobject form frame
frameset g h1 h2 head hr html i img input li link math mi nobr noscript object optgroup option p pre
rt ruby script select span svg table tbody td template textarea th thead title tr ul x-y""".split()
MARKUP = [
    *(form % name.encode() for name in ELEMENTS for form in (b"<%s>", b"</%s>")),
    *(b"x", b" ", b"<g/>", b"<input type=hidden>", b"<!doctype html>", b"<table><td>"),
]


def _joined(trace):
    """A trace without what depends on the chunks: where a run of text is cut.

    A tag that text opens or closes has the offsets of the text's first piece, so its end goes too.
    """
    events = []
    for event in trace:
        if event[0] == "text":
            _, data, _, depth, _, _, *flags = event
            if events and events[-1][0] == "text" and events[-1][2:] == (depth, *flags):
                data = events.pop()[1] + data
            event = ("text", data, depth, *flags)
        elif event[0] == "end" or event[0] == "start" and event[6]:
            event = event[:5] + event[6:]
        events.append(event)
    return events


def _assert_balanced(trace):
    names = []
    for kind, data, _, depth, *_ in trace:
        if kind == "start":
            names.append(data)
        assert depth == len(names), f"{kind} {data} at depth {depth} in {names}"
        if kind == "end":
            assert names.pop() == data
    assert not names


def check_any_page(viper, plain_python, page, size, **options):
    """Only documented errors, one result for any chunking and interpreter, and balance.

    `viper` and `plain_python` are parser_probe.traces, as each runs it.
    """
    whole, cut = viper(page, (0, size), PROPERTIES, **options)
    assert plain_python(page, [size], PROPERTIES, **options) == [cut], "the interpreters differ"
    for got, expected in zip_longest(_joined(cut), _joined(whole)):
        assert got == expected, f"in chunks of {size}: {got}, not {expected}"

    if whole and len(whole[-1]) == 2:
        error, message = whole[-1]
        assert (error == "LimitError" and "limits.depth" in message) or (
            error == "SourceError" and page[:2] in (b"\xff\xfe", b"\xfe\xff")
        ), whole[-1]
        return
    for kind, data, _, _, start, end, *_ in whole + cut:
        assert 0 <= start <= end <= len(page), f"{kind} {data} lies at {start}:{end}"
        assert data or kind != "text"
    if options.get("recover", True):
        _assert_balanced(whole)


class _RecordingTokenizer(HTMLTokenizer):
    def __iter__(self):
        kinds = {number: kind for kind, number in tokenTypes.items()}
        tokens = self.parser.tokens
        for token in super().__iter__():
            kind, data = kinds[token["type"]], token.get("data")
            if kind == "StartTag":
                pairs = [(name.encode(), value.encode()) for name, value in data.items()]
                tokens.append(("start", token["name"].encode(), pairs, token["selfClosing"]))
            elif kind == "EndTag":
                tokens.append(("end", token["name"].encode()))
            elif kind == "Comment":
                tokens.append(("comment", data.encode()))
            elif kind == "Doctype":
                tokens.append(("doctype",))
            elif kind != "ParseError" and data:
                before = tokens.pop()[1] if tokens and tokens[-1][0] == "text" else b""
                tokens.append(("text", before + data.encode()))
            yield token


class Browser(html5lib.HTMLParser):
    """html5lib's tokens and tree for a page, and whether it moved a node that had gone by."""

    def __init__(self, page):
        super().__init__(namespaceHTMLElements=False)
        self.tokens = []
        self.moved_nodes = False
        tree, element = self.tree, self.tree.elementClass
        tree.getTableMisnestedNodePosition = self._moving(tree.getTableMisnestedNodePosition)
        reparent = self._moving(element.reparentChildren)
        tree.elementClass = type("Element", (element,), {"reparentChildren": reparent})
        self.outline = spelt_out(self.parse(page))

    def _moving(self, move):
        def noted(*arguments):
            self.moved_nodes = True
            return move(*arguments)

        return noted

    def mainLoop(self):
        self.tokenizer.__class__ = _RecordingTokenizer
        super().mainLoop()


# Where html5lib 1.1 parts from the standard, or docs/nesting.md says that a stream does.
_NO_ORACLE = re.compile(
    "|".join(
        [
            r"<!---?\0|<!\[CDATA\[.*\0|<template|<(svg|math).*</(p|br)\b",
            r"<frameset|<image|<(svg|math).*<font|<svg.*<m[inost]|<math.*<(title|desc|foreign|annot)",
        ]
    ),
    re.DOTALL | re.IGNORECASE,
)
_NESTS_OTHERWISE = re.compile(r"<(nobr|rt)")


def check_tokens(events, page):
    """`events` is parser_probe.events, and `page` a str."""
    if _NO_ORACLE.search(page):
        return
    [[heard]] = events([page.encode()], [0], recover=False, limits={**ROOMY, "value": 8192})
    heard = [token[:1] if token[0] == "doctype" else token for token in heard]
    expected = Browser(page.removeprefix("\ufeff")).tokens
    names = [token[1] for token in expected if token[0] in ("start", "end")]
    names += [name for token in expected if token[0] == "start" for name, _ in token[2]]
    if max(map(len, names), default=0) > ROOMY["name"]:
        return
    assert heard == expected, f"{page!r} gave {heard}, not {expected}"


def check_tree(events, page):
    """Unless a browser moves nodes. White space aside, since head, body and html close late."""
    if _NO_ORACLE.search(page) or _NESTS_OTHERWISE.search(page):
        return
    browser = Browser(page)
    if not browser.moved_nodes:
        [[heard]] = events([page.encode()], [0], limits={"depth": ROOMY["depth"]})
        got, expected = (spelt.replace(" ", "") for spelt in (outline(heard), browser.outline))
        assert got == expected, f"{page!r} gave {got}, not {expected}"


def small_limits(number):
    """A spread of limits that short pages can pass."""
    return {
        "chunk": 1 + number % 41,
        "name": 16 + number % 7,
        "value": 1 + number % 23,
        "depth": 1 + number % 13,
    }
