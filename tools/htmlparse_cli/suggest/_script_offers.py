"""What a page's scripts offer to a draft, less their own plumbing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property, partial

from ._candidate import ID, Field
from ._furniture import is_prose, is_reading
from ._json_offers import JsonOffers
from ._offer import LONGEST_VALUE, Offer, Secrets, identifier, single, typed
from ._quantities import is_quantity
from ._scripts import Literal, with_path
from ._secrets import looks_random
from ._survey import Survey
from ._wording import words_of

_MOST_WEIGHED = 2000
_FEWEST_IN_A_SERIES = 4
_PLUMBING = re.compile(
    r"""\b(?:\w*timer | timeout | interval | refresh | reload | flags? | debug | help | menu\w*
    | tab | side | items? | icons? | img | images? | width | height | colou?rs? | css | style | font
    | lang\w* | locale | url | href | path | page | idx | tmp | msg | ^str | html | btn | button
    | title | caption | browser | ie | xhr | ajax | login\w* | loaded | loading | dirty | selected
    | retry | opts | options | chart\w*)\b""",
    re.VERBOSE,
)
_FOR_THE_BROWSER = re.compile(
    r"""[<>] | ^\.{0,2}/ | ^https?: | ^\#\w+$ | \d(?:px|em)\b
    | \.(?:html?|cgi|asp|php|js|png|gif|jpg)\b""",
    re.VERBOSE,
)
_ASSIGNED = re.compile(rb"(?<![\w$.])([\w$]+) *(?:[-+*]?=(?!=)|\+\+|--)")


def _at_path(root: Field, path: str) -> Field:
    return root if root and path == "$" else with_path(root, path)


def _separator(text: str) -> str | None:
    return next((mark for mark in "|;?," if text.count(mark) > 2 + (mark == ",")), None)


def _is_plumbing(name: str, text: str) -> bool:
    words = words_of(name)
    # Translations are named after what they say: vLocked = "Locked".
    is_phrase = text[:1].isalpha() and words_of(text) in words and len(text) > 2
    is_local = len(name) < 3 and not is_quantity(name) or name in ("i", "e", "v", "p", "u")
    is_for_the_page = _PLUMBING.search(words) and not is_quantity(name)
    return bool(is_phrase or is_local or is_for_the_page or _FOR_THE_BROWSER.search(text))


class ScriptOffers:
    def __init__(self, survey: Survey, secrets: Secrets) -> None:
        self._survey = survey
        self._scripts = survey.scripts
        self._secrets = secrets

    def __iter__(self) -> Iterator[Offer]:
        plain = [it for it in self._scripts.literals if not it.path and it.part is None]
        series: dict[str, list[Literal]] = defaultdict(list)
        for literal in plain[:_MOST_WEIGHED]:
            series[re.sub(r"(?<=\[)\d+\]$", "", literal.name)].append(literal)
        for start, literals in series.items():
            if columns := start.endswith("[") and list(self._series(start, literals)):
                yield from columns
            else:
                yield from (offer for literal in literals for offer in self._variable(literal))
        for root, tree in self._scripts.roots[:_MOST_WEIGHED]:
            locator = self._scripts.root_locator(root)
            if locator.risk < ID and not root.in_block:
                locate, mark = partial(_at_path, locator.field), self._survey.script_decimal_mark
                offers = JsonOffers(locate, self._secrets, mark, self._survey.document.data)
                for offer in offers.of(tree, root.name):
                    if not root.name or self._is_data(offer, root.name):
                        yield offer

    def is_in_a_function(self, offer: Offer) -> bool:
        return offer.field.get("js") in self._only_in_functions

    def _is_data(self, offer: Offer, root_name: str) -> bool:
        shown = offer.shown.removesuffix(", ...")
        is_list = not offer.is_single and "fields" not in offer.field
        if is_list and not offer.field.keys() & {"type", "map"} and not is_reading(shown):
            return bool(re.search(r"\d", shown)) and not _is_plumbing(root_name, shown)
        return not _is_plumbing(f"{root_name} {offer.name}", shown) and not is_prose(shown)

    def _series(self, start: str, literals: list[Literal]) -> Iterator[Offer]:
        """Rows such as `port[0] = "1?20?30"`: a list for each column takes far less heap."""
        data, rows = self._survey.document.data, [literal.text for literal in literals]
        first, separator = literals[0], _separator(rows[0])
        opener = data[data.find(b"]", first.given_at) : first.start + 1]
        if (
            not separator
            or not opener.isascii()
            or not data.count(opener) == len(rows) >= _FEWEST_IN_A_SERIES
        ):
            return
        locator = {"between": [opener.decode(), chr(opener[-1])], "all": True, "split": separator}
        columns = zip(*(row.split(separator) for row in rows), strict=False)
        for part, texts in enumerate(columns):
            name = f"{start[:-1]} column {part + 1}"
            shaping = typed(texts, "", name)
            if "type" in shaping and texts != tuple(map(str, range(1, len(rows) + 1))):
                yield Offer(name, locator | {"part": part} | shaping, ", ".join(texts))

    def _variable(self, literal: Literal) -> Iterator[Offer]:
        name, text = literal.name, literal.text
        best = min(self._scripts.locators(literal), key=lambda way: way.risk, default=None)
        # A name that is given again and again, with nothing to tell by, is a working variable.
        if not best or best.risk >= ID or self._secrets.withholds(name, text):
            return
        if looks_random(name, text):
            self._secrets.names[identifier(name)] = None
            return
        if literal.in_block or _is_plumbing(name, text) or is_prose(text):
            return
        if self._assignments[name] > 1 and not (is_quantity(name) and text.strip("0.")):
            return  # only its first value
        mark = self._survey.script_decimal_mark if self._is_string(literal) else None
        if separator := _separator(text):
            shaping = typed(text.split(separator), "", name, mark)
            yield Offer(name, best.field | {"split": separator} | shaping, text)
        elif len(text) <= LONGEST_VALUE:
            offer = single(name, best.field, text, "", mark)
            if text or "type" in offer.field and self._has_family(name):
                yield offer

    def _has_family(self, name: str) -> bool:
        """Whether an empty variable is named like others that hold values."""
        first = words_of(name).partition(" ")[0]
        return len(first) > 2 and first in self._first_words

    @cached_property
    def _first_words(self) -> set[str]:
        return {words_of(it.name).partition(" ")[0] for it in self._scripts.literals if it.text}

    def _is_string(self, literal: Literal) -> bool:
        return self._survey.document.data[literal.start] in b"'\""

    @cached_property
    def _assignments(self) -> Counter[str]:
        document, scripts = self._survey.document, self._scripts
        found = (it for span in scripts.spans for it in _ASSIGNED.finditer(document.data, *span))
        return Counter(document.decode(it[1]) for it in found if not scripts.is_comment(it.start()))

    @cached_property
    def _only_in_functions(self) -> set[str]:
        literals = self._scripts.literals
        return {it.name for it in literals} - {it.name for it in literals if not it.in_block}
