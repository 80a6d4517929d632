"""Computed logins on the emulated Pico W: their results, their stack, and what PBKDF2 costs."""

import hashlib
import hmac
import json

import pytest
from computed_logins import FRITZ_DEVICES, HUAWEI_PAGES, MOTOROLA, OUTLET
from emulators import sites
from emulators.pico import firmware, gateway
from emulators.sites import Device
from htmlparse_cli._login_notes import PBKDF2_ROUNDS_A_SECOND

AUTH = ["admin", "pä55"]
ROUNDS = 1000
AS_BEFORE_1_27 = b"""import sys, hashlib
class WithoutMd5:
    sha1, sha256 = hashlib.sha1, hashlib.sha256
sys.modules["hashlib"] = WithoutMd5
"""


def polled(devices, rounds, boot=b""):
    storage, _ = gateway.flash(firmware.plain(), sites.config_for(devices))
    if boot:
        storage.write("/boot.py", boot)
    report = gateway.watch(firmware.plain(), storage, devices, rounds)
    assert report.problem is None, report.console
    for device in devices:
        assert report.latest(f"{device.name}/availability") == "online", report.console
    assert report.watchdog_running and report.longest_unfed <= 2
    assert report.peak_stack <= gateway.MOST_STACK
    return report


def test_hashes_are_right_and_pbkdf2_takes_as_long_as_check_says():
    def device(name, path, pages):
        page = {"path": path, "fields": {"v": "p"}}
        return Device(name, {"auth": AUTH, "pages": [page]}, b"<p>any</p>", pages)

    secret = AUTH[1].encode()
    right = hmac.new(secret, b"a", "md5").digest() + hashlib.pbkdf2_hmac("sha1", secret, b"s", 3)
    path = "/${hmac_md5:${password},a}${pbkdf2_sha1:${password},s,3}"
    devices = [device("known", path, {f"/{right.hex()}": b"<p>right</p>"})]
    for name, rounds in (("short", 1), ("long", 1 + ROUNDS)):
        path = f"/${{pbkdf2_sha256:${{password}},${{time:ms}},{rounds}}}"  # never remembered
        devices.append(device(name, path, {}))
    report = polled(devices, 3, AS_BEFORE_1_27)
    assert json.loads(report.latest("known/state")) == {"v": "right"}
    speed = ROUNDS / (report.later_poll("long") - report.later_poll("short"))
    print(f"PBKDF2: {speed:.0f} rounds in an emulated second")
    assert 0.6 < speed / PBKDF2_ROUNDS_A_SECOND < 2  # it varies with what else is on the heap


def _xml(body):
    return f"<response>{body}</response>".encode()


HNAP_LOGIN = {"Challenge": "c", "PublicKey": "p", "Cookie": "u", "LoginResult": "OK"}
HNAP = json.dumps({"LoginResponse": HNAP_LOGIN, "GetMultipleHNAPsResponse": MOTOROLA}).encode()
FRITZ_LOGIN = _xml("<SID>1234567890abcdef</SID><Challenge>2$1000$5A17$200$5A18</Challenge>")
HUAWEI = {
    "/api/webserver/SesTokInfo": "<SesInfo>SessionID=s</SesInfo><TokInfo>t</TokInfo>",
    "/api/user/state-login": "<password_type>4</password_type>",
    "/api/dialup/mobile-dataswitch": "<dataswitch>1</dataswitch>",
    **HUAWEI_PAGES,
}
PROFILES = {
    "motorola-hnap": (HNAP, {}, '"uncorrectable":15'),
    "fritzbox-smarthome": (
        FRITZ_DEVICES.encode(),
        {"/login_sid.lua?version=2": FRITZ_LOGIN},
        OUTLET,
    ),
    "huawei-lte": (_xml("OK"), {path: _xml(it) for path, it in HUAWEI.items()}, "5541561494561"),
}


@pytest.mark.parametrize("profile", PROFILES)
def test_a_ready_login_fits_the_heap_and_the_stack(profile):
    """These pages check no password: tests/gateway/test_login_profiles.py does."""
    page, other_pages, expected = PROFILES[profile]
    device = Device("box", {"profile": profile, "auth": AUTH}, page, other_pages)
    assert expected in polled([device], 2, AS_BEFORE_1_27).latest("box/state")
