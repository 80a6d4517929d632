"""Where the pages come from, and which of a profile's requests each of them answers."""

import argparse
from pathlib import PurePath

from .._errors import UserError
from .._page_stream import PageStream
from ..suggest._draft import Draft, draft
from ..suggest._ready import ready_profiles
from ..suggest._wording import MEASURE
from ._leads import loaded_paths
from ._profile import READING_OPTIONS, Json, Profile
from ._sheet import Sheet
from ._values import count_read

_FEW_VALUES = 3
_NO_PART_OF_AN_ADDRESS = ("fields", "comment", *READING_OPTIONS)


class Source:
    title: str  # safe to show
    name: str  # for a new profile
    url: str | None = None  # the device's, with no password
    user: str | None = None  # if it is known to need a login
    folder = "."  # the profile's, where its hook is

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.sheets: list[Sheet] = []
        self.shown = 0
        self.notes: list[str] = []
        self.ready: list[str] = []  # the ready profiles that read it

    def open(self, profile: Profile) -> None:
        """Get the sheets, if that takes a profile."""

    def sheet_of(self, request: Json) -> Sheet | None:
        raise NotImplementedError

    def page_of(self, sheet: Sheet, profile: Profile) -> int | None:
        pages = (n for n, request in enumerate(profile.requests) if self.sheet_of(request) is sheet)
        return next(pages, None)

    def add_page(self, sheet: Sheet, profile: Profile) -> int:
        """Make the profile fetch this sheet."""
        return profile.add_page(sheet.request | self.options(sheet))

    def path_of(self, sheet: Sheet, profile: Profile) -> str | None:
        """Where an action finds its form. None is the device's `url`."""
        return sheet.request.get("path")

    def draft(self, sheet: Sheet) -> Draft:
        return draft(sheet.survey, None)

    def withholds(self, anything: object) -> bool:
        """Whether a field, or its text, leans on something that must not be written out."""
        return False

    def options(self, sheet: Sheet) -> Json:
        charset = self.arguments.charset
        return sheet.options | ({"charset": charset} if charset else {})


class SavedPage(Source):
    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__(arguments)
        is_file = arguments.source != "-"
        self.title = PurePath(arguments.source).name if is_file else "standard input"
        self.name = PurePath(self.title).stem if is_file else "device"
        with PageStream(arguments) as stream:
            page = stream.whole()
        self.sheets = [Sheet(self.title, {}, page)]
        survey = self.sheets[0].survey
        self.ready = ready_profiles(page)
        measures = sum(bool(found["unit"]) for found in MEASURE.finditer(survey.document.text))
        kinds = ("frame", "request") if measures < _FEW_VALUES else ("frame",)
        if paths := loaded_paths(survey, *kinds):
            self.notes.append(
                f"In a browser this page also loads {', '.join(paths[:3])}. For values that are"
                " there, give pick the device's URL, or a recording (a HAR file)."
            )

    def open(self, profile: Profile) -> None:
        """A file does not say which of a profile's pages it is."""
        sheet, pages, given = self.sheets[0], range(len(profile.requests)), self.arguments.page
        if given is not None and given - 1 not in pages:
            raise UserError(f"--page must be from 1 to {len(pages)} for this profile")
        if pages:
            best = max(pages, key=lambda page: count_read(sheet.page, profile, page))
            sheet.request = address_of(profile.requests[given - 1 if given else best])
        if pages[1:] and not given:
            where = sheet.request.get("path", "first page")
            self.notes.append(f"This is taken for the profile's {where}. If not, give --page N.")

    def sheet_of(self, request: Json) -> Sheet | None:
        return self.sheets[0] if address_of(request) == self.sheets[0].request else None


def address_of(request: Json) -> Json:
    """All that tells it from another request."""
    return {key: it for key, it in request.items() if key not in _NO_PART_OF_AN_ADDRESS}
