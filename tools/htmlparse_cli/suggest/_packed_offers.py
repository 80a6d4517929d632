"""What packed rows offer to a draft: records, with numbered columns unless a comment names them."""

import re
from collections import Counter
from collections.abc import Iterator

from ._candidate import ID, Field
from ._document import label_key
from ._offer import ROWS_SAMPLED, Column, Offer, Secrets, records, typed
from ._packed import Packed, is_number, unpack
from ._scripts import Literal
from ._survey import Survey

_SHORTEST = 11
_MOST_WEIGHED = 200
_LOOKED_BACK = 4000
_PLUMBING = re.compile(r"function|[Ii]nit|[Gg]et|TagValue(List)?|tagValueList")
_LEVELS = 200  # whole numbers below this, which repeat, are no counters and no ids


class PackedOffers:
    def __init__(self, survey: Survey, secrets: Secrets) -> None:
        self._survey = survey
        self._secrets = secrets
        self._taken: list[Field] = []

    def __iter__(self) -> Iterator[Offer]:
        for name, locator, packed, headings in self._found():
            self._taken.append(locator)
            if not self._is_sample(headings) and (offer := self._offer(locator, packed, headings)):
                yield offer._replace(name=name)

    def of(self, literal: Literal) -> Offer | None:
        """For one text that was asked for, however it must be found."""
        best = min(self._survey.scripts.locators(literal), key=lambda way: way.risk, default=None)
        if not best or not (packed := unpack(literal.text)):
            return None
        offer = self._offer(best.field, packed, self._headings(literal, len(packed.columns)))
        return offer and offer._replace(name=_name(literal, best.field))

    def replaces(self, offer: Offer) -> bool:
        """Whether it reads one of these texts whole, or as a mere list."""
        return any(locator.items() <= offer.field.items() for locator in self._taken)

    def _found(self) -> Iterator[tuple[str, Field, Packed, list[str]]]:
        survey, document = self._survey, self._survey.document
        long = [it for it in survey.scripts.literals if len(it.text) >= _SHORTEST]
        found = [(it, packed) for it in long if it.part is None and (packed := unpack(it.text))]
        members = Counter(map(_member, long))
        # A row to each item of an array is read with that array's records.
        found = [
            (it, packed) for it, packed in found if packed.rows[1:] or members[_member(it)] < 2
        ]
        for literal, packed in found[:_MOST_WEIGHED]:
            best = min(survey.scripts.locators(literal), key=lambda way: way.risk)
            if best.risk < ID:
                headings = self._headings(literal, len(packed.columns))
                yield _name(literal, best.field), best.field, packed, headings
        for node in document.nodes:
            if not node.children and node.text_end - node.text_start >= _SHORTEST:
                if packed := unpack(document.verbatim.get(node) or document.text_of(node)):
                    name = node.attrs.get("id") or ("rows" if node.tag == "body" else node.tag)
                    selector = "body" if node.tag == "body" else survey.selectors.unique(node)
                    if selector:
                        yield name, {"css": selector}, packed, []

    def _headings(self, literal: Literal, count: int) -> list[str]:
        """From a comment in the same function, such as `Channel (text) | SNR (text)`."""
        document = self._survey.document
        before = document.data[max(0, literal.given_at - _LOOKED_BACK) : literal.given_at]
        for line in document.decode(before.rpartition(b"function")[2]).splitlines()[::-1]:
            names = [re.sub(r"\((?:text|bool|int)\)|/[/*]|\*/", "", it) for it in line.split("|")]
            names = [name.strip() for name in names if name.strip()]
            if len(names) == count and all(re.fullmatch(r"[^\W\d][\w /().-]*", it) for it in names):
                return names
        return []

    def _is_sample(self, headings: list[str]) -> bool:
        """Where the device fills in the table itself, its script keeps the maker's test data."""
        survey, keys = self._survey, set(map(label_key, headings))
        for node in survey.document.by_tag["table"] if keys else ():
            table = survey.tables.around(node)
            for number in table.heading_rows:
                shared = keys & {label_key(cell.text) for cell in table.rows[number]}
                cells = (cell for row in table.rows_under(number) for cell in row[1:])
                if 2 * len(shared) >= len(keys) and any(is_number(cell.text) for cell in cells):
                    return True
        return False

    def _offer(self, locator: Field, packed: Packed, headings: list[str]) -> Offer | None:
        rows, columns = packed.rows[:ROWS_SAMPLED], []
        texts_of = [list(texts) for texts in zip(*rows, strict=True)]
        distinct = (at for at, it in enumerate(texts_of) if len(set(it) - {""}) == len(rows))
        key = next(distinct, None)
        for at, (field, texts) in enumerate(zip(packed.columns, texts_of, strict=True)):
            name = headings[at] if headings else f"column {at + 1}"
            if any(texts):
                shaping = {} if at == key else cell_shaping(texts, name if headings else "")
                columns.append(Column((name,), field | shaping, texts, at == key))
        return records(locator | packed.keys, columns, len(rows), self._secrets)


def cell_shaping(texts: list[str], name: str) -> Field:
    # A channel that is not in use has a bare 0, where the others have a unit.
    in_use = [text for text in texts if text.strip("0.")] or texts
    shaping = typed(in_use, name=name)
    if "si_unit" in shaping and len(in_use) < len(texts):
        shaping["default"] = None
    if shaping.get("type") == "float" and "publish" not in shaping and _are_levels(texts):
        shaping["publish"] = {"state_class": "measurement"}
    return shaping


def _are_levels(texts: list[str]) -> bool:
    if any("." in text for text in texts):
        return True
    numbers = sorted(abs(int(text)) for text in texts if re.fullmatch(r"-?\d{1,18}", text))
    return bool(numbers) and 0 < numbers[-1] < _LEVELS and len(set(numbers)) < len(numbers)


def _member(literal: Literal) -> tuple[int, tuple[str, ...]]:
    """The same for one member in all items of an array."""
    return literal.given_at, tuple(it if isinstance(it, str) else "*" for it in literal.path)


def _name(literal: Literal, locator: Field) -> str:
    own = next((step for step in literal.path[::-1] if isinstance(step, str)), literal.name)
    return _PLUMBING.sub(" ", f"{locator.get('after', '')} {own}").strip(" (") or own or "rows"
