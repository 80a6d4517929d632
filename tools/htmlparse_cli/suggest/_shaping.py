"""The `type`, unit and `publish` for a value, chosen so that no later text gives a wrong number."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ._candidate import Field
from ._quantities import is_quantity, publish_binary, publish_number, spelling, unit_in_name
from ._secrets import is_personal
from ._types import decimal_marks, shapings, si_unit
from ._wording import MEASURE, is_address, is_placeholder, words_of

UNKNOWN_MARK = "?"  # the page's language has a decimal comma, and its numbers do not tell

_CODE_NAME = re.compile(
    r"serial|serien|version|firmware|model(?!l?ing)|hash(?! ?rate)|bitmask"
    r"|\b(?:sn|s n|ver|fw|[mu]?id|mac)\b"
)
_ABOUT_THE_DEVICE = re.compile(
    r"\b(?:ip|ipv|dns|dhcp|gateway|subnet|mask|vendor|manufacturer|product\w*|produkt\w*|hardware"
    r"|hw|\w*name|time|date|timestamp|build|lease)\b"
)
_BOOL_WORDS = frozenset("true on yes enabled enable up false off no disabled disable down".split())
# What is true, and what is false then.
_OPPOSITES = {
    "Connected": ("Disconnected", "Not Connected"),
    "Online": ("Offline",),
    "Link Up": ("Link Down",),
    "Locked": ("Not Locked", "Unlocked"),
    "Active": ("Inactive",),
    "Open": ("Closed",),
    "Ein": ("Aus",),
    "An": ("Aus",),
    "Ja": ("Nein",),
    "Aktiv": ("Inaktiv",),
    "Aktiviert": ("Deaktiviert",),
    "Verbunden": ("Getrennt", "Nicht verbunden"),
    "Aan": ("Uit",),
    "Oui": ("Non",),
    "Marche": ("Arrêt",),
    "Encendido": ("Apagado",),
    "Acceso": ("Spento",),
    "Activé": ("Désactivé",),
    "Activée": ("Désactivée",),
    "Actif": ("Inactif",),
    "Connecté": ("Déconnecté", "Non connecté"),
    "Activado": ("Desactivado",),
    "Habilitado": ("Deshabilitado",),
    "Conectado": ("Desconectado",),
    "Ligado": ("Desligado",),
    "Attivo": ("Disattivo", "Non attivo"),
    "Abilitato": ("Disabilitato",),
    "Connesso": ("Disconnesso", "Non connesso"),
    "Ingeschakeld": ("Uitgeschakeld",),
    "Offen": ("Geschlossen",),
    "På": ("Av",),
    "Włączony": ("Wyłączony",),
    "Zapnuto": ("Vypnuto",),
    "Вкл": ("Выкл",),
    "Включено": ("Выключено",),
    "开": ("关",),
    "开启": ("关闭",),
    "启用": ("禁用",),
    "已连接": ("未连接",),
    "オン": ("オフ",),
    "有効": ("無効",),
}
_ICON_STATES = (("on", "off"), ("up", "down"), ("enabled", "disabled"), ("ein", "aus"))
_NEVER_RESCALED = re.compile(r"%.*|dB\w*|\ufffd.")
_DATA = re.compile(r"([kKMGT]?)(B|(?<=\w)o|B/s|bps|b/s|[Bb]it/s|[Bb]ytes?)")
_SCALES = {"k": "0.001", "K": "0.001", "M": "0.000001", "G": "0.000000001", "T": "0.000000000001"}
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)[ \u202f](?=\d{3}(?!\d))")
_BEFORE_AN_ASIDE = (" (", " / ", " @ ")  # 23 % (210 W), 25 °C / 77 °F, 230 V @ 50 Hz
_FLAG_NAME = re.compile(r"^(?:is|has) |(?:enabled?|enbl|present|connected|online)(?: \d+)?$")
_COUNTED_WHOLE = re.compile(
    r"^(?!.*\b(?:per|rate|avg|average|sec|[kmg]\b|loss|lost|time))"
    r".*(?:pages|seiten|impressions|pa[ck]+ets?|pkts?|crc|codewords|starts)"
)
_SPAN = re.compile(r"(?:up|run) ?time|duration|dauer|laufzeit|elapsed|lease|remaining")
_HEX_COUNTER = re.compile(r"[0-9A-F]{8}|[0-9A-F]{16}")
_COMMA_LANGUAGES = "cs da de es fi fr hu it nb nl no pl pt ro ru sk sl sv tr uk".split()


def decimal_mark(texts: Iterable[str], language: str = "") -> str | None:
    """The mark that a page's numbers show, for those of them that could be read in two ways."""
    texts = (half for text in texts for half in text.split(" / ", 1))
    numbers = [m["number"] for t in texts if (m := MEASURE.fullmatch(t)) and not is_address(t)]
    marks = set(map(_own_mark, numbers))
    if "," in marks:
        return ","
    if "." in marks:
        return "." if any("," in number for number in numbers) else None
    return UNKNOWN_MARK if language[:2].lower() in _COMMA_LANGUAGES else None


