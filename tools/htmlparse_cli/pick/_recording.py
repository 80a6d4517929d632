"""A HAR file as the source: a sheet for each reply that may hold values."""

import argparse
import copy
import re
from pathlib import PurePath

from .._errors import UserError
from .._terminal import to_json
from ..har import read_recording
from ..har._matching import identity
from ..har.plan import Plan, Reading
from ..har.replay import Replay
from ..suggest._draft import Draft
from ..suggest._ready import ready_profiles
from ..suggest._recorded import _draft_of, _is_furniture, _leans_on_a_secret, _page
from ._assets import Assets
from ._profile import Json, Profile
from ._sheet import LARGEST_PAGE, Sheet
from ._source import Source, address_of
from ._values import count_read

_THIS_PAGE = "htmlparse pick"
_NUMBER_ALONE = re.compile(rb"""[>"'^|:] ?-?\d[\d.,]{0,20} ?\w{0,4} ?[<"^|,]""")


class Recorded(Source):
    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__(arguments)
        recording = read_recording(arguments.source)
        self._plan = plan = Plan(recording, arguments.password)
        self._replay = Replay(recording)
        self.title, self.name = PurePath(arguments.source).name, PurePath(arguments.source).stem
        self.url = recording.origin
        self.ready = ready_profiles(recording)
        self._readings: dict[Sheet, Reading] = {}
        assets = [reply for reply in recording.own if not reply.is_text]
        for reading in plan.readings:
            if not reading.may_change and len(reading.exchange.body or b"") <= LARGEST_PAGE:
                page = _page(plan, reading.exchange, arguments.charset)
                sheet = Sheet(reading.title, {}, page)
                sheet.assets = Assets(assets, page.url)
                self._readings[sheet] = reading
        if not self._readings:
            reasons = " ".join(plan.gaps())
            raise UserError(f"{self.title} has no reply that may hold values. {reasons}".strip())
        self.sheets = list(self._readings)
        self.shown = self.sheets.index(max(self.sheets, key=self._promise))
        self._by_identity = {identity(it.exchange): sheet for sheet, it in self._readings.items()}
        self._at_url: Sheet | None = None
        self._found: dict[str, Sheet | None] = {}

    def open(self, profile: Profile) -> None:
        for page, request in enumerate(profile.requests):
            if "path" not in request:  # a recording does not say which address is the device's url
                counts = {it: count_read(it.page, profile, page) for it in self.sheets}
                self._at_url = max(counts, key=counts.__getitem__)
                self.url = self._at_url.page.url
        if first := next(filter(None, map(self.sheet_of, profile.requests)), None):
            self.shown = self.sheets.index(first)

    def sheet_of(self, request: Json) -> Sheet | None:
        if "path" not in request:
            return self._at_url
        address = to_json(address_of(request))
        if address not in self._found:
            found = self._replay.find_for(request)
            self._found[address] = self._by_identity.get(identity(found)) if found else None
        return self._found[address]

    def add_page(self, sheet: Sheet, profile: Profile) -> int:
        """With the login, and the pages whose tokens it needs."""
        reads = {_THIS_PAGE: True} | self.options(sheet)
        needed = self._plan.profile([(self._readings[sheet], reads)])
        pages, notes = needed.pop("pages"), needed.pop("comment")
        self.notes = list(dict.fromkeys([*self.notes, *notes]))
        profile.adopt(needed | ({"comment": notes} if notes else {}))
        for request in pages:
            if request.pop(_THIS_PAGE, False):
                self._found[to_json(address_of(request))] = sheet
            known = [address_of(it) for it in profile.requests]
            if address_of(request) not in known:
                profile.add_page(request)
                continue
            for name, spec in request.get("fields", {}).items():
                if name not in profile.fields():
                    profile.add_field(known.index(address_of(request)), name, spec)
        page = self.page_of(sheet, profile)
        assert page is not None
        return page

    def path_of(self, sheet: Sheet, profile: Profile) -> str | None:
        trial = Profile(copy.deepcopy(profile.keys))
        page = self.page_of(sheet, trial)
        page = self.add_page(sheet, trial) if page is None else page
        return trial.requests[page].get("path")

    def options(self, sheet: Sheet) -> Json:
        reply = self._readings[sheet].exchange
        return ({"charset": reply.charset} if reply.needs_charset else {}) | super().options(sheet)

    def draft(self, sheet: Sheet) -> Draft:
        return _draft_of(self._plan, self._readings[sheet].exchange, self.arguments.charset)

    def withholds(self, anything: object) -> bool:
        return _leans_on_a_secret(anything)

    def _promise(self, sheet: Sheet) -> tuple[bool, int]:
        """The reply to show first is no library of scripts, and is rich in numbers."""
        is_data = not _is_furniture(self._readings[sheet].exchange)
        return is_data, len(_NUMBER_ALONE.findall(sheet.page.data))
