"""The whole gateway, with the real Mosquitto."""

import itertools
import json
import re
import signal
import socket
import ssl
import subprocess
from decimal import Decimal

import pytest
from broker import Broker, free_port
from gateway_support import WIFI, NotStarted, booted, exact
from runtimes import MOSQUITTO
from standin_devices import PASSWORD, STATUS, STATUS_FIELDS, Device

ROOT_TOPIC = "htmlparse/attic"
ENERGY = {"unit": "kWh", "device_class": "energy", "state_class": "total_increasing"}
FIELDS = {**STATUS_FIELDS, "total": {**STATUS_FIELDS["total"], "publish": ENERGY}}
GOOD = {"power": 219, "total": Decimal("9876543.21")}


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as started:
        yield started


@pytest.fixture
def roof():
    with Device() as started:
        yield started


def settings(broker, roof, mqtt=None, **entry):
    return {
        "mqtt": {"host": "127.0.0.1", "port": broker.port, **(mqtt or {})},
        "devices": [{"name": "roof", "url": roof.url, "fields": FIELDS, **entry}],
    }


def latest(broker, topic):
    broker.settle()
    return broker.wait_for(f"{ROOT_TOPIC}/{topic}")


def entities(broker, device):
    broker.settle()
    found = {}
    for message in broker.messages:
        if message.topic.startswith("homeassistant/"):
            # The form of topic that Home Assistant listens to.
            assert re.fullmatch(r"homeassistant/\w+/[\w-]+/[\w-]+/config", message.topic, re.ASCII)
            assert message.retained
            if not message.payload:
                del found[message.topic]
                continue
            found[message.topic] = {
                **json.loads(message.payload),
                "component": message.topic.split("/")[1],
            }
    assert len({entity["unique_id"] for entity in found.values()}) == len(found)
    return {e["name"]: e for e in found.values() if e["device"]["name"] == device}


def test_state_availability_health_and_last_will(micropython, tmp_path, broker, roof):
    with booted(micropython, tmp_path, **settings(broker, roof)) as gateway:
        gateway.run(polls=1)
        state = latest(broker, "roof/state")
        assert (exact(state.payload), state.retained) == (GOOD, False)
        assert latest(broker, "roof/availability")[1:] == ("online", True)
        assert latest(broker, "status")[1:] == ("online", True)
        assert 0 < json.loads(latest(broker, "health").payload)["free_heap"] < 2**20
    assert broker.wait_for(f"{ROOT_TOPIC}/status", "offline").retained


def test_an_offline_device_says_why_and_publishes_no_state(micropython, tmp_path, broker, roof):
    with booted(micropython, tmp_path, **settings(broker, roof)) as gateway:
        roof.fault = "busy"
        gateway.run(polls=3)
        assert latest(broker, "roof/availability").payload == "offline"
        assert "503" in broker.json(f"{ROOT_TOPIC}/roof/errors")["problem"]
        assert len(broker.on(f"{ROOT_TOPIC}/roof/errors")) == 1
        assert not broker.on(f"{ROOT_TOPIC}/roof/state")
        assert set(entities(broker, "roof")) == {"Power", "Total", "Problem"}

        roof.fault, roof.pages["/"] = None, STATUS.replace("219", "--.-")
        gateway.run(polls=1)
        assert latest(broker, "roof/availability").payload == "online"
        assert exact(latest(broker, "roof/state").payload) == {**GOOD, "power": None}
        trouble = broker.json(f"{ROOT_TOPIC}/roof/errors")
        assert trouble["problem"] is None and "--.-" in trouble["errors"]["power"]


def test_a_total_at_zero_is_null_until_that_has_lasted(micropython, tmp_path, broker, roof):
    with booted(micropython, tmp_path, **settings(broker, roof, hold_zero=100)) as gateway:
        gateway.run(polls=1)
        roof.pages["/"] = STATUS.replace("9876543.21", "0.00").replace("219", "0")
        gateway.run(polls=3)
        broker.settle()
    states = [exact(message.payload) for message in broker.on(f"{ROOT_TOPIC}/roof/state")]
    assert [state["total"] for state in states] == [GOOD["total"], None, None, 0]
    assert [state["power"] for state in states] == [219, 0, 0, 0]
    assert '"total: reads zero' in broker.on(f"{ROOT_TOPIC}/roof/errors")[1].payload


