"""The fields, read the simple way: from html5lib's finished tree."""

import itertools
import re

import html5lib

BLOCKS = {"br", "hr", "div", "p", "ul", "li", "dl", "dt", "dd", "h2", "form", "fieldset", "legend"}
BLOCKS |= {"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th", "body"}
CELLS = ("td", "th")
TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr")


class Tree:
    def __init__(self, page):
        self.open_forms = open_forms = {}

        class Builder(html5lib.getTreeBuilder("etree")):
            """Notes the parser's form pointer, which the tree does not show."""

            def insertElementNormal(self, token):
                return self.noted(super().insertElementNormal(token))

            def insertElementTable(self, token):
                return self.noted(super().insertElementTable(token))

            def noted(self, node):
                if self.formPointer:
                    open_forms[node._element] = self.formPointer._element
                return node

        self.root = html5lib.HTMLParser(Builder, namespaceHTMLElements=False).parse(page)
        self.parents = {child: parent for parent in self.root.iter() for child in parent}

    def all(self, *tags):
        return [e for e in self.root.iter() if e.tag in tags or not tags and is_element(e)]

    def ancestors(self, element):
        while (element := self.parents.get(element)) is not None:
            yield element

    def siblings(self, element):
        """Those before it, and those after it."""
        family = list(filter(is_element, self.parents.get(element, [element])))
        at = family.index(element)
        return family[:at], family[at + 1 :]


def is_element(node):
    return isinstance(node.tag, str)


def flow(element, without=()):
    """Its contents as text, with "\\0" at each block's edge."""
    text = element.text or ""
    for child in element:
        if is_element(child) and child.tag not in ("script", "style"):
            edge = "\0" if child.tag in BLOCKS else ""
            text += edge + ("" if child.tag in without else flow(child, without)) + edge
        text += child.tail or ""
    return text


def folded(text):
    return " ".join(text.replace("\0", " ").split())


def text_of(element):
    return folded(flow(element))


def is_label(element, label):
    text = folded(flow(element, ("table",) if element.tag in CELLS else ()))
    return text.removesuffix(":").rstrip().lower() == label.lower()


# Tables


def span(cell, name):
    digits = re.match(r"\s*\+?(\d+)", cell.get(name, ""))
    return int(digits[1]) if digits else 1


def grid(table):
    """For each row, the cell at each column, less those that reach down from an earlier row."""
    rows = []
    for section in table:
        taken = set()
        section_rows = section.findall("tr")
        for y, row in enumerate(section_rows):
            rows.append({})
            x = 0
            for cell in (child for child in row if child.tag in CELLS):
                while (x, y) in taken:
                    x += 1
                columns = range(x, x + (span(cell, "colspan") or 1))
                height = span(cell, "rowspan") or len(section_rows)
                taken.update(itertools.product(columns, range(y, y + height)))
                rows[-1].update(dict.fromkeys(columns, cell))
                x = columns.stop
    return rows


def headed(tree, heading):
    """For each table with the heading: its cell, its column, its row and the later rows."""
    found = []
    for table in tree.all("table"):
        rows = grid(table)
        places = [(y, x) for y, row in enumerate(rows) for x in row if is_label(row[x], heading)]
        if places:
            y, x = places[0]
            found.append((rows[y][x], x, rows[y], rows[y + 1 :]))
    return found


def is_named(row, key, x):
    """The cell that names a row is its value only in the first column."""
    first = row[min(row)]
    return is_label(first, key) and (x == 0 or row[x] is not first)


def under_heading(table, heading):
    """Each row under the heading, with its column. A title gives way to a later heading."""
    x, is_final = None, False
    for row in grid(table):
        found = [at for at in row if is_label(row[at], heading)]
        if found and not is_final:
            x, is_final = found[0], len(row) == 1 or len(set(row.values())) > 1
        elif x is not None:
            yield row, x


def column(tree, heading, row_key=None, offset=0):
    cells = [
        row[x + offset]
        for table in tree.all("table")
        for row, x in under_heading(table, heading)
        if x + offset in row and (not row_key or is_named(row, row_key, x + offset))
    ]
    return [text_of(cell) for cell in tree.all(*CELLS) if cell in cells]


def tables(tree, heading):
    results = []
    for found, x, heading_row, rows in headed(tree, heading):
        in_section = len([e for e in tree.siblings(tree.parents[found])[1] if e.tag == "tr"])
        rows = rows[min(in_section, (span(found, "rowspan") or in_section + 1) - 1) :]
        keys = {}
        for at, cell in heading_row.items():
            text = text_of(cell)
            names = itertools.chain([text], (f"{text} {n}" for n in itertools.count(2)))
            keys[at] = next(name for name in names if name not in keys.values())
        reaching = [row for row in rows if max(row, default=-1) >= x]
        results.append([{keys[at]: text_of(r[at]) for at in r if at in keys} for r in reaching])
    return results


# Labels


def cells_after(tree, label):
    """For each cell that the label fills, the texts of the cells after it."""
    return [
        [text_of(other) for other in tree.siblings(cell)[1] if other.tag in CELLS]
        for cell in tree.all(*CELLS)
        if is_label(cell, label)
    ]


