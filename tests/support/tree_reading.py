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


class Row(dict):
    """The cell at each column. `above` has the cells that reach down from earlier rows."""

    def __init__(self, section, element):
        self.section, self.element, self.above = section, element, {}
        self.cells = [child for child in element if child.tag in CELLS]
        self.end = self.key_end = 0  # the columns after its last cell, and after its first


def grid(table):
    rows = []
    for section in table:
        taken = {}
        section_rows = section.findall("tr")
        for y, element in enumerate(section_rows):
            rows.append(row := Row(section, element))
            row.above = {x: cell for (x, at), cell in taken.items() if at == y}
            for cell in row.cells:
                while (row.end, y) in taken:
                    row.end += 1
                columns = range(row.end, row.end + (span(cell, "colspan") or 1))
                height = span(cell, "rowspan") or len(section_rows) + 1
                taken.update(dict.fromkeys(itertools.product(columns, range(y, y + height)), cell))
                row.update(dict.fromkeys(columns, cell))
                row.end = columns.stop
                row.key_end = row.key_end or row.end
            row.reaches_down = any(at > y for _, at in taken)
    return rows


def first_column(row, cell):
    return min(x for x in row if row[x] is cell)


def style(cell):
    return "th" if cell.tag == "th" else any(map(is_element, cell))


class Heading:
    """Follows a heading down its table. `x` is its column, or None while another heading has it."""

    def __init__(self, text, row, cell):
        self.text, self.row, self.style = text, row, style(cell)
        self.x = self.first = first_column(row, cell)
        self.end = self.x + (span(cell, "colspan") or 1)
        self.has_data = False
        self.is_stacked = False
        self.stands_in(row)

    def stands_in(self, row):
        """Sub-headings may follow each row that has the heading and spans."""
        has_spans = row.end > sum(map(is_element, row.element))
        self.is_stacked |= has_spans
        rows = row.section.findall("tr")
        self.next_rows = rows[rows.index(row.element) + 1 :][:1] if has_spans else []

    def is_heading_row(self, row):
        is_split = self.is_split_by(row)
        is_heading = self.heads_anew(row)
        self.has_data &= not is_split
        return is_split or is_heading

    def is_split_by(self, row):
        if row.element not in self.next_rows:
            return False
        is_beside = bool(row.above) and self.end > self.first + 1
        signs = [
            text_of(cell)[:1].isalpha() + is_beside + (cell.tag == "th")
            for cell in row.cells
            if text_of(cell)
        ]
        is_sure = self.has_sub_headings_in(row)
        return len(signs) > 1 and min(signs) > 1 and not (row.reaches_down or is_sure)

    def heads_anew(self, row):
        position = list(row.section).index(row.element)
        own = (
            -1
            if self.row.section.tag == "thead"
            else list(self.row.section).index(self.row.element)
        )
        again = [
            first_column(row, cell)
            for cell in row.cells
            if is_label(cell, self.text) and style(cell) == self.style
        ]
        if again and self.style != "th" and position == own + 1:
            again, self.style = [], None  # the first value has the heading's text
        again = [x for x in again if self.style == "th" or x == self.first]
        has_td = any(cell.tag == "td" for cell in row.cells)
        texts = [text_of(cell) for cell in row.cells[1:]]
        has_number = any(text[:1].isdigit() for text in texts)
        all_th = not (has_td or has_number and row.section.tag != "thead")
        self.has_data |= has_td
        if again and (all_th or self.style != "th"):
            self.end += again[0] - self.first
            self.x = self.first = again[0]
            self.stands_in(row)
            return True
        if not (all_th and row.cells[1:]):
            return False
        if self.has_data and row.section.tag != "tfoot":
            if not any(texts) and row.section.tag != "thead":
                return False
            self.x = None
            return True
        return self.is_stacked or row.section.tag in ("thead", "tfoot")

    def has_sub_headings_in(self, row):
        return row.element in self.next_rows and row.section.tag == "thead" and bool(row.above)

    def is_banner(self, row):
        is_wide = row.end > 1 and (self.first or row.end > self.end)
        return len(row.cells) == 1 and 0 in row and is_wide


