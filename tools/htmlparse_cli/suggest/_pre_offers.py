"""What columns of text in a <pre> offer, where their lines start with a number."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from htmlparse_mp import Limits

from ._candidate import Field
from ._document import Document, Node
from ._offer import ROWS_SAMPLED, Column, Offer, Secrets, records
from ._packed import unpack
from ._positional import are_headings, are_ids, columns_of, is_row
from ._survey import Survey

# Longer lines would take a pattern more stack than an RP2040 has.
_LINE = rb"[ \t]*\d{1,4}[ \t][^\r\n<]{1,160}(?=[\r\n<])"
_NUMBERED_LINES = re.compile(rb"(?<=[\n>])%b(?:\r?\n%b)+" % (_LINE, _LINE))
_BELOW = re.compile(rb"(?:\r?\n)?</|\r?\n[ \t]*(?:\r?\n|[^\s\d]{1,8})")
_TITLE = re.compile(r"[A-Za-z][A-Za-z ]{1,38}[A-Za-z]")
_LINES_TO_A_TITLE = 5
_LONGEST_MARK = 24
_MOST_TABLES = 8
_ROW_OVERHEAD = 32


class _Spacing(NamedTuple):
    cell: str
    gap: str

    def cells(self, line: str) -> list[str]:
        return re.split(self.gap, line.strip())

    def field(self, column: int, width: int) -> Field:
        """It counts all the cells, so a line with one more or less gives no neighbour's value."""
        cells = (f"({self.cell})" if at == column else self.cell for at in range(width))
        return {"match": rf"^\s*{self.gap.join(cells)}\s*$"}


# Where two spaces part the cells, one may stand inside a cell, as in "Not Locked" and "38.5 dB".
_SPACINGS = _Spacing(r"\S+(?: \S+)?", r"\s\s+"), _Spacing(r"\S+", r"\s+")


def pre_offers(survey: Survey, secrets: Secrets) -> Iterator[Offer]:
    for node in survey.document.by_tag["pre"][:_MOST_TABLES]:
        if not node.children and not unpack(survey.document.verbatim.get(node, "")):
            for table in islice(_tables(survey.document.data, node), _MOST_TABLES):
                yield from _offers(survey, node, table, secrets)


def _tables(data: bytes, node: Node) -> Iterator[re.Match[bytes]]:
    start = node.inner
    while table := _NUMBERED_LINES.search(data, start, node.end):
        yield table
        start = table.end()


def _offers(
    survey: Survey, node: Node, table: re.Match[bytes], secrets: Secrets
) -> Iterator[Offer]:
    document = survey.document
    lines = document.decode(table[0]).splitlines()
    above = document.decode(document.data[node.inner : table.start()]).splitlines()[::-1]
    locator = _locator(document, node, table, above)
    columns = _columns(lines[:ROWS_SAMPLED], above[:2], survey.decimal_mark)
    if not locator or not columns:
        return
    # Each column counts its whole lines against limits.results, and so does a key.
    if 2 * (len(table[0]) + _ROW_OVERHEAD * len(lines)) <= Limits().results:
        columns = [it._replace(field={"part": 0} | it.field) for it in columns]
        if offer := records(locator | {"stride": 1}, columns, len(lines), secrets):
            yield offer._replace(name=node.attrs.get("id") or "rows")
        return
    for (name,), field, texts, _ in columns:
        if "type" in field and not secrets.withholds(name, *texts):
            default = {"default": None} if len(texts) < len(lines) else {}
            yield Offer(name, locator | field | default, ", ".join(texts))


def _locator(
    document: Document, node: Node, table: re.Match[bytes], above: list[str]
) -> Field | None:
    """From the end of the line above to the start of the one below, however many lie between."""
    data, start = document.data, table.start()
    line_above = data.rfind(b"\n", 0, start - 1) + 1
    opener = data[max(node.start, line_above, start - _LONGEST_MARK) : start]
    closer = _BELOW.match(data, table.end())
    if not closer or not (opener + closer[0]).isascii():
        return None
    locator: Field = {"between": [opener.decode(), closer[0].decode()], "split": "\n"}
    # Tables may share their headings, and then a title must tell them apart.
    titles = (it[0] for line in above[:_LINES_TO_A_TITLE] if (it := _TITLE.search(line)))
    for title in "", *titles:
        at = data.find(title.encode())
        if at >= 0 and data.find(opener, at + len(title)) + len(opener) == start:
            return locator | ({"after": title} if title else {})
    return None


def _columns(lines: list[str], above: list[str], mark: str | None) -> list[Column]:
    def rows_by(spacing: _Spacing) -> list[list[str]]:
        split = map(spacing.cells, lines)
        rows = [it for it in split if is_row(it) and all(re.fullmatch(spacing.cell, c) for c in it)]
        widths = Counter(map(len, rows))
        width = max(widths, key=widths.__getitem__, default=0)
        return [row for row in rows if len(row) == width]

    spacing = max(_SPACINGS, key=lambda it: len(rows_by(it)))
    rows = rows_by(spacing)
    if 2 * len(rows) <= len(lines) or not are_ids([line.split()[0] for line in lines]):
        return []
    width = len(rows[0])
    candidates = (it.cells(line) for line in above for it in _SPACINGS)
    headings = next((it for it in candidates if are_headings(it, width)), [])
    fields = [{"match": r"^\s*(\d+)\s"}, *(spacing.field(at, width) for at in range(1, width))]
    return columns_of(rows, headings, fields, mark)
