"""What a user does in `htmlparse pick`, in Chromium."""

import json

from cli_support import htmlparse
from runtimes import ROOT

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
