"""What a value measures: its unit as Home Assistant spells it, and its classes."""

import re
from collections.abc import Sequence

from ._candidate import Field
from ._wording import is_unit, words_of

_SPELLINGS = {
    r"[°º?\ufffd]? ?C|℃|deg(?:rees)? ?C": "°C",
    r"[°º?\ufffd]? ?F|℉|deg(?:rees)? ?F": "°F",
    r"º ?|° ": "°",
    r"% ?r?[RHF]+": "%",
    r"[Ww]atts?": "W",
    r"[Vv]olts?|V ?(?:[AD]C|[ad]c)": "V",
    r"[Aa]mps?": "A",
    r"K(Wh?|V|VA|Hz)": r"k\1",
    r"(k?)(?:VAr|VAR)(h?)": r"\1var\2",
    r"[kK](?:B|[Bb]ytes?)(/s)?": r"kB\1",
    r"[kK]o": "kB",
    r"([MGT])o": r"\1B",
    r"([MGT]?)[Bb]ytes?": r"\1B",
    r"[kK](?:bps|b/s|[Bb]it/s)": "kbit/s",
    r"([MGT]?)(?:bps|b/s|Bit/s)": r"\1bit/s",
    r"(m?)l(/\w+)?": r"\1L\2",
    r"m3(/h)?": r"m³\1",
    r"W/m2": "W/m²",
    r"[µμu]g/m[³3]": "μg/m³",
    r"[µu]([AVs]|S/cm)": r"μ\1",
    r"lux": "lx",
    r"R\.?P\.?M|U/min": "rpm",
    r"in/hr": "in/h",
    r"gpm": "gal/min",
    r"sec(?:ond)?s?": "s",
    r"min(?:ute)?s?": "min",
    r"(?:hr|hour)s?": "h",
    r"days?": "d",
}
# The first that fits: a class, its units, and what the name must have in it.
_CLASSES = (
    ("temperature", "°C °F", ""),
    ("power", "mW W kW MW GW", ""),
    ("energy_storage", "Wh kWh MWh", r"capacit|kapazit|remain|stored|\brest|available"),
    ("energy", "mWh Wh kWh MWh GWh", ""),
    ("voltage", "μV mV V kV", ""),
    ("current", "μA mA A", ""),
    ("apparent_power", "VA kVA", ""),
    ("reactive_power", "var kvar", ""),
    ("reactive_energy", "varh kvarh", ""),
    ("frequency", "Hz kHz MHz GHz", ""),
    ("humidity", "%", r"humi|\bhum\b|feucht|humed|umid|vocht|wilgot|влажн|湿度|\brh\b"),
    (
        "battery",
        "%",
        r"^(?!.*(?:health|load\b|soh))(?=.*(?:batt|bater|akku|\bsoc\b|of charge|ladezu))",
    ),
    ("moisture", "%", r"moist|soil"),
    ("power_factor", "%", r"power factor|\bpf\b"),
    ("sound_pressure", "dB dBA", r"sound|schall|loud"),
    ("sound_pressure", "dBA", ""),
    ("signal_strength", "dBm", ""),
    ("signal_strength", "dB", r"snr|mer\b|signal|noise|sinr|rs[sr]|atten|marge|margin"),
    ("atmospheric_pressure", "hPa mbar inHg mmHg", r"baro|atmos|\bair|luft|\babs|\brel|^pressure$"),
    ("pressure", "Pa hPa kPa mbar bar psi inHg mmHg", ""),
    ("data_rate", "bit/s kbit/s Mbit/s Gbit/s B/s kB/s MB/s GB/s KiB/s MiB/s", ""),
    ("data_size", "B kB MB GB TB KiB MiB GiB TiB", ""),
    ("duration", "μs ms s min h d", ""),
    ("illuminance", "lx", ""),
    ("irradiance", "W/m²", ""),
    ("carbon_dioxide", "ppm", r"co 2|dioxid"),
    ("pm25", "μg/m³", r"pm 2 ?5"),
    ("pm10", "μg/m³", r"pm 10"),
    ("wind_speed", "m/s km/h mph", r"wind|gust|\bboe|vent"),
    ("speed", "m/s km/h mph", ""),
    ("wind_direction", "°", r"wind"),
    ("precipitation", "mm cm in", r"rain|regen|precip|niederschlag|pluie|lluvia"),
    ("precipitation_intensity", "mm/h in/h", ""),
    ("volume_flow_rate", "L/s L/min L/h m³/h m³/s gal/min", ""),
    ("volume_storage", "L m³ gal", r"tank|level|remain|inhalt|fullstand|cistern|zisterne"),
    ("gas", "m³", r"\bga[sz]"),
    ("water", "L m³ gal", r"water|wasser|\beau\b|agua|acqua"),
    ("conductivity", "μS/cm", ""),
    ("distance", "mm cm m km", ""),
    ("weight", "mg g kg", ""),
)
_BINARY_CLASSES = {
    "problem": r"alarm|fault|error|problem|fehler|storung",
    "connectivity": r"link|connect|online|internet|verbind|verbund|conect|conness|连接",
    "door": r"\b(?:door|tur)\b(?!.*lock)",
    "window": r"\b(?:window|fenster)\b",
    "motion": r"motion|bewegung",
    "running": r"running|(?:pumpe?|compressor|verdichter|burner|brenner|fan)(?: \d+)?$",
}
# Where no unit is written, these names have one by custom, if the numbers are in its range.
_CUSTOMS = (
    (r"^(?!.*abs).*(?:humi|feuchte)|percent|\bpct\b", "%", 0, 100),
    (r"\bsoc\b", "%", 1.01, 100),
    (r"wind ?dir", "°", 17, 360),
    (r"\brssi\b", "dBm", -130, -1),
    (r"\b(?:snr|mer)\b", "dB", 0, 60),
    (r"\bvoltage$", "V", 200, 260),
    (r"\bfreq(?:uency)?$", "Hz", 45, 65),
    (r"\bfreq(?:uency)?$", "Hz", 5e6, 2e9),
    (r"\b(?:bytes|octets)\b(?!.*\b(?:per|sec|s|rate)\b)(?<![kmg] bytes)", "B", 0, float("inf")),
)
_UNIT_IN_BRACKETS = re.compile(
    r"[(\[（] ?(?:in )?([^()\[\]]{1,8}?) ?[)\]）][ :]*$"  # Power (dBmV)
    r"|(?: in|,) (\S+?):?$"  # Leistung in W
)
_UNIT_AS_LAST_WORD = {
    unit.lower(): unit for unit in "kW Wh kWh Hz kHz dB dBm dBmV hPa ppm rpm lux kbps Mbps".split()
}
_LETTER_AFTER_QUANTITY = {
    r"temp\w* (?:t )?c": "°C",
    r"temp\w* (?:t )?f": "°F",
    r"power (?:l \d |peak )?w|watts?": "W",
    r"volt\w* (?:l \d )?v": "V",
    r"current (?:l \d )?a": "A",
    r"(?:gas|water|liter|volume) m 3": "m³",
    r"\blpm": "L/min",
    r"fan ?rpm": "rpm",
    r"(?:time|delay|duration) (?:s|secs?|seconds)": "s",
    r"(?:time|delay|duration|latency|ping) ms": "ms",
}
_COUNTER = re.compile(
    r"""correct | codewords | octets | bytes | pa[ck]+ets? | pkts? | frames | errors | errs | crc
    | \bfec | collisions | drop(?:s|ped) | discard | starts | cycles | counter | zahler | \bpages\b
    | seiten | \b[rt]x\b | sent\b(?<!present) | received | gesendet | empfangen | upload | download
    | traffic | energy(?:\ total)?$ | \be\ (?:day|year|total) | (?:today|total)\ e$""",
    re.VERBOSE,
)
_NO_COUNTER = re.compile(
    r"rate|speed|\bper\b|power|level|free|used|size|remain|limit|max|factor|mer\b|snr|rssi|signal|freq|sec\b"
)
_NO_METER = re.compile(
    r"\b(?:past|last|previous|prev|yesterday|gestern|vor(?:tag|monat|jahr)|average|avg|forecast"
    r"|limit|max|min|target|expected|24 ?h)\b"
)
_MAY_FALL = re.compile(r"\b(?:net|netto|balance|saldo|bilanz)\b")
_NO_QUANTITY = re.compile(
    r"(?:status|state|mode|type|code|index|mask|flags?|colou?r|version|channel|unixtime|timestamp"
    r"|(?<!gr)(?<!hum)(?<!qu)(?<!lu)(?<!ac)id|(?<!ex)(?<!im)port|\bts|(?<!^o)zone)(?: \d+)?$"
)
_QUANTITY = re.compile(
    r"""(?<!at)temp(?!l) | humi | feucht | press(?:ure|\b) | druck\b | power | leistung | energ
    | volt | spannung | current$ | strom | freq | speed | wind(?!ow) | \brain | level | signal
    | rssi | \bsnr | \bmer\b | \bpm\ \d | \bsoc\b | flow$ | load\b | noise | attenuation | watt
    | remaining | up\ ?time | yield | ertrag | solar | \buv | ^[peu](?:\ |$) | ^[peui][ad]c$
    | \ [pe]$""",
    re.VERBOSE,
)


