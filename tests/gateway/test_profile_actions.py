"""The ready profiles' actions send what public clients send, once, and only if they are allowed."""

import json
from collections import namedtuple

import profile_devices as devices
import profile_replies as ours
import pytest
import standin_devices as standins
import test_login_profiles
from gateway_support import PROFILES, Commanded
from standin_devices import PASSWORD, USER, Device

# `change` is a text in the device's pages, and what the write turns its first occurrence into.
Write = namedtuple("Write", "command request change answer", defaults=(None, "ok"))

_SUCCESS = '{"message": "SUCCESS"}'
_DENON = "GET /goform/formiPhoneApp"
_NETGEAR_REBOOT = Write("reboot", "POST /goform/RouterStatus?id=99 buttonSelect=2")
_TPLINK_PORT = Write(
    "port_2 OFF",
    "GET /port_setting.cgi?portid=2&state=0&speed=5&flowcontrol=1&apply=Apply",
    ("state:[1,1,0,1", "state:[1,0,0,1"),
)
_TPLINK_POE = (
    "POST /poe_port_config.cgi name_pstate={}&name_ppriority={}&name_ppowerlimit={}"
    "&name_ppowerlimit2={}&sel_{}=1&applay=Apply"
)
_GS316 = "POST /iss/specific/poePortConf.html Gambit=t0ken&TYPE="

DEVICES = {
    "apsystems-ez1": (Device, ours.EZ1),
    "shelly": (Device, ours.SHELLY_RELAYS),
    "shelly-gen1": (standins.BasicDevice, ours.SHELLY_GEN1),
    "intellinet-pdu": (standins.BasicDevice, ours.INTELLINET),
    "digital-loggers": (standins.DigitalLoggers, ours.DIGITAL_LOGGERS),
    "denon-avr": (devices.Denon, ours.DENON),
    "denon-avr-legacy": (Device, ours.DENON_LEGACY),
    "ta-blnet": (devices.BlNet, ours.BLNET),
    "sfr-box": (devices.SfrBox, ours.SFR_BOX_8),
    "dlink-dsl": (devices.DLink, ours.DLINK),
    "netgear-cm600": (standins.BasicDevice, ours.CM600),
    "netgear-cm1200": (devices.CookieWithBasic, ours.C7000),
    "netgear-cm2000": (devices.NetgearForm, ours.C7000),
    "netgear-gs108e": (devices.NetgearWithHash, ours.GS108E),
    "netgear-gs308ep": (devices.NetgearWithHash, ours.GS305EP),
    "netgear-gs316ep": (devices.Gambit, ours.GS316EP),
    "tplink-easy-smart": (devices.EasySmart, ours.TPLINK),
    "tplink-easy-smart-poe": (devices.EasySmart, ours.TPLINK),
    "xikestor-poe": (standins.CookieSwitch, ours.XIKESTOR_POE),
}
WRITES = {
    "apsystems-ez1": [
        Write("limit 450", "GET /setMaxPower?p=450", ('"800"', '"450"'), _SUCCESS),
        Write("on OFF", "GET /setOnOff?status=1", ('"0"', '"1"'), _SUCCESS),
    ],
    "shelly": [
        Write("switch_2 OFF", "GET /rpc/Switch.Set?id=2&on=false", ("true", "false")),
        Write("reboot", "GET /rpc/Shelly.Reboot", answer="null"),
    ],
    "shelly-gen1": [
        Write("switch_0 OFF", "GET /relay/0?turn=off", ("true", "false")),
        Write("reboot", "GET /reboot"),
    ],
    "intellinet-pdu": [
        Write(
            "outlet_3 ON", "GET /control_outlet.htm?outlet2=1&op=0&submit=Anwenden", ("off", "on")
        ),
        Write("cycle_8", "GET /control_outlet.htm?outlet7=1&op=2&submit=Anwenden"),
    ],
    "digital-loggers": [
        Write("outlet_1 ON", "GET /outlet?1=ON", ("OFF", "ON")),
        Write("cycle_8", "GET /outlet?8=CCL"),
    ],
    "denon-avr": [
        Write("power ON", _DENON + "Power.xml?1+PowerOn", ("OFF", "ON")),
        Write("mute OFF", _DENON + "Mute.xml?1+MuteOff", (">on<", ">off<")),
        Write("volume -35", _DENON + "Volume.xml?1+-35.0", ("--", "-35.0")),
    ],
    "denon-avr-legacy": [
        Write("power ON", _DENON + "Power.xml?1+PowerOn", ("STANDBY", "ON")),
        Write("mute ON", _DENON + "Mute.xml?1+MuteOn", ("off", "on")),
        Write("volume -0.5", _DENON + "Volume.xml?1+-0.5", ("-60.5", "-0.5")),
    ],
    "ta-blnet": [Write("output_A On", "GET /580600.htm?blw91A1200A=2")],
    "sfr-box": [
        Write("reboot", f"POST {ours.SFR}system.reboot&token=t0ken", answer='<rsp stat="ok"/>')
    ],
    "dlink-dsl": [Write("reboot", "POST /rebootinfo.cgi?sessionKey=123")],
    "netgear-cm600": [Write("reboot", "POST /goform/RouterStatus RsAction=2")],
    "netgear-cm1200": [_NETGEAR_REBOOT],
    "netgear-cm2000": [_NETGEAR_REBOOT],
    "netgear-gs108e": [Write("reboot", "POST /device_reboot.cgi CBox=on&hash=4711")],
    "netgear-gs308ep": [
        Write(
            "poe_2 OFF",
            "POST /PoEPortConfig.cgi hash=4711&ACTION=Apply&portID=1&ADMIN_MODE=0&PORT_PRIO=3"
            "&POW_MOD=1&POW_LIMT_TYP=2&POW_LIMT=12.5&DETEC_TYP=1&DISCONNECT_TYP=2",
            ("2><b class=poe-power-mode>Searching", "2><b class=poe-power-mode>Disabled"),
            "SUCCESS",
        ),
        Write(
            "cycle_1",
            "POST /PoEPortConfig.cgi hash=4711&ACTION=Reset&port0=checked",
            answer="SUCCESS",
        ),
        Write("reboot", "POST /device_reboot.cgi hash=4711"),
    ],
    "netgear-gs316ep": [
        Write(
            "poe_1 OFF",
            _GS316 + "submitPoe&PORT_NO=1&POWER_LIMIT_VALUE=300&PRIORITY=NOTSET&POWER_MODE=NOTSET"
            "&POWER_LIMIT_TYPE=NOTSET&DETECTION=NOTSET&ADMIN_STATE=0&DISCONNECT_TYPE=NOTSET",
            ("Delivering Power", "Disabled"),
            "SUCCESS",
        ),
        Write("cycle_3", _GS316 + "resetPoe&PoePort=001000000000000", answer="SUCCESS"),
        Write("reboot", "POST /iss/specific/sys_reload.html Gambit=t0ken&ACTION=Reload"),
    ],
    "tplink-easy-smart": [_TPLINK_PORT],
    "tplink-easy-smart-poe": [
        _TPLINK_PORT,
        Write("poe_1 OFF", _TPLINK_POE.format(1, 3, 1, "", 1), ("[1,0,1]", "[0,0,1]")),
        Write("poe_2 ON", _TPLINK_POE.format(2, 1, 4, "%2815.4w%29", 2), ("[1,0,1]", "[1,1,1]")),
        Write("poe_3 OFF", _TPLINK_POE.format(1, 2, 6, "12.5", 3), ("[1,0,1]", "[1,0,0]")),
    ],
    "xikestor-poe": [
        Write(
            "poe_1 OFF",
            "POST /pse_port.cgi portid=0&state=0&submit=Apply&cmd=poe",
            ("Enable<td>On", "Disable<td>Off"),
        )
    ],
}


