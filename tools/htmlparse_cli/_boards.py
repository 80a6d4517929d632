"""A board's file, for every command that needs one. docs/boards.md lists its keys."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ._errors import UserError, file_error
from ._project import BOARDS, names_in

if TYPE_CHECKING:
    from htmlparse_mp import Limits

_Value = TypeVar("_Value")
_ESP32_ARCHITECTURES = ("xtensawin", "rv32imc")
# For copies of the shipped files that have no "safe_heap", by their architecture and budget.
_SAFE_HEAPS = {
    ("xtensawin", 118_784): 112_000,
    ("rv32imc", 118_784): 112_000,
    ("xtensawin", 180_224): 128_000,
    ("armv6m", 180_224): 188_304,
    ("armv7emsp", 393_216): 450_560,
}


@dataclass(frozen=True)
class Board:
    """A key is checked when it is asked for, so a file may lack those that its use does without."""

    path: Path
    keys: dict[str, Any] = field(compare=False)

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def architecture(self) -> str:
        return self._key("architecture", str)

    @property
    def oldest_firmware(self) -> tuple[int, int]:
        version = re.match(r"(\d+)\.(\d+)", str(self.keys.get("oldest_firmware")))
        if not version:
            raise self._wrong("oldest_firmware")
        return int(version[1]), int(version[2])

    @property
    def heap_budget(self) -> int:
        """A config that needs more is refused."""
        return self._key("heap_budget", int)

    @property
    def safe_heap(self) -> int:
        """A config that needs more may starve the network. Never above the budget."""
        return min(self._key("safe_heap", int), self.heap_budget)

    @property
    def heap_grows(self) -> bool:
        """Whether the heap grows into a pool that Wi-Fi, sockets and machine code need too."""
        return self._key("heap_grows", bool)

    @property
    def machine_code_in_heap(self) -> bool:
        return self._key("machine_code_in_heap", bool)

    @property
    def limits(self) -> "Limits":
        # Not above: a build runs none of the library.
        from htmlparse_core._board_file import limits_in
        from htmlparse_mp import Limits, SpecError

        self._key("limits", dict)
        try:
            return Limits(**limits_in(self.keys, str(self.path)))
        except SpecError as error:
            sentence = str(error).removeprefix(f"{self.path}: ")
            raise UserError(f"{self.path}: {sentence}") from error

    def as_installed(self) -> bytes:
        """For /board.json: the file itself, unless keys had to be filled in."""
        content = self.path.read_bytes()
        return content if json.loads(content) == self.keys else json.dumps(self.keys).encode()

    def _key(self, key: str, kind: type[_Value]) -> _Value:
        value = self.keys.get(key)
        if type(value) is not kind:
            raise self._wrong(key)
        return value

    def _wrong(self, key: str) -> UserError:
        return UserError(f'{self.path}: "{key}" is missing or wrong; see docs/boards.md')


def load_board(name: str, folder: Path = BOARDS) -> Board:
    """By its name in `folder`, or by the path of a board file."""
    if not name.endswith(".json") and name not in names_in(folder):
        raise UserError(f"there is no board {name}; choose from {', '.join(names_in(folder))}")
    path = Path(name) if name.endswith(".json") else folder / f"{name}.json"
    keys = _read(path)
    return Board(path, {**_later_keys(keys), **keys})


def _read(path: Path) -> dict[str, Any]:
    try:
        keys = json.loads(path.read_bytes())
    except OSError as error:
        raise file_error("read", path, error) from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is no board file: {error}") from None
    if not isinstance(keys, dict):
        raise UserError(f"{path} is no board file: it must hold one JSON object")
    return keys


def _later_keys(keys: dict[str, Any]) -> dict[str, Any]:
    """For a file that lacks them. A budget that its owner has changed counts as safe."""
    architecture, budget = str(keys.get("architecture")), keys.get("heap_budget")
    is_esp32 = architecture in _ESP32_ARCHITECTURES and not keys.get("machine_code_in_heap")
    safe = _SAFE_HEAPS.get((architecture, budget), budget) if isinstance(budget, int) else None
    return {"safe_heap": safe, "heap_grows": is_esp32}
