"""A profile that is being edited. Whatever an edit does not concern stays as it was, in order."""

from collections.abc import Iterator
from typing import Any

from .._errors import UserError

Json = dict[str, Any]

READING_OPTIONS = ("charset", "script", "xml")


class Profile:
    def __init__(self, keys: Json) -> None:
        self.keys = keys

    @property
    def requests(self) -> list[Json]:
        """Its pages. With none, it reads the device's `url`."""
        return self.keys.get("pages") or ([{}] if self.keys.get("fields") else [])

    @property
    def actions(self) -> Json:
        return self.keys.get("actions") or {}

    def fields(self, page: int | None = None) -> Json:
        """Of one of its requests, or of all."""
        return {
            name: spec
            for number, holder in self._holders()
            for name, spec in holder.items()
            if spec is not None and page in (None, number)
        }

    def options(self, page: int) -> Json:
        layers = self.keys, self.requests[page]
        return {key: it[key] for it in layers for key in READING_OPTIONS if key in it}

    def add_page(self, request: Json) -> int:
        """Its number. It counts once it has a field."""
        if not self.requests and request.keys() <= set(READING_OPTIONS):
            self.keys.pop("fields", None)
            self.keys |= request
            return 0
        self.keys["pages"] = [*self.requests, dict(request)]
        return len(self.keys["pages"]) - 1

    def adopt(self, keys: Json) -> None:
        """Take a login and the like where it has none, and the tokens that its own login lacks."""
        steps = self.keys.get("login") or ()
        for own, step in zip(steps, keys.get("login", ()), strict=False):
            if "fields" in step and own.get("path") == step.get("path"):
                own["fields"] = step["fields"] | own.get("fields", {})
        self.keys |= {key: value for key, value in keys.items() if key not in self.keys}

    def add_field(self, page: int, name: str, spec: Json) -> None:
        pages = self.keys.get("pages")
        home = pages[page] if pages and (page or not self.keys.get("fields")) else self.keys
        home["fields"] = (home.get("fields") or {}) | {name: spec}

    def set_field(self, name: str, spec: Any) -> None:
        self._holder(name)[name] = spec

    def rename_field(self, name: str, new: str) -> None:
        if new != name and new in self.fields():
            raise UserError(f"There is a field named {new} already.")
        rename(self._holder(name), name, new)
        self.follow_renaming(name, new)

    def follow_renaming(self, path: str, new: str) -> None:
        """Actions and `computed` name a field, or a value in it."""

        def moved(text: str) -> str:
            return new + text[len(path) :] if f"{text}.".startswith(f"{path}.") else text

        for action in filter(None, self.actions.values()):
            if isinstance(action.get("state"), str):
                action["state"] = moved(action["state"])
        if computed := self.keys.get("computed"):
            self.keys["computed"] = {moved(key): value for key, value in computed.items()}

    def remove_field(self, name: str) -> None:
        """A page that is left with no field goes too, or it would be fetched for nothing."""
        page = next(number for number, holder in self._holders() if name in holder)
        for _, holder in self._holders():
            holder.pop(name, None)
        if self.keys.get("pages") and not self.fields(page):
            del self.keys["pages"][page]

    def _holder(self, name: str) -> Json:
        return [holder for _, holder in self._holders() if name in holder][-1]

    def _holders(self) -> Iterator[tuple[int, Json]]:
        for number, request in enumerate(self.keys.get("pages") or ()):
            yield number, request.get("fields") or {}
        yield 0, self.keys.get("fields") or {}


def rename(members: Json, name: str, new: str) -> None:
    """It keeps its place."""
    if new != name and new in members:
        raise UserError(f"The name {new} is taken.")
    renamed = {new if key == name else key: value for key, value in members.items()}
    members.clear()
    members.update(renamed)
