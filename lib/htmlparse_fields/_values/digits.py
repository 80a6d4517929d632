"""Any number that is not written plainly. Until the last step it is exact: digits * 10 ** power."""

import re

from .text import Refusal, plain_size, refuse

if False:
    from collections.abc import Callable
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
# After a number: 5-, 0xFF, 1.5 E3, 1h30, 4k7. Group 1 is the exception, as in 5m3.
_CONTINUED = re.compile(rb"([ckm]?m_?[23]\W)|[.,]?-[^A-Za-z]|[xX][A-Fa-f]| [eE]\d|[.,]*\w*\d")
# In lower case, with # for the one number in the text.
# It follows a placeholder, so is no reading: "-- of 100", "nan(1)".
_AFTER_PLACEHOLDER = re.compile(
    rb"(^|[:=(]) ?(--([^\d.#]|\.[^#])|\?\?)|-[.,]-|\W(nan|inf|infinity|n/a|null|undefined|ovf)\W"
)
# It is part of a unit: kWh/100km, m^3.
_IN_UNIT = re.compile(rb"(wh|\Wl|\Wk?g|mm|\Win|m_?3) ?/ ?# ?[a-z]|[a-z]\^#")
# It is part of the label of a blank: "Fan 2: --".
_IN_LABEL = re.compile(rb"[a-z] #( ?[:=] ($|-|\?|n/a|nan |inf )| ?[:=]-| --+ $)")


def read_scaled(raw: bytes, options: "Options") -> "Any":
    """What plain.read_plain() is to a number with neither `scale` nor `si_unit`."""
    size = plain_size(raw, len(raw), options[1])
    if not size:
        return None
    whole, _, fraction = raw[:size].partition(options[2] or b".")
    try:
        power = options[6]("", raw[size:] + b" ") if options[6] else 0
        return finish("", int(whole + fraction), power - len(fraction), options[0], options)
    except Refusal:
        return None  # read_any() has the text for the message.


def read_any(text: str, options: "Options") -> "Any":
    make, plain_mark, mark, separators, _, _, prefix_power = options
    data = b" " + respell(text) + b" "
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
    if _DOUBTFUL_SIGN.search(before) or _SIGNED_CURRENCY.search(before):
        refuse("sign", text)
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


def _is_no_reading(before: bytes, written: bytes, after: bytes) -> bool:
    # Microsoft's C prints 1.#INF and -1.#IND, rounded as 1.#J or 1.$. A bare 1/min is a unit.
    if written == b"1" and (after[:2] in (b".#", b",#", b".$", b",$") or after == b"/min "):
        return True
    before = before.lower().replace(b"#", b"*") + b"#"
    if _AFTER_PLACEHOLDER.search(before) or b"\xe2\x88\x9e" in before:  # the infinity sign
        return True
    around = before[-8:] + after[:12].lower()
    return bool(not _START.search(after) and (_IN_UNIT.search(around) or _IN_LABEL.search(around)))


def respell(text: str) -> bytes:
    """`text` with single plain spaces, and ASCII for the other characters that matter."""
    data = text.encode()
    if len(data) != len(text):
        data = _in_ascii(text)
    return b" ".join(data.split())


def _in_ascii(text: str) -> bytes:
    """The characters that bear on a number, respelt so that ASCII rules cover them."""
    spelt = bytearray()
    for char in text:
        code = ord(char)
        if code < 0x80:
            pass
        elif char in "−–‐‑‒﹣˗₋➖":
            char = "-"
        elif char in "—―─﹘ˆ":  # No sure minus. The last is from a UTF-8 one read as windows-1252.
            char = "--"
        elif code == 0xA0 or 0x2000 <= code <= 0x200A or code in (0x202F, 0x3000):
            char = " "
        elif char in "µμ":
            char = "u"
        elif char == "’":
            char = "'"
        elif char in "⁰¹²³⁴⁵⁶⁷⁸⁹⁻":  # Part of a word in m³, but a second number in 10³.
            char = "_%d" % "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".find(char)
        elif 0xBC <= code <= 0xBE or 0x2150 <= code <= 0x215F:  # Fractions, such as ½.
            char = " 0/0"
        elif 0xFF00 < code < 0xFF5F:  # Full-width ASCII.
            char = chr(code - 0xFEE0)
        elif code == 0x2126:  # The ohm sign is an omega.
            char = "\u03a9_"
        elif 0xC0 <= code < 0x530 and char not in "×÷":  # A letter: digits after it are no number.
            char += "_"
        spelt += char.encode()
    return bytes(spelt)


def read_digits(text: str, written: bytes, options: "Options") -> "tuple[int, int]":
    """The digits of an unsigned number, and how many of them follow the decimal mark."""
    mark = options[2]
    whole, pointed, fraction = written.partition(mark or b".")
    separator = whole.lstrip(b"0123456789")[:1]
    # A lone comma, as in 21,145, may as well be the decimal mark.
    if separator and separator in options[3] and (mark or pointed or whole.count(b",") != 1):
        groups = whole.split(separator)
        if len(groups[0]) < 4 and groups[0] >= b"1" and set(map(len, groups[1:])) == {3}:
            whole = b"".join(groups)
    digits = whole + fraction
    if not digits.isdigit():
        refuse("split" if b" " in digits else "decimal", text)
    if len(digits) > 400:
        refuse("range", text)
    return int(digits), len(fraction)


def finish(
    text: str, digits: int, power: int, make: "Callable[[str], Any]", options: "Options"
) -> "Any":
    """The value of digits * 10 ** power, scaled."""
    digits *= options[4]
    power += options[5]
    if abs(power) > 400:
        refuse("range", text)
    if power >= 0:
        if make is int:
            return digits * 10**power
        number = str(digits * 10**power)
    else:
        whole, fraction = divmod(abs(digits), 10**-power)
        number = ("-" if digits < 0 else "") + str(whole)
        if make is not int:
            number += "." + str(10**-power + fraction)[1:]
        elif fraction:
            refuse("int", text)
    value = make(number)
    if isinstance(value, float) and value - value:  # Only infinity less itself is not 0.
        refuse("range", text)
    return value
