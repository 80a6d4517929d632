"""A ready profile fits the boards that it and docs/profiles.md say, and gets no warning."""

import json
import re

import pytest
from gateway_support import PROFILES, WIFI, write_config
from htmlparse_cli._boards import load_board
from htmlparse_cli._plan import least_heap, prepare
from runtimes import ROOT

# By the room that they have, the least first.
BOARDS = {
    "ESP32": ("ESP32_GENERIC", "ESP32_GENERIC_C3"),
    "ESP32-S3": ("ESP32_GENERIC_S3",),
    "Pico W": ("RPI_PICO_W",),
    "Pico 2 W": ("RPI_PICO2_W",),
}
NAMES = sorted(path.stem for path in PROFILES.glob("*.json"))


def profile_of(name):
    return json.loads((PROFILES / f"{name}.json").read_bytes())


def claims(name):
    """The smallest board for reading, and that for all of its actions too."""
    sentence = r"Fits an? ([^;.]+) or larger(?:; with its actions, an? ([^.]+))?\.$"
    found = re.search(sentence, profile_of(name)["description"])
    assert found, 'end the description as in "Fits an ESP32 or larger."'
    return found[1], found[2] or found[1]


def config_for(name, folder, with_actions):
    profile = profile_of(name)
    device = {"name": "it", "url": "http://192.0.2.9", "profile": name, "auth": ["user", "secret"]}
    if "use https" in profile["description"]:
        device.update(url="https://192.0.2.9", ssl="sha256:" + "0" * 64)
    if with_actions:
        device["allow"] = [
            f"{key}_1" if action.get("each") == "allowed" else key
            for key, action in profile.get("actions", {}).items()
        ]
    return write_config(folder, wifi=WIFI, mqtt={"host": "192.0.2.2"}, devices=[device])


def fits(config, kind):
    boards = map(load_board, BOARDS[kind])
    return all(least_heap(config, board) <= board.safe_heap for board in boards)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_it_fits_the_boards_that_it_names(tmp_path, name):
    for with_actions, smallest in enumerate(claims(name)[: 1 + ("actions" in profile_of(name))]):
        config = config_for(name, tmp_path, with_actions)
        kinds = list(BOARDS)[list(BOARDS).index(smallest) :]
        assert [kind for kind in kinds if not fits(config, kind)] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_check_has_no_warning_even_for_an_esp32_if_that_is_frozen(tmp_path, name):
    config = config_for(name, tmp_path, True)
    assert prepare(config, load_board("ESP32_GENERIC"), {}, True).warnings == []


@pytest.mark.parametrize("name", NAMES)
def test_the_list_says_what_the_profile_does(name):
    text = (ROOT / "docs/profiles.md").read_text(encoding="utf-8")
    (row,) = re.findall(rf"^\| `{name}` \|.*", text, re.M)
    *_, actions, board = (cell.strip() for cell in row.strip("|").split("|"))
    reading, acting = claims(name)
    assert board == reading + f" ({acting})" * (acting != reading)
    listed = {
        action.removesuffix("_N").removesuffix("_ID") for action in re.findall("`(.+?)`", actions)
    }
    assert listed == set(profile_of(name).get("actions", ()))