def test_discovery_describes_a_value(micropython, tmp_path, broker, roof):
    url = roof.url.replace("//", "//me:hunter2@")
    with booted(micropython, tmp_path, **settings(broker, roof, url=url, model="X1")) as gateway:
        gateway.run(polls=3)
        assert entities(broker, "roof")["Total"] == {
            "component": "sensor",
            "name": "Total",
            "unique_id": "htmlparse_attic/roof--total",
            "state_topic": "htmlparse/attic/roof/state",
            "value_template": '{{ value_json.get("total") }}',
            "unit_of_measurement": "kWh",
            "device_class": "energy",
            "state_class": "total_increasing",
            "availability": [
                {"topic": "htmlparse/attic/status"},
                {"topic": "htmlparse/attic/roof/availability"},
            ],
            "availability_mode": "all",
            "device": {
                "identifiers": ["htmlparse/attic/roof"],
                "name": "roof",
                "model": "X1",
                "configuration_url": roof.url,
                "via_device": "htmlparse/attic",
            },
            "origin": {"name": "htmlparse_mp"},
        }
        assert set(entities(broker, "attic")) == {"Free heap", "Uptime"}
    assert len(broker.on("homeassistant/sensor/htmlparse_attic/roof--total/config")) == 1
    assert "hunter2" not in str(broker.messages)


def test_discovery_follows_the_shape_of_the_values(micropython, tmp_path, broker, roof):
    jinja2 = pytest.importorskip("jinja2")
    keys = ["1", "a b", "a-b", 'é/#+"}}{{ 1/0 }}\\', "items"]
    rows = [f"<tr><td>{key}<td>{n}<td>up" for n, key in enumerate(keys)]
    head = (
        "<input type=checkbox name=led checked><i>4</i><i>5</i><table><tr><th>Port<th>Speed<th>Link"
    )
    ports = {
        "id": {"column": "Port"},
        "speed": {"column": "Speed", "type": "int", "publish": {"unit": "Mbit/s"}},
        "link": {"column": "Link", "map": {"up": True}},
    }
    fields = {
        "led": {"input": "led"},
        "fans": {"css": "i", "all": True, "type": "int", "publish": {"name": "Fan"}},
        "port": {"table": "Speed", "key": "id", "fields": ports},
        "unkeyed": {"table": "Speed"},
        "hidden": {"css": "i", "publish": False},
    }
    with booted(micropython, tmp_path, **settings(broker, roof, fields=fields)) as gateway:
        roof.pages["/"] = head + rows[0]
        gateway.run(polls=1)
        roof.pages["/"] = head + "".join(rows)
        gateway.run(polls=1)
        found = entities(broker, "roof")
    found.pop("Problem")
    expected = {"Led": "True", "Fan 1": "4", "Fan 2": "5"}
    for n, key in enumerate(keys):
        expected.update({f"Port {key} speed": str(n), f"Port {key} link": "True"})

    def shown(state):
        return {
            name: jinja2.Template(e["value_template"]).render(value_json=state)
            for name, e in found.items()
        }

    assert shown(broker.json(f"{ROOT_TOPIC}/roof/state")) == expected
    for empty in (None, []):
        assert set(shown({"led": None, "fans": empty, "port": empty and {}}).values()) == {"None"}
    assert found["Port a b speed"]["unit_of_measurement"] == "Mbit/s"
    binary = {name for name, entity in found.items() if entity["component"] == "binary_sensor"}
    assert binary == {name for name, text in expected.items() if text == found["Led"]["payload_on"]}