def _own_mark(number: str) -> str | None:
    """The decimal mark that this number alone proves."""
    ways = decimal_marks(number)
    if len(ways) != 1 or re.fullmatch(r"\D*(?:\d+|[1-9]\d{0,2}\.\d{3})", number):
        return None
    return str(ways[0].get("decimal", "."))


def is_code(name: str) -> bool:
    """Whether its value is text, even if that is all digits."""
    return bool(_CODE_NAME.search(words_of(name)))


def typed(texts: Sequence[str], unit: str = "", name: str = "", mark: str | None = None) -> Field:
    """The shaping and `publish` for a field that has these texts. Text gets no `type`.

    `unit` is one that the page writes apart from the value, and `mark` is its `decimal_mark`.
    Where a text is a placeholder or is of another kind, the field gets a `default`.
    """
    texts = [text.strip().replace("%*", "%") for text in texts]  # a footnote
    shown = [text for text in texts if not is_placeholder(text)]
    field: Field = {}
    if not shown:
        field = _awaited(texts, unit, name, mark)
    elif not is_personal(name, shown[0]):
        field = _binary(shown, name) or _duration(shown, name, mark) or _hex(shown, name)
        has_unit = bool(
            (found := MEASURE.fullmatch(shown[0])) and " " in shown[0] and found["unit"]
        )
        if not field and (has_unit or not is_code(name)):
            field = _number(shown, unit, name, mark)
    if not field:
        return _text(name, shown[0] if shown else "")
    if not field.get("publish"):
        field.pop("publish", None)
    return field | ({"default": None} if len(shown) < len(texts) else {})


def typed_in_part(
    texts: Sequence[str], unit: str = "", name: str = "", mark: str | None = None
) -> Field:
    """As `typed`, for a field that is still free to have a `split` or a `match`."""
    whole = typed(texts, unit, name, mark)
    if "type" in whole or "map" in whole:
        return whole
    # Spaces group thousands only in a field with both `match` and `decimal`.
    joined = [_SPACE_IN_THOUSANDS.sub("", text) for text in texts]
    is_counted = _COUNTED_WHOLE.search(words_of(name))
    if joined != list(texts) and (is_counted or all(map(_has_unit, joined))):
        number = typed(joined, unit, name, mark)
        return {"match": "(.+)", "decimal": "."} | number if "type" in number else whole
    for separator in _BEFORE_AN_ASIDE:
        firsts = [text.partition(separator)[0] for text in texts]
        if firsts != list(texts) and all(map(_has_unit, firsts)):
            number = typed(firsts, unit, name, mark)
            if number.get("type") == "float":
                return {"split": separator, "part": 0} | number
    return whole


def _has_unit(text: str) -> bool:
    found = MEASURE.fullmatch(text)
    return bool(found and found["unit"])


def _text(name: str, text: str) -> Field:
    if is_personal(name, text):
        return {"publish": {"entity_category": "diagnostic", "enabled_by_default": False}}
    if is_code(name) or is_address(text) or _ABOUT_THE_DEVICE.search(words_of(name)):
        return {"publish": {"entity_category": "diagnostic"}}
    return {}


def _awaited(texts: Sequence[str], unit: str, name: str, mark: str | None) -> Field:
    """For a number that is absent now, as a solar power is at night."""
    written = re.sub(r"^[-–—_*?.,: ]*|^(?i:n/?a|nan|null) ?", "", texts[0]) if texts else ""
    like = f"0 {written}" if MEASURE.fullmatch(f"0 {written}") and written else "0"
    is_number = unit or like != "0" or unit_in_name(name) or is_quantity(name)
    return _number([like], unit, name, mark) if is_number and not is_code(name) else {}


def _binary(texts: Sequence[str], name: str) -> Field:
    seen = {text.lower() for text in texts}
    # A mode that is "Off" has others than "On".
    if re.search(r"mod(?:e|us)\b|betriebsart|program|speed|level", words_of(name)):
        if not seen <= {"true", "false"}:
            return {}
    if seen <= _BOOL_WORDS or seen <= {"0", "1"} and _FLAG_NAME.search(words_of(name)):
        is_link = seen <= {"up", "down"} and "direction" not in name.lower()
        is_setting = any("able" in word for word in seen)
        publish = {} if is_setting else publish_binary("link" if is_link else name)
        return {"type": "bool", "publish": publish}
    for true, false in _OPPOSITES.items():
        if seen <= {word.lower() for word in (true, *false)}:
            case = str.upper if texts[0].isupper() else str.lower if texts[0].islower() else str
            spelt = {text.lower(): text for text in texts}
            states = {spelt.get(it.lower(), case(it)): it == true for it in (true, *false)}
            return {"map": states, "publish": publish_binary(true) or publish_binary(name)}
    return {}


def pictured(sources: Sequence[str], name: str) -> Field:
    """The shaping for icons that are named for two states, as led_on.gif and led_off.gif are."""
    for true, false in _ICON_STATES:
        word = re.compile(rf"(?<![a-z])(?:{true}|{false})(?=\.\w+$)")
        if all(map(word.search, sources)):
            states = {word.sub(it, src): it == true for src in sources for it in (true, false)}
            publish = publish_binary("link" if true == "up" else name)
            return {"map": states} | ({"publish": publish} if publish else {})
    return {}


