"""Which ready profiles read a page or a recording."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gateway._config.entities import for_library
from htmlparse_mp import Extractor, LimitError, SpecError

from .._page_stream import Page
from .._project import PROFILES, names_in
from .._terminal import warn
from ..har import Recording
from ..har.replay import Replay
from ._candidate import Field
from ._selectors import HTML_TAGS

_FEWEST_VALUES = 3
_SHARE_READ = 0.75
_LARGEST_PAGE = 1_000_000
_MOST_REPLIES = 60
_MODEL = r"\b[A-Z]+\d{3,}[A-Za-z\d]*"  # CM600, SG108PE
_LOGIN = re.compile("log[io]n", re.IGNORECASE)
_OF_A_UNIT = ("unit", "device_class", "state_class")
_NAMES = ("label", "column", "table", "input", "js", "json", "path", "css", "each", "after")


def ready_profiles(source: Page | Recording) -> list[str]:
    """Their names, the likeliest first."""
    counts, profiles = {}, {}
    for name in names_in(PROFILES):
        profile = json.loads((PROFILES / f"{name}.json").read_text(encoding="utf-8"))
        profiles[name] = profile
        pages = [page for page in profile.get("pages", [profile]) if _published(page)]
        if isinstance(source, Page):
            telling = (page for page in pages if not all(map(_fits_any, _published(page).values())))
            counts[name] = max((_count(profile, [(page, source)]) for page in telling), default=0)
        else:
            counts[name] = _count_in(source, profile, pages)
    least = max(1, *(count // 2 for count in counts.values()))
    readers = [name for name in counts if counts[name] >= least]
    return sorted(readers, key=lambda it: (*_signs(source, profiles[it]), counts[it]), reverse=True)


def announce(names: list[str], what: str) -> None:
    if names:
        others = f" Also possible: {', '.join(names[1:])}." if names[1:] else ""
        use = f'give the device "profile": "{names[0]}"'
        warn(f"The ready profile {names[0]} reads this {what}: {use}.{others}")


def lend_units(names: list[str], fields: dict[str, Field]) -> None:
    """Where the page gives a number no unit, the ready profile that reads the same may know it."""
    if not names:
        return
    profile = json.loads((PROFILES / f"{names[0]}.json").read_text(encoding="utf-8"))
    if "hook" in profile:
        return  # its units may be those of what the hook makes of the numbers
    pages = profile.get("pages", [profile])
    known = [it for page in pages for it in page.get("fields", {}).values() if _is_number(it)]
    for field in filter(_is_number, fields.values()):
        same = [it.get("publish") or {} for it in known if _reading(it) == _reading(field)]
        if len(same) == 1 and "unit" in same[0] and "unit" not in field.get("publish", {}):
            field["publish"] = {key: same[0][key] for key in _OF_A_UNIT if key in same[0]}


def _is_number(field: Field | str) -> bool:
    return isinstance(field, dict) and field.get("type") in ("int", "float", "exact")


def _reading(field: Field) -> Field:
    """The keys that decide which number it gives."""
    return {k: v for k, v in field.items() if k not in ("type", "default", "publish", "comment")}


def _signs(source: Page | Recording, profile: Field) -> tuple[bool, bool]:
    """What tells siblings that read the same page apart: a model's name, and the login."""
    models = re.findall(_MODEL, profile["description"].partition(". ")[0])
    pages = [source] if isinstance(source, Page) else _pages_of(source)
    words = {word for page in pages for word in re.findall(_MODEL.encode(), page.data)}
    is_named = any(model.encode() in words for model in models)
    if isinstance(source, Page):
        return is_named, False
    return is_named, ("login" in profile) == any(_LOGIN.search(it.url) for it in source.own)


def _pages_of(recording: Recording) -> list[Page]:
    return [reply.page() for reply in recording.replies()[:_MOST_REPLIES]]


def _count_in(recording: Recording, profile: Field, pages: list[Field]) -> int:
    if len(pages) == 1 and "path" not in pages[0]:  # it reads whatever `url` the user gives
        replies = recording.replies()[:_MOST_REPLIES]
        return max((_count(profile, [(pages[0], it.page())]) for it in replies), default=0)
    return _count(profile, list(_recorded(pages, recording)))


