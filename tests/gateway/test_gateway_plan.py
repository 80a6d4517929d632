"""The plan: made on the desktop or on the board, and made again when it no longer holds."""

import json
import shutil
from decimal import Decimal

import pytest
from emulators.sites import TEN_PROFILES
from gateway_heap import SMALL_HEAP, SMALL_UNIX_HEAP
from gateway_support import WIFI, NotStarted, booted, exact, flash, powered_on
from htmlparse_cli import _build
from standin_devices import PASSWORD, USER, BasicDevice, Device

AMPLE = 2**20
PICO_HEAP = 180_000  # with room to spare for the little machine code that compiling loads
PAGE = "<p id=a>1</p><p id=b>2</p>"


@pytest.fixture
def roof():
    with Device({"/": PAGE}) as device:
        yield device


@pytest.fixture
def board(compiled, tmp_path, roof):
    """The folder of a flashed board, whose device has a profile and a hook."""
    (tmp_path / "mine.json").write_text('{"hook": "extra", "fields": {"v": "#a"}}')
    (tmp_path / "extra.py").write_text("def adjust(values, memory):\n    values['hook'] = 1\n")
    entry = {"name": "roof", "url": roof.url, "profile": "mine"}
    flash(compiled, tmp_path, safe_heap=AMPLE, devices=[entry])
    return tmp_path / "board"


@pytest.fixture
def power_on(compiled, tmp_path, capsys):
    """Gives the values of one poll, and the log."""

    def run(heap=AMPLE):
        capsys.readouterr()
        with powered_on(compiled, tmp_path, heap) as gateway:
            gateway.run(polls=1, settle=False)
            run.swapped = gateway.swapped()
            log = [line for line in gateway.take_log() if not line.startswith("Wi-Fi")]
        return exact(capsys.readouterr().out)["values"], log

    return run


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_flashed_board_needs_no_checker_and_no_compiler(board, power_on):
    for name in ("lib", "gateway"):
        source = (board / name).resolve()
        (board / name).unlink()
        shutil.copytree(source, board / name)
    shutil.rmtree(board / "lib/htmlparse_fields/_compile")
    for name in ("settings", "schema", "device", "plan"):
        (board / f"gateway/_config/{name}.mpy").unlink()
    assert power_on() == ({"v": "1", "hook": 1}, [])


