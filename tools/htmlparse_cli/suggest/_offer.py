"""A field for a draft: its name, and the type and unit that suit its texts."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ._candidate import Field
from ._secrets import is_secret
from ._shaping import typed as typed
from ._shaping import typed_in_part
from ._wording import is_state

LONGEST_VALUE = 120
ROWS_SAMPLED = 200
_SHORTEST_TELLING = 6

_SAYS_LITTLE = re.compile(r"val(?:ue)?|v|state|status|enabled?|total|count|name|id|\d+", re.I)


class Offer(NamedTuple):
    name: str
    field: Field
    shown: str  # what the page shows now
    is_single: bool = False  # then `shown` is what it must give
    left_out: tuple[str, ...] = ()  # the columns that there was no room for
    typical: dict[str, str] | None = None  # of records: a text from each column
    stricter: Field | None = None  # to be drafted in its place, if it gives the same value

    @property
    def has_gaps(self) -> bool:
        """Whether it may lack a value, or some of its records may, and has a default for that."""
        return any("default" in it for it in (self.field, *self.field.get("fields", {}).values()))


def identifier(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])(?!Bm|(?:Wh|Hz|Pa)(?![a-z]))", " ", text)
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))[:40].strip("_") or "value"


def unused(name: str, taken: Iterable[str]) -> str:
    names, count = set(taken), 1
    while (numbered := name if count == 1 else f"{name}_{count}") in names:
        count += 1
    return numbered


def single(name: str, field: Field, text: str, unit: str = "", mark: str | None = None) -> Offer:
    """One value, with its type, unit and classes. `mark` is the page's decimal mark."""
    is_cut = bool(field.keys() & {"match", "split", "part"})
    shaping = (typed if is_cut else typed_in_part)([text], unit, name, mark)
    return Offer(name, field | shaping, text, True)


def short_names(paths: Sequence[Sequence[str]]) -> list[str]:
    """For each path, as few of its last steps as say something and are no other's."""
    ends = Counter(tuple(path[at:]) for path in paths for at in range(len(path)))

    def name(path: Sequence[str]) -> str:
        at = max(0, len(path) - 1)
        while at and (ends[tuple(path[at:])] > 1 or all(map(_SAYS_LITTLE.fullmatch, path[at:]))):
            at -= 1
        return " ".join(path[at:])

    return [name(path) for path in paths]


def telling_name(path: Sequence[str | int]) -> str:
    """The last step of a path, and the one before if that says little: "temperature tC"."""
    steps = [step for step in path if isinstance(step, str)]
    is_vague = steps and (len(steps[-1]) < 3 or re.fullmatch("val(ues?)?|total", steps[-1], re.I))
    return " ".join(steps[-2:] if is_vague else steps[-1:])


def _is_common(text: str) -> bool:
    """Whether a harmless value may be the same: a mask, a state, or a default such as "public"."""
    return len(set(text)) < 3 or is_state(text) or text.lower() in ("public", "private", "password")


class Secrets:
    def __init__(self) -> None:
        self.names: dict[str, None] = {}  # those withheld so far, in order
        self.texts: set[str] = set()  # their values, which the page may show again elsewhere

    def withholds(self, name: str, *texts: str) -> bool:
        if secret := any(is_secret(name, text) for text in texts or [""]):
            self.names[identifier(name)] = None
            self.texts.update(texts)
        return secret

    def are_in(self, offer: "Offer") -> bool:
        written = f"{offer.name} {offer.shown} {offer.field}"
        telling = (text for text in self.texts if len(text) >= _SHORTEST_TELLING)
        return any(text in written for text in telling if not _is_common(text))


class Column(NamedTuple):
    """A value that records have."""

    names: tuple[str, ...]  # the path to it from its record
    field: Field  # with its shaping
    texts: list[str]
    is_key: bool


def records(locator: Field, columns: Sequence[Column], rows: int, secrets: Secrets) -> Offer | None:
    """It has no name yet. A key column takes the place of any `key` that the locator has."""
    if any(is_secret(text) for column in columns if column.is_key for text in column.texts):
        return None  # as a row "Password" is
    # In rows of "Key, Value" the keys are only names.
    are_pairs = any(column.names[-1].lower() in ("value", "val", "wert") for column in columns)
    fields: Field = {}
    typical = {}
    columns = [
        column
        for column in columns
        if are_pairs
        and column.is_key
        or not secrets.withholds(" ".join(column.names), *column.texts)
    ]
    for name, column in zip(short_names([c.names for c in columns]), columns, strict=True):
        name = unused(identifier(name), fields)
        default = {"default": None} if len(column.texts) < rows else {}
        shown = next(filter(None, column.texts), "")
        fields[name] = column.field | default | {"comment": f"now: {shown}"}
        typical[name] = next((text for text in column.texts if re.search("[1-9]", text)), shown)
        if column.is_key:
            locator = locator | {"key": name}
    has_values = any(not column.is_key for column in columns)
    offer = Offer("", locator | {"fields": fields}, f"{rows} record(s)", typical=typical)
    return offer if has_values else None
