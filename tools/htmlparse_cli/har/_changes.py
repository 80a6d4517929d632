"""Whether a request may change something. A draft repeats it at every poll, so doubt counts."""

import re
from collections.abc import Container, Iterable
from urllib.parse import unquote

from ._exchange import Exchange
from ._parameters import Parameter, as_json, words
from ._secrets import is_credential

# These count also inside a longer word, as in `dologout.cgi`.
_GRAVE = re.compile(
    r"reboot|restart|(?<!p)reset|restore|factory|upgrade|shutdown|poweroff|erase|toggle|delete"
    r"|log_?o(?:ut|ff)|sign_?o(?:ut|ff)|abmelden|neustart|redemarr|reinici|riavvi|herstart"
    r"|^set(?!ting|up|point)|^cl(?:ea)?r(?!ance|ed|text)|schalten$"
)
_CHANGING = frozenset(
    """set add del remove clear clr apply save commit submit write put edit modify change create
    enable disable on off turn kill renew release disconnect reconnect reload flush exec execute
    upload install cycle press wake wol unlock reinit exit quit default defaults activate deactivate
    disarm calibrate cancel abort forget rebind resume speichern loeschen""".split()
)
# These also occur in the names of what only reads, as in `status_update`.
_DOUBTFUL = frozenset(
    """update start stop run open close connect scan test ping send do sync lock mute play pause
    control ctrl trigger pulse arm boost clean zero dim move selftest speedtest""".split()
)
_READING_VERB = re.compile(r"get\w*|read|query|list|show|fetch|load|view|poll|walk")
_READING_NOUN = re.compile(
    r"\w*(?:status|info|stats|data)|stat|statistics|state|params?|summary|overview|monitor|meters?"
    r"|sensors?|readings?|values|live|log|counters?|downstream|upstream|signal|realtime"
    r"|docsis|channels"
)
_SETTABLE = re.compile(
    r"(?:relay|rele|led|outlet|out|output|gpio|pin|power|switch|light|door|valve|fan|pump)s?"
    r"|state|mode|value|val|level|limit|volume|brightness|temp|target|pwm"
)
# A thing to switch and where to, as in /relay/0/1 and /cover/up; or a query with no "?".
_SETS_BY_ITS_PATH = re.compile(
    r"/(?:relay|rele|led|outlet|output|gpio|pin|switch|light|valve|fan|pump|cover|shutter)s?"
    r"(?:/?\d+/\d+|(?:/?\d+)?/(?:up|down|high|low|red|green|blue))/?$|[/_](?:ein|aus)$|&\w+=",
    re.IGNORECASE,
)
# In /gpio/1 the number may be which pin to read, or as well the level to set.
_MAY_SET_BY_ITS_PATH = re.compile(
    r"""/(?:relay|relais|rele|led|lamp|light|out(?:let|put)?|socket|plug|gpio|io|pin|digital|switch
        |power|door|gate|valve|fan|pump|motor|heater|cover|shutter|servo|pwm|dimmer|brightness
        |volume|speed|level|mode|scene|preset|target|setpoint)s?
      (?:[_-]?\d*(?:[/=:]-?\d[\d.]*)+(?:/[io])? | [_-]?\d*[/=]?(?:on|off|true|false|[hl]))/?$
    | /(?:gpio|led|pin|relay)[_-]?\d+/?$ | /analog/\d+/\d+/?$ | ^/(?:\d+/)?[hl]$""",
    re.IGNORECASE | re.VERBOSE,
)
# The names of parameters that only say what is to be read.
_CHOOSING = re.compile(
    r"page|id|type|lang|language|locale|port|channel|ch|index|idx|scope|format|fmt|view|tab|xhr"
    r"|ajax|json|jsonrpc|xml|callback|device|collection|name|section|iface|interface|menu|v|ver"
    r"|version|src|filter|fields|keys?|count|offset|unit|no|sidrenew"
    r"|details?|verbose"
)
_SMALL_NUMBER = re.compile(r"-?\d{1,4}(?:\.\d)?")
_PAGE = re.compile(r"\.(?:s?html?|asp|jst)$", re.IGNORECASE)
_COMMANDS = ("cmd", "cmnd", "command", "action", "act", "todo", "op", "method", "do", "func")
_NAMES_THE_ACTION = ("soapaction", "x-http-method-override")


