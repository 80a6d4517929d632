"""Compile fields of which one reads a form as _locators/submission.py does."""

from htmlparse_core._viper import const

from .check import check_field
from .css import parse
from .locators import Rows
from .program import _program

if False:
    from typing import Any

    from htmlparse_core._limits import Limits

    from .program import Program

# Shared constants, written by `make generate` from tools/tables/.
_WANT_SPILL = const(512)  # what does not fit of an attribute's value


def compile_submission(selector: str, others: "dict[str, Any]", limits: "Limits") -> "Program":
    """The form's field is named "form". Raises SpecError."""
    rows = Rows(limits, 1 + len(others), False, int)
    rows.owner += 1
    row = rows.row(check_field("form", {"form": selector}), None)
    row["spill"] = "value"
    rows.uses("_locators.spill")
    rows.uses("_locators.submission")
    selectors, owner = rows.selectors, rows.owner
    selectors.need(owner, _WANT_SPILL)
    selectors.want(owner, ["form"], "action method enctype accept-charset".split())
    selectors.want(owner, ["input", "button"], "formaction formmethod formenctype".split())
    row["button"] = selectors.add(parse("button"), owner)
    row["base"] = selectors.add(parse("base"), owner, ["href"])
    compiled = [row]
    for name in others:
        rows.owner += 1
        compiled.append(rows.row(check_field(name, others[name]), None))
    return _program(compiled, rows)