def test_a_value_that_proves_to_be_an_array_gives_way_to_its_items(
    micropython, tmp_path, broker, roof
):
    config = settings(broker, roof, fields={"volts": {"js": "volts", "type": "int"}})
    with booted(micropython, tmp_path, **config) as gateway:
        gateway.run(polls=1)
        assert set(entities(broker, "roof")) == {"Problem", "Volts"}
        roof.pages["/"] = "<script>volts = [230, 231]</script>"
        gateway.run(polls=1)
        assert set(entities(broker, "roof")) == {"Problem", "Volts 1", "Volts 2"}


def test_a_mapped_part_is_not_announced_before_its_kind_is_known(
    micropython, tmp_path, broker, roof
):
    fields = {"link": {"js": "ports", "split": "|", "part": 0, "map": {"1": True, "0": False}}}
    with booted(micropython, tmp_path, **settings(broker, roof, fields=fields)) as gateway:
        gateway.run(polls=1)
        roof.pages["/"] = "<script>ports = '1|0'</script>"
        gateway.run(polls=1)
        assert entities(broker, "roof")["Link"]["component"] == "binary_sensor"


def test_discovery_can_be_off_and_state_retained(micropython, tmp_path, broker, roof):
    mqtt = {"discovery": False, "retain": True}
    with booted(micropython, tmp_path, **settings(broker, roof, mqtt)) as gateway:
        gateway.run(polls=1)
        assert latest(broker, "roof/state").retained
    assert all(message.topic.startswith(ROOT_TOPIC) for message in broker.messages)


def test_two_gateways_share_a_broker(micropython, tmp_path, broker, roof):
    with (
        booted(micropython, tmp_path, **settings(broker, roof), name=None) as unnamed,
        booted(micropython, tmp_path, **settings(broker, roof), name="Küche 2") as named,
    ):
        for gateway in (unnamed, named, unnamed):
            gateway.run(seconds=61)
        broker.settle()
        for name in ("e6614104032b", "Küche 2"):
            assert [m.payload for m in broker.on(f"htmlparse/{name}/status")] == ["online"]
            assert exact(broker.wait_for(f"htmlparse/{name}/roof/state").payload) == GOOD
        assert entities(broker, "roof")


def test_a_restarted_broker_gets_everything_again(micropython, tmp_path, broker, roof):
    with booted(micropython, tmp_path, **settings(broker, roof, interval=3600)) as gateway:
        gateway.run(seconds=20)
        broker.stop()
        gateway.take_log()
        gateway.run(seconds=300)
        waits = [int(re.search(r"next try in (\d+) s", line)[1]) for line in gateway.take_log()]
        assert waits == [1, 2, 4, 8, 16, 32, 60, 60, 60, 60]
        broker.messages.clear()
        broker.start()
        gateway.run(seconds=61)
        assert exact(latest(broker, "roof/state").payload) == GOOD
        assert (
            latest(broker, "status").payload
            == latest(broker, "roof/availability").payload
            == "online"
        )
        assert "Total" in entities(broker, "roof")


@pytest.mark.slow
def test_a_frozen_broker_is_given_up_inside_the_watchdogs_time(micropython, tmp_path, broker, roof):
    with booted(micropython, tmp_path, **settings(broker, roof, interval=3600)) as gateway:
        gateway.run(seconds=20)
        broker.signal(signal.SIGSTOP)
        for _ in range(80):
            gateway.run(seconds=0.5, settle=False)
            if any("no connection" in line for line in gateway.take_log()):
                break
        else:
            pytest.fail("the frozen broker went unnoticed")
        broker.signal(signal.SIGCONT)
        hardware = gateway.hardware()
        assert hardware["longest_gap"] < hardware["watchdog"] == 8000
        gateway.run(polls=1)
        assert latest(broker, "status").payload == "online"


@pytest.mark.slow
def test_a_slow_device_starves_neither_watchdog_nor_broker(micropython, tmp_path, broker, roof):
    config = settings(broker, roof, {"keepalive": 2}, deadline=4.5)
    with booted(micropython, tmp_path, **config) as gateway:
        roof.fault = "hang"
        gateway.run(polls=1)
        assert gateway.hardware()["longest_gap"] < 4000
        assert latest(broker, "roof/availability").payload == "offline"
        assert [message.payload for message in broker.on(f"{ROOT_TOPIC}/status")] == ["online"]


