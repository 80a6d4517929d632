"""The JSON files that users write, read as the gateway reads them."""

from pathlib import Path
from typing import Any

from gateway._config.json_file import read_json as _read_as_gateway
from gateway.config import ConfigError
from htmlparse_mp import Extractor, Limits, SpecError

from ._boards import load_board as load_board
from ._errors import UserError, file_error


def read_json(path: Path) -> Any:
    try:
        return _read_as_gateway(path.as_posix())
    except ConfigError as error:
        if isinstance(error.__context__, OSError):
            raise file_error("read", path, error.__context__) from error
        raise
    except RecursionError:
        raise UserError(f"{path}: the JSON nests too deeply") from None


def check_config_file(path: Path) -> None:
    """Raises the reason, if it cannot be read or is a profile."""
    keys = read_json(path)
    if isinstance(keys, dict) and "devices" not in keys and keys.keys() & {"fields", "pages"}:
        raise UserError(
            f'{path} is a profile: give a config, with a device that has "profile": "{path.stem}"'
            " (docs/gateway.md)"
        )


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


def make_limits(given: dict[str, Any], where: str) -> Limits:
    known = vars(Limits())
    for name in given:
        if name not in known:
            raise UserError(f"{where}{name!r} is no limit; the limits are {', '.join(known)}")
    try:
        return Limits(**given)
    except SpecError as error:
        raise UserError(f"{where}{error}") from error
