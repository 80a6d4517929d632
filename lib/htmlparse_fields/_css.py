"""The `css` and `each` locators."""

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from ._capture import value_of
from ._field import Field, claim, fill, read_text
from ._tasks import run

if False:
    from typing import Any

# Shared constants, written by `make generate` from tools/tables/.
_IMPLIED = const(29)  # the element just opened was not in the page


class Css(Field):
    attr: "bytes | None" = None
    await_siblings: "Any"  # for :last-child and :last-of-type
    input_type: "Any"  # for `attr` value
    hides_passwords: bool
    own_element = False  # a sub-field with no locator reads its record's element

    def enter(self, frame: int) -> None:
        super().enter(frame)
        if self.own_element:
            self.selected(0)

    def selected(self, last_mode: int) -> None:
        engine, attr = self.engine, self.attr
        # An element without the attribute is no match, so that `a` with `href` finds links.
        if attr and (engine.words[_IMPLIED] or not attribute(engine, attr)):
            return
        is_secret = attr == b"value" and self.input_type(engine) == b"password"
        match = not (is_secret and self.hides_passwords) and claim(self, not last_mode)
        if not match:
            return
        if is_secret:
            match.secret = True
        if last_mode:
            run(engine, self.await_siblings(self, match, last_mode))
        if self.records and self.records.one_a_match:
            self.records.read_element(self, match)
        elif not attr:
            run(engine, read_text(self, match))
        elif self.pieces:
            fill(self, match, self.pieces.split(self, match, value_of(engine, attr)))
        else:
            fill(self, match, value_of(engine, attr))