@pytest.mark.slow
def test_dead_and_slow_devices_leave_the_others_their_turns(micropython, tmp_path, broker, roof):
    with Device() as slow:
        slow.fault = "drip"
        config = settings(broker, roof, interval=10)
        config["devices"] += [
            {"name": "slow", "url": slow.url, "fields": FIELDS, "interval": 10, "deadline": 0.2},
            {
                "name": "dead",
                "url": f"http://127.0.0.1:{free_port()}",
                "fields": FIELDS,
                "interval": 1,
            },
        ]
        with booted(micropython, tmp_path, **config) as gateway:
            gateway.run(seconds=45)
    assert len(roof.requests) >= 4
    assert "deadline" in latest(broker, "slow/errors").payload
    assert "refused" in latest(broker, "dead/errors").payload


def test_wifi_loss_is_survived_with_back_off(micropython, tmp_path, broker, roof):
    wifi = {"ssid": "home", "password": "wifi-secret", "country": "DE", "hostname": "attic"}
    with booted(micropython, tmp_path, **settings(broker, roof), wifi=wifi) as gateway:
        polls = gateway.run(polls=1)
        gateway.wifi(False)
        assert gateway.run(seconds=900) == polls
        broker.wait_for(f"{ROOT_TOPIC}/status", "offline")
        hardware = gateway.hardware()
        # At start, at the loss, and 20, 60, 140, 300 and 600 s after it.
        assert (hardware["joins"], hardware["radio_restarts"], hardware["resets"]) == (7, 5, 0)
        assert hardware["settings"] == {
            "ssid": "home",
            "key": "wifi-secret",
            "country": "DE",
            "hostname": "attic",
        }
        gateway.wifi(True)
        assert gateway.run(seconds=310) > polls
        assert latest(broker, "status").payload == "online"
        assert "wifi-secret" not in str(gateway.take_log())


def with_network(**settings):
    return lambda gateway: gateway.firmware("set_network", **settings)


@pytest.mark.parametrize("radio", ["Pico", "ESP32"])
def test_a_stuck_radio_is_switched_off_and_on(micropython, tmp_path, broker, roof, radio):
    stuck = with_network(radio=radio, stuck=True)
    with booted(micropython, tmp_path, **settings(broker, roof), before=stuck) as gateway:
        assert gateway.run(seconds=15) == 0
        assert gateway.run(seconds=10) > 0


@pytest.mark.parametrize(
    ("radio", "more", "joins", "said"),
    [
        ("Pico", {}, False, 'set "security": "wpa3"'),
        ("Pico", {"security": "WPA3"}, True, "joined"),
        ("Pico before 1.25", {"security": "wpa3"}, False, "needs MicroPython 1.25"),
        ("ESP32", {"security": "wpa3"}, True, "joined"),
        ("ESP32", {"country": "DE"}, True, 'an ESP32 ignores "country"'),
    ],
)
def test_a_network_that_takes_only_wpa3(
    micropython, tmp_path, broker, roof, radio, more, joins, said
):
    config = {**settings(broker, roof), "wifi": {**WIFI, **more}}
    network = with_network(radio=radio, only_wpa3=True)
    with booted(micropython, tmp_path, **config, before=network) as gateway:
        assert bool(gateway.run(seconds=25)) == joins
        assert said in "\n".join(gateway.take_log())


def test_an_unknown_security_is_refused(micropython, tmp_path, broker, roof):
    config = {**settings(broker, roof), "wifi": {**WIFI, "security": "wep"}}
    with (
        pytest.raises(NotStarted, match='"wpa2" or "wpa3"'),
        booted(micropython, tmp_path, **config),
    ):
        pass


