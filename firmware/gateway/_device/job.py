"""A device, when it is due, and what has been said about it."""

if False:
    from typing import Any

    from .._plan import Parts
    from .poll import Device


class Job:
    actions: "int | None" = None  # the part that lists those that are allowed, if any are
    inherited = b""  # fingerprints of retained entities, which a value may yet prove to be ghosts
    hurried = False  # the last poll announced entities

    def __init__(
        self, name: str, device: "Device", interval_ms: int, parts: "Parts", entities: int
    ) -> None:
        self.name = name
        self.device = device
        self.interval_ms = interval_ms
        self.due = 0
        self.reported = self.announced = b""  # fingerprints of what the broker holds
        self.shape = 0  # of the values that were last looked through for new entities
        self.parts = parts
        self._entities = entities

    def entities(self) -> "Any":
        """What `Entities.as_data` gave. It takes no heap until it is asked for."""
        return self.parts[self._entities]

    def outline(self) -> "Any":
        """What ../_config/outline.py made of its fields."""
        return self.parts[self._entities + 1]