def spelling(unit: str) -> str:
    """A unit as Home Assistant writes it."""
    for pattern, proper in _SPELLINGS.items():
        if found := re.fullmatch(pattern, unit):
            return found.expand(proper)
    return unit


def unit_in_name(name: str, numbers: Sequence[float] = ()) -> str:
    """The unit of bare numbers, if their name leaves no doubt: "Power (dBmV)", "energy_kwh"."""
    found = _UNIT_IN_BRACKETS.search(name)
    if found and is_unit(unit := found[1] or found[2]) and not re.search(r"\w\(s\)", name):
        return unit
    words = words_of(name)
    for last in words.rpartition(" ")[2], re.split(r"[\W_]", name.lower())[-1]:
        if last in _UNIT_AS_LAST_WORD:
            return _UNIT_AS_LAST_WORD[last]
    for pattern, unit in _LETTER_AFTER_QUANTITY.items():
        if re.search(f"(?:{pattern})$", words):
            return unit
    for pattern, unit, least, most in _CUSTOMS:
        if numbers and re.search(pattern, words):
            in_use = [number for number in numbers if number] or numbers
            if all(least <= number <= most for number in in_use):
                return unit
    return ""


def is_quantity(name: str) -> bool:
    """Whether the name is that of something measured or counted."""
    words = words_of(name)
    return bool(_QUANTITY.search(words) or _COUNTER.search(words)) and not _NO_QUANTITY.search(
        words
    )


