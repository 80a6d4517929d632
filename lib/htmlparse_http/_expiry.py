"""Tell whether a Set-Cookie deletes its cookie, without a clock: boards often have none set."""

from ._base import const

_MONTHS = b"jan feb mar apr may jun jul aug sep oct nov dec"
_A_PAST_YEAR = const(2025)  # stands in for the present when a reply has no Date


def has_expired(attributes: bytes, date: bytes) -> bool:
    """`attributes` follow the cookie's value, in lower case. `date` is the reply's Date."""
    expires = None
    while attributes:
        attribute, _, attributes = attributes.partition(b";")
        name, _, value = attribute.partition(b"=")
        name, value = name.strip(), value.strip()
        if name == b"max-age" and value.lstrip(b"-").isdigit():
            return value.startswith(b"-") or not value.strip(b"0")
        if name == b"expires":
            expires = _moment(value)
    return expires is not None and expires <= (_moment(date.lower()) or (_A_PAST_YEAR,))


def _moment(date: bytes) -> "tuple[int, int, int, bytes] | None":
    """Give the year, month, day and time of a date in any of HTTP's three forms."""
    numbers = []
    month, time = -1, b""
    for word in date[:64].replace(b"-", b" ").replace(b",", b" ").split():
        if b":" in word:
            time = time or word
        elif word.isdigit():
            numbers.append(int(word))
        elif month < 0 and len(word) >= 3:
            month = _MONTHS.find(word[:3])
    if month < 0 or len(numbers) < 2:
        return None
    day, year = numbers[:2]
    if year < 100:
        year += 1900 if year >= 70 else 2000
    return year, month, day, time
