"""The actions that a form's control offers. Nothing here sends one."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._errors import UserError
from ..suggest._controls import Control
from ..suggest._document import Node
from ..suggest._offer import identifier
from ..suggest._selectors import quoted
from ..suggest._survey import Survey

Action = dict[str, Any]

_NUMBER = re.compile(r"-?\d+(?:\.(\d+))?")
_FORM_ENDS = re.compile(rb"</form", re.IGNORECASE)
_MOST_BUTTONS = 6


class Offered(NamedTuple):
    text: str  # for the user
    name: str
    action: Action


def actions_of(survey: Survey, control: Control, path: str | None) -> list[Offered]:
    """One for each button that could send the form. Raises UserError to say why there is none.

    `path` is that of the control's page, or None for the device's `url`.
    """
    node, name = control.node, control.node.attrs.get("name", "")
    form = _form_of(survey, node)
    if not form or not (name or is_button(control)):
        raise UserError("No form sends this control, so it offers no action.")
    if {"disabled", "readonly"} & node.attrs.keys():
        raise UserError("The page does not let this control be changed, so it offers no action.")
    request = ({"path": path} if path else {}) | {"form": _selector(survey, form)}
    buttons = [
        it for it in survey.controls.all if _submits(it) and _form_of(survey, it.node) is form
    ]
    if is_button(control):
        return [_button(survey, control, request, buttons)]
    kind = _kind(survey, control)
    # The gateway presses a form's only button. Of several, one may be "Factory reset", so it
    # presses only one that is named to it.
    named = [it for it in buttons if it.node.attrs.get("name")][:_MOST_BUTTONS]
    ways = [(f"presses “{_caption(survey, it)}”", _pressing(it)) for it in named]
    if len(buttons) == 1:
        ways = [(f"presses “{_caption(survey, buttons[0])}”", {})]
    elif not buttons:
        ways = [("sends the form as it is, without what a script may add", {})]
    elif not all(it.node.attrs.get("name") for it in buttons):
        ways.insert(0, ("sends the form, as a button with no name does", {}))
    return [
        Offered(
            f"Add a {kind['type']} action that {words}",
            identifier(name),
            kind | {"requests": [request | {"data": {name: "${value}"} | pressed}]},
        )
        for words, pressed in ways
    ]


def is_button(control: Control) -> bool:
    return control.is_button or control.node.tag == "button"


def _button(survey: Survey, control: Control, request: Action, buttons: list[Control]) -> Offered:
    if not _submits(control):
        raise UserError("This button does not send its form. A script may: see docs/actions.md.")
    if control.node.attrs.get("name"):
        request = request | {"data": _pressing(control)}
    elif "formaction" in control.node.attrs and buttons[1:]:
        raise UserError("This button has no name, so the gateway cannot tell it from the others.")
    caption = _caption(survey, control)
    action = {"type": "button", "requests": [request]}
    return Offered(f"Add a button action that presses “{caption}”", identifier(caption), action)


def _kind(survey: Survey, control: Control) -> Action:
    node = control.node
    if control.kind == "checkbox":
        return {"type": "switch", "values": {"ON": node.attrs.get("value", "on"), "OFF": None}}
    choices = dict(_radios(survey, node)) if control.kind == "radio" else control.choices
    if choices:
        is_told = all(choices.values()) and len(set(choices.values())) == len(choices)
        values = {text if is_told else sent: sent for sent, text in choices.items()}
        return {"type": "select", "values": {text: sent for text, sent in values.items() if text}}
    number = _NUMBER.fullmatch(control.value.strip())
    if control.kind in ("number", "range") or number and control.kind == "text":
        # A range that the page does not give is left for the user: a guess could do harm.
        given = {key: node.attrs.get(key, "") for key in ("min", "max", "step")}
        step = {"step": 10 ** -len(number[1])} if number and number[1] else {}
        limits = {key: as_number(text) for key, text in given.items() if _NUMBER.fullmatch(text)}
        return {"type": "number"} | step | limits
    raise UserError("An action is a button, a switch, a number or a choice, and this is none.")


def as_number(text: str) -> int | float:
    if not _NUMBER.fullmatch(text):
        raise UserError("Write a number, such as 800 or -2.5.")
    return float(text) if "." in text else int(text)


def _radios(survey: Survey, radio: Node) -> Iterator[tuple[str, str]]:
    form = _form_of(survey, radio)
    for node in survey.document.by_tag["input"]:
        if node.attrs.get("name") == radio.attrs["name"] and _form_of(survey, node) is form:
            if node.attrs.get("type", "").lower() == "radio" and "disabled" not in node.attrs:
                yield node.attrs.get("value", "on"), ""


def _submits(control: Control) -> bool:
    default = "submit" if control.node.tag == "button" else "text"
    return control.node.attrs.get("type", default).lower() in ("submit", "image")


def _pressing(button: Control) -> dict[str, str]:
    return {button.node.attrs["name"]: button.value.replace("${", "$${")}


def _caption(survey: Survey, button: Control) -> str:
    attributes = button.node.attrs
    shown = survey.document.text_of(button.node) or button.value or attributes.get("alt")
    return shown or attributes.get("name") or "Submit"


def _form_of(survey: Survey, node: Node) -> Node | None:
    """A form that is written directly in a table holds nothing, yet owns what follows it."""
    document = survey.document
    forms = document.by_tag["form"]
    if "form" in node.attrs:
        return next((it for it in forms if it.attrs.get("id") == node.attrs["form"]), None)
    last = next((it for it in reversed(forms) if it.start < node.start), None)
    is_open = last and not _FORM_ENDS.search(document.data, last.inner, node.start)
    return node.closest("form") or (last if is_open else None)


def _selector(survey: Survey, form: Node) -> str:
    if unique := survey.selectors.unique(form):
        return unique
    forms = survey.document.by_tag["form"]
    action = form.attrs.get("action", "").partition("?")[0]  # a query may hold a token
    if action and sum(it.attrs.get("action", "").startswith(action) for it in forms) == 1:
        return f"form[action^={quoted(action)}]"
    return survey.selectors.path(form) if forms[1:] else "form"
