"""On generated, badly formed pages, the fields agree with a reading of html5lib's tree.

The pages leave out what a stream cannot follow: misfits that a browser moves out of a table, and
formatting elements whose end tags rearrange the tree.
"""

import itertools
import os
import random

import pytest
import tree_reading as reading
from tree_reading import Tree

SEEDS = range(int(os.environ.get("SEEDS", 3)))
PAGES = 40


def compare(runtime, pages, fields, expected):
    """`expected` gives each field's list of matches from a tree."""
    fields = {name: {**field, "all": True, "default": []} for name, field in fields.items()}
    found = runtime.call("extractor_probe.read_each", [page.encode() for page in pages], fields)
    matched = 0
    for page, values in zip(pages, found, strict=True):
        for name, matches in expected(Tree(page)).items():
            assert values[name] == matches, f"{fields[name]} on {page!r}"
            matched += bool(matches)
    assert matched > len(pages) / 2, "the pages seldom hold what the fields look for"


def maybe(rng, text, chance=0.5):
    return text if rng.random() < chance else ""


def several(rng, make, most, least=0):
    return "".join(make() for _ in range(rng.randint(least, most)))


def broken_table(rng, numbers, nested=False):
    def contents():
        text = rng.choice(["H", " h :", "R", "H x", ""] + [str(next(numbers))] * 4)
        if not nested and rng.random() < 0.08:
            return maybe(rng, str(next(numbers))) + broken_table(rng, numbers, True)
        dress = ["{}", "{}", "<font>{}", "<b>{}</b>", "<p>{}", "&nbsp;{}<br>", "{}</div></span>"]
        return rng.choice(dress + ["<!--<td>-->{}<script>'<td>'</script>"]).format(text)

    def cell():
        tag = rng.choice(["td", "td", "TH"])
        spans = maybe(rng, f" colspan={rng.choice('0223x')}", 0.2)
        spans += maybe(rng, f" rowspan='{rng.choice('0223x')}'", 0.15)
        junk = rng.choice(["", "", "\n", "<form>", "</form>", "<input type=hidden>", "</td>"])
        return f"<{tag}{spans}>{contents()}" + maybe(rng, f"</{tag}>{junk}")

    def row():
        section = maybe(rng, rng.choice(["<thead>", "<tbody>", "<tfoot>", "</tbody>"]), 0.15)
        return section + maybe(rng, "<tr>", 0.9) + several(rng, cell, 4) + maybe(rng, "</tr>")

    return "<table>" + maybe(rng, "<caption>H", 0.1) + several(rng, row, 6, 1) + "</table>"


