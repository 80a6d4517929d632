"""The profile as the user has changed it so far, and the way back."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from .._errors import UserError
from ..suggest._offer import unused
from ._edits import as_dict
from ._naming import SHAPING
from ._profile import Json, Profile
from ._ways import Way

_MOST_UNDONE = 200


class Origin(NamedTuple):
    """Where a field was picked."""

    version: int  # of the sheet
    spot: int
    ways: tuple[Way, ...] = ()
    chosen: int = 0


class Work:
    def __init__(self, keys: Json) -> None:
        self.profile = Profile(copy.deepcopy(keys))
        self.origins: dict[str, Origin] = {}  # by the field's name
        self._earlier: list[tuple[Json, dict[str, Origin]]] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """A change is made whole, and can be undone; or else not at all."""
        before = copy.deepcopy(self.profile.keys), dict(self.origins)
        try:
            yield
        except BaseException:
            self.profile.keys, self.origins = before
            raise
        if self.profile.keys != before[0]:
            self._earlier = [*self._earlier[1 - _MOST_UNDONE :], before]

    def undo(self) -> None:
        if not self._earlier:
            raise UserError("There is nothing to undo.")
        self.profile.keys, self.origins = self._earlier.pop()

    def add(self, page: int, wish: str, spec: Json, origin: Origin | None) -> str:
        """Gives its name."""
        name = unused(wish, [*self.profile.fields(), "login_page"])
        self.profile.add_field(page, name, copy.deepcopy(spec))
        if origin:
            self.origins[name] = origin
        return name

    def picked_at(self, place: Origin) -> str | None:
        """The field that reads this spot, unless it has been turned to another of its readings."""
        for name, origin in self.origins.items():
            is_turned = origin.ways and origin.ways[origin.chosen].text != origin.ways[0].text
            if origin[:2] == place[:2] and not is_turned:
                return name
        return None

    def move_origins(self, version: int, later: int) -> None:
        for name, origin in self.origins.items():
            if origin.version == version:
                self.origins[name] = origin._replace(version=later)

    def name_of(self, page: int, locators: list[Json]) -> str | None:
        """The field that has one of these locators already."""
        fields = self.profile.fields(page).items()
        return next((name for name, it in fields if locator_of(as_dict(it)) in locators), None)

    def choose(self, name: str, number: int) -> None:
        """Another way to the same text keeps what the user has made of the field."""
        origin = self.origins[name]
        old, new = origin.ways[origin.chosen], origin.ways[number]
        spec = as_dict(self.profile.fields()[name])
        kept = {k: v for k, v in spec.items() if k not in locator_of(spec) and k not in old.locator}
        shaping = kept if new.text == old.text else new.shaping
        self.profile.set_field(name, copy.deepcopy(new.locator | shaping))
        self.origins[name] = origin._replace(chosen=number)


def locator_of(spec: Json) -> Json:
    return {key: it for key, it in spec.items() if key not in (*SHAPING, "comment", "fields")}
