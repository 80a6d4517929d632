"""What a user does in `htmlparse pick`, in Chromium."""

import json

from cli_support import htmlparse
from pick_support import settings_page
from playwright.sync_api import expect
from recordings import entry, save
from runtimes import ROOT
from standin_devices import PASSWORD, USER, Device, FormDevice

INVERTER = ROOT / "examples" / "inverter.html"


def test_clicks_give_a_profile_that_reads_the_page(picking, tmp_path):
    user = picking(INVERTER)
    assert user.page.get_by_text("Click a value on the page").is_visible()
    assert user.click("1.84 kW") == "power"
    settings = [user.setting("power", key).input_value() for key in ("type", "device_class")]
    assert (user.value("power"), settings) == ("1840 W", ["float", "power"])
    assert user.click("Heat sink:") == "heat_sink"  # a label stands for its value
    strings = user.click("Voltage")
    assert user.value(strings) == "2 records"
    user.edit(strings, "name", "strings")
    user.press("Scripts and hidden values")
    user.click("18342.75")
    user.page.get_by_text("7 entities. Fits").wait_for()

    (device,) = json.loads(user.save())["devices"]
    assert device["profile"] == "inverter"
    assert htmlparse("extract", INVERTER, tmp_path / "inverter.json").json == {
        "power": 1840,
        "heat_sink": 41.5,
        "strings": {
            "East": {"string": "East", "voltage": 312, "current": 3.1},
            "West": {"string": "West", "voltage": 298, "current": 2.9},
        },
        "total_kwh": 18342.75,
    }


def test_a_reload_loses_nothing_and_undo_goes_back(picking):
    user = picking(INVERTER)
    user.click("1.84 kW")
    user.edit("power", "unit", "kW")
    user.card("power").locator("summary").click()
    user.click(user.card("power").locator("[data-do=choose]").nth(1))
    chosen = user.setting("power", "json").input_value()
    assert '"label"' not in chosen

    user.page.reload()
    user.settle()
    assert (user.value("power"), user.setting("power", "json").input_value()) == ("1.84 kW", chosen)
    assert user.spot("1.84 kW").get_attribute("data-picked") == ""
    user.click("41,5 ° C")
    user.edit("heat_sink", "type", "int")
    assert "41,5" in user.card("heat_sink").locator(".error").inner_text()
    for _ in range(5):
        user.press("Undo")
    assert user.names == [] and user.page.locator("#undo").is_disabled()


def test_the_keyboard_alone_is_enough(picking, tmp_path):
    user = picking(INVERTER)

    def keys(*names):
        for name in names:
            user.page.keyboard.press(name)
            user.settle()

    keys("Tab", "Tab", "Tab", "Tab")  # past the three views
    keys("Home", "ArrowRight", "ArrowRight", "Enter", "ArrowDown", "Space")
    assert user.names == ["power", "heat_sink"]
    keys("Tab", "Tab")  # out of the page, and past Undo
    user.page.keyboard.type("output")
    keys("Tab", "Enter")
    assert (user.names, user.status) == (["heat_sink"], "Removed output.")
    keys("Control+z", "Control+s", "Escape")
    saved = json.loads((tmp_path / "inverter.json").read_bytes())
    assert list(saved["fields"]) == ["output", "heat_sink"]


def test_a_device_with_a_login_and_a_form(picking, tmp_path):
    with FormDevice({"/status": settings_page(), "/live.json": '{"fan": {"rpm": 900}}'}) as device:
        user = picking(f"{device.url}/status")
        user.press("Log in")
        user.page.get_by_label("User").fill(USER)
        user.page.get_by_label("Password").fill(PASSWORD)
        user.press("Log in and read")
        user.click("219 W")
        assert user.click(user.device_page.locator("select")) == "mode"
        user.press("presses “Apply”")
        device.pages["/status"] = settings_page(mode="2")
        user.press("Read again")
        assert user.value("mode") == "Boost"

        user.page.get_by_label("Path on the device").fill("/live.json")
        user.press("Read again")
        assert user.value(user.click("900")) == "900 rpm"
        (shown,) = json.loads(user.save())["devices"]
        assert (shown["allow"], shown["auth"][0]) == (["mode"], USER)
        assert not any(request.path == "/apply" for request in device.requests)
    saved = (tmp_path / "device.json").read_text(encoding="utf-8")
    assert "${password}" in saved and "s3cr" not in saved + user.terminal.out


def test_a_frame_is_a_click_away_and_a_new_reading_keeps_the_place(picking):
    long_page = "<p>Text" * 100 + "<p>Power: {} W"
    pages = {"/": "<frameset><frame src=live.htm></frameset>", "/live.htm": long_page.format(5)}
    with Device(pages) as device:
        user = picking(device.url)
        expect(user.device_page.get_by_text("A frame")).to_be_in_viewport()
        user.press("/live.htm")
        user.click("5 W")
        pages["/live.htm"] = long_page.format(7)
        user.press("Read again")
    assert user.value("power") == "7 W"
    assert user.page.frames[1].evaluate("scrollY") > 0
    assert user.spot("7 W").get_attribute("data-picked") == ""


def test_a_recording_shows_each_reply(picking, tmp_path):
    ports = {"ports": [{"id": 1, "power": 4.5}, {"id": 2, "power": 0.5}]}
    page = "<link rel=stylesheet href=a.css><p>Model: X9"
    style = entry("/a.css", "p { color: rgb(0, 128, 128) }", kind="text/css")
    user = picking(save(tmp_path, entry("/home.htm", page), style, entry("/status.json", ports)))
    assert user.value(user.click("add as records")) == "2 records"
    user.page.get_by_label("Page", exact=True).select_option(label="GET /home.htm")
    user.settle()
    assert user.spot("X9").evaluate("it => getComputedStyle(it).color") == "rgb(0, 128, 128)"
    user.click("X9")
    user.save()
    values = json.loads(htmlparse("extract", "device.har", "device.json", cwd=tmp_path).out)
    assert (values["model"], values["ports"]["2"]["power"]) == ("X9", 0.5)