def taking(profile, write):
    """The profile's device, which carries out this request for a client that has logged in."""
    kind, pages = DEVICES[profile]
    path = write.request.split()[1]
    device = kind({**pages, path: pages.get(path, b"taken")})
    device.writes, device.then, guarded = 0, write.answer, device.answer

    def answer(request):
        reply = guarded(request)
        sent = f"{request.method} {request.path} {request.body}".strip()
        if reply is not device.pages[path]:
            return reply
        if sent != write.request:
            return reply if request.method == "GET" else standins.Reply(sent, 400)
        device.writes += 1
        if write.change:
            old, new = (text.encode() for text in write.change)
            device.pages = {at: page.replace(old, new, 1) for at, page in device.pages.items()}
        return device.then

    device.answer = answer
    return device


@pytest.fixture
def gateway(runtime, tmp_path):
    def start(device, profile, *allow):
        entry = {"url": device.url, "profile": profile, "auth": [USER, PASSWORD]}
        return Commanded(runtime, tmp_path, **entry, allow=list(allow))

    return start


@pytest.mark.parametrize(
    ("profile", "write"),
    [pytest.param(name, it, id=f"{name} {it.command}") for name in WRITES for it in WRITES[name]],
)
def test_an_action_is_sent_once_whatever_its_answer(gateway, profile, write):
    command = write.command.split()
    with taking(profile, write) as device:
        polled = gateway(device, profile, command[0])
        polled.poll()
        assert (list(polled.actions), device.writes) == (command[:1], 0)
        getattr(device, "sessions", set()).clear()
        result = polled.act(*command)
        assert (result["kind"], device.writes) == ("done", 1), (result, device.requests[-4:])
        device.then = "reset"
        assert (polled.act(*command)["kind"], device.writes) == ("unknown", 2)


@pytest.mark.parametrize(
    ("profile", "command"),
    [
        ("tplink-easy-smart", "port_6"),  # the arrays are padded past the last port
        ("tplink-easy-smart", "port_0"),
        ("tplink-easy-smart-poe", "poe_4"),
        ("netgear-gs308ep", "poe_1"),  # its settings are not all on the page
        ("netgear-gs308ep", "poe_8"),
    ],
)
def test_a_port_whose_settings_are_unknown_is_not_written_to(gateway, profile, command):
    kind, pages = DEVICES[profile]
    with kind(pages) as device:
        result = gateway(device, profile, command).act(command, "OFF")
    sent = [it for it in device.requests if "apply" in (it.path + it.body).lower()]
    assert (result["ok"], sent) == (False, [])


def test_a_blnet_has_no_output_of_two_digits(gateway):
    with devices.BlNet(ours.BLNET) as device, pytest.raises(Exception, match="output_10"):
        gateway(device, "ta-blnet", "output_10")


def test_a_wrong_password_reboots_no_sfr_box(gateway):
    with taking("sfr-box", WRITES["sfr-box"][0]) as device:
        device.password = "another"
        assert gateway(device, "sfr-box", "reboot").act("reboot")["kind"] == "failed"
    assert not [it for it in device.requests if "reboot" in it.path]


def test_every_action_of_a_ready_profile_is_tested():
    with_computed_login = {case[0] for case in test_login_profiles.CASES.values()}
    for path in PROFILES.glob("*.json"):
        if path.stem not in with_computed_login:
            commands = [it.command.split()[0] for it in WRITES.get(path.stem, ())]
            tested = {name.partition("_")[0] for name in commands}
            assert tested == set(json.loads(path.read_bytes()).get("actions", ())), path.stem
