"""A number as a page writes it: its signs, spaces and marks, in any script."""

from .text import refuse

if False:
    from .plain import Options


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
        elif char in "≤≦⩽≥≧⩾":
            char = "<="  # Either way it is a bound.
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
