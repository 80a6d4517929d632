"""Show the suggestions, or why there are none. Each field is one line, to be copied."""

from rich.text import Text

from .._terminal import console, printable, to_json, warn
from ._absent import hints_on_source, loaded, reasons
from ._candidate import Field
from ._cuts import Fit
from ._suggestions import Outcome
from ._survey import Survey

ONLY_ASCII_ON_A_BOARD = "This works here, but a board reads only ASCII from a page in this charset."
_MOST_LOADED = 30


def show(survey: Survey, outcome: Outcome) -> None:
    output = console()
    for number, (place, texts, typed) in enumerate(outcome.suggestions):
        line = survey.document.data.count(b"\n", 0, place.offset) + 1
        before, after = (printable(_one_line(text)) for text in place.context)
        heading = Text.assemble(
            "\n" * (number > 0),
            (printable(f"Line {line}, {place.kind}: "), "dim"),
            before.lstrip(),
            (printable(f"«{outcome.value}»"), "bold"),
            after.rstrip(),
        )
        output.print(heading, soft_wrap=True)
        for candidate in texts:
            output.print(Text(f"  {to_json(candidate.field)}", "cyan"), soft_wrap=True)
        for field, value in typed:
            gives = Text.assemble((f"  {to_json(field)}", "cyan"), f"  gives {to_json(value)}")
            output.print(gives, soft_wrap=True)


def fields_as_json(fields: list[Field]) -> str:
    lines = ",\n".join(f"  {to_json(field)}" for field in fields)
    return f"[\n{lines}\n]" if lines else "[]"


def _one_line(text: str) -> str:
    return " ".join(f".{text}.".split())[1:-1]


def add_notes(survey: Survey, outcome: Outcome) -> None:
    best = outcome.suggestions[0]
    if outcome.unshown > 0:
        warn(f"It is in {outcome.unshown} more place(s): --places N shows more.")
    if best.place.fit == Fit.FRAGMENT:
        warn("It is only part of a longer word or number there. Is that the value that you mean?")
    if not survey.document.board_reads(f"{outcome.value}{best.texts[0]}"):
        warn(ONLY_ASCII_ON_A_BOARD)
    for hint in hints_on_source(survey):
        warn(hint)


def explain_absence(survey: Survey, outcome: Outcome) -> None:
    if outcome.failure:
        warn(f'htmlparse: a board cannot read "{outcome.value[:60]}": {outcome.failure}')
        return
    warn(f'htmlparse: no field reads "{outcome.value[:60]}" from this page.')
    for reason in reasons(survey, outcome.value):
        warn(f"  {reason}")
    list_loaded(survey)


def list_loaded(survey: Survey) -> None:
    others = loaded(survey)
    if others:
        warn("The page also loads these. Try each as SOURCE:")
    for kind, url in others[:_MOST_LOADED]:
        warn(f"  {kind:8} {url}")
    if len(others) > _MOST_LOADED:
        warn(f"  and {len(others) - _MOST_LOADED} more")
