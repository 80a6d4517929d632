"""`htmlparse pick` on a device and on a recording, and the actions that it offers."""

import json

import pytest
from cli_support import htmlparse, write_json
from computed_logins import HUAWEI_PAGES, MOTOROLA, HnapModem, HuaweiRouter
from gateway.build import build_device
from gateway.config import check_device
from htmlparse_cli._errors import UserError
from pick_support import Session, settings_page
from recordings import entry, save
from standin_devices import PASSWORD, STATUS, USER, BasicDevice, Device, FormDevice


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def polled(session):
    """What the gateway reads with the saved profile and the entry that goes with it."""
    (device,) = session.save()[1]["devices"]
    device |= {"auth": [USER, PASSWORD]} if "auth" in device else {}
    values, errors = build_device(check_device(device, ".", [], "config")).poll()
    return {name: float(str(value)) for name, value in values.items()}, errors


def test_a_device_is_read_only_on_request():
    with Device({"/": STATUS, "/more.json": '{"rssi": -61}'}) as device:
        session = Session(device.url)
        session.click("219 W")
        session.get("fit")
        assert len(device.requests) == 1
        device.pages["/"] = STATUS.replace("219", "305")
        session("read", path="/")
        assert session.card("power")["value"] == "305"
        assert "404" in session("read", path="/none")["state"]["notes"][0]
        session("read", path="/more.json")
        session.click("-61")
        assert polled(session) == ({"power": 305, "rssi": -61}, {})


def test_a_device_that_has_gone_leaves_the_work():
    with Device() as device:
        session = Session(device.url)
        session.click("219 W")
        device.fault = "reset"
        with pytest.raises(UserError):
            session("read", path="/")
    assert session.get("state")["fields"][0]["value"] == "219"


def test_it_lists_where_the_page_leads_but_for_writes_and_other_hosts():
    page = """<iframe src=live.htm></iframe><script>fetch("data.json"); fetch("/reboot")</script>
        <a href="stats.htm#top">a</a><a href="outlet?1=OFF">b</a><a href="//192.0.2.9/x">c</a>"""
    with Device({"/": page}) as device:
        shown = Session(device.url).state["device"]
        assert (shown["loads"], shown["links"]) == (["/live.htm", "/data.json"], ["/stats.htm"])
        assert len(device.requests) == 1


@pytest.mark.parametrize("kind", [BasicDevice, FormDevice])
def test_it_logs_in_and_writes_no_password(kind):
    with kind({"/status": STATUS}) as device:
        session = Session(f"{device.url}/status")
        assert "Log in" in session.state["notes"][0]
        with pytest.raises(UserError, match="login failed"):
            session("read", path="/status", user=USER, password="wrong")
        assert device.attempts == 1
        session("read", path="/status", user=USER, password=PASSWORD)
        session.click("219 W")
        session("read", path="/status")
        assert polled(session) == ({"power": 219}, {})
        assert "s3cr" not in json.dumps([session.state, session("save"), session.save()])

        again = Session(
            f"{device.url}/status", "--profile=device.json", "--user", USER, "--password", PASSWORD
        )
        assert (again.card("power")["value"], again.state["notes"]) == ("219", [])


@pytest.mark.parametrize(
    "name, kind, pages",
    [("motorola-hnap", HnapModem, MOTOROLA), ("huawei-lte", HuaweiRouter, HUAWEI_PAGES)],
)
def test_a_profile_brings_its_own_login(name, kind, pages):
    with kind(pages) as device:
        session = Session(device.url, "--profile", name, "--user", USER, "--password", PASSWORD)
    cards = session.state["fields"]
    assert (device.attempts, session.state["is_valid"]) == (1, True)
    assert any(card["value"] for card in cards) and not any(card["error"] for card in cards)


def test_a_field_may_read_a_header(tmp_path):
    fields = {"_kind": {"header": "Content-Type"}, "watts": {"label": "Power"}}
    pages = [{"path": "/", "fields": fields}, {"path": "/?${_kind}", "fields": {"a": "title"}}]
    write_json(tmp_path / "mine.json", {"pages": pages})
    with Device({"/": STATUS, "/?text%2Fhtml": STATUS}) as device:
        state = Session(device.url, "--profile", "mine.json").state
    assert [card["value"] for card in state["fields"]] == [None, "219 W", "Status"]
    assert state["is_valid"]


def test_a_wrong_password_from_the_command_line_is_tried_once():
    with FormDevice({"/status": STATUS}) as device:
        session = Session(f"{device.url}/status", "--user", USER, "--password", "wrong")
        assert "login failed" in session.state["notes"][0]
        session("read", path="/status")
        assert device.attempts == 1


