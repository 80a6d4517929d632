"""The bounds on what a page may make the parser hold."""

from . import SpecError
from ._modules import load


class Limits:
    """Sizes in bytes, and counts. docs/limits.md says what happens past each."""

    def __init__(
        self,
        chunk: int = 256,
        name: int = 64,
        value: int = 1024,
        capture: "int | None" = None,
        depth: int = 128,
        columns: int = 64,
        results: int = 8192,
    ) -> None:
        self.chunk = _checked("chunk", chunk, 1 << 24)
        self.name = _checked("name", name, 255)
        self.value = _checked("value", value, 1 << 26)
        if capture is None:
            capture = max(4096, 4 * value)  # a value from each kind of source at once
        self.capture = _checked("capture", capture, 1 << 29)
        self.depth = _checked("depth", depth, 16000)
        self.columns = _checked("columns", columns, 1000)
        self.results = _checked("results", results, 1 << 29)

    @staticmethod
    def load(path: str) -> "Limits":
        """The "limits" of a board file."""
        return Limits(**load("htmlparse_core._board_file").read_limits(path))


def _checked(name: str, limit: int, most: int) -> int:
    if type(limit) is not int or not 1 <= limit <= most:
        raise SpecError(f"limits.{name} must be a whole number from 1 to {most}, not {limit!r}")
    return limit
