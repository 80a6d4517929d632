"""A page, with all that knows how to locate something in it."""

from .._page_stream import Page
from ._anchors import Anchors
from ._between import Between
from ._controls import Controls
from ._document import Document
from ._labels import Labels
from ._scripts import Scripts
from ._selectors import Selectors
from ._tables import Tables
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
