"""The requests that the page may make, and the types of what each takes."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from .._errors import UserError
from . import _checks
from ._next_steps import next_steps
from ._profile import Json
from ._server import Routes
from ._state import entities, state, vocabulary
from ._workbench import Workbench

_CHANGES: dict[str, tuple[Callable[..., str], str]] = {
    "pick": (Workbench.pick, "spot version"),
    "draft": (Workbench.draft, ""),
    "ready": (Workbench.start_from_ready, "name"),
    "accept": (Workbench.accept, "number"),
    "edit": (Workbench.edit, "kind name key value column"),
    "remove": (Workbench.remove, "kind name column"),
    "choose": (Workbench.choose, "name number"),
    "show": (Workbench.show, "number"),
    "read": (Workbench.read, "path user password"),
    "board": (Workbench.set_board, "name"),
}
_WHOLE_NUMBERS = ("spot", "version", "number")


class Api:
    def __init__(self, bench: Workbench, on_save: Callable[[list[dict[str, str]]], None]) -> None:
        self._bench = bench
        self._on_save = on_save
        self.turn = threading.Lock()  # one request works at a time

    def routes(self) -> Routes:
        bench = self._bench
        routes: dict[tuple[str, str], Callable[[Json], Any]] = {
            ("GET", "state"): lambda _: state(bench),
            ("GET", "view"): lambda _: bench.sheet.view,
            ("GET", "vocabulary"): lambda _: vocabulary(bench),
            ("GET", "fit"): self._fit,
            ("POST", "undo"): self._undo,
            ("POST", "save"): self._save,
            **{("POST", name): partial(self._change, *it) for name, it in _CHANGES.items()},
        }
        return {key: partial(self._in_turn, route) for key, route in routes.items()}

    def _in_turn(self, route: Callable[[Json], Any], body: Json) -> Any:
        with self.turn:
            return route(body)

    def _change(self, method: Callable[..., str], names: str, body: Json) -> Json:
        arguments = [_argument(body, name) for name in names.split()]
        with self._bench.work.changing():
            said = method(self._bench, *arguments)
            now = state(self._bench)  # a change that cannot be shown is not made
        return {"said": said, "state": now | {"can_undo": self._bench.work.can_undo}}

    def _undo(self, _: Json) -> Json:
        self._bench.work.undo()
        self._bench.offer = None
        return {"said": "Undone.", "state": state(self._bench)}

    def _save(self, body: Json) -> Json:
        bench = self._bench
        if not bench.profile.fields():
            raise UserError("There is nothing to save yet: click a value.")
        bench.file.save(bench.profile.keys, body.get("replace") is True)
        now = state(bench)
        if not now["is_valid"]:
            said = "Saved, but the gateway will refuse it until what is marked in red is mended."
            return {"said": said, "state": now}
        steps = next_steps(bench.source, bench.profile, bench.file.path, bench.added_actions)
        self._on_save(steps)
        path = str(bench.file.path.resolve())
        return {"said": "Saved.", "state": now, "next": {"path": path, "steps": steps}}

    def _fit(self, _: Json) -> Json:
        bench = self._bench
        fit = _checks.fit(bench.profile.keys, bench.file.folder, bench.board)
        return fit | {"entities": entities(bench)}


def _argument(body: Json, name: str) -> Any:
    kind = int if name in _WHOLE_NUMBERS else str
    value = body.get(name, "")
    if type(value) is not kind:
        raise UserError(f"{name} is missing or wrong")
    return value
