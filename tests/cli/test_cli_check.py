"""`htmlparse check`. test_cli_heap.py tests that its figures are true."""

import json

import pytest
from cli_support import htmlparse, write_json
from gateway_support import BOARDS, PROFILES, WIFI
from runtimes import ROOT

DEVICE = {"name": "roof", "url": "http://me:hunter2@192.0.2.7/", "fields": {"model": "title"}}


@pytest.fixture
def check(tmp_path):
    def run(*words, board="RPI_PICO2_W", **config):
        write_json(tmp_path / "config.json", {"wifi": WIFI, "devices": [DEVICE], **config})
        return htmlparse("check", "config.json", "--board", board, *words, cwd=tmp_path)

    return run


def board_file(folder, **changes):
    keys = json.loads((BOARDS / "RPI_PICO2_W.json").read_bytes())
    return write_json(folder / "mine.json", {**keys, **changes})


def test_the_report():
    done = htmlparse("check", ROOT / "examples/config.json", "--board", "RPI_PICO2_W")
    assert (done.status, done.err) == (0, "")
    assert "roof: 2 fields from http://192.0.2.7" in done.out
    assert "Needed" in done.out and "384 KB" in done.out and "password" not in done.out


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(BOARDS.glob("*.json")), ids=lambda path: path.stem)
def test_every_board(check, path):
    keys = json.loads(path.read_bytes())
    done = check("--json", board=path.stem)
    heap = json.loads(done.out)
    assert heap["budget"] == keys["heap_budget"]
    assert done.status == (heap["total"] > heap["budget"])
    assert bool(heap["machine_code"]) == keys["machine_code_in_heap"]


def test_the_budget_decides_the_status(check, tmp_path):
    least = check("--json", board=board_file(tmp_path, heap_budget=1))
    needed = json.loads(least.out)["total"]
    assert check(board=board_file(tmp_path, heap_budget=needed)).status == 0
    over = check(board=board_file(tmp_path, heap_budget=needed - 1))
    assert over.status == 1 and "more heap than mine has" in over.err


def test_a_heap_that_grows_is_not_refused_for_its_gaps(check, tmp_path):
    heap = check("--json", board=board_file(tmp_path, heap_grows=True)).json
    in_use = heap["total"] - heap["gaps"] - heap["collector"]
    tight = check(board=board_file(tmp_path, heap_budget=in_use, heap_grows=True))
    assert tight.status == 0 and "more heap than is safe on mine" in tight.err
    assert check(board=board_file(tmp_path, heap_budget=in_use - 1, heap_grows=True)).status == 1


def test_past_the_safe_figure_it_warns(check, tmp_path):
    needed = check("--json").json["total"]
    assert check(board=board_file(tmp_path, safe_heap=needed)).err == ""
    over = check(board=board_file(tmp_path, safe_heap=needed - 1))
    assert over.status == 0 and "more heap than is safe on mine" in over.err


@pytest.mark.slow
def test_only_what_does_not_fit_is_swapped(check, tmp_path):
    ample = check("--json").json
    assert ample["swapped"] == [] and "Everything stays loaded" in check().out
    # The first thing to give way is the code that few pages need, which is no stage.
    lean = check("--json", board=board_file(tmp_path, safe_heap=ample["planned"] - 1)).json
    assert lean["swapped"] == [] and lean["planned"] < ample["planned"]
    board = board_file(tmp_path, safe_heap=lean["planned"] - 1)
    assert check("--json", board=board).json["swapped"]
    assert "Loaded only while in use" in check(board=board).out
    assert check("--json", "--frozen", board=board).json["swapped"] == []


HEAVY = {"table": "SNR", "key": "id", "fields": {"id": {"column": "ID"}}}
MANY = {f"f{n}": f"table td#s{n}" for n in range(60)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"fields": {"model": "title", "rows": HEAVY}}, 'drop field "rows" of device "roof"'),
        (
            {"pages": [{}, {"path": "/b", "fields": {"a": HEAVY, "b": HEAVY}}]},
            'drop page 2 of device "roof"',
        ),
        ({"name": "shed", "fields": {"a": HEAVY, "b": HEAVY}}, 'drop device "shed"'),
        ({"fields": MANY}, 'drop the fields from "f'),
    ],
)
def test_a_refusal_says_what_to_drop(check, tmp_path, change, advice):
    board = board_file(tmp_path, heap_budget=check("--json").json["total"] + 2500)
    devices = [DEVICE] * ("name" in change) + [{**DEVICE, **change}]
    refused = check(board=board, devices=devices)
    assert refused.status == 1 and advice in refused.err


