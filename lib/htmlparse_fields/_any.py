"""The `any` locator: the first of several fields that has a value."""

from ._field import Field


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
            choice.finish()

    def part_settled(self, part: Field) -> None:
        if self.settled:
            return
        for choice in self.choices:
            if not choice.settled:
                return
            if not choice.failed:
                self.size = choice.size
                # With no parent, a field's records go to on_row.
                choice.parent = self.parent
                self.value = choice.records.final(choice) if choice.records else choice.value
                choice.parent = self
                self.error = choice.error
                return self.settle(True)
        self.fail("; or ".join(str(choice.error).split("; `")[0] for choice in self.choices))
