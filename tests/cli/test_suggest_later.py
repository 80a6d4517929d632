"""A first suggestion, and a draft, hold on a later copy of the page."""

import json
import random
import re
from xml.etree import ElementTree

import pytest
import shared_cases
from htmlparse_cli._page_stream import Page
from htmlparse_cli._settings import without_comments
from htmlparse_cli.suggest._draft import draft
from htmlparse_cli.suggest._suggestions import suggest
from htmlparse_cli.suggest._survey import Survey
from htmlparse_fields._compile.program import compile_fields
from htmlparse_fields._compile.shapes import warnings_for
from htmlparse_mp import Extractor, Limits

NAMES = "Grid Solar Battery Boiler Pump Inlet Outlet Garage Loft Heater".split()
UNITS = ["W", "V", "°C", "%", "rpm", "kWh"]
WORDS = ["eco", "boost", "night", "party"]
# As the source spells it, as a field gives it, and as a number.
LATER_NUMBERS = [
    ("7", "7", 7),
    ("123456", "123456", 123456),
    ("-900", "-900", -900),
    ("&minus;900", "−900", -900),
    ("1&nbsp;200", "1 200", 1200),
    ("1,200", "1,200", 1200),
    ("12.75", "12.75", 12.75),
]


def survey_of(page, script=False):
    return Survey(Page(page.encode() if isinstance(page, str) else page, None, script, None))


def read(page, fields, script=False):
    return Extractor(fields, script=script).read(page.encode() if isinstance(page, str) else page)


def first_fields(page, value, script=False):
    """The first suggestion, and the same with each type."""
    outcome = suggest(survey_of(page, script), value, 10)
    fields = outcome.fields()
    program = compile_fields({str(n): field for n, field in enumerate(fields)}, Limits(), True)
    assert not warnings_for(program["shapes"])
    return fields[0], [field for field, _ in outcome.suggestions[0].typed]


def each(template, separator=""):
    """A layout of (name, number, unit, word) readings."""
    return lambda rows: separator.join(template.format(*row) for row in rows)


def within(before, layout, after=""):
    return lambda rows: before + layout(rows) + after


XML = '<?xml version="1.0"?><r>'
MARKUP = {
    "cells": within("<table>", each("<tr><td>{0}<td>{1} {2}<td>{3}")),
    "sentence in a cell": within("<table>", each("<tr><td>{0}:<td>Now {1} {2}, mode {3}")),
    "sentence": within("<p id=s>", each("{0} {1} {2}", ", ")),
    "keys": within("<p id=s>", each("{0}: {1} {2}", " | ")),
    "keys without units": within("<p id=s>", each("{0}: {1}", ", ")),
    "lines": within("<p>", each("{0}: {1} {2}<br>")),
    "brackets": each("<p id={0}>{3} ({1} {2})"),
    "sections": each("<h2>{0}</h2><table><tr><td>Level<td>{1} {2}</table>"),
    "boxes": each("<div id={0}><b>Level:</b> <span>{1}</span> {2}</div>"),
    "title": each("<img id={0} title='{3} {1} {2}'>"),
    "xml names": within(XML, each("<{0}><v>{3}</v><value>{1}</value></{0}>"), "</r>"),
    "xml ids": within(XML, each("<p id='{0}'><m>{3}</m><v unit='{2}'>{1}</v></p>"), "</r>"),
    "xml attributes": within(XML, each("<p mode='{3}' name='{0}' v='{1}'/>"), "</r>"),
    "xml keys": within(XML, each("<p><name>{0}</name><m>{3}</m><v>{1} {2}</v></p>"), "</r>"),
}
CODE = {
    "json": within("{", each('"{0}": {{"mode": "{3}", "val": {1}}}', ","), "}"),
    "json text": within('{"s": "', each("{0}={1}", ";"), '"}'),
    "object": within("<script>d = {", each("{0}: {{m: '{3}', v: [0, {1}]}}", ","), "}</script>"),
    "call": within("<script>f({", each("{0}: {{m: '{3}', v: {1}}}", ","), "})</script>"),
    "query": within("<script>s = '", each("{0}={1}&max{0}=5", "&"), "'</script>"),
    "written": within("<script>", each("document.write('{0}: {1} {2}, {3}<br>');"), "</script>"),
}
LAYOUTS = MARKUP | CODE


def readings(chance):
    names, numbers = chance.sample(NAMES, 3), chance.sample(range(301, 899), 3)
    pairs = zip(names, numbers, strict=True)
    return [(name, str(n), chance.choice(UNITS), chance.choice(WORDS)) for name, n in pairs]


def later_readings(chance, rows, name):
    numbers = LATER_NUMBERS if name in MARKUP else LATER_NUMBERS[:3] + LATER_NUMBERS[-1:]
    now = [chance.choice(numbers) for _ in rows]
    later = [(r[0], n[0], r[2], chance.choice(WORDS)) for r, n in zip(rows, now, strict=True)]
    return LAYOUTS[name](chance.sample(later, len(later))), now


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_suggestion_survives_other_values_in_another_order(name):
    chance = random.Random(name)
    for wanted in range(3):
        rows = readings(chance)
        first, typed = first_fields(LAYOUTS[name](rows), rows[wanted][1])
        for _ in range(6):
            page, numbers = later_readings(chance, rows, name)
            source, text, number = numbers[wanted]
            values = read(page, {"text": first, "number": typed[0] | {"type": "float"}})
            # An attribute keeps a no-break space, and `between` a reference.
            assert values["text"] in (text, text.replace(" ", "\xa0"), source), (first, page)
            assert values["number"] in (number, None), (typed[0], page)
            assert values["number"] == number or abs(number) == 1200


