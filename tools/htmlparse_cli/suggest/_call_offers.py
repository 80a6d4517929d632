"""Readings that a script has only as arguments: `new Optic("2.1", "-19.3")`, `addRow(1, 38.9)`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ._candidate import Field
from ._offer import Offer, Secrets, typed
from ._quantities import is_quantity
from ._survey import Survey

# With a comma or a bracket in a string, the arguments could not be told apart by `split`.
_ARGUMENT = rb"""(?:"[^",()\n]*"|'[^',()\n]*'|-?[\d.]+|true|false|null)"""
_CALL = re.compile(
    rb"(?<![\w$.])(?P<opener>(?:new )?(?P<name>[A-Za-z_]\w*)\()"
    rb"(?P<arguments>\s*%b(?:\s*,\s*%b){2,})\s*\)" % (_ARGUMENT, _ARGUMENT)
)
_FEWEST_NAMELESS_ROWS = 4


def call_offers(survey: Survey, secrets: Secrets) -> Iterator[Offer]:
    data, scripts = survey.document.data, survey.scripts
    calls: dict[bytes, list[re.Match[bytes]]] = defaultdict(list)
    for span in scripts.spans:
        for call in _CALL.finditer(data, *span):
            if call["name"] != b"Array" and not scripts.is_comment(call.start()):
                calls[call["opener"]].append(call)
    for opener, found in calls.items():
        first = found[0]["arguments"][:1]
        # The quote tells a call from the function's definition.
        opener += first if first in b"'\"" else b""
        if data.count(opener) == len(found):
            yield from _columns(survey, secrets, opener.decode(), found)


def _columns(
    survey: Survey, secrets: Secrets, opener: str, calls: list[re.Match[bytes]]
) -> Iterator[Offer]:
    document, function = survey.document, calls[0]["name"].decode()
    rows = [document.decode(call["arguments"]).split(",") for call in calls]
    if len(set(map(len, rows))) > 1:
        return
    columns = [[it.strip().strip("'\"") for it in texts] for texts in zip(*rows, strict=True)]
    definition = re.search(rf"function\s+{function}\s*\(([\w\s,$]*)\)", document.source)
    names = definition[1].replace(",", " ").split() if definition else []
    # Whole numbers with no names are as likely to be a menu's, or a drawing's.
    has_fractions = any(re.fullmatch(r"-?\d+\.\d+\D*", it) for texts in columns for it in texts)
    is_a_table = has_fractions and len(rows) >= _FEWEST_NAMELESS_ROWS
    for part, texts in enumerate(columns):
        name = names[part] if part < len(names) else ""
        if secrets.withholds(name, *texts) or not (is_quantity(name) or is_a_table):
            continue
        shaping = typed(texts, "", name)
        if "type" in shaping and texts != [str(it + 1) for it in range(len(rows))]:
            locator: Field = {"between": [opener, ")"], "split": ",", "part": part}
            locator |= {"all": True} if rows[1:] else {}
            name = name if is_quantity(name) else f"{function} column {part + 1}"
            yield Offer(name, locator | shaping, ", ".join(texts))
