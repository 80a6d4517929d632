"""What the user can do. Each method changes the work, and gives a sentence that says so."""

import copy
from typing import NamedTuple

from gateway.build import DeviceError

from .._boards import load_board
from .._errors import UserError
from .._project import BOARDS, PROFILES, names_in
from .._settings import without_comments
from ..suggest._fit import fit, listed
from ..suggest._offer import unused
from . import _edits
from ._actions import Offered, actions_of, is_button
from ._device import Device, explained
from ._file import ProfileFile, read_profile
from ._profile import Json, Profile
from ._rows import fields_of
from ._sheet import Sheet
from ._source import Source
from ._spots import Input, OneValue, Rows
from ._ways import ways_to
from ._work import Origin, Work, locator_of


class Offer(NamedTuple):
    """The actions that the last click offers."""

    choices: list[Offered]
    state: str | None  # the field that reads the control


class Workbench:
    def __init__(self, source: Source, file: ProfileFile, board: str) -> None:
        self.source = source
        self.file = file
        self.board, self._board_given = load_board(board), board  # which may be a file
        self.boards = {it: it for it in names_in(BOARDS) if it != "unix"} | {self.board.name: board}
        self.work = Work(file.keys)
        self.current: Json | None = None  # the card that was last added or asked for
        self.offer: Offer | None = None
        self._first_actions = set(self.profile.actions)
        source.open(self.profile)

    @property
    def profile(self) -> Profile:
        return self.work.profile

    @property
    def sheet(self) -> Sheet:
        return self.source.sheets[self.source.shown]

    @property
    def is_unsaved(self) -> bool:
        return self.profile.keys != self.file.keys and bool(self.profile.fields())

    @property
    def added_actions(self) -> list[str]:
        return [name for name in self.profile.actions if name not in self._first_actions]

    def pick(self, spot: int, version: int) -> str:
        sheet = self.sheet
        if version != sheet.version or not 0 <= spot < len(sheet.spots.all):
            raise UserError("The page has been read again since: reload this window.")
        number = sheet.meant_by(spot)
        place, origin = sheet.spots.all[number], Origin(sheet.version, number)
        self.offer = None
        if isinstance(place, Input):
            return self._pick_control(place, origin)
        if isinstance(place, Rows):
            return self._pick_rows(place, origin)
        return self._pick_value(place, origin)

    def draft(self) -> str:
        drafted = self.source.draft(self.sheet)
        if not drafted.profile["fields"]:
            raise UserError("This page has no value with a name to go by: click those you want.")
        fitted = fit(drafted.profile, drafted.values, self._board_given)
        fields = fitted.profile["fields"].items()
        said = self._add([(name, without_comments(it)) for name, it in fields], None)
        if drafted.secrets:
            said += f" Left out, as they may be secrets: {listed(drafted.secrets)}."
        if left_out := drafted.left_out + fitted.crowding + fitted.dropped:
            said += f" Left out, for lack of room: {listed(left_out)}."
        if not fitted.fits:
            said += f" That takes more heap than {fitted.board} has. {fitted.summary}"
        return said

    def start_from_ready(self, name: str) -> str:
        if name not in self.source.ready or self.profile.fields():
            raise UserError("A ready profile can only be the start of an empty one.")
        self.profile.keys = read_profile(PROFILES / f"{name}.json")
        self._first_actions = set(self.profile.actions)
        self.source.open(self.profile)
        return f"This is now a copy of {name}."

    def accept(self, number: int) -> str:
        """Add one of the actions that are on offer."""
        if not self.offer or not 0 <= number < len(self.offer.choices):
            raise UserError("That action is no longer on offer: click its control again.")
        chosen, state = self.offer.choices[number], self.offer.state
        name, action = (
            unused(state or chosen.name, self.profile.actions),
            copy.deepcopy(chosen.action),
        )
        action |= {"state": state} if state in self.profile.fields() else {}
        self.profile.keys["actions"] = self.profile.actions | {name: action}
        self.offer, self.current = None, {"kind": "action", "name": name}
        return f"Added the action {name}. Nothing was sent to the device."

    def edit(self, kind: str, name: str, key: str, value: str, column: str = "") -> str:
        self._check(kind, name, column)
        if kind == "action":
            name = _edits.edit_action(self.profile, name, key, value)
        elif column:
            _edits.edit_column(self.profile, name, column, key, value)
        else:
            old, name = name, _edits.edit_field(self.profile, name, key, value)
            if old in self.work.origins:
                self.work.origins[name] = self.work.origins.pop(old)
            if self.offer and self.offer.state == old:
                self.offer = self.offer._replace(state=name)
        self.current = {"kind": kind, "name": name}
        return ""

    def remove(self, kind: str, name: str, column: str = "") -> str:
        self._check(kind, name, column)
        if kind == "action":
            del self.profile.actions[name]
        elif column:
            _edits.remove_column(self.profile, name, column)
        else:
            self.profile.remove_field(name)
            self.work.origins.pop(name, None)
        self.offer = None
        return f"Removed {column or name}."

    def choose(self, name: str, number: int) -> str:
        self._check("field", name)
        if name not in self.work.origins or not 0 <= number < len(self.work.origins[name].ways):
            raise UserError("There is no such alternative.")
        self.work.choose(name, number)
        self.current = {"kind": "field", "name": name}
        return f"{name} is now found another way."

    def show(self, number: int) -> str:
        if not 0 <= number < len(self.source.sheets):
            raise UserError("There is no such page.")
        self.source.shown, self.offer = number, None
        return ""

    def read(self, path: str, user: str = "", password: str = "") -> str:
        if not isinstance(self.source, Device):
            raise UserError("Only a device can be read again.")
        before = list(self.source.sheets)
        auth = [user, password] if user or password else None
        try:
            self.source.read(self.profile, path.strip(), auth)
        except DeviceError as error:
            raise UserError(explained(error, bool(auth or self.source.user))) from error
        for old in before:
            new = self.source.sheet_of(old.request)
            if new and len(new.spots.all) == len(old.spots.all):  # then only its values changed
                self.work.move_origins(old.version, new.version)
        self.offer = None
        return f"Read {self.sheet.title}."

    def set_board(self, name: str) -> str:
        if name not in self.boards:
            raise UserError("There is no such board.")
        self.board, self._board_given = load_board(self.boards[name]), self.boards[name]
        return ""

    def _pick_value(self, place: OneValue, origin: Origin) -> str:
        ways = ways_to(self.sheet.survey, place)
        if self.source.withholds(ways[0].text):
            raise UserError("That is a password or token of the recording, so it is not read.")
        ways = [way for way in ways if not self.source.withholds(way)]
        if not ways:
            raise UserError("No field can read that without naming a secret of the recording.")
        best = ways[0]
        alike = [way.locator for way in ways if way.text == best.text]
        origin = origin._replace(ways=tuple(ways))
        return self._add([(best.name, best.locator | best.shaping)], origin, alike)

    def _pick_rows(self, place: Rows, origin: Origin) -> str:
        found = fields_of(self.sheet.survey, place).items()
        fields = [
            (name, without_comments(it)) for name, it in found if not self.source.withholds(it)
        ]
        if not fields:
            raise UserError("These rows give no records: click the values in them.")
        return self._add(fields, origin)

    def _pick_control(self, place: Input, origin: Origin) -> str:
        control, said, state = place.control, "", None
        if control.kind in ("password", "hidden"):
            return self._pick_value(place, origin)
        if not is_button(control):
            try:
                said = self._pick_value(place, origin)
                state = self.current["name"] if self.current else None
            except UserError as error:
                said = str(error)
        try:
            path = self.source.path_of(self.sheet, self.profile)
            self.offer = Offer(actions_of(self.sheet.survey, control, path), state)
        except UserError as error:
            return f"{said} {error}".strip()
        return f"{said} It also offers an action." if said else "That button offers an action."

    def _add(
        self, fields: list[tuple[str, Json]], origin: Origin | None, alike: list[Json] | None = None
    ) -> str:
        """Leaves out those that are there already, or that are found in a way that is `alike`."""
        page = self.source.page_of(self.sheet, self.profile)
        known = None
        if page is None:
            page = self.source.add_page(self.sheet, self.profile)
        elif origin:
            locators = [locator_of(it) for it in alike or [fields[0][1]]]
            known = self.work.picked_at(origin) or self.work.name_of(page, locators)
        if known and origin:
            self.work.origins.setdefault(known, origin)
            self.current = {"kind": "field", "name": known}
            return f"That is {known} already."
        if "description" not in self.profile.keys and not self.file.keys:
            self.profile.keys = {"description": self.sheet.heading} | self.profile.keys
        names = [self.work.add(page, wish, spec, origin) for wish, spec in fields]
        self.current = {"kind": "field", "name": names[0]}
        return f"Added {names[0]}." if len(names) == 1 else f"Added {len(names)} fields."

    def _check(self, kind: str, name: str, column: str = "") -> None:
        spec = (self.profile.actions if kind == "action" else self.profile.fields()).get(name)
        if spec is None or column and column not in _edits.as_dict(spec).get("fields", ()):
            raise UserError(f"There is no {column or name} any more: reload this window.")