@pytest.mark.parametrize(
    "name", ["cells", "lines", "sections", "boxes", "json", "object", *list(MARKUP)[-4:]]
)
def test_a_draft_gives_each_later_number_under_the_same_name(name):
    def places(values, at=()):
        if isinstance(values, dict | list):
            items = values.items() if isinstance(values, dict) else enumerate(values)
            return {k: v for step, item in items for k, v in places(item, (*at, step)).items()}
        return {at: values}

    chance = random.Random(name)
    rows = [(*row[:2], "%", row[3]) for row in readings(chance)]
    fields = draft(survey_of(LAYOUTS[name](rows)), None).profile["fields"]
    fields = {key: without_comments(field) for key, field in fields.items()}
    now = {value: at for at, value in places(read(LAYOUTS[name](rows), fields)).items()}
    for _ in range(6):
        page, numbers = later_readings(chance, rows, name)
        later = places(read(page, fields))
        for row, (_, _, number) in zip(rows, numbers, strict=True):
            assert later[now[int(row[1])]] in (number, None if number == 1200 else number), page


@pytest.mark.parametrize(
    ("now", "value", "later"),
    [
        ("Grid 900 W, mode eco", "900", "Grid 1.2 kW, mode eco"),
        ("900 W", "900", "1.2 kW"),
        ("PV 1.5 kW, grid 900 W", "900", "PV 800 W, grid -- W"),
        ("10 20 30", "20", "1 000 20 30"),
        ("0110", "11", "01100"),
    ],
)
def test_what_cannot_be_read_gives_no_other_number(now, value, later):
    _, typed = first_fields(f"<p id=s>{now}", value)
    assert read(f"<p id=s>{later}", {"v": typed[0]}) == {"v": None}, typed


def test_the_shared_cases(shared):
    cases = [case for case in shared_cases.load("doubtful") if "suggest" in case]
    assert cases
    for case in cases:
        script, wanted = case.get("options", {}).get("script", False), case["suggest"]
        first, _ = first_fields(case["body"], wanted["value"], script)
        assert read(wanted["later"], {"v": first}, script) == {"v": wanted["expect"]}, first


def shuffled_json(chance, value):
    if isinstance(value, dict):
        names = chance.sample(list(value), len(value))
        return {name: shuffled_json(chance, value[name]) for name in names}
    return [shuffled_json(chance, item) for item in value] if isinstance(value, list) else value


def shuffled_xml(chance, text):
    """Namesakes with no attribute to tell them by keep their order."""
    root = ElementTree.fromstring(text)
    for parent in root.iter():
        if len({(child.tag, *child.attrib.values()) for child in parent}) == len(parent):
            if parent.find("name") is None or parent.attrib:
                parent[:] = chance.sample(list(parent), len(parent))
    return b'<?xml version="1.0"?>' + ElementTree.tostring(root)


# Readings: numbers of three digits or with a fraction, that are all of a value or have a unit.
READING = re.compile(
    rb"(?:(?<=>)|(?<=: )|(?<=> ))-?(?:[1-9]\d{2,}|\d+\.\d+)(?!</option)(?=[<,\n]| ?[A-Za-z%]+<)"
)


@pytest.mark.parametrize("folder", ["replies", pytest.param("pages", marks=pytest.mark.slow)])
def test_a_suggestion_survives_other_readings_on_the_saved_pages(shared, folder):
    chance, tried = random.Random(13), 0
    for path in sorted((shared / folder).iterdir()):
        data = path.read_bytes()
        if path.suffix not in (".html", ".xml", ".json") or len(data) > 30_000:
            continue
        found = list(READING.finditer(data))
        survey, firsts = survey_of(data), {}
        unique = [it for it in found if survey.document.source.count(it[0].decode()) == 1]
        for it in chance.sample(unique, min(4, len(unique))):
            firsts[it[0].decode()] = suggest(survey, it[0].decode(), 1).fields()[0]
        later = {it[0]: b"%d.5" % chance.randrange(-(10**6), 10**6) for it in found}
        page = READING.sub(lambda it, later=later: later[it[0]], data)
        if path.suffix == ".xml":
            page = shuffled_xml(chance, page)
        elif path.suffix == ".json" and b'"' in data[:12]:
            page = json.dumps(shuffled_json(chance, json.loads(page)))
        if firsts:
            expected = {value: later[value.encode()].decode() for value in firsts}
            assert read(page, firsts) == expected, (path.name, firsts)
        tried += len(firsts)
    assert tried > 10


@pytest.mark.parametrize(
    ("layout", "now", "value", "later"),
    [
        ("<table><tr><td>P<td>%s C</table>", "21.50", "21.5", "21.75"),
        ('{"p": %s}', "900.0", "900", "7.5"),
        ("<p>Power %s W", "+900", "900", "-7"),
        ("<p id=a>%s W", "0900", "900", "1900"),
    ],
)
def test_a_number_is_taken_with_its_plus_and_zeros(layout, now, value, later):
    first, typed = first_fields(layout % now, value)
    assert read(layout % later, {"x": first, "n": typed[0]}) == {"x": later, "n": float(later)}


@pytest.mark.parametrize(
    ("now", "later"),
    [
        ("volt=230\nmaxwatt=5\nwatt=900\n", "watt=-7\nmaxwatt=5\nvolt=230\n"),
        (
            "<b>Grid</b> <i class=positive>900</i><br><b>PV</b> <i class=negative>-5</i>",
            "<b>Grid</b> <i class=negative>-7</i><br><b>PV</b> <i class=positive>5</i>",
        ),
    ],
)
def test_no_longer_name_and_no_class_for_a_sign_is_leant_on(now, later):
    assert read(later, {"x": first_fields(now, "900")[0]}) == {"x": "-7"}
