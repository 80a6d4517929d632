"""Tell where a body ends. No I/O: a page reads the bytes, and shows them to `accept`."""

from ._base import cut_short

if False:
    from ._base import Buffer


class Body:
    """A body of a stated length, or one that runs until the device closes the connection."""

    device: str  # its name in messages
    wanted = 0  # the most to read next: 0 at the end, negative for any number

    def accept(self, buffer: "Buffer", count: int) -> int:
        """Take `count` bytes, or 0 for the connection's close. Give how many are content."""
        if self.wanted > 0:
            if not count:
                raise cut_short(self.device)
            self.wanted -= count
        elif not count:
            self.wanted = 0
        return count
