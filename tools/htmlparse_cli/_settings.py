"""The JSON files that users write, read as the gateway reads them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gateway._files import read_json as _read_as_gateway
from gateway.config import ConfigError
from htmlparse_mp import Extractor, Limits, SpecError

from ._errors import UserError, file_error
from ._project import BOARDS, names_in

_BOARD_KEYS = {"architecture": str, "heap_budget": int, "machine_code_in_heap": bool}


@dataclass(frozen=True)
class Board:
    path: Path
    keys: dict[str, Any]
    limits: Limits


def read_json(path: Path) -> Any:
    try:
        return _read_as_gateway(path.as_posix())
    except ConfigError as error:
        if isinstance(error.__context__, OSError):
            raise file_error("read", path, error.__context__) from error
        raise
    except RecursionError:
        raise UserError(f"{path}: the JSON nests too deeply") from None


def is_field(spec: Any) -> bool:
    try:
        Extractor({"field": spec})
    except SpecError:
        return False
    return True


def without_comments(field: Any) -> Any:
    """A config or a profile may have them, but the library knows no such key."""
    if not isinstance(field, dict):
        return field
    plain = {key: value for key, value in field.items() if key != "comment"}
    if isinstance(plain.get("any"), list):
        plain["any"] = [without_comments(choice) for choice in plain["any"]]
    if isinstance(plain.get("fields"), dict):
        plain["fields"] = {name: without_comments(part) for name, part in plain["fields"].items()}
    return plain


def load_board(name: str) -> Board:
    """By its name, or the path of a board file."""
    path = Path(name) if name.endswith(".json") else BOARDS / f"{name}.json"
    if not name.endswith(".json") and name not in names_in(BOARDS):
        raise UserError(f"there is no board {name}; choose from {', '.join(names_in(BOARDS))}")
    keys = read_json(path)
    for key, kind in {**_BOARD_KEYS, "limits": dict}.items():
        if not isinstance(keys, dict) or not isinstance(keys.get(key), kind):
            raise UserError(f'{path}: "{key}" is missing or wrong; see docs/boards.md')
    return Board(path, keys, make_limits(keys["limits"], f"{path}: "))


def make_limits(given: dict[str, Any], where: str) -> Limits:
    known = vars(Limits())
    for name in given:
        if name not in known:
            raise UserError(f"{where}{name!r} is no limit; the limits are {', '.join(known)}")
    try:
        return Limits(**given)
    except SpecError as error:
        raise UserError(f"{where}{error}") from error
