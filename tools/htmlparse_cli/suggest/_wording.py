"""Tell the texts that stay as they are from those that are a device's readings."""

import re
import unicodedata
from functools import lru_cache

from ._candidate import DOUBT

NUMBER = r"(?:[-+−–] ?)?(?:\d+(?:[.,']\d+)*|\.\d+)"
UNIT = (
    r"(?:[pnµumckKMGT]?(?:Wh?|VAr?|V|Ah?|Hz|i?B|bps|[Bb]it|b|Pa|bar|Ω|m|g|l|L|s)(?:/\w+|[²³23])?"
    r"|dB\w*|[°º] ?[CF]?|%|[CFKMG]|hPa|inHg|mph|km/h|rpm|RPM|ppm|lux|lx|psi|[Bb]ytes|[Ww]atts?"
    r"|[Vv]olts?|[Aa]mps?|[dh]|(?:sec|second|min|minute|hr|hour|day|week)s?"
    r"|[kM]?(?:var|VAR|VAr)h?|[kM]?VAh|[kKM]?Wp|[kKMG][Bb]ytes?|[kKM][Ss]ym/s(?:ec)?|[℃℉]|[µμu]g/m[³3]"
    r"|m[³3]/h|W/m[²2]|mmHg|ppb|gal|gpm|U/min|% ?(?:RH|rH|rF)|[µμu]S/cm|μ[AVs]"
    r"|deg(?:rees)?\ ?[CF]|R\.P\.M|in/hr?|in(?![\w ])"
    r"|[kKMGT]o|V\ ?(?:[AD]C|[ad]c)|[?\ufffd][CF])"  # from a device that lacks the degree sign
)
MEASURE = re.compile(rf"(?P<number>{NUMBER}) ?(?P<unit>{UNIT})?")

NUMBERED = re.compile(r"[^\W\d]+ ?\d\d?")  # "Port 3", "L1"

_UNIT = re.compile(UNIT)
_STATES = frozenset(
    """on off up down yes no true false ok good bad fair poor excellent high low normal none n/a
    enable enabled disable disabled active inactive idle busy ready running stopped standby sleep
    connected disconnected connecting online offline linked locked unlocked open closed auto manual
    available unavailable unknown failed fault error warning alarm critical success charging
    discharging full half empty operational allowed denied complete completed delivering searching
    heating cooling nominal stable present absent missing healthy degraded waiting pending
    slow fast ein aus an ja nein aktiv inaktiv verbunden getrennt""".split()
)
# Words that go with a state, as in "Link Down", but are no state alone.
_STATE_COMPANIONS = frozenset("not link duplex power is nicht".split())
_COLOURS = frozenset(
    "red green yellow orange amber grey gray danger warn selected positive negative".split()
)
_READING = re.compile(
    r""".*\d:\d\d.* | .*\d+[./-]\d+[./-]\d+.*            # a time, date, address or version
    | (?:[0-9a-fA-F]{2}[:-])+[0-9a-fA-F]{2}
    | (?=\S*\d\S*\d\S*\d\S*\d)\S+ | [vV]\d+\.\d\S*     # a serial number or version
    | .*:\ .+                                          # a label with its value
    """,
    re.VERBOSE,
)
_WHOLE_MEASURE = re.compile(rf"{NUMBER} ?{UNIT}?(?![^\W\d])")
_FIGURE = re.compile(rf"(?<![\w.])(?:\d\d\d|\d+[.,]\d|\d+\ ?{UNIT}(?!\w))|^\d+ ")
_ADDRESS = re.compile(r"(?:[0-9a-fA-F]{2}[:-]){5}[0-9a-fA-F]{2}|\d+(?:\.\d+){3}")
_LETTER = re.compile(r"[^\W\d_]")
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_GENERATED = re.compile(r"\d{5}|(?=[a-f]*\d)[0-9a-f]{8}")
_IDENTITIES = [
    re.compile(names)
    for names in (
        r"identifier|uuid|uid|ain|serial(?:_?(?:number|no))?|sn|mac(?:_?addr(?:ess)?)?",
        r"id|key",
        r"port|channel|ch|outlet|zone|slot|iface|interface|index|idx|no|nr|num|number",
        r".+_id|(?:port|channel|ch|dc|uc|device|dev|sensor)id",
        r"name|label|host_?name|address|addr",
    )
]
_WORD_EDGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[A-Za-z])(?=\d)")
_PLACEHOLDER = re.compile(
    rf"(?:[-–—_*?.,: ]*|(?i:n/?a|n\.a\.|nan|null)|x x x) ?(?:(?<=[- ]){UNIT})?"
)


def is_unit(text: str) -> bool:
    return bool(_UNIT.fullmatch(text))


def is_state(text: str) -> bool:
    words = set(text.lower().rstrip(".!").split()) - _STATE_COMPANIONS
    return bool(words) and words <= _STATES


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def identity_rank(name: str) -> int:
    """How well a member or attribute of this name tells records apart: 1 is best, and 0 not."""
    words = "_".join(_NAME_PARTS.findall(name)).lower()
    return next((rank for rank, names in enumerate(_IDENTITIES, 1) if names.fullmatch(words)), 0)


def is_placeholder(text: str) -> bool:
    """Whether it stands where a reading will be, as "--.-" and "N/A" do."""
    return bool(_PLACEHOLDER.fullmatch(text.strip()))


@lru_cache(maxsize=4096)
def words_of(name: str) -> str:
    """A label or an identifier as plain words: "wlanSchlüssel_2" gives "wlan schlussel 2"."""
    letters = unicodedata.normalize("NFKD", name)
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    return " ".join(re.findall(r"[^\W_]+", _WORD_EDGE.sub(" ", bare).lower()))


@lru_cache(maxsize=4096)
def doubt(text: str, marked: bool = False) -> float | None:
    """The risk of leaning on this text, or None if it is a reading.

    A `marked` text is set as a label or a heading, so "Online" and "Rain 24 h" are names there.
    """
    marked = marked or text.endswith(":")
    if "\ufffd" in text or not _LETTER.search(text) or _READING.fullmatch(text.rstrip(": ")):
        return None
    if not _WHOLE_MEASURE.sub("", text).strip("<>~ ,:/"):  # "1 h 5 min"
        return None
    words = text.split()
    is_sentence = len(words) > 7 or len(words) > 3 and text[-1] in ".!"
    if is_sentence and not marked or sum(word.isdigit() for word in words) > 2:
        return None
    if is_state(text):
        return 0 if marked else None
    if _FIGURE.search(text):
        return 0 if text.endswith(":") else DOUBT
    return 0


@lru_cache(maxsize=4096)
def name_doubt(name: str) -> float | None:
    """The same for an id or a class, which may be generated, or may show a state."""
    if not name or len(name) > 60 or "\ufffd" in name or _GENERATED.search(name):
        return None
    words = {word.lower() for word in _NAME_PARTS.findall(name)}
    return 2 * DOUBT if words & (_STATES | _COLOURS) else 0
