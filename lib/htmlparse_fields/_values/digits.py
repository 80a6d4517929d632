"""Find the one number in a text that is not written plainly."""

import re

from .exact import finish
from .text import refuse
from .written import read_digits, respell

if False:
    from typing import Any

    from .plain import Options

# `re` recurses for each repeat, so patterns that have one see only short texts.
_START = re.compile(rb"[^\w.,]\d|\D[.,]\d")
_EXPONENT = re.compile(rb"[eE][-+]?\d+")
# Before a number: Ch-5, Ch - 5, --5, +/-5, -$5, minus 5; and - € 5, -EUR 5.
_DOUBTFUL_SIGN = re.compile(rb"[\w+/]- ?$|\w - $|-[^\w ]+ ?$|[Mm]inus $")
_SIGNED_CURRENCY = re.compile(
    b"\\W- ?([A-Z]*[$]|\xc2[\xa2\xa3\xa4\xa5]|\xe2\x82.|EUR|USD|GBP|CHF|[A-Z][A-Z]K|PLN|kr) ?$"
)
# Before a number: a reference that was escaped twice, and may be its sign.
_REFERENCE = re.compile(rb"&(minus|[mn]dash|[gl][et]); ?$")
# Before a number, in lower case: <5, >= -40, below 5, (max 40); but not => 5.
_BOUND = re.compile(rb"((<|[^=]>)=?|\W(over|under|above|below|than)|\(m(ax|in)[.:]?) ?[-+]? ?$")
# After a number: 5-, 0xFF, 1.5 E3, 1h30, 4k7. Group 1 is the exception, as in 5m3.
_CONTINUED = re.compile(rb"([ckm]?m_?[23]\W)|[.,]?-[^A-Za-z]|[xX][A-Fa-f]| [eE]\d|[.,]*\w*\d")
# In lower case, with # for the one number in the text.
# It follows a placeholder, so is no reading: "-- of 100", "nan(1)".
_AFTER_PLACEHOLDER = re.compile(
    rb"(^|[:=(]) ?(--([^\d.#]|\.[^#])|\?\?)|-[.,]-|\W(nan|inf|infinity|n/a|null|undefined|ovf)\W"
)
# It belongs to a message: "Error 5", "no data for 5 min".
_IN_MESSAGE = re.compile(rb"^ (err|error|fault|fehler)\.? ?(code )?[-*(]?#")
_IN_ABSENCE = re.compile(rb"\Wno (data|sensor|signal)\W[^:]*$")
# After the number of a name, in lower case: "Fan 2 not found", "Sensor 1: offline".
_MESSAGE_FOLLOWS = re.compile(rb":? ((not?|none|n/a|off|offline|error|fault) |fail|discon|miss)")
# It belongs to what stands round a blank: "of 100", "% (24 h)".
_BESIDE_BLANK = re.compile(b"^ ((%|\xc2\xb0[cf]?) ?(\\(|/ ?|of )|of |/ )#$")
# It belongs to a template that the device did not fill in, or to a reference: %5.1f, ~t(0)~, {0}.
_IN_TEMPLATE = re.compile(rb"%-?#l?[dfiu]\W|[(\[]#[)\]]([~}]|;? ?%>)|\{#\}|&\*#")
# It is part of a unit: kWh/100km, m^3.
_IN_UNIT = re.compile(rb"(wh|\Wl|\Wk?g|mm|\Win|m_?3) ?/ ?# ?[a-z]|[a-z]\^#")
# It is part of the label of a blank: "Fan 2: --".
_IN_LABEL = re.compile(rb"[a-z] #( ?[:=] ($|-|\?|n/a|nan |inf )| ?[:=]-| --+ $)")


def read_any(text: str, options: "Options") -> "Any":
    make, plain_mark, mark, separators, _, _, prefix_power = options
    data = b" " + respell(_less_tags(text) if "<" in text else text) + b" "
    start = _START.search(data) or refuse("empty", text)
    at = data.find(start.group(0)) + 1
    before = data[:at][-12:]
    end = len(data) - len(data[at:].lstrip(b"0123456789.," + separators))
    written = data[at:end].rstrip(b".,' ")
    after = data[at + len(written) :]
    if _is_no_reading(data[:at], written, after):
        refuse("empty", text)
    power = 0
    if exponent := _EXPONENT.match(after[:12]):
        power = int(exponent.group(0)[1:])
        after = after[len(exponent.group(0)) :]
    continued = _CONTINUED.match(after[:12])
    if _START.search(after) or continued and not continued.group(1):
        refuse("split", text)
    if (
        _DOUBTFUL_SIGN.search(before)
        or _SIGNED_CURRENCY.search(before)
        or _REFERENCE.search(before)
    ):
        refuse("sign", text)
    if _BOUND.search(before.lower()):
        refuse("bound", text)
    if written < b"0" and before[-1:] not in b" -+(:=<>~$":
        refuse("sign", text)  # In No.5 the dot may be no decimal mark.
    digits, places = read_digits(text, written, options)
    if plain_mark < 0 and not (mark or power) and places == 3 and 999 < digits < 10**6:
        refuse("int" if digits % 1000 else "decimal", text)  # 1.000 may be a thousand.
    if prefix_power:
        power += prefix_power(text, after)
    if before.rstrip().endswith(b"-"):
        digits = -digits
    return finish(text, digits, power - places, make, options)


def _less_tags(text: str) -> str:
    """A string in JSON, XML or a script may hold markup, whose digits are no number."""
    text, *rest = text.split("<")
    for part in rest:
        tag, ends, after = part.partition(">")
        text += " " + after if ends and tag.lstrip("/")[:1].isalpha() else "<" + part
    return text


def _is_no_reading(before: bytes, written: bytes, after: bytes) -> bool:
    # Microsoft's C prints 1.#INF and -1.#IND, rounded as 1.#J or 1.$. A bare 1/min is a unit.
    if written == b"1" and (after[:2] in (b".#", b",#", b".$", b",$") or after == b"/min "):
        return True
    before = before.lower().replace(b"#", b"*") + b"#"
    if _AFTER_PLACEHOLDER.search(before) or b"\xe2\x88\x9e" in before:  # the infinity sign
        return True
    if _IN_MESSAGE.match(before) or _IN_ABSENCE.search(before[-24:]):
        return True
    if before[-3:-2].isalpha() and written.isdigit() and _MESSAGE_FOLLOWS.match(after[:12].lower()):
        return True
    if _START.search(after):
        return False
    around = before[-8:] + after[:12].lower()
    patterns = _IN_UNIT, _IN_LABEL, _IN_TEMPLATE
    return bool(_BESIDE_BLANK.search(before)) or any(it.search(around) for it in patterns)