def _duration(texts: Sequence[str], name: str, mark: str | None) -> Field:
    is_span = _SPAN.search(words_of(name))

    def is_one(text: str) -> bool:
        if re.search(r"\d{4}-\d\d|\d[./]\d+[./]\d|\d:\d\d.*(?:\d{4}|[AP]M|UTC|GMT)", text):
            return False  # a date, or a time of day
        has_units = re.search(r"\d ?[a-zA-Z]|[DH]:\d", text) and re.match(r"\d|D:", text)
        return bool(has_units or is_span) and shapings(text) == [{"type": "seconds"}]

    if is_code(name) or not all(map(is_one, texts)):
        return {}
    fractions = [number for text in texts for number in re.findall(r"\d+(?:[.,]\d+)+", text)]
    decimal = _decimal(fractions, mark) if fractions or mark == "," else {}
    if decimal is None:
        return {}
    return {"type": "seconds", **decimal, "publish": {"unit": "s", "device_class": "duration"}}


def _hex(texts: Sequence[str], name: str) -> Field:
    is_hex = all(map(_HEX_COUNTER.fullmatch, texts)) and not "".join(texts).isdecimal()
    if is_hex and is_quantity(name):
        return {"type": "int", "base": 16, "publish": publish_number(name, unit_in_name(name, [0]))}
    return {}


def _number(texts: Sequence[str], unit: str, name: str, mark: str | None) -> Field:
    if any(map(is_address, texts)):  # 192.168.100.200 has the form of a number
        return {}
    measures = [found for text in texts if (found := MEASURE.fullmatch(text))]
    # A channel that is not in use has a bare 0, where the others have a unit.
    idle = [found for found in measures if not found[0].strip("0.")]
    bases = Counter(_base(found["unit"] or "") for found in measures if found not in idle)
    base, count = bases.most_common(1)[0] if bases else ("", 0)
    count += len(idle)
    is_guarded = bool(base) and not _NEVER_RESCALED.fullmatch(base)
    # A few of another kind do no harm, if they are sure to fail.
    odd = [t for t in texts if not (m := MEASURE.fullmatch(t)) or _base(m["unit"] or "") != base]
    are_safe = is_guarded or not any(re.search(r"\d", t) and t.strip("0.") for t in odd)
    if 3 * count < 2 * len(texts) or not are_safe or base in ("M", "G") or base == "K" and not unit:
        return {}
    if base == "m" and _SPAN.search(words_of(name)):
        return {}  # minutes or months, and no metres
    measures = [found for found in measures if found[0] not in odd]
    if not measures:
        return {}
    numbers = [found["number"] for found in measures]
    if not base and not unit and mark in (None, UNKNOWN_MARK):
        mark = _mark_of_counts(numbers, words_of(name)) or mark
    decimal = _decimal(numbers, mark)
    if decimal is None or not base and any(re.match(r"0\d", number) for number in numbers):
        return {}
    # 5 dBmV may be 5.5 tomorrow, and the gateway publishes a float with the page's own digits.
    field: Field = {"type": "float"} | decimal | ({"si_unit": base} if is_guarded else {})
    if data := _DATA.fullmatch(max((found["unit"] or "" for found in measures), key=len)):
        base = data[0]  # the page's own prefix reads better than a count of bytes
        field |= {"scale": _SCALES[data[1]]} if data[1] else {}
    plain = [float(number) for number in numbers if re.fullmatch(r"-?\d+(?:\.\d+)?", number)]
    field["publish"] = publish_number(name, spelling(base or unit or unit_in_name(name, plain)))
    return field | ({"default": None} if odd else {})


def _mark_of_counts(numbers: Sequence[str], words: str) -> str | None:
    """Pages and packets have no fractions, so the mark in 12,345 or 12.345 groups thousands."""
    grouped = (re.fullmatch(r"[1-9]\d{0,2}([.,])\d{3}", number) for number in numbers)
    marks = ("." if found[1] == "," else "," for found in grouped if found)
    return next(marks, None) if _COUNTED_WHOLE.search(words) else None


def _base(unit: str) -> str:
    """What must follow the number, after any prefix."""
    data = _DATA.fullmatch(unit)
    return data[2] if data else si_unit(unit) or unit


def _decimal(numbers: Sequence[str], page_mark: str | None) -> Field | None:
    """The `decimal` key, if one is needed; or None if the numbers could be read in two ways."""
    own = set(map(_own_mark, numbers)) - {None}
    if len(own) > 1 or not all(map(decimal_marks, numbers)):
        return None
    mark = next(iter(own), page_mark)
    has_commas = any("," in number for number in numbers)
    if mark == UNKNOWN_MARK:  # a later 1.234 is more likely a thousand here, and 21.5 then fails
        return None if has_commas or any("." in n for n in numbers) else {"decimal": ","}
    if mark is None:
        return None if has_commas else {}
    return {"decimal": mark} if mark == "," or has_commas or page_mark == "." else {}
