"""The type seconds."""

from htmlparse_core._viper import const

from .exact import finish
from .text import refuse
from .written import read_digits, respell

if False:
    from collections.abc import Iterable

    from .plain import Options

_MINUTE = const(60_000)
_HOUR = const(3_600_000)
_DAY = const(86_400_000)
# Milliseconds in each unit. Months and years have no fixed length, and fail.
_UNITS = (
    (1, b" ms msec milliseconds "),
    (1000, b" s sec secs second seconds sek sekunde sekunden "),
    (_MINUTE, b" m min mins minute minutes minuten "),
    (_HOUR, b" h hr hrs hour hours std stunde stunden "),
    (_DAY, b" d day days tag tage tagen "),
    (7 * _DAY, b" w wk wks week weeks woche wochen "),
    (-1, b" y yr yrs year years month months "),
)


def read_seconds(text: str, options: "Options") -> object:
    """An int, or a float where a fraction of a second is shown."""
    total = places = 0
    last = 8 * _DAY
    for written, unit in _amounts(text, options[6]):
        if not 0 < unit < last:
            refuse("seconds", text)
        last = unit
        digits, more = read_digits(text, written, options)
        total = total * 10**more + digits * unit * 10**places
        places += more
    if places > 20 or total > 10**30:
        refuse("range", text)
    number = finish(text, total, -3 - places, str, options)
    whole, _, fraction = number.partition(".")
    return options[0](number.rstrip("0")) if fraction.strip("0") else int(whole)


def _amounts(text: str, clock: "str | None") -> "Iterable[tuple[bytes, int]]":
    """Each number as written, with its unit."""
    numbers = []
    units = []
    order = ""
    for word in _words(text):
        unit = sum(size for size, names in _UNITS if b" " + word + b" " in names)
        if unit:
            units.append(unit)
            order += "u"
        elif word[:1].isdigit():
            numbers.append(word)
            order += "n"
        elif order and word not in (b"and", b"und", b"ago") or min(word) < 0x41:
            refuse("seconds", text)  # Other words may only lead, as a label does.
    if not numbers:
        refuse("empty", text)
    parts = numbers.pop().split(b":")
    if order == "n" or len(parts) > 1 and order[-1] == "n":
        # With no unit, h:mm and m:ss look alike, unless days come first.
        if len(parts) == 2 and not clock and units[-1:] != [_DAY]:
            refuse("clock", text)
        pair = _MINUTE if clock == "m:ss" else _HOUR
        units.append({1: 1000, 2: pair, 3: _HOUR}.get(len(parts), _DAY))
        order += "u"
    numbers.append(parts[0])
    if order not in ("nu" * len(numbers), "un" * len(numbers)):
        refuse("seconds", text)
    for part in parts[1:]:
        limit = {_DAY: 24, _HOUR: 60, _MINUTE: 60}.get(units[-1], 0)
        whole = part.replace(b",", b".").split(b".")[0]
        if (
            not (numbers[-1].isdigit() and whole.isdigit() and len(whole) < 3)
            or int(whole) >= limit
        ):
            refuse("seconds", text)
        numbers.append(part)
        units.append(units[-1] // limit)
    return zip(numbers, units)


def _words(text: str) -> "list[bytes]":
    """The runs of letters, and what lies between them less its punctuation."""
    spaced = bytearray()
    in_word = False
    for byte in respell(text).lower().replace(b"(s)", b""):
        if in_word != (0x61 <= byte <= 0x7A):
            in_word = not in_word
            spaced.append(0x20)
            if byte in b".,":  # As in "2 min., 5 sec."
                continue
        spaced.append(byte)
    words = (word.strip(b":;()").rstrip(b".,") for word in bytes(spaced).split())
    return [word for word in words if word]
