"""The real `make flash` on an emulated Pico W, and then its polls, as Mosquitto hears them."""

import json
import os

import pytest
from deep_fields import FIELDS, PAGES, SEARCHING
from emulators import sites
from emulators.pico import firmware, gateway
from emulators.pico.storage import BLOCKS, Storage
from emulators.sites import Device
from installing import locked
from prerequisites import unpack_release

RECORD = "/htmlparse-installed.json"  # the list of what was installed
LONGEST_UNFED = 2

THREE = [sites.made_up_device(profile) for profile in sites.THREE_PROFILES]
DEMANDING = [
    Device(
        "modem",
        {
            "auth": ["admin", "pä55 &word"],
            "login_page": "#f",
            "login": [
                {"path": "/login.html", "form": "#f", "data": {"password": "${password}"}},
            ],
            "fields": {
                "channels": {
                    "js": "list",
                    "split": "|",
                    "stride": 2,
                    "key": "id",
                    "fields": {"id": {"part": 0}, "power": {"part": 1, "type": "float"}},
                },
                "name": {"js": "list", "split": "|", "part": 4},
                "absent": {"js": "absent"},
            },
        },
        "<script>var list = '1|-1.5|2|--|K\\u00fcche \\u20ac|' + '0.5';</script>".encode(),
        {"/login.html": b"<form id=f action=/in method=post><input name=password>", "/in": b"ok"},
    ),
    Device(
        "boiler",
        {
            "fields": {
                "outside": {"label": "Außentemperatur", "type": "float", "decimal": ","},
                "mode": {"css": "#mode", "match": "→ (.+)", "map": {"Frühling": "spring"}},
                "rooms": {
                    "each": "li",
                    "key": "name",
                    "fields": {
                        "name": "b",
                        "warmth": {
                            "any": ["i", "u:not([class~=old]):not(.new)"],
                            "type": "float",
                            "decimal": ",",
                            "match": r"((?:\d+[,.])?\d+|–)",
                        },
                    },
                },
                "no_number": {"css": "#mode", "type": "int"},
                "too_long": "pre",
                "absent": {"column": "Rücklauf", "row": "1"},
            }
        },
        "<meta charset=windows-1252><table><tr><td>Außentemperatur<td>&minus;3,5&nbsp;°C</table>"
        "<p id=mode>&rarr; Frühling<ul><li><b>Küche</b><u>21,5 °C</u><li><b>Büro</b><i>–</i></ul>"
        f"<pre>{'é' * 2000}</pre>".encode("cp1252"),
    ),
]

# The fields whose calls go deepest, by tests/gateway/test_gateway_stack.py, on a page in Latin-1.
DEEP = [
    Device(name, {"fields": {name: FIELDS[name], "late": SEARCHING}}, PAGES["/3"])
    for name in ("stride", "label", "uptime", "nested", "row")
]


