"""The ready profiles whose login is computed, against stand-ins that verify it."""

import json
from decimal import Decimal as D

import pytest
from computed_logins import (
    ARRIS,
    FRITZ_DEVICES,
    HUAWEI_PAGES,
    MOTOROLA,
    OUTLET,
    FritzBox,
    HnapModem,
    HuaweiRouter,
)
from gateway_support import Commanded
from standin_devices import PASSWORD, USER

MODEM = {
    "connectivity": "OK",
    "downstream": {
        "41": {"id": "41", "power": D("-1.5"), "snr": D("39.4"), "uncorrectable": 15},
        "193": {"id": "193", "power": D("0.1"), "snr": 43, "uncorrectable": 8},
    },
    "upstream": {"3": {"id": "3", "power": D("46.5")}, "41": {"id": "41", "power": D("43.8")}},
}
LACKING = dict.fromkeys("on power energy temperature target humidity battery_low alert".split())
FRITZ = {
    "devices": {
        OUTLET: {
            **LACKING,
            **{"id": OUTLET, "name": "Kettle", "present": True, "on": True},
            **{"power": D("1999.37"), "energy": D("123456.789"), "temperature": D("-0.5")},
        },
        "09995 0000001": {
            **LACKING,
            **{"id": "09995 0000001", "name": "Hall", "present": True},
            **{"battery_low": True},
        },
    }
}
HUAWEI = {
    **{"rsrp": -86, "rsrq": D("-14.5"), "sinr": 10, "mobile_data": True, "connected_for": 120},
    **{"download_rate": 368, "upload_rate": 10, "downloaded": 5541561494561, "uploaded": 554},
}
CASES = {
    "Motorola": ("motorola-hnap", lambda: HnapModem(MOTOROLA), {**MODEM, "uptime": 86405}),
    "S33": ("arris-hnap", lambda: HnapModem(ARRIS), {**MODEM, "uptime": 86405}),
    "S34": ("arris-hnap-sha256", lambda: HnapModem(ARRIS, "sha256"), {**MODEM, "uptime": 86405}),
    "FRITZ!Box": ("fritzbox-smarthome", lambda: FritzBox(FRITZ_DEVICES), FRITZ),
    "old FRITZ!Box": ("fritzbox-smarthome", lambda: FritzBox(FRITZ_DEVICES, None), FRITZ),
    "Huawei": ("huawei-lte", lambda: HuaweiRouter(HUAWEI_PAGES), HUAWEI),
    "old Huawei": ("huawei-lte", lambda: HuaweiRouter(HUAWEI_PAGES, "0"), HUAWEI),
}
WRITES = {
    "Motorola": (
        ("reboot", "PRESS"),
        {"SetStatusSecuritySettings": {"MotoStatusSecurityAction": "1", "MotoStatusSecXXX": "XXX"}},
    ),
    "S33": (
        ("reboot", "PRESS"),
        {"SetArrisConfigurationInfo": {"Action": "reboot", "SetEEEEnable": "1", "LED_Status": "2"}},
    ),
    "FRITZ!Box": ((f"outlet_{OUTLET}", "OFF"), (OUTLET, 0)),
    "Huawei": (("mobile_data", "OFF"), ("/api/dialup/mobile-dataswitch", {"dataswitch": "0"})),
    "old Huawei": (("reboot", "PRESS"), ("/api/device/control", {"Control": "1"})),
}
WRITES["S34"] = WRITES["S33"]


@pytest.fixture
def gateway(runtime, tmp_path):
    def start(device, profile, **entry):
        entry = {"url": device.url, "profile": profile, "auth": [USER, PASSWORD], **entry}
        return Commanded(runtime, tmp_path, **entry)

    return start


@pytest.mark.parametrize("case", CASES)
def test_it_logs_in_reads_and_outlasts_its_session(gateway, case):
    profile, make, values = CASES[case]
    with make() as device:
        polled = gateway(device, profile)
        assert [polled.poll(), polled.poll()] == [{"values": values, "errors": {}}] * 2
        device.sessions.clear()
        assert polled.poll()["values"] == values
        logs_out = "Huawei" in case
        assert (device.attempts, len(device.sessions)) == ((3, 0) if logs_out else (2, 1))
        assert (polled.actions, device.writes) == ({}, [])


