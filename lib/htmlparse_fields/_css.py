"""The `css` and `each` locators."""

from htmlparse_core._viper import const

from ._field import Field

if False:
    from typing import Any

# Shared constants, written by `make generate` from tools/tables/.
_IMPLIED = const(29)  # the element just opened was not in the page


class Css(Field):
    attr: "bytes | None" = None
    await_siblings: "Any"  # for :last-child and :last-of-type
    own_element = False  # a sub-field with no locator reads its record's element

    def enter(self, frame: int) -> None:
        super().enter(frame)
        if self.own_element:
            self.selected(0)

    def selected(self, last_mode: int) -> None:
        if self.attr and not self.shut:
            # An element without the attribute is no match, so that `a` with `href` finds links.
            if self.engine.words[_IMPLIED] or not self.engine.attribute(self.attr):
                return
        match = self.match(1 if last_mode else 0)
        if not match:
            return
        if last_mode:
            self.await_siblings(self, match, last_mode)
        if self.records and self.records.one_a_match:
            self.records.read_element(self, match)
        elif self.attr:
            raw = self.engine.value_of(self.attr)
            self.fill(match, self.pieces.split(self, match, raw) if self.pieces else raw)
        else:
            self.read_text(match, self.fill)