@pytest.fixture(scope="session")
def flashed(tmp_path_factory):
    """The files of a blank board after `make flash` with THREE. One process makes them for all."""
    folder = tmp_path_factory.getbasetemp()
    image = (folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "flashed.bin"
    with locked(image):
        if not image.exists():
            image.write_bytes(gateway.flash(firmware.plain(), sites.config_for(THREE))[0].image)
    return lambda: Storage(image.read_bytes())


def polled(storage, devices, image=None, rounds=2):
    """Switch the board on, and check what must hold for any config."""
    report = gateway.watch(image or firmware.plain(), storage, devices, rounds)
    assert report.problem is None, report.console
    for device in devices:
        assert report.latest(f"{device.name}/availability") == "online", report.console
    assert report.watchdog_running
    assert report.longest_unfed <= LONGEST_UNFED
    assert 2000 < report.peak_stack <= gateway.MOST_STACK
    return report


def state(report, device):
    return json.loads(report.latest(f"{device}/state"))


def check_three(report):
    assert 6454.5 in state(report, "omnik").values()
    assert "3950624" in report.latest("arris-sb8200/state")  # The last channel's count.
    assert 17.9 in state(report, "stiebel-isg").values()
    announced = [it for it in report.messages if it.topic.startswith("homeassistant/")]
    assert len(announced) > 32


def check_demanding(report):
    modem, boiler = state(report, "modem"), state(report, "boiler")
    assert (modem["channels"]["1"]["power"], modem["name"]) == (-1.5, "Küche €")
    assert (boiler["outside"], boiler["mode"]) == (-3.5, "spring")
    assert boiler["rooms"]["Küche"]["warmth"] == 21.5
    failed = json.loads(report.latest("boiler/errors"))["errors"]
    assert failed.keys() == {"rooms", "no_number", "too_long", "absent"}


def check_css(report):
    assert state(report, "many") == {f"sensor_{n}": n + 0.5 for n in range(92)}


def check_actions(report):
    check_demanding(report)
    results = [json.loads(it.payload) for it in report.messages if it.topic.endswith("/result")]
    assert [(it["action"], it["kind"]) for it in results] == [("reboot", "done"), ("limit", "done")]
    writes = [it for it in report.requests if it[0] in ("/reboot", "/save")]
    assert writes == [("/reboot", b""), ("/save", b"limit=450&mode=K%C3%BCche&t=7")]


ACTING = [sites.with_actions(DEMANDING[0]), *DEMANDING[1:]]
CONFIGS = pytest.mark.parametrize(
    ("devices", "check"),
    [(ACTING, check_actions), (sites.css_devices(92), check_css)],
    ids=["a login, actions, scripts, accents and failures", "92 CSS fields"],
)


def test_a_blank_board_is_flashed_and_polls(flashed):
    check_three(polled(flashed(), THREE))
    assert flashed().paths() == sorted([*gateway.laid_out(sites.config_for(THREE)).paths(), RECORD])


@CONFIGS
def test_a_config_that_the_desktop_has_compiled(devices, check):
    check(polled(gateway.laid_out(sites.config_for(devices)), devices))


@CONFIGS
def test_the_board_compiles_a_config_that_was_edited_by_hand(devices, check):
    storage = gateway.laid_out(sites.config_for(THREE))
    storage.write(
        "/config.json", json.dumps(sites.config_for(devices), ensure_ascii=False).encode()
    )
    check(polled(storage, devices))


def test_a_stored_board_file_may_ask_for_a_longer_watchdog_than_the_firmware_has():
    """As the first release's did for a Pico 2 W, which up to firmware 1.28 has this one's limit."""
    storage = gateway.laid_out(sites.config_for(THREE[:1]))
    keys = {**json.loads(storage.read("/board.json")), "watchdog_ms": 16_000}
    del keys["safe_heap"], keys["heap_grows"]
    storage.write("/board.json", json.dumps(keys).encode())
    assert 6454.5 in state(polled(storage, THREE[:1], rounds=1), "omnik").values()


def test_ten_profiles_leave_a_third_of_the_flash_free():
    config = sites.config_for([sites.silent_device(it) for it in sites.TEN_PROFILES])
    assert gateway.laid_out(config).free_blocks >= BLOCKS / 3


def test_the_released_version_upgrades_in_place(flashed, tmp_path):
    unpack_release(tmp_path)
    config, storage = sites.config_for(THREE), Storage()
    storage.write("/notes.txt", b"mine")
    storage, _ = gateway.flash(firmware.plain(), config, storage, project=tmp_path)
    assert storage.paths() != sorted([*flashed().paths(), "/notes.txt"])

    storage, _ = gateway.flash(firmware.plain(), config, storage)

    assert storage.paths() == sorted([*flashed().paths(), "/notes.txt", "/lib/umqtt/simple.mpy"])
    assert storage.read("/notes.txt") == b"mine"
    check_three(polled(storage, THREE, rounds=1))


def test_make_firmware_gives_a_board_that_make_flash_knows_as_frozen():
    image = firmware.frozen()
    storage, output = gateway.flash(image, sites.config_for(THREE + DEMANDING))
    assert "frozen" in output
    assert not [it for it in storage.paths() if it.startswith(("/lib/", "/gateway/"))]
    report = polled(storage, THREE + DEMANDING, image)
    check_three(report)
    check_demanding(report)


def test_the_frozen_code_fits_beside_a_real_pico_ws_firmware():
    """The emulator's own has no drivers for Wi-Fi and Bluetooth, so it has room to spare."""
    before_the_files, stock_1_26 = 1200 * 1024, 874_904
    frozen, plain = (
        (it / "firmware.bin").stat().st_size for it in (firmware.frozen(), firmware.plain())
    )
    assert 0 < frozen - plain <= before_the_files - stock_1_26