def named_change(exchange: Exchange, harmless: tuple[str, ...] = ()) -> str | None:
    """The word of the request that speaks of a change."""
    in_path = [unquote(step) for step in exchange.path.split("/")]
    names = in_path + _actions(exchange)
    for parameter in exchange.parameters:
        names += [*parameter.within, parameter.name]
        names += [] if is_credential(parameter) else [parameter.value]
    for name in names:
        parts = words(name)
        if parts and _READING_VERB.fullmatch(parts[0]) and not {"and", "set"} & set(parts):
            continue
        if {"out", "off"} & set(parts) and {"log", "sign"} & set(parts):
            return "logout"
        is_about_reading = any(map(_reads, parts))
        for word in parts:
            if word in harmless or word == "default" and parts[0] == word and name in in_path:
                continue
            if grave := _GRAVE.search(word):
                return grave[0]  # the rest may be part of a secret
            if word in _CHANGING:
                return word
            if word in _DOUBTFUL and not is_about_reading and not _is_soap_path(exchange, name):
                return word
    return None


def bare_paths(exchanges: Iterable[Exchange]) -> set[str]:
    """Those that were read with no parameter that matters."""
    return {it.path for it in exchanges if it.method == "GET" and not _given(it)}


def may_change(exchange: Exchange, polled: Container[str] = ()) -> str | None:
    """Why it may, if it may. `polled` is the `bare_paths` of its recording."""
    if exchange.method not in ("GET", "POST"):
        return f"it is a {exchange.method}"
    # The name of a page, as in RgConnect.asp, is a topic and no command.
    is_page = exchange.method == "GET" and _PAGE.search(exchange.path) and not _given(exchange)
    if word := named_change(exchange, tuple(_DOUBTFUL) if is_page else ()):
        return f'it says "{word}"'
    if _path_may_set(unquote(exchange.path)):
        return "its path may set something"
    given = _given(exchange)
    calls = [any(map(_reads, words(it.value))) for it in given if it.name == "method"]
    if any(calls) and not all(calls):
        return "not all of its calls say that they read"
    if exchange.path in polled and _adds_a_setting(exchange, given):
        return "the page reads that path without these values"
    last_step = words(exchange.path.rstrip("/").rpartition("/")[2])
    said = words(" ".join([exchange.path, *_actions(exchange), *map(_said, given)]))
    if any(map(_READING_VERB.fullmatch, said)):
        return None
    says_it_reads = any(map(_reads, said))
    unknown = [it for it in given if it.value and not _only_chooses(it)]
    if exchange.method == "POST":
        return None if says_it_reads and not unknown else "it is a POST that does not say it reads"
    if says_it_reads:
        unknown = [it for it in unknown if _is_command(it) or _is_settable(words(it.name))]
    elif _is_settable(last_step):
        unknown = given
    return "its query may set something" if unknown else None


def _path_may_set(path: str) -> bool:
    says_it_reads = any(_READING_VERB.fullmatch(it) or it == "status" for it in words(path))
    is_doubtful = _MAY_SET_BY_ITS_PATH.search(path) and not says_it_reads
    return bool(is_doubtful or _SETS_BY_ITS_PATH.search(path))


def _adds_a_setting(exchange: Exchange, given: list[Parameter]) -> bool:
    """Whether it may be a click on what is otherwise polled, as /status.xml?r1=1 may."""
    if exchange.method == "POST":
        said = words(" ".join([*_actions(exchange), *map(_said, given)]))
        return bool(given and as_json(exchange.request_body)) and not any(map(_reads, said))
    numbers = (it for it in given if _SMALL_NUMBER.fullmatch(it.value))
    return any(not _only_chooses(it) and not any(map(_reads, words(it.name))) for it in numbers)


def _given(exchange: Exchange) -> list[Parameter]:
    return [it for it in exchange.parameters if not (is_credential(it) or it.defeats_caches)]


def _actions(exchange: Exchange) -> list[str]:
    values = (exchange.request_headers.get(name) for name in _NAMES_THE_ACTION)
    return [re.split("[/#]", value)[-1] for value in values if value]


def _is_soap_path(exchange: Exchange, name: str) -> bool:
    """UPnP reads from /control too, and its header says what is meant."""
    return name in exchange.path.split("/") and bool(_actions(exchange))


def _said(parameter: Parameter) -> str:
    """In `state=1` the name is what is being set, and does not say that it is read."""
    name = "" if _is_settable(words(parameter.name)) else parameter.name
    return " ".join([*parameter.within, name, parameter.value])


def _reads(word: str) -> bool:
    return bool(_READING_VERB.fullmatch(word) or _READING_NOUN.fullmatch(word))


def _is_settable(parts: list[str]) -> bool:
    return any(map(_SETTABLE.fullmatch, parts))


def _is_command(parameter: Parameter) -> bool:
    return parameter.name.lower() in _COMMANDS


def _only_chooses(parameter: Parameter) -> bool:
    parts = words(parameter.name)
    if _is_settable(parts):
        return False
    return any(map(_reads, words(parameter.value))) or bool(
        parts and _CHOOSING.fullmatch(parts[-1])
    )
