"""What a page's fields give, read by the library as the gateway reads them."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from gateway._config.entities import Entities, for_library
from gateway.config import ConfigError
from gateway.hooks import Number
from htmlparse_mp import Extractor, LimitError, Limits, SpecError

from .._outcome import Outcome
from .._page_stream import Page
from ._profile import Json, Profile


class Values(NamedTuple):
    found: Json
    errors: dict[str, str]


def read(page: Page, fields: Json, options: Json, limits: Limits) -> Values:
    """A field that is wrongly written has that as its error, and the others are read."""
    errors = {name: mistake for name in fields if (mistake := mistake_in(name, fields[name]))}
    runnable = {name: for_library(it, name) for name, it in fields.items() if name not in errors}
    options = {"charset": page.charset, "script": page.script, "xml": page.xml} | options
    if options["xml"] and options["script"]:
        options["script"] = False
    values = _read(page, json.dumps([runnable, options, vars(limits)])) if runnable else ({}, {})
    return Values(values[0], errors | values[1])


def count_read(page: Page, profile: Profile, number: int) -> int:
    """How many of the fields of that request find a value on this page."""
    values = read(page, profile.fields(number), profile.options(number), Limits())
    return len(values.found.keys() - values.errors.keys())


def mistake_in(name: str, spec: Any) -> str | None:
    return _mistake_in(name, json.dumps(spec))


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
    try:
        extractor = Extractor(
            fields, Limits(**limits), parse_float=Number, passwords=False, **options
        )
        found, errors = extractor.read(page.data), dict(extractor.errors)
    except SpecError as error:
        found, errors = {}, dict.fromkeys(fields, str(error))
    except LimitError as error:
        found = error.values or {}
        errors = {name: str(error) for name in fields if found.get(name) is None}
    sentences = Outcome(fields, found, errors).sentences()
    return Values(found, {n: _without_name(n, it) for n, it in zip(errors, sentences, strict=True)})


def _without_name(name: str, sentence: str) -> str:
    return sentence.removeprefix(f"{name}: ").removeprefix(f"{name}, ")
