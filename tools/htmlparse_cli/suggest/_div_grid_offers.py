"""What a grid of divs offers: records if an element holds each row, or else a list to a column."""

import re
from collections.abc import Iterator
from itertools import groupby

from ._candidate import Field
from ._document import Node
from ._offer import LONGEST_VALUE, ROWS_SAMPLED, Offer, Secrets, records
from ._positional import FEWEST_COLUMNS, MOST_COLUMNS, are_headings, are_ids, columns_of, is_row
from ._survey import Survey
from ._wording import MEASURE

_HOLDERS = ("div", "section", "main", "article", "body", "ul", "ol", "td", "form", "fieldset")
_FEWEST_BARE_ROWS = 3  # with no headings to show that they are a table
_CLASS = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)


def div_grid_offers(survey: Survey, secrets: Secrets, taken: set[Node]) -> Iterator[Offer]:
    """The elements that are read join `taken`."""
    for node in survey.document.nodes:
        if node.tag in _HOLDERS and node.children and taken.isdisjoint(node.lineage()):
            if offer := _records(survey, node, secrets, taken):
                yield offer._replace(name=node.attrs.get("id") or "rows")
            else:
                yield from _lists(survey, node, secrets, taken)


def _texts(survey: Survey, cells: list[Node]) -> list[str]:
    """Empty, if any is too much for a cell."""
    document = survey.document
    if any(it.text_end - it.text_start > LONGEST_VALUE or it.tag == "tr" for it in cells):
        return []
    return [] if any(map(document.is_compound, cells)) else list(map(document.text_of, cells))


def _classes(node: Node) -> set[str]:
    return set(filter(_CLASS.fullmatch, node.attrs.get("class", "").split()))


def _records(survey: Survey, holder: Node, secrets: Secrets, taken: set[Node]) -> Offer | None:
    def width(node: Node) -> int:
        is_wide = len(node.children) >= FEWEST_COLUMNS
        return len(node.children) if is_wide and is_row(_texts(survey, node.children)) else 0

    runs = [list(run) for cells, run in groupby(holder.children, width) if cells]
    if len(runs) != 1 or len(runs[0]) < 2:
        return None  # only a count of rows, which may change, would tell two grids apart
    rows, first = runs[0], runs[0][0]
    texts = [_texts(survey, row.children) for row in rows[:ROWS_SAMPLED]]
    head = _head(survey, holder, first)
    if not head:
        are_named = len({it.attrs.get("class") for it in first.children}) == len(first.children)
        if are_named or len(rows) < _FEWEST_BARE_ROWS or not are_ids([it[0] for it in texts]):
            return None
    shared = sorted(set.intersection(*map(_classes, rows)))[:1]
    kind = ".".join([first.tag, *shared])
    each = f"{survey.selectors.path(holder)} > {kind}:nth-of-type(n+{first.nth})"
    fields: list[Field] = [{"css": f"{each} > :nth-child({at + 1})"} for at in range(len(texts[0]))]
    headings = _texts(survey, head.children) if head else []
    columns = columns_of(texts, headings, fields, survey.decimal_mark)
    if offer := records({"each": each}, columns, len(texts), secrets):
        taken.update(rows, [head] if head else [])
    return offer


def _head(survey: Survey, holder: Node, first: Node) -> Node | None:
    """The row of headings: before the first row, or before the element that holds the rows."""
    below = holder if first is holder.children[0] else first
    siblings = below.parent.children if below.parent else [below]
    if below is siblings[0]:
        return None
    head = siblings[siblings.index(below) - 1]
    while len(head.children) == 1:
        head = head.children[0]
    return head if are_headings(_texts(survey, head.children), len(first.children)) else None


def _lists(survey: Survey, holder: Node, secrets: Secrets, taken: set[Node]) -> Iterator[Offer]:
    """Only a style sheet says where a row ends, so the headings and the rows' ids must agree."""
    if len(holder.children) < FEWEST_COLUMNS * (_FEWEST_BARE_ROWS + 1):
        return
    texts = _texts(survey, holder.children)
    lead = next((at for at, text in enumerate(texts) if MEASURE.fullmatch(text)), 0)
    for width in range(min(lead, MOST_COLUMNS), FEWEST_COLUMNS - 1, -1):
        rows = [texts[at : at + width] for at in range(lead, len(texts), width)]
        headings = texts[lead - width : lead]
        are_rows = rows[1:] and len(rows[-1]) == width and all(map(is_row, rows))
        if are_rows and are_ids([row[0] for row in rows]) and are_headings(headings, width):
            path = survey.selectors.path(holder)
            fields: list[Field] = [
                {"css": f"{path} > :nth-child({width}n+{lead + at + 1})", "all": True}
                for at in range(width)
            ]
            taken.update(holder.children)
            for (name,), field, cells, _ in columns_of(rows, headings, fields, survey.decimal_mark):
                if "type" in field and not secrets.withholds(name, *cells):
                    yield Offer(name, field, ", ".join(cells))
            return
