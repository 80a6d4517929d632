"""What the gateway would say of the whole profile, and whether a board holds it."""

import copy
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from gateway._config.actions import compile_actions
from gateway._config.device import compile_device
from gateway.build import Entities
from gateway.config import ConfigError, check_device
from htmlparse_mp import Limits

from .._boards import Board
from .._plan import kb, least_heap
from .._project import PROFILES
from ..heap import without_hardware
from ._profile import Json

_WHERE = "the profile"
_FOR_THE_REST = 256  # bytes, for a config's Wi-Fi settings and longer names


def problem_with(keys: Json, folder: str, action: str | None = None) -> str | None:
    """With the profile apart from its actions, or else with that one action."""
    actions = {action: keys["actions"][action]} if action else {}
    try:
        settings = check_device(_entry(keys | {"actions": actions}), folder, _folders(), _WHERE)
        with without_hardware():
            device = compile_device(settings, Limits(), Entities(), lambda _: 0)
            list(compile_actions(settings, device, Limits(), Entities(), lambda _: 0))
    except ConfigError as error:
        return str(error).removeprefix(_WHERE).removeprefix(f', action "{action}"').lstrip(",: ")
    return None


def fit(keys: Json, folder: str, board: Board) -> dict[str, Any]:
    """As a gateway's only device, with MQTT and all of its actions allowed."""
    needed = _heap_needed(keys, folder, board)
    safe, budget = board.safe_heap, board.heap_budget
    if needed > budget:
        verdict, words = "too_large", f"Needs {kb(needed - budget)} more heap than the board has."
    elif needed > safe:
        verdict, words = "tight", f"Needs {kb(needed - safe)} more heap than is safe for Wi-Fi."
    else:
        verdict, words = "fits", f"Fits, in {kb(needed)} of {kb(safe)} of heap."
    return {"verdict": verdict, "sentence": words, "needed": needed, "safe": safe, "budget": budget}


def _heap_needed(keys: Json, folder: str, board: Board) -> int:
    config = {"wifi": False, "mqtt": {"host": "192.0.2.2"}, "devices": [_entry(keys)]}
    files = check_device(_entry(keys), folder, _folders(), _WHERE)["files"]  # its hook
    with tempfile.TemporaryDirectory() as scratch:
        for name, source in files.items():
            Path(scratch, name).parent.mkdir(exist_ok=True)
            shutil.copy(source, Path(scratch, name))
        path = Path(scratch, "config.json")
        path.write_text(json.dumps(config, ensure_ascii=False), encoding="utf-8")
        return least_heap(path, board) + _FOR_THE_REST


def _entry(keys: Json) -> Json:
    device = {"name": "device", "url": "http://192.0.2.1/", "auth": ["user", "password"]}
    return copy.deepcopy(keys) | device


def _folders() -> list[str]:
    return [PROFILES.as_posix()]