def test_slow_look_ups_feed_the_watchdog(micropython, tmp_path, broker, roof):
    certificate(tmp_path, "own")
    config = settings(broker, roof, {"host": "broker.invalid"}, ssl="own.pem")
    config.update(ntp="clock.invalid", before=lambda it: it.firmware("slow_down_look_ups"))
    with booted(micropython, tmp_path, **config) as gateway:
        assert gateway.firmware("join_with_no_date") == ["clock.invalid"]
        gateway.run(polls=1)
        assert exact(latest(broker, "roof/state").payload) == GOOD
        assert gateway.hardware()["longest_gap"] < 4000


@pytest.mark.slow
def test_a_silent_tls_handshake_feeds_the_watchdog(micropython, tmp_path, broker, roof):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        mqtt = {"port": silent.getsockname()[1], "tls": {"verify": False}}
        with booted(micropython, tmp_path, **settings(broker, roof, mqtt)) as gateway:
            gateway.run(seconds=1)
            assert "was silent for 5 s" in gateway.take_log()[-1]
            assert gateway.hardware()["longest_gap"] < 4000


def test_free_heap_leaves_out_what_an_esp32s_wifi_needs(arm, tmp_path, broker, roof):
    config = settings(broker, roof)
    with booted(arm, tmp_path, **config, board="ESP32_GENERIC", heap=400_000) as gateway:
        gateway.run(seconds=61)
        free = json.loads(latest(broker, "health").payload)["free_heap"]
        assert free == pytest.approx(max(112_000 - gateway.heap(), 0), abs=15_000)


def test_every_broker_must_accept_the_client_id(micropython, tmp_path, broker, roof):
    for name in ("Küche " * 10 + "1", "Küche " * 10 + "2", "Küche " * 10 + "1"):
        with booted(micropython, tmp_path, **settings(broker, roof), name=name) as gateway:
            gateway.run(polls=1)
    first, second, again = re.findall(r" as (htmlparse\S*) ", broker.log.read_text())
    assert re.fullmatch("[0-9A-Za-z]{1,23}", first) and first == again != second


def test_the_last_will_of_an_earlier_connection_is_corrected(micropython, tmp_path, broker, roof):
    with booted(micropython, tmp_path, **settings(broker, roof)) as gateway:
        gateway.run(polls=1)
        broker.send(f"{ROOT_TOPIC}/status", "offline", retain=True)
        gateway.run()  # it arrives
        gateway.run(seconds=1)
        assert latest(broker, "status")[1:] == ("online", True)


@pytest.mark.slow
def test_keys_that_keep_changing_keep_the_interval_and_the_limit(
    micropython, tmp_path, broker, roof
):
    columns = {"id": {"column": "Id", "publish": False}, "rate": {"column": "Rate", "type": "int"}}
    fields = {"title": "title", "flow": {"table": "Rate", "key": "id", "fields": columns}}
    keys = itertools.count()

    def page(_):
        rows = "".join(f"<tr><td>{next(keys)}<td>5" for _ in range(60))
        return f"<title>Flows</title><table><tr><th>Id<th>Rate{rows}</table>"

    roof.answer = page
    config = settings(broker, roof, fields=fields, interval=600)
    with booted(micropython, tmp_path, **config) as gateway:
        assert gateway.run(seconds=1300) == 4  # at the start, for Home Assistant, and twice more
        assert not json.loads(latest(broker, "roof/errors").payload)["errors"]
        gateway.run(polls=2)
        count = len(entities(broker, "roof"))
        gateway.run(polls=2)
        assert 256 <= len(entities(broker, "roof")) == count <= 512
        assert "512 different values" in latest(broker, "roof/errors").payload
        assert len(exact(latest(broker, "roof/state").payload)["flow"]) == 60


def test_a_text_too_long_for_a_state_is_its_fields_error(micropython, tmp_path, broker, roof):
    fields = {"note": "p", "whole": {"css": "p", "publish": False}}
    with booted(micropython, tmp_path, **settings(broker, roof, fields=fields)) as gateway:
        for length in (255, 256, 256, 3):
            text = "é" * length
            roof.pages["/"] = f"<p>{text}</p>"
            gateway.run(polls=1)
            state = json.loads(latest(broker, "roof/state").payload)
            assert state == {"note": text if length < 256 else None, "whole": text}
            errors = broker.json(f"{ROOT_TOPIC}/roof/errors")["errors"]
            assert list(errors) == ["note"] * (length > 255)


