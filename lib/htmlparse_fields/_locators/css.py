"""The `css` and `each` locators."""

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from .. import _late as late
from .._engine.capture import value_of
from .._engine.field import Field, claim, drop, fill_whole, read_text
from .._engine.tasks import run

if False:
    from typing import Any

    from .._engine.field import Match

# Shared constants, written by `make generate` from tools/tables/.
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_SELF_CLOSING = const(28)
_IMPLIED = const(29)  # the element just opened was not in the page
_FOREIGN = const(4096)  # in SVG or MathML
_KNOWN_TAGS = const(3195)


class Css(Field):
    await_siblings: "Any"  # for :last-child and :last-of-type
    input_type: "Any"  # for `attr` value
    implied: "Match | None" = None  # in XML, that of the html or body round the root
    own_element = False  # a sub-field with no locator reads its record's element

    def enter(self, frame: int) -> None:
        super().enter(frame)
        if self.own_element:
            self.selected(0)

    def selected(self, last_mode: int) -> None:
        engine, w = self.engine, self.engine.words
        if self.implied and self.implied in self.queue:  # XML may have a <body> of its own.
            drop(self, self.implied)
        if self.attr:
            match = self.claim_attribute(not last_mode)
        else:
            match = claim(self, not last_mode)
        if not match:
            return
        if last_mode:
            run(engine, self.await_siblings(self, match, last_mode))
        if self.attr:
            fill_whole(self, match, value_of(engine, self.attr))
        elif self.records and self.records.one_a_match:
            self.records.read_element(self, match)
        elif self.watches and w[_SELF_CLOSING] and _may_be_xml(engine):
            run(engine, late.contents.read_self_closed(self, match))
        else:
            if engine.is_xml and w[_IMPLIED]:
                self.implied = match
            run(engine, read_text(self, match))

    def claim_attribute(self, sure: bool) -> "Match | None":
        # An element without the attribute is no match, so that `a` with `href` finds links.
        if self.engine.words[_IMPLIED] or not attribute(self.engine, self.attr):
            return None
        if self.attr != b"value" or self.input_type(self.engine) != b"password":
            return claim(self, sure)
        match = None if self.hides_passwords else claim(self, sure)
        if match:
            match.secret = True
        return match


def _may_be_xml(engine: "Any") -> bool:
    """Whether the element just opened is unknown to HTML, and no option says that this is HTML."""
    w = engine.words
    return engine.xml is None and w[_OPENED] < _KNOWN_TAGS and not w[w[_TOP]] & _FOREIGN
