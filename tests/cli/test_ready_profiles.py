"""`htmlparse profiles`, and which ready profile `suggest` names."""

import json

import profile_replies as ours
import pytest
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


@pytest.mark.parametrize(
    ("title", "pages", "path", "name"),
    [
        ("NETGEAR Gateway CM600", ours.CM600, "/DocsisStatus.asp", "netgear-cm600"),
        ("NETGEAR Gateway CM1000", ours.CM600, "/DocsisStatus.asp", "netgear-cm1100"),
        ("NETGEAR Gateway C3700-100NAS", ours.C7000, "/DocsisStatus.htm", "netgear-cm1200"),
        ("NETGEAR Modem CM2050V", ours.C7000, "/DocsisStatus.htm", "netgear-cm3000"),
        ("TL-SG108PE", ours.TPLINK, "/PortSettingRpm.htm", "tplink-easy-smart-poe"),
    ],
)
def test_of_siblings_the_one_whose_model_the_page_names_comes_first(title, pages, path, name):
    page = Page(f"<title>{title}</title>".encode() + pages[path], None, False, None, False)
    assert ready_profiles(page)[0] == name


def test_of_siblings_the_one_that_logs_in_as_the_recording_does_comes_first(tmp_path):
    status = entry("/DocsisStatus.asp", ours.CM600["/DocsisStatus.asp"].decode())
    login = entry("/goform/GenieLogin", post="loginPassword=x")
    for entries, name in (([status], "netgear-cm600"), ([login, status], "netgear-cm1100")):
        assert ready_profiles(read_recording(str(save(tmp_path, *entries))))[0] == name
