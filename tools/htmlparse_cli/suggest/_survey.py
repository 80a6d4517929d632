"""A page, with all that knows how to locate something in it."""

from functools import cached_property

from .._page_stream import Page
from ._anchors import Anchors
from ._between import Between
from ._controls import Controls
from ._document import Document
from ._labels import Labels
from ._scripts import Scripts
from ._selectors import Selectors
from ._shaping import decimal_mark
from ._tables import Tables
from ._wording import MEASURE
from ._xml import Xml


class Survey:
    def __init__(self, page: Page) -> None:
        self.document = document = Document(page)
        self.tables = Tables(document)
        self.labels = Labels(document, self.tables)
        self.selectors = Selectors(document)
        self.anchors = Anchors(document, self.labels, self.selectors)
        self.controls = Controls(document)
        self.scripts = Scripts(document, self.anchors)
        self.between = Between(document, self.anchors)
        self.xml = Xml(document) if document.is_xml else None

    @cached_property
    def decimal_mark(self) -> str | None:
        """That of the numbers which the page shows, or which its XML holds."""
        document = self.document
        texts = [document.text_of(node) for node in document.nodes if not node.children]
        texts += (control.value for control in self.controls.all if control.kind != "hidden")
        texts += (found[0] for found in MEASURE.finditer(document.text) if found["unit"])
        if self.xml:
            texts += (text for node in document.nodes for text in node.attrs.values())
        roots = document.by_tag["html"]
        return decimal_mark(texts, roots[0].attrs.get("lang", "") if roots else "")

    @cached_property
    def script_decimal_mark(self) -> str | None:
        """That of the strings in its scripts or JSON, where "1,5" may also be a list."""
        texts = [literal.text for literal in self.scripts.literals]
        mark = decimal_mark(text for text in texts if not text.replace(",", "").isdecimal())
        return mark or ("," if "," == self.decimal_mark == decimal_mark(texts) else None)