@pytest.mark.parametrize("case", CASES)
def test_a_wrong_password_is_tried_once(gateway, case):
    profile, make, _ = CASES[case]
    with make() as device:
        device.password = "another"
        polled = gateway(device, profile)
        outcomes = [polled.poll(60) for _ in range(3)]
        assert ({it["kind"] for it in outcomes}, device.attempts) == ({"auth"}, 1)
        assert "check auth" in outcomes[0]["problem"]


@pytest.mark.parametrize("case", WRITES)
def test_an_action_is_carried_out_once_whatever_its_answer(gateway, case):
    (profile, make, _), (command, write) = CASES[case], WRITES[case]
    with make() as device:
        polled = gateway(device, profile, allow=[command[0]])
        polled.poll()
        device.sessions.clear()
        assert (polled.act(*command)["kind"], device.writes) == ("done", [write])
        device.then = "reset"
        assert (polled.act(*command)["kind"], device.writes) == ("unknown", [write] * 2)
        device.then = None
        assert (polled.act(*command)["kind"], device.writes) == ("done", [write] * 3)


def test_outlets_are_allowed_one_by_one(gateway):
    with FritzBox(FRITZ_DEVICES) as device:
        assert gateway(device, "fritzbox-smarthome", allow=True).actions == {}
        with pytest.raises(Exception, match='name each one, as "outlet_ID"'):
            gateway(device, "fritzbox-smarthome", allow=["outlet"])


@pytest.mark.parametrize(
    ("challenge", "password", "response"),
    [
        ("1234567z", "äbc", "1234567z-9e224a41eeefa284df7bb0f26c2913e2"),
        (
            "2$10000$5A1711$2000$5A1722",
            "1example!",
            "5A1722$1798a1672bca7c6463d6b245f82b53703b0f50813401b03e4045a5861e689adb",
        ),
    ],
)
def test_the_examples_in_avms_note_on_session_ids(gateway, challenge, password, response):
    with FritzBox(FRITZ_DEVICES) as device:
        device.challenge, device._response = lambda: challenge, lambda: response
        assert (
            gateway(device, "fritzbox-smarthome", auth=[USER, password]).poll()["values"] == FRITZ
        )


def test_a_lamp_and_a_button_of_a_fritzbox(gateway):
    reply = """<devicelist>
    <device identifier="1"><present>1</present><name>Lamp</name>
      <simpleonoff><state>1</state></simpleonoff></device>
    <device identifier="2"><present>1</present><button identifier="2-1"><name>Top</name></button>
      <name>Hall</name><humidity><rel_humidity>44</rel_humidity></humidity></device>
    <group identifier="3"><present>1</present><name>All</name></group></devicelist>"""
    with FritzBox(reply) as device:
        found = gateway(device, "fritzbox-smarthome").poll()["values"]["devices"]
    read = [(it["name"], it["on"], it["humidity"]) for it in found.values()]
    assert read == [("Lamp", True, None), ("Hall", None, 44)]


def test_a_saved_mb8611_reply(gateway, shared):
    recording = json.loads((shared / "replies/motorola-mb8611.har").read_bytes())
    reply = json.loads(recording["log"]["entries"][-1]["response"]["content"]["text"])
    with HnapModem(reply["GetMultipleHNAPsResponse"]) as device:
        outcome = gateway(device, "motorola-hnap").poll()
    values = outcome["values"]
    assert (outcome["errors"], values["connectivity"]) == ({}, "OK")
    assert values["uptime"] == ((47 * 24 + 21) * 60 + 15) * 60 + 38
    assert (len(values["downstream"]), len(values["upstream"])) == (33, 4)
    assert values["downstream"]["20"] == dict(
        id="20", power=D("1.4"), snr=D("45.1"), uncorrectable=0
    )
    assert values["downstream"]["193"]["uncorrectable"] == 23115
    assert values["upstream"]["20"]["power"] == D("45.5")


def test_a_saved_fritzbox_reply(gateway, shared):
    with FritzBox((shared / "replies/fritz-devicelist.xml").read_text()) as device:
        outcome = gateway(device, "fritzbox-smarthome").poll()
    found = outcome["values"]["devices"]
    outlet = found["08761 0000434"]
    assert (outcome["errors"], len(found)) == ({}, 4)
    assert (outlet["on"], outlet["energy"], outlet["temperature"]) == (True, D("0.707"), D("28.5"))
    assert (found["11959 0171328"]["target"], found["05333 0077045-1"]["alert"]) == (18, True)
