"""Fuzz selectors, fields and pages: only documented errors, and one result for any chunking.

Takes libFuzzer's arguments.
"""

import os
import sys
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "lib"))
os.environ["HTMLPARSE_CHECK_POINTERS"] = "1"

# The locators are imported on first use, so the instrumenting has to outlast this import.
atheris.instrument_imports(include=["htmlparse_fields"]).__enter__()
from htmlparse_mp import Extractor, LimitError, Limits, SpecError  # noqa: E402

MARKUP = [
    *b"""<table> </table> <tr> </tr> <td> </td> <th> <td>a <td>b <tr><td>a<td>b <tbody> <caption>
    <td,colspan=2> <td,rowspan=2> <td,rowspan=0> <p> </p> <div> </div> <p,class=a,id=a> <b> </b>
    <b>a</b> <h1>a</h1> <br> <li> <pre> </pre> <form> <form,id=a> </form> <input,name=a,value=a|1>
    <input,type=radio,name=a,checked> <input,type=checkbox,name=a,form=a> <select,name=a>
    <select,name=a,multiple> <option> <option,selected> <optgroup> </select> <textarea,name=a>
    </textarea> <fieldset,disabled> <legend> <script> </script> a=' a=[ '; ]; 'a|1' <title> </title>
    <template> </template> <svg> </svg> <frameset> <meta,charset=latin1> <meta,charset=gbk> <!-- -->
    &nbsp; &auml; &amp \xc3\xa4 \xc2\xa0 \xe4 \xef\xbb\xbf a b : | 1 -2.5""".split(),
    b"x" * 40,
]
SPELLINGS = {0x80 + index: piece.replace(b",", b" ") for index, piece in enumerate(MARKUP)}
SELECTOR_PIECES = (
    """* p td tr div b form html #a .a [id] [id=a] [id*=ä] [ ] = ' \\ > + ~ , ( ) n 2 -
    :not( :first-child :last-child :last-of-type :nth-child( :nth-of-type(2)""".split()
    + [" "] * 4
)
SELECTORS = ["p", "td", "tr", "*", "form", "div", "input", "td:last-child", "b ~ *", "pre, script"]
TEXTS = ["a", "b", "ä", "|", "a b", "<td>", ":"]
LOCATORS = ["css", "label", "column", "table", "input", "form", "js", "between", "any", "each"]
COMMON_KEYS = ["within", "section", "after", "default", "index", "all"]
SHAPING_KEYS = ["type", "match", "map"]
OWN_KEYS = {"css": ["attr"], "label": ["offset"], "column": ["row", "offset"]}
CHOICES = {
    "attr": ["id", "value"],
    "offset": [1, 2, "all"],
    "row": TEXTS,
    "section": TEXTS,
    "after": TEXTS,
    "index": [0, 1, -1, -2],
    "all": [True, False],
    "type": ["int", "float", "bytes", "bool", "exact", "seconds"],
    "match": ["(.)", r"(\d+)"],
    "map": [{"a": 1}],
    "default": [None, 5, [], "a"],
}
ODD_VALUES = [None, True, -1, 1.5, 1 << 70, "", "\0", "a" * 300, [], [[]], ["a", 1], {}, {"a": {}}]


def selector(data):
    if data.ConsumeIntInRange(0, 7) < 7:
        return data.PickValueInList(SELECTORS)
    return "".join(
        data.PickValueInList(SELECTOR_PIECES) for _ in range(data.ConsumeIntInRange(1, 8))
    )


def field(data, depth=0):
    pick = data.PickValueInList
    locator = pick(LOCATORS if depth < 2 else LOCATORS[:-2])
    if locator == "any":
        spec = {"any": [field(data, depth + 1), field(data, depth + 1)]}
    elif locator == "between":
        spec = {"between": [pick(TEXTS), pick(TEXTS)]}
    else:
        spec = {locator: selector(data) if locator in ("css", "form", "each") else pick(TEXTS)}
    if locator == "each" or locator == "table" and depth < 2 and data.ConsumeBool():
        spec["fields"] = {"a": field(data, depth + 1), "b": {"css": "b"}}
    if locator not in ("table", "form", "each") and pick([False, False, True]):
        stride = {"stride": pick([1, 2]), "skip": pick([0, 1]), "fields": {"a": {"part": 0}}}
        spec.update(pick([{}, {"part": 1}, {"part": -1}, stride] if locator != "any" else [{}]))
        if locator != "js" or data.ConsumeBool():
            spec["split"] = pick(TEXTS)
    if ("fields" in spec or locator == "table") and data.ConsumeBool():
        spec["key"] = "a"
    keys = [*COMMON_KEYS, *OWN_KEYS.get(locator, ()), *(() if "fields" in spec else SHAPING_KEYS)]
    for _ in range(data.ConsumeIntInRange(0, 3)):
        key = pick(keys)
        spec[key] = selector(data) if key == "within" else pick(CHOICES[key])
    if data.ConsumeIntInRange(0, 31) == 31:
        spec[pick([*spec, *CHOICES, *LOCATORS])] = pick(ODD_VALUES)
    return spec


def outcome(extractor, rows, page, size):
    rows.clear()
    extractor.reset()
    try:
        for at in range(0, len(page), size):
            extractor.feed(page[at : at + size])
        return extractor.close(), extractor.errors, sorted(rows, key=lambda row: row[0])
    except LimitError as error:
        return str(error)


def case(data):
    """The fields, options, page and chunk size that the fuzzer's bytes stand for."""
    data = atheris.FuzzedDataProvider(data)
    fields = {str(n): field(data) for n in range(data.ConsumeIntInRange(1, 3))}
    small = {"value": 32, "capture": 96, "depth": 12, "columns": 3, "results": 300, "chunk": 16}
    options = {
        "limits": data.PickValueInList([{}, small]),
        "script": data.ConsumeIntInRange(0, 15) == 15,
        "on_row": data.ConsumeBool(),
    }
    size = data.ConsumeIntInRange(1, 8)
    page = b"".join(SPELLINGS.get(byte, bytes([byte])) for byte in data.ConsumeBytes(200))
    return fields, options, page, size


def check(data):
    fields, options, page, size = case(data)
    rows = []
    on_row = (lambda *row: rows.append(row)) if options["on_row"] else None
    try:
        extractor = Extractor(
            fields, Limits(**options["limits"]), None, options["script"], None, on_row
        )
    except SpecError:
        return
    whole = outcome(extractor, rows, page, len(page) + 1)
    assert outcome(extractor, rows, page, size) == whole, (fields, options, page, size)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