@pytest.mark.parametrize("seed", SEEDS)
def test_tables(runtime, seed):
    rng, numbers = random.Random(seed), itertools.count()
    pages = [several(rng, lambda: broken_table(rng, numbers), 2, 1) for _ in range(PAGES)]
    fields = {
        "column": {"column": "H"},
        "offset": {"column": "H", "offset": 1},
        "row": {"column": "H", "row": "R"},
        "cells": {"css": "td"},
    }
    compare(
        runtime,
        pages,
        fields,
        lambda tree: {
            "column": reading.column(tree, "H"),
            "offset": reading.column(tree, "H", offset=1),
            "row": reading.column(tree, "H", "R"),
            "cells": [reading.text_of(cell) for cell in tree.all("td")],
        },
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_whole_tables_and_labels_in_cells(runtime, seed):
    rng, numbers = random.Random(seed), itertools.count()
    pages = [several(rng, lambda: broken_table(rng, numbers, True), 2, 1) for _ in range(PAGES)]
    fields = {
        "table": {"table": "H"},
        "next": {"label": "R"},
        "second": {"label": "R", "offset": 2},
        "rest": {"label": "R", "offset": "all"},
    }

    def expected(tree):
        rows = reading.cells_after(tree, "R")
        return {
            "table": reading.tables(tree, "H"),
            "next": reading.nth_cells_after(tree, "R", 1),
            "second": reading.nth_cells_after(tree, "R", 2),
            "rest": [cells for cells in rows if cells],
        }

    compare(runtime, pages, fields, expected)


LABELS = ["<b>L</b>", "<span>l</span>: ", "<i> L: </i>", "<u><b>L</b></u>"]
SPACERS = [" ", "&nbsp;", "<br>", "<img>", "<!--x-->", "<script>x</script>", "<hr>"]


def labelled_text(rng, numbers, depth=0):
    def item():
        kind = rng.random()
        if kind < 0.25:
            return rng.choice(LABELS)
        if kind < 0.5 and depth < 2:
            tag = rng.choice(["div", "span", "label", "dl"])
            return f"<{tag}>{labelled_text(rng, numbers, depth + 1)}</{tag}>"
        if kind < 0.75:
            return rng.choice(["{}", " {} V ", "<i>{}</i>"]).format(next(numbers))
        return rng.choice(SPACERS)

    return several(rng, item, 3 if depth else 10, 0 if depth else 4)


@pytest.mark.parametrize("seed", SEEDS)
def test_labels_outside_tables(runtime, seed):
    rng, numbers = random.Random(seed), itertools.count()

    def line():
        label = rng.choice(LABELS) + several(rng, lambda: rng.choice(SPACERS), 3)
        text = label + rng.choice(["{}", " {} V ", "<i>{}</i>"]).format(next(numbers)) + "<br>"
        return rng.choice(["{}", "<div>{}</div>", "<span>{}</span>", "<dl>{}</dl>"]).format(text)

    pages = ["<body>" + several(rng, line, 4, 1) for _ in range(PAGES)]
    compare(runtime, pages, {"x": {"label": "L"}}, lambda t: {"x": reading.after_labels(t, "L")})


@pytest.mark.parametrize("seed", SEEDS)
def test_a_label_in_a_jumble_gives_what_follows_it_or_nothing(runtime, seed):
    rng, numbers = random.Random(seed), itertools.count()
    pages = ["<body>" + labelled_text(rng, numbers) for _ in range(2 * PAGES)]
    fields = {"x": {"label": "L", "all": True, "default": []}}
    found = runtime.call("extractor_probe.read_each", [page.encode() for page in pages], fields)
    for page, values in zip(pages, found, strict=True):
        following = iter(reading.after_labels(Tree(page), "L"))
        for text in filter(None, values["x"]):
            assert any(it.startswith(text) for it in following), page
    assert sum(any(values["x"]) for values in found) > PAGES / 2


def broken_forms(rng, numbers):
    def option():
        group = maybe(rng, rng.choice(["<optgroup>", "<optgroup disabled>", "</optgroup>"]), 0.2)
        flags = maybe(rng, " selected", 0.3) + maybe(rng, " disabled", 0.15)
        flags += maybe(rng, f" value={next(numbers)}")
        return f"{group}<option{flags}> o {next(numbers)}" + maybe(rng, "</option>")

    def control():
        common = maybe(rng, f" name={rng.choice('abcde')}", 0.95) + maybe(rng, " disabled", 0.1)
        common += maybe(rng, f" form={rng.choice('fg')}", 0.1)
        kind = rng.choice("text hidden radio RADIO checkbox submit select textarea".split())
        if kind == "select":
            return (
                f"<select{common}{maybe(rng, ' multiple', 0.3)}>{several(rng, option, 3)}</select>"
            )
        if kind == "textarea":
            return f"<textarea{common}> <i>{next(numbers)}</textarea>"
        state = maybe(rng, f" value={next(numbers)}", 0.8) + maybe(rng, " checked", 0.7)
        return f"<input type={kind}{common}{state}>"

    def form_tag():
        return rng.choice(["<form>", "<form>", "<form id=f>", "<form id=g>", "</form>", "</form>"])

    def item():
        kind = rng.random()
        if kind < 0.55:
            return control()
        if kind < 0.75:
            return form_tag()
        if kind < 0.85:
            return f"<table>{maybe(rng, form_tag())}<tr>{maybe(rng, form_tag(), 0.2)}<td>"
        structure = "<div> </div> </table> </fieldset> <legend> </legend> <fieldset>".split()
        return rng.choice(structure + ["<fieldset disabled>", "<fieldset disabled><legend>"])

    return maybe(rng, "<form>") + several(rng, item, 25, 5)


@pytest.mark.parametrize("seed", SEEDS)
def test_forms(runtime, seed):
    rng, numbers = random.Random(seed), itertools.count()
    compare(
        runtime,
        [broken_forms(rng, numbers) for _ in range(PAGES)],
        {"x": {"form": "form"}},
        lambda tree: {"x": [reading.submission(tree, form) for form in tree.all("form")]},
    )


def tag_soup(rng, numbers):
    def item():
        classes = maybe(rng, rng.choice([" class=a", " class=b", " class='a b'", " class=ab"]))
        if rng.random() < 0.35:
            return f"</{rng.choice('div p li ul span x-y table'.split())}>"
        tag = rng.choice("div div p ul li li span x-y br hr table><td table><tr><td".split())
        return f"<{tag}{classes}>{next(numbers)} "

    return "<!doctype html>" + several(rng, item, 40, 10)


def selector(rng):
    def compound():
        tests = rng.sample(list(reading.TESTS), rng.choice([0, 0, 1, 1, 2]))
        return [rng.choice([*reading.TYPES] + ["*"] * 8), *tests]

    steps = [(rng.choice(" >+~"), compound()) for _ in range(rng.randint(1, 3))]
    steps[-1][1].extend(rng.sample(list(reading.LAST_TESTS), rng.random() < 0.3))
    return steps


@pytest.mark.parametrize("seed", SEEDS)
def test_selectors(runtime, seed):
    rng, numbers = random.Random(seed), itertools.count()
    lists = {}
    for _ in range(24):
        choices = [selector(rng) for _ in range(rng.choice([1, 1, 2]))]
        spelt = ("".join(link + "".join(tests) for link, tests in s)[1:] for s in choices)
        lists[",".join(spelt)] = choices
    compare(
        runtime,
        [tag_soup(rng, numbers) for _ in range(PAGES // 2)],
        {source: {"css": source} for source in lists},
        lambda tree: {
            source: [
                reading.text_of(element)
                for element in tree.all()
                if any(reading.matches(tree, element, steps) for steps in choices)
            ]
            for source, choices in lists.items()
        },
    )