def publish_number(name: str, unit: str = "") -> Field:
    """A number's `unit`, `device_class` and `state_class`, as far as they are known."""
    words, unit = words_of(name), spelling(unit)
    fitting = (
        it for it, units, word in _CLASSES if unit in units.split() and re.search(word, words)
    )
    kind = next(fitting, "")
    publish = {"unit": unit, "device_class": kind, "state_class": _state_class(words, unit, kind)}
    return {key: value for key, value in publish.items() if value}


def _state_class(words: str, unit: str, kind: str) -> str:
    if kind in ("energy", "reactive_energy", "gas", "water", "precipitation"):
        # Statistics would add up a sliding or a past period as if it were a meter.
        if _NO_METER.search(words):
            return ""
        return "total" if _MAY_FALL.search(words) else "total_increasing"
    if kind == "wind_direction":
        return "measurement_angle"
    if not unit and _NO_QUANTITY.search(words):
        return ""
    is_counted = not unit or kind == "data_size"
    if is_counted and _COUNTER.search(words) and not _NO_COUNTER.search(words):
        return "" if _NO_METER.search(words) else "total_increasing"
    return "measurement"


def publish_binary(name: str) -> Field:
    """A binary sensor's `device_class`, if its name tells. "Alarm enabled" is no alarm."""
    words = words_of(name)
    if not re.search(r"enabl|\bauto|allow|config|recover|\bno\b|\bok\b|disconn", words):
        for kind, pattern in _BINARY_CLASSES.items():
            if re.search(pattern, words):
                return {"device_class": kind}
    return {}
