"""One page or reply that is shown, with its spots."""

import itertools
import re
from functools import cached_property
from typing import Any

from .._errors import UserError
from .._page_stream import Page
from .._parsing import is_read_as_xml
from ..suggest._absent import hints_on_source
from ..suggest._survey import Survey
from ._assets import Assets
from ._profile import Json
from ._readings import is_label_of
from ._replica import Replica
from ._spots import Spots
from ._tree import Tree

LARGEST_PAGE = 2_000_000  # every click reads it several times

_DOCTYPE = re.compile(
    rb"<!doctype\s+html(?![^>]*(?:3\.2|4\.01? (?:Transitional|Frameset)//EN\">))", re.I
)
_VERSIONS = itertools.count(1)


class Sheet:
    def __init__(self, title: str, request: Json, page: Page, problem: str = "") -> None:
        """`request` fetches it, as one of a profile's `pages`. `problem` says why it is empty."""
        self.title = title
        self.request = request
        self.page = page
        self.problem = problem
        self.assets = Assets()
        self.version = next(_VERSIONS)  # a spot's number means nothing in another

    @cached_property
    def survey(self) -> Survey:
        if len(self.page.data) > LARGEST_PAGE:
            megabytes = LARGEST_PAGE // 10**6
            raise UserError(f"pick shows pages of up to {megabytes} MB; use suggest for this one")
        return Survey(self.page)

    @property
    def view(self) -> dict[str, Any]:
        return self._drawn[0]

    @property
    def spots(self) -> Spots:
        return self._drawn[1]

    def meant_by(self, number: int) -> int:
        """A click on a label means the value beside it."""
        spots = self.spots
        pair = spots.all[number : number + 2]
        if number not in spots.stand_ins and pair[1:] and is_label_of(self.survey, *pair):
            return number + 1
        return spots.stand_ins.get(number, number)

    @property
    def heading(self) -> str:
        document = self.survey.document
        titles = [document.text_of(node)[:100] for node in document.by_tag["title"][:1]]
        return next(filter(None, titles), "Made with htmlparse pick")

    @property
    def options(self) -> Json:
        """What a profile must say, since the reply may not."""
        document = self.survey.document
        if self.page.script and not document.json:
            return {"script": True}
        is_unsaid = not document.json and bool(document.is_xml) != is_read_as_xml(self.page.data)
        return {"xml": bool(document.is_xml)} if is_unsaid else {}

    @cached_property
    def notes(self) -> list[str]:
        document = self.survey.document
        notes = [self.problem, *hints_on_source(self.survey)]
        if not document.data.strip() and not self.problem:
            notes.append("The page is empty.")
        if document.damage:
            notes.append(f"Not all of it could be decoded: {document.damage}.")
        if document.is_too_deep:
            notes.append("The page nests deeper than a board reads, so only its start is shown.")
        if self.view["nodes"] and any(b"document.write" in it for it in self._scripts()):
            notes.append(
                "Scripts write part of this page. If a value is missing, see “Scripts and hidden"
                " values”."
            )
        return list(filter(None, notes))

    def _scripts(self) -> list[bytes]:
        return [self.survey.document.data[slice(*span)] for span in self.survey.scripts.spans]

    @cached_property
    def _drawn(self) -> tuple[dict[str, Any], Spots]:
        document, spots = self.survey.document, Spots()
        is_html = not (document.is_xml or document.json or self.page.script)
        replica = Replica(self.survey, spots, self.assets)
        view = {
            "version": self.version,
            "title": self.title,
            "quirks": not _DOCTYPE.search(document.data, 0, 4096),
            "nodes": replica.parts() if is_html else None,
            "lacks_styles": replica.lacks_styles,
            "tree": Tree(self.survey, spots).branches(),
        }
        return view, spots
