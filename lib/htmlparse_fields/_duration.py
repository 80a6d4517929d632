"""The type seconds."""

from ._number import finish, read_digits, respell
from ._shape import refuse

if False:
    from ._number import Options

# Milliseconds in each unit. Months and years have no fixed length, and fail.
_UNITS = (
    (1, b" ms msec millisecond milliseconds "),
    (1000, b" s sec secs second seconds sek sekunde sekunden "),
    (60000, b" m min mins minute minutes minuten "),
    (3600000, b" h hr hrs hour hours std stunde stunden "),
    (86400000, b" d day days tag tage tagen "),
    (604800000, b" w wk wks week weeks woche wochen "),
    (-1, b" y yr yrs year years mo month months "),
)


def read_seconds(text: str, options: "Options") -> object:
    total = places = 0
    last = 1 << 29 << 1
    for written, unit in _amounts(text):
        if not 0 < unit < last:
            refuse("seconds", text)
        last = unit
        digits, more = read_digits(text, written, options[2], options[3])
        total = total * 10**more + digits * unit * 10**places
        places += more
    total *= options[6]
    places += 3
    while places > options[7] and total % 10 == 0:
        total //= 10
        places -= 1
    make = options[0] if places > options[7] else int
    return finish(text, total, -places, make, options[:6] + (1, options[7]))


def _amounts(text: str) -> "list[tuple[bytes, int]]":
    """Each number as written, with its unit."""
    numbers: "list[bytes]" = []
    units = []
    order = ""
    for word in _words(text):
        unit = sum(size for size, names in _UNITS if b" " + word + b" " in names)
        if unit:
            units.append(unit)
            order += "u"
        elif word[:1].isdigit() and not word.strip(b"0123456789.,:'"):
            numbers.append(word)
            order += "n"
        elif order and word not in (b"and", b"und", b"ago") or word.strip(b"-+.,") != word:
            refuse("seconds", text)  # Other words may only lead, as a label does.
    if not numbers:
        refuse("empty", text)
    clock = numbers[-1].split(b":")
    if order == "n" * len(numbers) == "n" or len(clock) > 1 and order.endswith("n"):
        # With no unit, h:mm and m:ss look alike, unless days come first.
        if len(clock) == 2 and units[-1:] != [86400000]:
            refuse("seconds", text)
        units.append(1000 if len(clock) == 1 else 86400000 if len(clock) == 4 else 3600000)
        order += "u"
    if order not in ("nu" * len(numbers), "un" * len(numbers)) or b":" in b"".join(numbers[:-1]):
        refuse("seconds", text)
    numbers[-1] = clock[0]
    for part in clock[1:]:
        limit = {86400000: 24, 3600000: 60, 60000: 60}.get(units[-1], 0)
        whole = part.replace(b",", b".").split(b".")[0]
        if not (
            numbers[-1].isdigit() and whole.isdigit() and len(whole) < 3 and int(whole) < limit
        ):
            refuse("seconds", text)
        numbers.append(part)
        units.append(units[-1] // limit)
    return list(zip(numbers, units))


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