@pytest.mark.parametrize("step", ["WLAN", "active"])
def test_a_radio_that_fails_to_start_is_tried_again(micropython, tmp_path, broker, roof, step):
    config = settings(broker, roof)
    with booted(micropython, tmp_path, **config, before=with_network(failing=step)) as gateway:
        assert gateway.run(seconds=10) == 0
        assert "0x0101" in str(gateway.take_log())
        assert gateway.hardware()["watchdog"]
        gateway.firmware("set_network", failing=None)
        gateway.run(polls=1)
        assert latest(broker, "roof/availability").payload == "online"


@pytest.mark.parametrize(
    ("device_ssl", "broker_tls", "asked"),
    [
        (False, {"verify": False}, []),
        ("sha256:" + "0" * 64, False, []),
        ("own.pem", False, ["clock.invalid"]),
        (False, {"ca": "own.pem"}, ["clock.invalid"]),
    ],
    ids=["unverified", "fingerprint", "device's certificate", "broker's certificate"],
)
def test_the_date_is_asked_for_only_to_verify_a_certificate(
    micropython, tmp_path, broker, roof, device_ssl, broker_tls, asked
):
    certificate(tmp_path, "own")
    url = f"https://127.0.0.1:{free_port()}"
    config = settings(broker, roof, {"tls": broker_tls}, url=url, ssl=device_ssl)
    with booted(micropython, tmp_path, **config, ntp="clock.invalid") as gateway:
        assert gateway.join_with_no_date() == asked


def test_memory_errors_are_reported_and_only_a_run_of_them_restarts(
    micropython, tmp_path, broker, roof
):
    with booted(micropython, tmp_path, **settings(broker, roof)) as gateway:
        gateway.run(polls=1)
        gateway.run_out_of_memory(3)
        gateway.run(polls=3)
        assert "memory" in latest(broker, "roof/errors").payload
        gateway.run(polls=1)
        assert latest(broker, "roof/availability").payload == "online"
        assert gateway.hardware()["resets"] == 0
        gateway.run_out_of_memory(12)
        gateway.run(polls=12)
        assert gateway.hardware()["resets"] == 1


@pytest.mark.slow
def test_a_config_that_never_fitted_does_not_restart_the_board(micropython, tmp_path, broker, roof):
    with booted(micropython, tmp_path, **settings(broker, roof)) as gateway:
        gateway.run_out_of_memory(30)
        gateway.run(polls=30)
        assert gateway.hardware()["resets"] == 0


def test_a_full_heap_is_survived(compiled, tmp_path, broker, roof):
    with booted(
        compiled, tmp_path, **settings(broker, roof), heap=300 * 1024, keep_log=False
    ) as gateway:
        gateway.run(polls=1)
        gateway.fill_heap_for_a_while(130)
        broker.settle()
        broker.messages.clear()
        gateway.run(seconds=200)
        assert exact(latest(broker, "roof/state").payload) == GOOD


def test_no_memory_at_all_is_survived_with_back_off(micropython, tmp_path, broker, roof):
    with booted(micropython, tmp_path, **settings(broker, roof), keep_log=False) as gateway:
        gateway.run(polls=1)
        # In 40 s: at once, and after resting for 2, 4, 8 and 16 s.
        assert gateway.step_with_a_locked_heap(160) == 5
        broker.settle()
        broker.messages.clear()
        gateway.run(polls=1)
        assert exact(latest(broker, "roof/state").payload) == GOOD


