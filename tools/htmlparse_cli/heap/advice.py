"""Say what to take out of a config that does not fit."""

from collections.abc import Callable, Iterator
from typing import Any

from gateway.config import ConfigError

Settings = dict[str, Any]
Need = Callable[[Settings], int]  # the bytes that a config needs

_MOST_NAMED = 4
_MOST_FIELDS_TRIED = 40  # one at a time; each try compiles the config


def what_to_drop(config: Settings, need: Need, room: int) -> str:
    """A phrase. It has been checked that what is then left needs no more than `room`."""

    def fits(smaller: Settings) -> bool:
        try:
            return need(smaller) <= room
        except ConfigError:  # a later request needs that field
            return False

    for candidates in (_without_a_field, _without_a_page, _without_a_device):
        enough = [name for name, smaller in candidates(config) if fits(smaller)]
        if enough:
            return "drop " + " or ".join(enough[:_MOST_NAMED])

    dropped = []
    while len(config["devices"]) > 1 and not fits(config):
        # The most demanding page decides, so the devices are weighed alone.
        worst = max(config["devices"], key=lambda it: need({**config, "devices": [it]}))
        dropped.append(_named(worst))
        config = {**config, "devices": [it for it in config["devices"] if it is not worst]}
    if not fits(config):
        (device,) = config["devices"]
        names = _field_names(device)
        kept, too_many = 0, len(names)
        while too_many - kept > 1:
            count = (kept + too_many) // 2
            fitting = fits({**config, "devices": [_without(device, names[count:])]})
            kept, too_many = (count, too_many) if fitting else (kept, count)
        if not kept:
            return "take a larger board, or freeze the project into its firmware"
        dropped.append(f'the fields from "{names[kept]}" on of {_named(device)}')
    return "drop " + " and ".join(dropped)


def _without_a_field(config: Settings) -> Iterator[tuple[str, Settings]]:
    if sum(len(_field_names(device)) for device in config["devices"]) <= _MOST_FIELDS_TRIED:
        for device in config["devices"]:
            names = _field_names(device)
            for name in names if len(names) > 1 else ():
                smaller = _replaced(config, device, _without(device, [name]))
                yield f'field "{name}" of {_named(device)}', smaller


def _without_a_page(config: Settings) -> Iterator[tuple[str, Settings]]:
    for device in config["devices"]:
        for number, page in enumerate(device["pages"], 1):
            if 0 < len(page["fields"]) < len(_field_names(device)):
                smaller = _replaced(config, device, _without(device, list(page["fields"])))
                yield f"page {number} of {_named(device)}", smaller


def _without_a_device(config: Settings) -> Iterator[tuple[str, Settings]]:
    for device in config["devices"] if len(config["devices"]) > 1 else ():
        yield _named(device), _replaced(config, device)


def _replaced(config: Settings, old: Settings, *new: Settings) -> Settings:
    devices = [it for device in config["devices"] for it in (new if device is old else [device])]
    return {**config, "devices": devices}


def _without(device: Settings, names: list[str]) -> Settings:
    """As in a config, a page goes with the last of its fields."""
    pages = []
    for page in device["pages"]:
        fields = {name: spec for name, spec in page["fields"].items() if name not in names}
        if fields or not page["fields"]:
            pages.append({**page, "fields": fields})
    return {**device, "pages": pages}


def _field_names(device: Settings) -> list[str]:
    return [name for page in device["pages"] for name in page["fields"]]


def _named(device: Settings) -> str:
    return f'device "{device["name"]}"'