def _recorded(pages: list[Field], recording: Recording) -> Iterator[tuple[Field, Page]]:
    replay = Replay(recording)
    for page in pages:
        if (found := replay.find_for(page)) and found.is_readable:
            yield page, found.page()


def _published(page: Field) -> dict[str, Field]:
    fields = page.get("fields", {}).items()
    return {
        name: for_library(field, name)
        for name, field in fields
        if not name.startswith("_") and not (isinstance(field, dict) and "header" in field)
    }


def _count(profile: Field, replies: list[tuple[Field, Page]]) -> int:
    """How many values it reads; 0 if that may be chance, or if much of it fails."""
    failed, values = 0, []
    for request, page in replies:
        fields = _published(request)
        found = _read(fields, profile | request, page)
        for name, field in fields.items():
            results = list(_results(field, found.get(name)))
            if not results and not _is_optional(field):
                failed += 1
            values += results
    read = [value for value in values if value is not None]
    has_numbers = any(isinstance(value, int | float) for value in read)
    fields_read = sum(len(_published(request)) for request, _ in replies) - failed
    is_enough = len(read) >= max(_FEWEST_VALUES, _SHARE_READ * len(values))
    is_most = fields_read >= _SHARE_READ * (fields_read + failed)
    return len(read) if is_enough and is_most and has_numbers else 0


def _read(fields: dict[str, Field], options: Field, page: Page) -> dict[str, Any]:
    """Parsing is slow here, so the page must first have the words that the fields go by."""
    source = page.data.lower() if len(page.data) <= _LARGEST_PAGE else b""
    possible = [field for field in fields.values() if _may_be_in(source, field)]
    needed = [field for field in fields.values() if not _is_optional(field)]
    if not possible or len(possible) < _SHARE_READ * len(needed):
        return {}
    with suppress(LimitError, SpecError):
        extractor = Extractor(
            fields,
            charset=options.get("charset", page.charset),
            script=options.get("script", page.script),
            xml=options.get("xml", page.xml),
        )
        found: dict[str, Any] = extractor.read(page.data)
        return found
    return {}


def _may_be_in(source: bytes, field: Field | str) -> bool:
    if isinstance(field, str):
        field = {"css": field}
    if "any" in field:
        return any(_may_be_in(source, choice) for choice in field["any"])
    for key in _NAMES:
        text = field.get(key, "")
        if key in ("css", "each"):  # only its ids and classes need be written in the page
            text = "" if re.search("[,:[]", text) else " ".join(re.findall(r"[#.][\w-]+", text))
        if not all(word.encode() in source for word in re.findall("[a-z]{3,}", text.lower())):
            return False
    return True


def _fits_any(field: Field | str) -> bool:
    """Whether it goes by tags alone, as `tr + tr` does. Only its path then tells its device."""
    if isinstance(field, str):
        field = {"css": field}
    if field.keys() & {*_NAMES, "between", "within", "section", "any"} - {"css", "each"}:
        return False
    selector = re.sub(r":[\w-]+(?:\(.*?\))?", "", field.get("css", "") + field.get("each", ""))
    is_plain = all(word in HTML_TAGS for word in re.findall(r"[^\s>+~,]+", selector))
    return is_plain and all(map(_fits_any, field.get("fields", {}).values()))


def _is_optional(field: Field | str) -> bool:
    return isinstance(field, dict) and "default" in field


def _results(field: Field | str, value: Any) -> Iterator[Any]:
    """Each value in it, with None for one that failed. A default says nothing either way."""
    if value is None or isinstance(field, dict) and value == field.get("default"):
        return
    if not isinstance(field, dict) or "fields" not in field:
        for item in value if isinstance(value, list) else [value]:
            yield from item if isinstance(item, list) else [item]
        return
    for record in value.values() if isinstance(value, dict) else value:
        for name, part in field["fields"].items():
            inner = list(_results(part, (record or {}).get(name)))
            yield from inner or ([] if _is_optional(part) else [None])
