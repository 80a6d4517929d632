"""What a page's fields give, read by the library as the gateway reads them."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from gateway._config.entities import Entities, for_library
from gateway.config import ConfigError
from gateway.hooks import Number
from htmlparse_mp import Extractor, LimitError, Limits, SpecError

from .._outcome import _CURE_IN_PYTHON
from .._page_stream import Page
from ._edits import as_dict
from ._profile import Json, Profile

_CURE = r"take fewer rows or columns, or raise limits.\2 in the board's file"


class Values(NamedTuple):
    found: Json
    errors: dict[str, str]
    defaulted: frozenset[str] = frozenset()  # their errors are no fault, as of a null at night


def read(page: Page, fields: Json, options: Json, limits: Limits) -> Values:
    """A field that is wrongly written has that as its error, and the others are read."""
    errors = {name: mistake for name in fields if (mistake := mistake_in(name, fields[name]))}
    runnable = {
        name: for_library(it, name)
        for name, it in fields.items()
        if name not in errors and not is_in_a_header(it)
    }
    options = {"charset": page.charset, "script": page.script, "xml": page.xml} | options
    if options["xml"] and options["script"]:
        options["script"] = False
    if not runnable:
        return Values({}, errors)
    values = _read(page, json.dumps([runnable, options, vars(limits)]))
    return values._replace(errors=errors | values.errors)


def count_read(page: Page, profile: Profile, number: int) -> int:
    """How many of the fields of that request find a value on this page."""
    values = read(page, profile.fields(number), profile.options(number), Limits())
    return len(values.found.keys() - values.errors.keys())


def mistake_in(name: str, spec: Any) -> str | None:
    """One in a header's field is found when the whole profile is checked."""
    return None if is_in_a_header(spec) else _mistake_in(name, json.dumps(spec))


def is_in_a_header(spec: Any) -> bool:
    return "header" in as_dict(spec)


@lru_cache(maxsize=1024)
def _mistake_in(name: str, written: str) -> str | None:
    spec = json.loads(written)
    try:
        Entities().add_field(name, spec, name)
        Extractor({name: for_library(spec, name)})
    except (ConfigError, SpecError) as error:
        return _without_name(name, str(error))
    return None


@lru_cache(maxsize=64)  # most edits change nothing that the library sees
def _read(page: Page, written: str) -> Values:
    fields, options, limits = json.loads(written)
    kinds: dict[str, str] = {}
    try:
        extractor = Extractor(
            fields, Limits(**limits), parse_float=Number, passwords=False, **options
        )
        found, errors = extractor.read(page.data), dict(extractor.errors)
        kinds = extractor.error_kinds
    except SpecError as error:
        found, errors = {}, dict.fromkeys(fields, str(error))
    except LimitError as error:
        found = error.values or {}
        errors = {name: str(error) for name in fields if found.get(name) is None}
    sentences = {n: _without_name(n, _CURE_IN_PYTHON.sub(_CURE, it)) for n, it in errors.items()}
    defaulted = (
        n for n, kind in kinds.items() if kind != "limit" and "default" in as_dict(fields[n])
    )
    return Values(found, sentences, frozenset(defaulted))


def _without_name(name: str, sentence: str) -> str:
    return sentence.removeprefix(f"{name}: ").removeprefix(f"{name}, ")