def after_labels(tree, label):
    """What follows each label outside tables."""
    texts = [following(tree, element) for element in tree.all() if is_label(element, label)]
    return [text for text in texts if text]


def following(tree, element):
    if element.tag in ("html", "script"):
        return None
    parent = tree.parents[element]
    rest = parent.makeelement("rest", {})
    rest.text = element.tail
    rest.extend(list(parent)[list(parent).index(element) + 1 :])
    while not folded(rest.text or "").strip(": ") and len(rest):
        sibling = rest[0]
        if is_element(sibling) and sibling.tag != "script" and text_of(sibling).strip(": "):
            is_next_label = sibling.tag == element.tag and (
                sibling.tag == "dt" or re.fullmatch("[^:]*:", text_of(sibling))
            )
            return None if is_next_label else text_of(sibling)
        rest.text = sibling.tail
        rest.remove(sibling)
    return folded(flow(rest).partition("\0")[0]).removeprefix(":").strip()


# Forms


def owner(tree, control):
    if "form" in control.attrib:
        return next((e for e in tree.all() if e.get("id") == control.get("form")), None)
    around = next((e for e in tree.ancestors(control) if e.tag == "form"), None)
    return tree.open_forms.get(control, around)


def is_disabled(tree, control):
    line = [control, *tree.ancestors(control)]
    return "disabled" in control.attrib or any(
        outer.tag == "fieldset" and "disabled" in outer.attrib and inner is not outer.find("legend")
        for inner, outer in itertools.pairwise(line)
    )


def chosen_options(tree, select):
    def enabled(option):
        group = tree.parents[option]
        return "disabled" not in option.attrib and (
            group is select or group.get("disabled") is None
        )

    options = list(select.iter("option"))
    chosen = [option for option in options if "selected" in option.attrib]
    if "multiple" not in select.attrib:
        chosen = chosen[-1:] or list(filter(enabled, options))[:1]
    return [option.get("value", text_of(option)) for option in chosen if enabled(option)]


def submission(tree, form):
    controls = [c for c in tree.all("input", "select", "textarea") if owner(tree, c) is form]
    kinds = {control: control.get("type", "").lower() for control in controls}
    radios = {c.get("name"): c for c in controls if kinds[c] == "radio" and "checked" in c.attrib}
    values, lists = {}, set()
    for control, kind in kinds.items():
        name = control.get("name")
        if not name or kind == "submit" or is_disabled(tree, control):
            continue
        if control.tag == "select":
            sent = chosen_options(tree, control)
            if sent and "multiple" in control.attrib:
                lists.add(name)
        elif control.tag == "textarea":
            sent = [control.text or ""]
        elif kind == "radio":
            sent = [control.get("value", "on")] * (radios.get(name) is control)
        elif kind == "checkbox":
            sent = [control.get("value", "on")] * ("checked" in control.attrib)
        else:
            sent = [control.get("value", "")]
        if sent:
            values.setdefault(name, []).extend(sent)
    return {n: sent if n in lists or sent[1:] else sent[0] for n, sent in values.items()}


# Selectors. A step is a combinator and the tests of its compound.


def _place(tree, element, of_type=False):
    return 1 + sum(not of_type or e.tag == element.tag for e in tree.siblings(element)[0])


TYPES = {tag: lambda _, e, tag=tag: e.tag == tag for tag in "div p li td tr span x-y".split()}
TYPES["*"] = lambda tree, e: True
TESTS = {
    ".a": lambda tree, e: "a" in e.get("class", "").split(),
    ".b": lambda tree, e: "b" in e.get("class", "").split(),
    "[class]": lambda tree, e: "class" in e.attrib,
    "[class^=a]": lambda tree, e: e.get("class", "").startswith("a"),
    "[class$=B i]": lambda tree, e: e.get("class", "").endswith("b"),
    ":not(.a)": lambda tree, e: not TESTS[".a"](tree, e),
    ":not(div.b)": lambda tree, e: not (e.tag == "div" and TESTS[".b"](tree, e)),
    ":not(:first-of-type)": lambda tree, e: _place(tree, e, True) > 1,
    ":first-child": lambda tree, e: _place(tree, e) == 1,
    ":nth-child(2n)": lambda tree, e: _place(tree, e) % 2 == 0,
    ":nth-child(-n+2)": lambda tree, e: _place(tree, e) <= 2,
    ":nth-of-type(2)": lambda tree, e: _place(tree, e, True) == 2,
}
LAST_TESTS = {
    ":last-child": lambda tree, e: not tree.siblings(e)[1],
    ":last-of-type": lambda tree, e: all(other.tag != e.tag for other in tree.siblings(e)[1]),
}
COMBINATORS = {
    " ": lambda tree, e: list(tree.ancestors(e)),
    ">": lambda tree, e: list(tree.ancestors(e))[:1],
    "~": lambda tree, e: tree.siblings(e)[0],
    "+": lambda tree, e: tree.siblings(e)[0][-1:],
}
_ALL_TESTS = {**TYPES, **TESTS, **LAST_TESTS}


def matches(tree, element, steps):
    *earlier, (combinator, tests) = steps
    return all(_ALL_TESTS[test](tree, element) for test in tests) and (
        not earlier
        or any(matches(tree, e, earlier) for e in COMBINATORS[combinator](tree, element))
    )
