"""The `any` locator: the first of several fields that has a value."""

from htmlparse_core._viper import const

from .. import Failure
from .._engine.field import Field

if False:
    from typing import Any

# Shared constants, written by `make generate` from tools/tables/.
_FOUND = const(1)
_FAILED = const(2)


class FirstOf(Field):
    choices: "list[Field]"

    def reset(self) -> None:
        super().reset()
        for choice in self.choices:
            choice.reset()

    def enter(self, frame: int) -> None:
        for choice in self.choices:
            choice.enter(frame)

    def finish(self) -> None:
        for choice in self.choices:
            if not choice.outcome:
                choice.finish()

    def part_settled(self, part: Field) -> None:
        if self.outcome:
            return
        for choice in self.choices:
            if not choice.outcome:
                return
            if choice.outcome == _FOUND and choice.error and _is_blank(choice.value, choice):
                choice.outcome = _FAILED
            if choice.outcome == _FOUND and choice.records:
                # With no parent, a field's records go to on_row.
                choice.parent = self.parent
                choice.value = choice.records.final(choice)
                choice.parent = self
            if choice.outcome == _FOUND:
                self.size, choice.size = choice.size, 0
                self.value, self.error = choice.value, choice.error
                return self.settle(_FOUND)
        failures: Any = [choice.error for choice in self.choices]
        # A choice that found something says more than one that did not.
        telling = [it for it in failures if it.kind != "not_found"] or failures
        self.fail(Failure(telling[0].kind, "; or ".join(it.sentence for it in failures)))

    def settle(self, outcome: int) -> None:
        """What the other choices hold no longer counts against limits.results."""
        self.outcome = outcome
        for choice in self.choices:
            if not choice.outcome:
                choice.settle(_FAILED)
            self.engine.room += choice.size
            choice.size = 0
        super().settle(outcome)


def _is_blank(value: "Any", field: Field) -> bool:
    """Whether this is a list or record with nothing but what stands in for failed items."""
    if value is None or (type(value) is type(field.default) and value == field.default != []):
        return True
    if type(value) is dict:
        value = list(value.values())
    for item in value if type(value) is list else ():
        if not _is_blank(item, field):
            return False
    return type(value) is list and bool(value)