class Settings(Device):
    posted = None

    def answer(self, request):
        self.posted = request.form if request.method == "POST" else self.posted
        return settings_page(**self.posted or {})


@pytest.mark.parametrize(
    "control, number, command, changed",
    [
        ("<input>", 1, "450", {"limit": "450"}),
        ("Eco Boost", 0, "Boost", {"mode": "2"}),
        ("<input>", 2, "ON", {"pump": "on"}),
    ],
)
def test_a_control_offers_an_action_that_works(tmp_path, control, number, command, changed):
    with Settings() as device:
        session = Session(device.url)
        name = session.click(control, number)["name"]
        assert ["Apply" in it for it in session.state["offer"]["choices"]] == [True, False]
        session("accept", number=0)
        config = write_json(tmp_path / "config.json", session.save()[1])
        assert device.posted is None
        result = htmlparse("act", config, "device", name, command)
        assert result.status == 0, result
    unchanged = {"token": "t0k3n", "limit": "100", "mode": "1", "key": "wifi-key", "do": "Apply"}
    assert device.posted == unchanged | changed


@pytest.mark.parametrize(
    "buttons, words",
    [
        ("", "script"),
        ("<input type=submit name=b value=Reboot>", "Reboot"),
        ("<input type=submit name=b value=Reset><button>Apply</button>", "no name"),
    ],
)
def test_the_first_offer_says_what_it_presses_and_names_no_button(tmp_path, buttons, words):
    radios = "<input type=radio name=fan value=lo checked><input type=radio name=fan value=hi>"
    (tmp_path / "a.html").write_text(f"<form>Fan: {radios}{buttons}</form>")
    session = Session("a.html")
    assert session.click("<input>", 1)["value"] == "lo"
    assert words in session.state["offer"]["choices"][0]
    session("accept", number=0)
    action = session.save()[0]["actions"]["fan"]
    assert action["values"] == {"lo": "lo", "hi": "hi"}
    assert action["requests"] == [{"form": "form", "data": {"fan": "${value}"}}]


def test_a_range_that_the_page_lacks_is_not_guessed(tmp_path):
    (tmp_path / "a.html").write_text("<form>Limit: <input name=limit value=5></form>")
    session = Session("a.html")
    session.click("<input>")
    session("accept", number=0)
    assert "min" in session.card("limit", "action")["error"]
    session.edit("limit", "min", "0", "action")
    assert session.edit("limit", "max", "9", "action")["error"] is None


def recording(folder):
    form = "<form action=/login method=post><input name=user><input type=password name=pw></form>"
    cookie = {"Cookie": "sid=c00kie77aa55"}
    page = "<link rel=stylesheet href=a.css><img src=a.gif><p>Model: X9<p>Session: c00kie77aa55"
    return save(
        folder,
        entry("/", form),
        entry("/login", "ok", post="user=admin&pw=hunter22", got={"Set-Cookie": cookie["Cookie"]}),
        entry("/home.htm", page, sent=cookie),
        entry("/a.css", "p { color: teal; background: url(b.png) }", kind="text/css"),
        entry("/a.gif", "R0lGODlh", kind="image/gif", encoding="base64"),
        entry("/status.json", {"power": 219, "volts": 230.5}, sent=cookie),
        entry("/reboot.cgi", "Rebooting in 5 s", sent=cookie),
    )


def test_a_recording_gives_its_login_and_pages_and_no_secret(tmp_path):
    session = Session(recording(tmp_path))
    assert session.state["pages"] == ["GET /home.htm", "GET /status.json"]
    session.click("219")
    session("show", number=0)
    session.click("X9")
    view = json.dumps(session.get("view"))
    assert "teal" in view and "data:image/gif;base64,R0lGODlh" in view and "b.png" not in view
    with pytest.raises(UserError, match="token"):
        session.click("HIDDEN_SECRET")

    profile, config = session.save()
    assert "${password}" in json.dumps(profile["login"])
    assert config["devices"][0]["url"] == "http://192.0.2.5"
    written = json.dumps([profile, config, session.state, view])
    assert "hunter22" not in written and "c00kie" not in written
    values = json.loads(htmlparse("extract", "device.har", "device.json").out)
    assert values == {"power": 219, "model": "X9"}

    again = Session("device.har", "--profile", "device.json")
    assert [card["value"] for card in again.state["fields"]] == ["219", "X9"]
