"""The profile's file, which is the only one that pick writes."""

import copy
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from gateway.config import check_device

from .._errors import UserError, file_error
from .._output import open_output
from .._project import PROFILES, names_in
from .._settings import read_json
from .._terminal import to_json
from ..suggest._offer import identifier, unused
from ._profile import Json
from ._refusals import FileChanged

_NAME = re.compile(r"(?! )[^/\\+#\0-\x1f\x7f-\x9f]{1,64}(?<! )")  # as a config takes it
_OTHER_FILES = ("config", "board")
_ONE_TO_A_LINE = ("fields", "actions", "computed", "pages", "login", "logout", "requests")


class ProfileFile:
    def __init__(self, given: str, source: str) -> None:
        """`given` is a path, or the name of a ready profile, which is then saved as a copy."""
        self.path = Path(given if given.endswith(".json") else f"{given}.json")
        if Path(given).is_file() and not given.endswith(".json"):
            raise UserError(f"{given}: the name of a profile's file must end in .json")
        if not _NAME.fullmatch(self.path.stem) or self.path.stem in _OTHER_FILES:
            raise UserError(f"a profile cannot be named {self.path.name}: try my_device.json")
        if not self.path.parent.is_dir():
            raise UserError(f"there is no folder {self.path.parent} to save the profile in")
        if self.path.resolve() == Path(source).resolve():
            raise UserError(f"{given} is also SOURCE; give the profile another name")
        self.folder = self.path.parent.as_posix()
        self._on_disk = self._bytes()
        self.keys: Json = {}  # as they were opened or last saved
        if self._on_disk and self._on_disk.strip():
            self.keys = read_profile(self.path)
        elif given in names_in(PROFILES):
            self.keys = read_profile(PROFILES / self.path.name)

    def save(self, keys: Json, replace: bool) -> None:
        if not replace and self._bytes() not in (self._on_disk, None):
            raise FileChanged(f"Another program has changed {self.path}.")
        with open_output(str(self.path)) as file:
            file.write(laid_out(keys) + "\n")
        self.keys, self._on_disk = copy.deepcopy(keys), self._bytes()

    def _bytes(self) -> bytes | None:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise file_error("read", self.path, error) from error


def new_name(wish: str) -> str:
    """One that is no file's here, and hides no ready profile."""
    taken = [name.lower() for name in (*names_in(Path()), *names_in(PROFILES), *_OTHER_FILES)]
    return unused(identifier(re.sub(r"[^ -~]", "", wish)), taken) + ".json"


def laid_out(value: Any, is_whole: bool = True, indent: str = "") -> str:
    """JSON with one field to a line. `is_whole` gives each member a line, whatever it holds."""
    inner = indent + "  "
    if value and isinstance(value, list) and is_whole:
        ends, lines = "[]", [laid_out(item, False, inner) for item in value]
    elif value and isinstance(value, dict) and (is_whole or value.keys() & _ONE_TO_A_LINE):
        ends = "{}"
        lines = [
            f"{to_json(k)}: {laid_out(v, k in _ONE_TO_A_LINE, inner)}" for k, v in value.items()
        ]
    else:
        return to_json(value)
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{ends[1]}"


def read_profile(path: Path) -> Json:
    keys: Json = read_json(path)
    if isinstance(keys, dict) and "devices" in keys:
        raise UserError(f"{path} is a gateway's config: --profile takes one device's profile")
    # As a device with a field of its own, so that a profile may have none yet.
    entry = {"name": "device", "url": "http://192.0.2.1/", "profile": path.name}
    check_device(
        entry | {"fields": {"htmlparse pick": "title"}},
        path.parent.as_posix(),
        [PROFILES.as_posix()],
        str(path),
    )
    with suppress(ValueError):  # of a slip that read_json has mended
        keys = json.loads(path.read_bytes(), object_pairs_hook=_with_all_comments)
    return keys


def _with_all_comments(pairs: list[tuple[str, Any]]) -> Json:
    """The gateway lets "comment" repeat, and json would keep only the last."""
    comments = [value for key, value in pairs if key == "comment"]
    return dict(pairs) | ({"comment": comments} if comments[1:] else {})