def test_user_and_password(micropython, tmp_path, roof):
    with Broker(tmp_path, login=("gäteway", PASSWORD)) as broker:
        wrong = settings(broker, roof, {"user": "gäteway", "password": "hunter2"})
        with booted(micropython, tmp_path, **wrong) as gateway:
            gateway.run(seconds=5)
            log = "\n".join(gateway.take_log())
        assert "it refuses the user or password" in log and "hunter2" not in log
        right = settings(broker, roof, {"user": "gäteway", "password": PASSWORD})
        with booted(micropython, tmp_path, **right) as gateway:
            gateway.run(polls=1)
            assert exact(latest(broker, "roof/state").payload) == GOOD


def certificate(folder, name, kind="ec -pkeyopt ec_paramgen_curve:prime256v1"):
    """A self-signed certificate for localhost, as NAME.pem with NAME.key, which is PKCS#8."""
    command = f"req -x509 -nodes -days 2 -newkey {kind}"
    files = f"-subj /CN=localhost/O={name} -out {name}.pem -keyout {name}.key"
    openssl = MOSQUITTO / "bin/openssl"
    subprocess.run(
        [openssl, *command.split(), *files.split()], cwd=folder, check=True, capture_output=True
    )
    return folder / f"{name}.pem", folder / f"{name}.key"


@pytest.mark.parametrize(
    ("tls", "demands_client", "connects"),
    [
        ({"ca": "broker.pem"}, False, True),
        ({"ca": "other.pem"}, False, False),
        ({"verify": False}, False, True),
        ({"ca": "broker.pem", "certificate": "other.pem", "key": "other.key"}, True, True),
        ({"ca": "broker.pem"}, True, False),
    ],
    ids=["trusted", "untrusted", "unverified", "client certificate", "no client certificate"],
)
def test_tls_to_the_broker(micropython, tmp_path, roof, tls, demands_client, connects):
    options = "certfile {}\nkeyfile {}".format(*certificate(tmp_path, "broker")).split("\n")
    other, _ = certificate(tmp_path, "other")
    options += [f"cafile {other}", "require_certificate true"] * demands_client
    with Broker(tmp_path, options=options) as broker:
        config = settings(broker, roof, {"host": "localhost", "tls": tls})
        with booted(micropython, tmp_path, **config) as gateway:
            gateway.run(seconds=40 if connects else 2)
            broker.settle()
            assert bool(broker.on(f"{ROOT_TOPIC}/roof/state")) == connects
            assert any("no connection" in line for line in gateway.take_log()) != connects


@pytest.mark.parametrize(
    ("kind", "as_1_23"),
    [
        ("ec -pkeyopt ec_paramgen_curve:prime256v1", True),
        ("ec -pkeyopt ec_paramgen_curve:secp384r1", True),
        ("rsa:2048", False),  # today's mbed TLS, unlike 1.23's, minds a zero after any RSA key
    ],
)
def test_a_key_as_openssl_writes_it(micropython, tmp_path, roof, kind, as_1_23):
    options = "certfile {}\nkeyfile {}".format(*certificate(tmp_path, "broker")).split("\n")
    own, key = certificate(tmp_path, "own", kind)
    (tmp_path / "both.pem").write_text(key.read_text() + own.read_text())
    tls = {"verify": False, "certificate": "both.pem", "key": "both.pem"}
    with Broker(
        tmp_path, options=[*options, f"cafile {own}", "require_certificate true"]
    ) as broker:
        config = settings(broker, roof, {"tls": tls})
        config["before"] = as_1_23 and (lambda gateway: gateway.firmware("read_keys_as_1_23"))
        with booted(micropython, tmp_path, **config) as gateway:
            assert gateway.run(seconds=2)


def test_tls_to_a_device(micropython, tmp_path, broker):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certificate(tmp_path, "device"))
    with Device(tls=context) as roof:
        url = roof.url.replace("127.0.0.1", "localhost")
        config = settings(broker, roof, url=url, ssl="device.pem")
        config["devices"].append({"name": "unknown", "url": url, "fields": FIELDS})
        with booted(micropython, tmp_path, **config) as gateway:
            gateway.run(polls=2)
            assert exact(latest(broker, "roof/state").payload) == GOOD
            assert "not trusted" in latest(broker, "unknown/errors").payload
