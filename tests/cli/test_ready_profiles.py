"""`htmlparse profiles`, and which ready profile `suggest` names."""

import json

from cli_support import htmlparse
from htmlparse_cli._page_stream import Page
from htmlparse_cli.har import read_recording
from htmlparse_cli.suggest._ready import ready_profiles
from modem_recordings import MODEMS, tr
from recordings import entry, save
from runtimes import ROOT

NAMES = sorted(path.stem for path in (ROOT / "firmware/profiles").glob("*.json"))
OMNIK = "<script>" + "".join(
    f'var webdata_{name} = "{value}";'
    for name, value in {"sn": "X1", "now_p": 731, "today_e": 3.2, "total_e": 905.5}.items()
)


def test_every_profile_is_listed():
    assert [line.split()[0] for line in htmlparse("profiles").out.splitlines()] == NAMES


def test_words_narrow_the_list():
    found = htmlparse("profiles", "FRITZBOX", "smart", "--json").json
    assert [(it["name"], it["needs_auth"]) for it in found] == [("fritzbox-smarthome", True)]
    result = htmlparse("profiles", "toaster")
    assert (result.status, result.out) == (1, "") and "suggest" in result.err


def test_suggest_first_names_the_profile_of_a_page():
    result = htmlparse("suggest", "-", page=OMNIK)
    assert result.err.startswith("The ready profile omnik reads this page")
    assert json.loads(result.out)["fields"]
    assert "ready profile" not in htmlparse("suggest", "-", page="<b>Power:</b> 5 W").err


def test_a_table_alone_is_no_devices_page():
    rows = "".join(tr([n, *[n * 1000] * 6]) for n in range(1, 17))
    assert ready_profiles(Page(f"<table>{rows}</table>".encode(), None, False, None, False)) == []


def test_a_recording_must_have_the_profiles_request(tmp_path):
    def ready(*entries):
        return ready_profiles(read_recording(str(save(tmp_path, *entries))))

    assert ready(entry("/status.html", OMNIK)) == ["omnik"]
    assert ready(entry("/other.html", OMNIK)) == []
    assert ready(*MODEMS["JSON with no id"][0]) == []
