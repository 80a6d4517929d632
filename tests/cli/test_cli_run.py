"""`htmlparse run`, against Mosquitto. tests/gateway has the gateway's own behaviour."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
import runtimes
from broker import Broker, wait_until
from cli_support import ENV, Watched, htmlparse, start, write_json
from gateway_support import WIFI
from standin_devices import HEATER, STATUS_FIELDS, Device, Heater

STATE, STATUS = "htmlparse/attic/roof/state", "htmlparse/attic/status"
VALUES = {"power": 219, "total": 9876543.21}
ELLIPTIC = "ec -pkeyopt ec_paramgen_curve:prime256v1"


@pytest.fixture
def roof():
    with Device() as device:
        yield device


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as started:
        yield started


@pytest.fixture
def configure(tmp_path, roof):
    def write(broker=None, mqtt=(), name="attic", **entry):
        config = {"devices": [{"name": "roof", "url": roof.url, "fields": STATUS_FIELDS, **entry}]}
        if broker:
            config["mqtt"] = {"host": "127.0.0.1", "port": broker.port, **dict(mqtt)}
        return write_json(tmp_path / "config.json", {**config, **({"name": name} if name else {})})

    return write


def running(config):
    return Watched(start("run", config.name, cwd=config.parent))


def test_without_a_broker_each_poll_is_a_line_at_once(configure, roof):
    roof.pages["/"] = "<meta charset=utf-8><title>Küche\x1b[2J\u009b</title>"
    with running(configure(fields={"title": "title"})) as gateway:
        gateway.wait_for("\n")
        assert (gateway.stop(signal.SIGINT), gateway.err) == (0, "")
    assert json.loads(gateway.out)["values"] == {"title": "Küche\x1b[2J\u009b"}
    assert gateway.out.strip().isprintable()


def test_it_publishes_outlasts_the_broker_and_says_goodbye(configure, broker):
    with running(configure(broker)) as gateway:
        assert broker.json(STATE) == VALUES
        health = broker.json("htmlparse/attic/health")
        assert health["free_heap"] is None and health["uptime"] < 30
        broker.stop()
        gateway.wait_for("no connection")
        assert re.search(r"no connection to 127.0.0.1 \(.*[a-z]", gateway.err.rpartition(";")[0])
        broker.messages.clear()
        broker.start()
        broker.wait_for(STATUS, "online")
        broker.send("htmlparse/attic/roof/poll", "")
        assert broker.json(STATE) == VALUES
        assert gateway.stop() == 0
        assert broker.wait_for(STATUS, "offline").retained
    assert "Traceback" not in gateway.err and "name" not in gateway.err


def test_it_waits_for_a_broker_and_a_device_that_start_later(configure, broker, roof):
    broker.stop()
    roof.fault = "reset"
    with running(configure(broker, interval=0.1)) as gateway:
        gateway.wait_for("no connection")
        broker.start()
        broker.wait_for("htmlparse/attic/roof/availability", "offline")
        wait_until(lambda: len(roof.requests) > 4, "more polls")
        roof.fault = None
        assert broker.json(STATE) == VALUES
        gateway.wait_for("roof: online")
    assert gateway.err.count("roof: offline") == 1
    assert re.fullmatch(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d (MQTT|roof): .*\n)+", gateway.err)


def test_the_journal_gets_no_time(configure, broker, tmp_path):
    log = tmp_path / "journal"
    with log.open("wb") as journal:
        env = {**ENV, "JOURNAL_STREAM": f"{log.stat().st_dev}:{log.stat().st_ino}"}
        with start("run", configure(broker), stderr=journal, env=env) as process:
            try:
                wait_until(lambda: "roof" in log.read_text(), "the poll")
            finally:
                process.terminate()
    assert log.read_text() == "MQTT: connected as attic\nroof: online\n"


def test_a_boards_file_beside_the_config_does_no_harm(configure, broker, tmp_path):
    shutil.copy(runtimes.ROOT / "boards/ESP32_GENERIC.json", tmp_path / "board.json")
    config = configure(broker)
    with running(write_json(config, {**json.loads(config.read_text()), "wifi": WIFI})):
        assert broker.json(STATE) == VALUES


def test_a_signal_while_it_starts_is_no_failure(configure, tmp_path):
    (tmp_path / "profiles").mkdir()
    (tmp_path / "profiles/slow.py").write_text("import time\nprint('loading')\ntime.sleep(60)\n")
    with running(configure(hook="slow")) as gateway:
        gateway.wait_for("loading")
        assert (gateway.stop(), gateway.err) == (0, "")


def test_it_carries_out_a_command(configure, broker):
    with Heater() as heater:
        config = configure(broker, url=heater.url, **HEATER, fields=None)
        with running(config):
            broker.wait_for(STATE)
            broker.send("htmlparse/attic/roof/set/limit", "250")
            assert broker.json("htmlparse/attic/roof/result")["ok"]
    assert (len(heater.writes), broker.json(STATE)["limit"]) == (1, 250)


def test_it_stops_in_the_middle_of_a_poll(configure, roof):
    roof.fault = "hang"
    with running(configure(timeout=600, deadline=600)) as gateway:
        wait_until(lambda: roof.requests, "the poll")
        assert (gateway.stop(), gateway.out, gateway.err) == (0, "", "")


def test_it_ends_when_nobody_reads_its_values(configure):
    with start("run", configure(interval=1)) as process:
        process.stdout.close()
        assert process.wait(30) == 141


def test_a_hook_finds_micropythons_usual_modules_and_nothing_is_written(configure, tmp_path):
    (tmp_path / "profiles").mkdir()
    (tmp_path / "profiles/age.py").write_text(
        "import ubinascii, utime\nfrom micropython import const\n"
        "def adjust(values, state):\n"
        "    values['hex'] = ubinascii.hexlify(b'A').decode()\n"
        "    values['age'] = utime.ticks_diff(utime.ticks_add(5, const(2)), 5)\n"
    )
    config = configure(hook="age")
    before = set(tmp_path.rglob("*"))
    env = {name: value for name, value in ENV.items() if name != "PYTHONPYCACHEPREFIX"}
    with Watched(start("run", config.name, cwd=tmp_path, env=env)) as gateway:
        gateway.wait_for("\n")
    assert json.loads(gateway.out)["values"] == {**VALUES, "hex": "41", "age": 2}
    assert set(tmp_path.rglob("*")) == before


def test_a_missing_name_is_pointed_out_and_the_id_is_that_of_the_unix_port(configure, broker):
    config = configure(broker, name=None)
    with Watched(start("run", "./config.json", cwd=config.parent)) as gateway:
        gateway.wait_for("roof: online")
    assert './config.json has no "name"' in gateway.err
    unix = runtimes.start("micropython")
    command = [*unix.command, runtimes.ROOT / "firmware/main.py", "./config.json"]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with Watched(subprocess.Popen(command, cwd=config.parent, env=unix.env, **pipes)) as other:
        other.wait_for(re.search("connected as .*", gateway.err)[0])


def test_it_does_without_mpy_cross_as_on_a_pi_zero(configure, tmp_path):
    (tmp_path / "mpy_cross.py").write_text("raise ImportError")
    env = {**ENV, "PYTHONPATH": f"{tmp_path}{os.pathsep}{ENV['PYTHONPATH']}"}
    with Watched(start("run", configure(), env=env)) as gateway:
        gateway.wait_for("\n")
    assert json.loads(gateway.out)["values"] == VALUES


def test_a_bad_config_is_one_line(configure, tmp_path):
    assert "No such file" in htmlparse("run", tmp_path / "absent.json").refusal
    assert 'did you mean "interval"' in htmlparse("run", configure(intervall=5)).refusal
    done = htmlparse("run", configure(fields={"power": "p >"}))
    assert (done.status, done.err.count("\n")) == (2, 1) and "power" in done.err


def certificate(folder, name, subject, kind=ELLIPTIC):
    words = f"req -x509 -nodes -days 2 -newkey {kind} -out {name}.pem -keyout {name}.key -subj"
    openssl = runtimes.MOSQUITTO / "bin/openssl"
    command = [openssl, *words.split(), *subject.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / f"{name}.pem", folder / f"{name}.key"


@pytest.mark.parametrize(
    ("host", "subject", "ca", "kind", "complaint"),
    [
        ("localhost", "/CN=localhost", "broker.pem", ELLIPTIC, None),
        ("127.0.0.1", "/CN=127.0.0.1", "broker.pem", "rsa:2048", None),
        ("127.0.0.1", "/CN=b -addext subjectAltName=IP:127.0.0.1", "broker.pem", ELLIPTIC, None),
        ("127.0.0.1", "/CN=b", None, ELLIPTIC, None),
        ("127.0.0.1", "/CN=127.0.0.1", "own.pem", ELLIPTIC, "signed certificate"),
        ("127.0.0.1", "/CN=127.0.0.9", "broker.pem", ELLIPTIC, "not for 127.0.0.1"),
        ("localhost", "/CN=b", "broker.pem", ELLIPTIC, "mismatch"),
    ],
    ids=["name", "address as name", "address", "unverified", "untrusted", "other address", "other"],
)
def test_tls_with_a_client_certificate(configure, tmp_path, host, subject, ca, kind, complaint):
    own, _ = certificate(tmp_path, "own", "/CN=gateway", kind)
    options = "certfile {}\nkeyfile {}".format(*certificate(tmp_path, "broker", subject)).split(
        "\n"
    )
    tls = {"certificate": "own.pem", "key": "own.key", **({"ca": ca} if ca else {"verify": False})}
    with (
        Broker(tmp_path, options=[*options, f"cafile {own}", "require_certificate true"]) as broker,
        running(configure(broker, {"host": host, "tls": tls})) as gateway,
    ):
        if complaint:
            gateway.wait_for(complaint)
            assert not broker.on(STATUS)
        else:
            assert broker.json(STATE) == VALUES


def status_of(process, key):
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return int(next(it for it in lines if it.startswith(key)).split()[1])


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/proc/self/status"), reason="needs Linux's /proc")
def test_it_neither_grows_nor_spins(configure, broker, roof):
    def poll(times):
        for turn in range(times):
            roof.fault = (None, "reset", None, "busy", "garbled")[turn % 5]
            count = len(roof.requests)
            wait_until(lambda count=count: len(roof.requests) > count, "a poll")
        files = len(os.listdir(f"/proc/{gateway.process.pid}/fd"))
        return status_of(gateway.process, "VmRSS"), files

    def processor_seconds():
        fields = Path(f"/proc/{gateway.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    with running(configure(broker, interval=0.005)) as gateway:
        (kilobytes, files), (later_kilobytes, later_files) = poll(100), poll(500)
        assert later_kilobytes - kilobytes < 512 and later_files - files <= 2
    with running(configure(broker)) as gateway:
        for sign in ("roof: ", "no connection"):
            gateway.wait_for(sign)
            before = processor_seconds()
            time.sleep(1.5)
            assert processor_seconds() - before < 0.15
            broker.stop()
