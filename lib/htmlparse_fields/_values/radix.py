"""`base`: an int in digits other than the decimal ones."""

from .digits import finish, respell
from .text import refuse

if False:
    from .numbers import Options

_DIGITS = b"0123456789abcdefghijklmnopqrstuvwxyz"


def read_in_base(text: str, options: "Options") -> object:
    base = options[6]
    words = respell(text).lower().split()
    # Letters are digits here, so "bad link" and "N/A" must not pass for text around a number.
    numbers = [word for word in words if _has_digit(word) or not word.strip(b"-" + _DIGITS[:base])]
    if len(numbers) == 1 and (len(words) == 1 or _has_digit(numbers[0])):
        word = numbers[0]
        sign = -1 if word.startswith(b"-") else 1
        if word[:1] in b"+-":
            word = word[1:]
        if (word[:2], base) in ((b"0x", 16), (b"0o", 8), (b"0b", 2)):
            word = word[2:]
        if 0 < len(word) <= 400 and not word.strip(_DIGITS[:base]):
            return finish(text, sign * int(word, base), 0, int, options)
    refuse("base", text, base)


def _has_digit(word: bytes) -> bool:
    return any(0x30 <= byte <= 0x39 for byte in word)
