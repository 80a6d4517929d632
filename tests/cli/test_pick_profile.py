"""How `htmlparse pick` opens, changes and saves a profile."""

import json

import pytest
from cli_support import write_json
from gateway.config import load
from htmlparse_cli._errors import UserError
from htmlparse_cli._project import PROFILES
from pick_support import Session, settings_page
from standin_devices import modem_page

STORED = {
    "description": "Mine",
    "comment": "Keep this",
    "interval": 7.5,
    "headers": {"X-Why": "größe"},
    "pages": [
        {"path": "/other", "fields": {"elsewhere": "#nothing"}},
        {
            "path": "/",
            "fields": {"watts": {"label": "Power", "type": "int", "comment": "and this"}},
        },
    ],
    "actions": {
        "cap": {
            "type": "number",
            "min": 0,
            "max": 800,
            "state": "watts",
            "requests": [{"path": "/cap?${value}"}],
        }
    },
}


@pytest.fixture(autouse=True)
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "heater.html").write_text(settings_page())


def test_what_is_saved_loads_with_the_config_that_is_shown(tmp_path):
    session = Session("heater.html")
    session.click("219 W")
    assert session.state["is_unsaved"] and session.state["can_undo"]
    profile, config = session.save()
    assert (profile["description"], session.state["is_unsaved"]) == ("Heater", False)
    (device,) = load(write_json(tmp_path / "config.json", config).as_posix(), {}, [])["devices"]
    assert list(device["pages"][0]["fields"]) == ["power"]
    # With a config there, only the entry is wanted.
    assert session.save()[1] == config["devices"][0]


def test_a_new_profile_replaces_no_file(tmp_path):
    (tmp_path / "heater.json").write_text("mine")
    assert Session("heater.html").state["file"] == "heater_2.json"


def test_an_opened_profile_loses_no_key(tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(json.dumps(STORED, indent=1), encoding="utf-8-sig", newline="\r\n")
    session = Session("heater.html", "--profile", path)
    assert session.card("watts")["value"] == "219"
    assert session.card("elsewhere")["elsewhere"] == "/other"
    assert json.dumps(session.save()[0]) == json.dumps(STORED)

    session.click("54.5 °C")
    session.edit("watts", "name", "power")
    profile, config = session.save()
    assert list(profile["pages"][1]["fields"]) == ["power", "water"]
    del profile["pages"][1]["fields"]["water"]
    assert json.dumps(profile) == json.dumps(STORED).replace('"watts"', '"power"')
    assert "allow" not in config["devices"][0]  # its actions stay off


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(PROFILES.glob("*.json")), ids=lambda path: path.stem)
def test_each_ready_profile_opens_and_saves_whole(path):
    session = Session("heater.html", "--profile", path.stem)
    assert session.save()[0] == json.loads(path.read_bytes())
    assert session.get("fit")["needed"] > 0


def test_it_first_says_which_ready_profile_reads_the_page(tmp_path):
    (tmp_path / "modem.html").write_text(modem_page(4))
    session = Session("modem.html")
    assert session.state["ready"][0] == "arris-sb8200"
    session("ready", name="arris-sb8200")
    assert (session.card("downstream")["table"]["count"], session.state["ready"]) == (4, [])
    assert Session("heater.html").state["ready"] == []


def test_a_file_that_changed_meanwhile_is_replaced_only_if_asked(tmp_path):
    session = Session("heater.html")
    session.click("219 W")
    (tmp_path / "heater.json").write_text("an editor's")
    with pytest.raises(UserError, match="Another program"):
        session.save()
    assert (tmp_path / "heater.json").read_text() == "an editor's"
    session("save", replace=True)
    assert "Power" in (tmp_path / "heater.json").read_text()


@pytest.mark.parametrize(
    "text, words",
    [('{"devices": []}', "config"), ('{"fields": ', "mine.json"), ('{"feilds": {}}', "feilds")],
)
def test_a_file_that_is_no_profile_is_refused(tmp_path, text, words):
    (tmp_path / "mine.json").write_text(text)
    with pytest.raises(Exception, match=words):
        Session("heater.html", "--profile", "mine.json")


@pytest.mark.parametrize("name", ["config.json", "a#1.json", "none/a.json", "heater.html"])
def test_a_name_that_would_not_do_is_refused_before_any_work(name):
    with pytest.raises(UserError):
        Session("heater.html", "--profile", name)


def test_the_value_follows_its_unit():
    session = Session("heater.html")
    session.click("219 W")
    values = [session.edit("power", "unit", unit)["value"] for unit in ("kW", "mW", "W")]
    assert list(map(float, values)) == [0.219, 219000, 219]
    assert "scale" not in session.card("power")["json"]


def test_an_error_stands_beside_its_field_alone():
    session = Session("heater.html")
    session.click("219 W")
    session.click("54.5 °C")
    assert "54.5" in session.edit("water", "type", "int")["error"]
    assert "lable" in session.edit("water", "json", '{"lable": "Water"}')["error"]
    assert (session.card("power")["value"], session.state["is_valid"]) == ("219", False)
    assert session.edit("power", "device_class", "temperature")["warnings"]


@pytest.mark.parametrize(
    "key, text", [("name", "water"), ("name", "a/b"), ("name", ""), ("json", "{"), ("json", "5")]
)
def test_an_edit_that_is_refused_changes_nothing(key, text):
    session = Session("heater.html")
    session.click("219 W")
    session.click("54.5 °C")
    before = session.state
    with pytest.raises(UserError):
        session.edit("power", key, text)
    assert session.get("state") == before


@pytest.mark.parametrize(
    "spec",
    [
        {"fields": 5},
        {"each": "tr", "fields": {"a": 5}, "key": []},
        {"each": "tr", "fields": {"a": None}},
        {"label": "Power", "publish": 5, "type": [], "map": 3},
        {"label": "Power", "type": "int", "scale": "x", "publish": {"unit": "W"}},
        {"any": [5]},
        {"label": "Power", "type": "bytes"},
        {},
    ],
)
def test_any_json_gives_a_card_with_its_error(spec):
    session = Session("heater.html")
    session.click("219 W")
    assert session.edit("power", "json", json.dumps(spec))["error"]
    session.edit("power", "unit", "kW")
    session("remove", kind="field", name="power")
    assert session.state["fields"] == []


def test_renaming_the_key_column_keeps_the_records_keyed(tmp_path):
    (tmp_path / "modem.html").write_text(modem_page(3))
    session = Session("modem.html")
    card = session.click("SNR/MER")
    card = session.edit(card["name"], "name", "id", column="channel_id")
    assert (json.loads(card["json"])["key"], card["error"]) == ("id", None)
    with pytest.raises(UserError, match="names each record"):
        session("remove", kind="field", name=card["name"], column="id")


@pytest.mark.slow
def test_it_says_whether_the_board_holds_the_profile(tmp_path):
    session = Session("heater.html")
    session("draft")
    fit = session.get("fit")
    assert (fit["verdict"], fit["entities"]) == ("fits", len(session.state["fields"]))

    fields = {f"field_{n}": {"label": f"{n} {'long label ' * 5}"} for n in range(30)}
    pages = [
        {"path": f"/{page}", "fields": {f"{name}_{page}": it for name, it in fields.items()}}
        for page in range(12)
    ]
    write_json(tmp_path / "large.json", {"pages": pages})
    session = Session("heater.html", "--profile", "large.json", "--board", "ESP32_GENERIC")
    assert session.get("fit")["verdict"] == "too_large"
    session("board", name="RPI_PICO2_W")
    assert session.get("fit")["verdict"] == "fits"