def test_a_slow_pattern_gets_a_warning(check):
    done = check(devices=[{**DEVICE, "fields": {"a": {"css": "p", "match": r"((?:\w+ ?)+):"}}}])
    assert done.status == 0 and 'device "roof": match' in done.err


@pytest.mark.slow
def test_the_figure_follows_the_config_and_the_limits(check, tmp_path):
    plain = check("--json").json
    table = {**DEVICE, "fields": {"model": "title", "rows": {"table": "SNR"}}}
    assert check("--json", devices=[table]).json["code"] > plain["code"]
    assert check("--json", mqtt={"host": "192.0.2.2"}).json["code"] > plain["code"]
    twice = check("--json", devices=[DEVICE, {**DEVICE, "name": "shed"}]).json
    thrice = check("--json", devices=[{**DEVICE, "name": name} for name in "abc"]).json
    assert thrice["code"] == twice["code"] and thrice["data"] > twice["data"]
    roomy = check("--json", board=board_file(tmp_path, limits={"chunk": 20_256})).json
    assert roomy["data"] >= plain["data"] + 20_000


@pytest.mark.slow
def test_every_ready_profile_and_tls(check):
    devices = [
        {"name": path.stem, "url": "https://192.0.2.7", "profile": path.stem, "auth": ["a", "b"]}
        for path in PROFILES.glob("*.json")
    ]
    mqtt = {"host": "192.0.2.2", "tls": {"verify": False}}
    done = check(board="unix", devices=devices, mqtt=mqtt)
    assert (done.status, done.err) == (0, "")
    assert done.out.count(" from https://") == len(devices) and "TLS, roughly" in done.out


@pytest.mark.slow
def test_tls_is_counted_for_each_open_connection_and_warns_but_never_refuses(check, tmp_path):
    plain = check("--json").json
    secure = {"devices": [{**DEVICE, "name": it, "url": "https://192.0.2.7"} for it in "ab"]}
    to_devices = check("--json", **secure).json
    both = check("--json", **secure, mqtt={"host": "192.0.2.2", "tls": {"verify": False}}).json
    assert (plain["tls"], to_devices["tls"], both["tls"]) == (0, 35 * 1024, 70 * 1024)
    assert to_devices["total"] > plain["total"] + to_devices["tls"]
    done = check(board="ESP32_GENERIC", **secure)
    assert done.status == 0 and "do without TLS" in done.err


def test_a_hook_may_use_the_hardware_but_must_compile_for_it(check, tmp_path):
    devices = [{**DEVICE, "hook": "led"}]
    (tmp_path / "led.py").write_text("import machine\nLED = machine.Pin(2)\n")
    assert check(devices=devices).status == 0
    (tmp_path / "led.py").write_text("match 1:\n    case 1:\n        pass\n")
    assert "MicroPython cannot compile" in check(devices=devices).refusal


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"wifi": None}, "wifi"),
        ({"mqt": {}}, 'did you mean "mqtt"'),
        ({"devices": [{**DEVICE, "fields": {"a": {"lable": "x"}}}]}, "lable"),
        ({"devices": [{**DEVICE, "profile": "omnic"}]}, "omnik"),
        ({"devices": [{**DEVICE, "headers": {"a": "${b}"}}]}, "no earlier field"),
        ({"board": "PICO"}, "RPI_PICO_W"),
        ({"board": "config.json"}, "is missing or wrong; see docs/boards.md"),
        ({"board": "gone.json"}, "No such file"),
    ],
)
def test_a_mistake_gets_one_line(check, config, cause):
    refusal = check(**config).refusal
    assert cause in refusal and "hunter2" not in refusal


def test_an_unreadable_config_gets_one_line(tmp_path):
    command = ("check", tmp_path / "config.json", "--board", "unix")
    assert "No such file" in htmlparse(*command).refusal
    (tmp_path / "config.json").write_text('{\n"devices": [],\n"name": x}')
    assert "line 3" in htmlparse(*command).refusal


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_board_file_as_windows_saves_it(check, tmp_path, encoding):
    text = (BOARDS / "RPI_PICO2_W.json").read_text(encoding="utf-8")
    (tmp_path / "mine.json").write_text(text, encoding=encoding, newline="\r\n")
    assert check("--json", board="mine.json").json == check("--json").json