def under_heading(table, text):
    """Each row of values under the heading, with the heading. A title gives way to a later one."""
    heading, is_final = None, False
    for row in grid(table):
        found = [cell for cell in row.cells if is_label(cell, text)]
        if found and not is_final:
            heading, is_final = Heading(text, row, found[0]), len(row) == 1 or len(row.cells) > 1
        elif heading and not heading.is_heading_row(row) and heading.x is not None:
            yield row, heading


def column(tree, text, row_key=None, offset=0):
    """Each match is the cell that gives it its place in the page, and the cell that is read."""
    matches = []
    for table in tree.all("table"):
        found, earlier = [], set()
        for row, heading in under_heading(table, text):
            x = heading.x + offset
            is_named = row_key and row.cells and is_label(row.cells[0], row_key)
            is_own = x in row and x not in row.above
            if heading.has_sub_headings_in(row):
                pass
            elif not row_key:
                found += [(row[x], row[x])] if is_own and not heading.is_banner(row) else []
            elif is_named and is_own and (x == 0 or row[x] is not row.cells[0]):
                found.append((row[x], row[x], 0 in row))
            elif is_named and row.above.get(x) in earlier and x >= row.key_end:
                found.append((row.cells[0], row.above[x], 0 in row))
            earlier.update(row.cells)
        has_key = row_key and any(0 in row and is_label(row[0], row_key) for row in grid(table))
        matches += [match[:2] for match in found if not has_key or match[2]]
    order = tree.all(*CELLS)
    return [text_of(cell) for _, cell in sorted(matches, key=lambda match: order.index(match[0]))]


def keys_of(row):
    keys = {}
    for x, cell in row.items():
        text = text_of(cell)
        names = itertools.chain([text], (f"{text} {n}" for n in itertools.count(2)))
        keys[x] = next(name for name in names if name not in keys.values())
    return keys


def tables(tree, text):
    results = []
    for table in tree.all("table"):
        heading, latest = None, {}
        for row in grid(table):
            found = [cell for cell in row.cells if is_label(cell, text)]
            if not heading:
                if found:
                    heading, keys, in_heading = Heading(text, row, found[0]), keys_of(row), True
                    results.append([])
                continue
            in_heading = in_heading and heading.x in row.above
            is_heading_row = heading.is_heading_row(row)
            if in_heading:
                continue
            cells = {**{x: latest[x] for x in row.above if x in latest}, **row}
            latest = {} if is_heading_row else {**latest, **row}
            in_heading = is_heading_row
            if heading.x is None or heading.has_sub_headings_in(row) and not is_heading_row:
                continue
            if is_heading_row:
                keys = keys_of(row) if heading.has_data and heading.x < row.end else keys
            elif (row.end > heading.x or row and heading.x in row.above) and not heading.is_banner(
                row
            ):
                results[-1].append({keys[x]: text_of(cells[x]) for x in cells if x in keys})
    return results


# Labels


def cells_after(tree, label):
    """For each cell that the label fills, the texts of the cells after it."""
    return [
        [text_of(other) for other in tree.siblings(cell)[1] if other.tag in CELLS]
        for cell in tree.all(*CELLS)
        if is_label(cell, label)
    ]


def nth_cells_after(tree, label, offset):
    """A `th` with a word, after a `th`, may be the next heading: it counts if nothing else does."""
    clear, doubtful = [], []
    for cell in tree.all(*CELLS):
        after = [other for other in tree.siblings(cell)[1] if other.tag in CELLS][offset - 1 :]
        if after and is_label(cell, label):
            text = text_of(after[0])
            is_heading = cell.tag == after[0].tag == "th" and text[:1].isalpha()
            (doubtful if is_heading else clear).append(text)
    return clear or doubtful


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