EDITS = {
    "config": (
        lambda board: edit(board / "config.json", '"profile"', '"fields": {"v": "#b"}, "profile"'),
        {"v": "2", "hook": 1},
    ),
    "profile": (
        lambda board: edit(board / "profiles/mine.json", "#a", "#b"),
        {"v": "2", "hook": 1},
    ),
    "hook": (
        lambda board: (board / "profiles/extra.py").write_text("def adjust(a, b): a['hook'] = 2"),
        {"v": "1", "hook": 2},
    ),
    "limits": (
        lambda board: edit(board / "board.json", '"depth": 128', '"depth": 40'),
        {"v": "1", "hook": 1},
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_on_the_board_is_compiled_once(board, power_on, name):
    change, values = EDITS[name]
    change(board)
    assert power_on() == (values, ["restart"])
    plan = (board / "htmlparse.plan").read_bytes()
    assert power_on() == (values, [])
    assert (board / "htmlparse.plan").read_bytes() == plan
    assert not (board / "htmlparse.restarting").exists()


def test_a_plan_for_other_code_is_made_again(compiled, tmp_path, roof, power_on, monkeypatch):
    monkeypatch.setattr(_build, "stamp", lambda: "0" * 16)
    entry = {"name": "roof", "url": roof.url, "fields": {"v": "#a"}}
    flash(compiled, tmp_path, safe_heap=AMPLE, devices=[entry])
    assert power_on() == ({"v": "1"}, ["restart"])


def test_a_config_that_changes_at_every_start_does_not_restart_for_ever(board, power_on):
    logs = []
    for _ in range(2):
        edit(board / "config.json", '"devices"', ' "devices"')
        logs.append(power_on()[1])
    assert logs == [["restart"], []]


def test_a_plan_that_is_cut_or_damaged_anywhere_is_made_again(board, power_on):
    path = board / "htmlparse.plan"
    whole = path.read_bytes()
    lines = whole.splitlines(keepends=True)
    damaged = [
        b"",
        whole[:30],
        b"".join(lines[:-1]),
        whole[:-1],
        b"".join(lines[1:]),
        whole.replace(b'"name":"v"', b'"name":"w"'),
        bytes(range(256)),
    ]
    for content in damaged:
        assert content != whole
        path.write_bytes(content)
        (board / "htmlparse.restarting").unlink(missing_ok=True)
        assert power_on() == ({"v": "1", "hook": 1}, ["restart"])


def test_a_power_cut_while_compiling_leaves_only_a_draft(board, power_on):
    edit(board / "profiles/mine.json", "#a", "#b")
    (board / "htmlparse.draft").write_bytes((board / "htmlparse.plan").read_bytes()[:-40])
    assert power_on() == ({"v": "2", "hook": 1}, ["restart"])
    assert not (board / "htmlparse.draft").exists()


def test_an_edit_that_the_board_has_no_room_to_compile_can_be_undone(compiled, board, power_on):
    heap = SMALL_HEAP if compiled.name == "arm" else SMALL_UNIX_HEAP
    edit(board / "profiles/mine.json", "#a", "#b")
    with pytest.raises(NotStarted, match="too little memory to compile this; undo the edit"):
        power_on(heap * 3 // 4)
    assert not (board / "htmlparse.draft").exists()
    edit(board / "profiles/mine.json", "#b", "#a")
    assert power_on() == ({"v": "1", "hook": 1}, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("profiles", "allow"), [(TEN_PROFILES, False), (["netgear-gs308ep"], True)], ids=["ten", "acts"]
)
def test_a_pico_w_has_room_to_compile(arm, tmp_path, profiles, allow):
    entry = {"url": "http://127.0.0.1:9", "auth": [USER, PASSWORD], "allow": allow}
    devices = [{**entry, "name": name, "profile": name} for name in profiles]
    flash(arm, tmp_path, safe_heap=PICO_HEAP, mqtt={"host": "127.0.0.1"}, devices=devices)
    (tmp_path / "board/htmlparse.plan").unlink()
    with powered_on(arm, tmp_path, PICO_HEAP) as gateway:
        assert gateway.take_log()[0] == "restart"


def test_a_board_that_cannot_store_its_plan_runs_all_the_same(board, power_on):
    (board / "htmlparse.plan").unlink()
    (board / "htmlparse.plan/in-the-way").mkdir(parents=True)
    values, log = power_on()
    assert values == {"v": "1", "hook": 1}
    assert len(log) == 1 and "cannot store the compiled config" in log[0]


def test_a_bad_edit_is_refused_and_can_be_undone(board, power_on):
    edit(board / "config.json", '"profile"', '"profil"')
    with pytest.raises(NotStarted, match='did you mean "profile"'):
        power_on()
    edit(board / "config.json", '"profil"', '"profile"')
    assert power_on() == ({"v": "1", "hook": 1}, [])


def test_a_plan_made_on_the_board_keeps_to_the_safe_figure(board, power_on):
    """However much is free: on an ESP32, that is the room of Wi-Fi."""
    (board / "htmlparse.plan").unlink()
    power_on()
    assert power_on.swapped == []
    edit(board / "board.json", f'"safe_heap": {AMPLE}', '"safe_heap": 90000')
    for _ in range(2):
        assert power_on()[0] == {"v": "1", "hook": 1}
        assert "fields" in power_on.swapped


@pytest.mark.parametrize("in_url", [False, True])
def test_no_password_is_in_the_plan(compiled, tmp_path, power_on, in_url):
    with BasicDevice({"/": PAGE}) as device:
        entry = {"name": "roof", "url": device.url, "fields": {"v": "#a"}}
        if in_url:
            escaped = "".join(f"%{byte:02x}" for byte in PASSWORD.encode())
            entry["url"] = device.url.replace("//", f"//{USER}:{escaped}@")
        else:
            entry["auth"] = [USER, PASSWORD]
        mqtt = {"host": "127.0.0.1", "user": "me", "password": "broker-secret"}
        plans = [
            *flash(compiled, tmp_path, safe_heap=AMPLE, mqtt=mqtt, devices=[entry]).files.values()
        ]
        flash(compiled, tmp_path, safe_heap=AMPLE, devices=[entry])
        assert power_on() == ({"v": "1"}, [])
        (tmp_path / "board/htmlparse.plan").unlink()
        assert power_on() == ({"v": "1"}, ["restart"])
    plans.append((tmp_path / "board/htmlparse.plan").read_bytes())
    for plan in plans:
        text = str([json.loads(line[8:]) for line in plan.splitlines()])
        assert "roof" in text
        assert not [it for it in (PASSWORD, WIFI["password"], "broker-secret", "%") if it in text]


def test_values_of_the_config_come_through_a_plan_as_written(compiled, tmp_path, roof, power_on):
    scale = 0.000277777778
    fields = {
        "text": {"css": "#absent", "default": 'Wärme 🔥\n"\\'},
        "number": {"css": "#absent", "default": 0.1},
        "endless": {"css": "#a", "map": {"1": 1e308}},
        "scaled": {"css": "#a", "type": "float", "scale": scale},
    }
    entry = {"name": "roof", "url": roof.url, "fields": fields}
    flash(compiled, tmp_path, safe_heap=AMPLE, devices=[entry])
    from_desktop = power_on()[0]
    edit(tmp_path / "board/config.json", "1e+308", "1e999")
    power_on()
    from_board = power_on()[0]
    assert from_board == {**from_desktop, "endless": None}
    assert from_board["text"] == fields["text"]["default"]
    assert (from_board["number"], from_board["scaled"]) == (Decimal("0.1"), Decimal(str(scale)))


def test_many_fields_are_linked_from_many_parts(compiled, tmp_path, roof, power_on):
    roof.pages["/"] = "".join(f"<p id=s{n}>{n}<dl><dt>Sensor {n}<dd>{n}</dl>" for n in range(40))
    fields = {f"css{n}": f"body p#s{n}" for n in range(40)}
    fields.update({f"label{n}": {"label": f"Sensor {n}"} for n in range(40)})
    entry = {"name": "roof", "url": roof.url, "fields": fields}
    (plan,) = flash(compiled, tmp_path, safe_heap=AMPLE, devices=[entry]).files.values()
    assert max(map(len, plan.splitlines())) < 1500
    assert power_on()[0] == {f"{kind}{n}": str(n) for kind in ("css", "label") for n in range(40)}


def test_a_plan_made_on_the_board_is_fitted_to_the_heap_of_each_start(compiled, board, power_on):
    (board / "htmlparse.plan").unlink()
    power_on()
    assert power_on.swapped == []
    assert power_on(SMALL_HEAP if compiled.name == "arm" else SMALL_UNIX_HEAP)[1] == []
    assert "extractors" in power_on.swapped


def test_on_the_unix_port_no_file_is_written(micropython, tmp_path, roof):
    entry = {"name": "roof", "url": roof.url, "fields": {"v": "#a"}}
    with booted(micropython, tmp_path, devices=[entry]) as gateway:
        gateway.run(polls=1, settle=False)
    assert {path.name for path in tmp_path.iterdir()} <= {"config.json", "umqtt"}
