"""Count a drafted profile's entities, and cut it down until a small board holds it."""

import json
import tempfile
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .._boards import Board, load_board
from .._plan import least_heap
from .._project import BOARDS, names_in
from ._candidate import Field
from ._unit_guard import checks_its_unit
from ._worth import ESSENTIAL, MAIN, READING, Part, names_of, parts_of, without

SMALLEST_BOARD = "ESP32_GENERIC"
MOST_ENTITIES = 200
_SPARE = 256  # bytes, for a config's Wi-Fi settings and longer names
_SHORT = 20  # so many fields and columns are kept, if the budget allows
_MOST_RETRIED = 12
_MOST_NAMED = 12

Profile = dict[str, Any]


class Fit(NamedTuple):
    profile: Profile  # with `summary` as its comment
    summary: str
    crowding: list[str]  # the columns and lists that were left out for their many entities
    dropped: list[str]  # what was left out for the board's heap
    board: str
    fits: bool

    def sentences(self) -> Iterator[str]:
        if self.crowding:
            yield f"Left out, to stay within {MOST_ENTITIES} entities: {listed(self.crowding)}"
        if self.dropped:
            yield f"Left out, to fit {self.board} (see --board): {listed(self.dropped)}"
        if not self.fits:
            yield f"What this page is for takes more heap than {self.board} has."
        yield self.summary


def listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def fit(profile: Profile, values: dict[str, Any], board_name: str = SMALLEST_BOARD) -> Fit:
    """`profile` has `fields` or `pages`, and `values` is what each of those fields gave."""
    fields = _fields_of(profile)
    crowding = _crowding(parts_of(fields, values))
    profile = _less(profile, crowding)
    parts, board = parts_of(_fields_of(profile), values), load_board(board_name)
    dropped = _to_drop(profile, parts, board)
    profile = _less(profile, dropped)

    summary = _summary(profile, sum(part.entities for part in parts if part not in dropped))
    head = {key: profile[key] for key in ("description",) if key in profile}
    earlier = profile.pop("comment", None)
    head["comment"] = [*earlier, summary] if isinstance(earlier, list) else summary
    if isinstance(earlier, str):
        head["comment"] = f"{earlier} {summary}"
    kept = _fields_of(profile)
    names = names_of(crowding, kept), names_of(dropped, kept)
    fits = heap_needed(profile, board) <= board.heap_budget
    return Fit(head | profile, summary, *names, board.name, fits)


def heap_needed(profile: Profile, board: Board) -> int:
    """What `htmlparse check` would estimate, with MQTT and no other device."""
    device = profile | {"name": "device", "url": "http://192.0.2.1/", "auth": ["user", "password"]}
    config = {"wifi": False, "mqtt": {"host": "192.0.2.2"}, "devices": [device]}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "draft.json")
        path.write_text(json.dumps(config, ensure_ascii=False), encoding="utf-8")
        return least_heap(path, board) + _SPARE


def _fields_of(profile: Profile) -> dict[str, Field]:
    pages = (profile, *profile.get("pages", ()))
    return {name: field for page in pages for name, field in page.get("fields", {}).items()}


def _less(profile: Profile, parts: list[Part]) -> Profile:
    profile = dict(profile)
    if "fields" in profile:
        profile["fields"] = without(profile["fields"], parts)
    if "pages" in profile:
        pages = (_less(page, parts) for page in profile["pages"])
        profile["pages"] = [page for page in pages if page.get("fields") != {}]
    return profile


def _crowding(parts: list[Part]) -> list[Part]:
    over, crowding = sum(part.entities for part in parts) - MOST_ENTITIES, []
    for part in parts[:-1]:
        if over > 0 and part.entities > 2 and part.worth < ESSENTIAL:
            over -= part.entities
            crowding.append(part)
    return crowding


def _to_drop(profile: Profile, parts: list[Part], board: Board) -> list[Part]:
    """What is over the budget; and of a long draft, the extras that are over the safe heap."""

    def fits(dropped: list[Part], room: int) -> bool:
        return heap_needed(_less(profile, dropped), board) <= room

    def fewest(most: int, room: int) -> int:
        return bisect_left(range(most), True, key=lambda count: fits(parts[:count], room))

    if fits([], board.safe_heap):
        return []
    extras = min(sum(part.worth < READING for part in parts), max(0, len(parts) - _SHORT))
    if fits(parts[:extras], board.heap_budget):
        return parts[: fewest(extras, board.safe_heap)]
    fields = _fields_of(profile)
    # Such a check is costly, and no reason to lose what the page is for.
    main = [it for it in parts if it.worth >= MAIN and checks_its_unit(fields[it.field])]
    parts = [part for part in parts[:-1] if part.worth < ESSENTIAL and part not in main]
    dropped = parts[: fewest(len(parts), board.heap_budget)]
    if not fits(dropped, board.heap_budget):
        return []  # the number of its fields is not the cause
    # One costly kind of field may have taken cheaper ones with it.
    for part in dropped[extras:-1][::-1][:_MOST_RETRIED]:
        fewer = [other for other in dropped if other is not part]
        dropped = fewer if fits(fewer, board.heap_budget) else dropped
    return dropped


def _summary(profile: Profile, entities: int) -> str:
    safe: list[str] = []
    tight: list[str] = []
    for board in map(load_board, names_in(BOARDS)):
        if board.architecture != "host":
            needed = heap_needed(profile, board)
            if needed <= board.heap_budget:
                (safe if needed <= board.safe_heap else tight).append(board.name)
    fits = [", ".join(safe)] * bool(safe)
    fits += [f"with little left for Wi-Fi, {', '.join(tight)}"] * bool(tight)
    boards = "; and, ".join(fits) or "no board, only a computer"
    count = f"{entities} {'entity' if entities == 1 else 'entities'}"
    return f"This draft makes {count}. As a gateway's only device it fits {boards}."
