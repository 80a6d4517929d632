"""The characters beyond ASCII that bear on a number, respelt so that ASCII rules cover them."""


def respell(text: str) -> bytes:
    spelt = bytearray()
    for char in text:
        code = ord(char)
        if code < 0x80:
            pass
        elif char in "−–‐‑‒﹣":
            char = "-"
        elif char in "—―ˆ":  # No sure minus. The last is part of a UTF-8 one read as windows-1252.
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
