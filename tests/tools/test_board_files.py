"""What flashing does to the files that a board already has."""

import time

import pytest
from broker import wait_until
from htmlparse_cli.flash.board_files import BoardFiles
from htmlparse_cli.flash.link import LinkError, connect
from simulated_board import SimulatedBoard, contents, put

RECORD = "htmlparse-installed.json"
OURS = {"/main.py": b"ours = 1", "/config.json": b"{}", "/lib/pkg/mod.mpy": b"M1"}


@pytest.fixture
def link(tmp_path):
    with SimulatedBoard(tmp_path) as board, connect(board.port) as connected:
        yield connected


def update(link, wanted, scope="/"):
    BoardFiles(link).update(wanted, scope)


def test_every_version_of_main_and_config_is_kept_once(link, tmp_path):
    put(tmp_path, {"main.py": b"mine = 1", "config.json": b"first"})
    update(link, OURS)
    update(link, OURS)
    put(tmp_path, {"main.py": b"mine = 2"})
    update(link, {**OURS, "/config.json": b"third"})
    put(tmp_path, {"main.py": b"mine = 1"})
    update(link, {**OURS, "/main.py": b"ours = 2", "/config.json": b"third"})
    assert contents(tmp_path / "backup") == {
        "main.py.1": b"mine = 1",
        "main.py.2": b"mine = 2",
        "config.json.1": b"first",
        "config.json.2": b"{}",
    }
    assert (tmp_path / "main.py").read_bytes() == b"ours = 2"


def test_an_upgrade_drops_only_what_was_installed_and_is_unchanged(link, tmp_path):
    put(tmp_path, {"profiles/mine.json": b"mine", "boot.py": b"pass"})
    update(link, {**OURS, "/profiles/old.json": b"1", "/profiles/edited.json": b"1"})
    put(tmp_path, {"profiles/edited.json": b"2"})
    update(link, {"/main.py": b"ours = 2", "/config.json": b"{}", "/lib/pkg.mpy": b"M2"})
    files = contents(tmp_path)
    del files[RECORD]
    assert files == {
        "boot.py": b"pass",
        "main.py": b"ours = 2",
        "config.json": b"{}",
        "lib/pkg.mpy": b"M2",
        "profiles/mine.json": b"mine",
        "backup/profiles/edited.json.1": b"2",
    }
    assert not (tmp_path / "lib/pkg").exists(), "even empty, it would be imported first"


def test_the_library_alone_leaves_the_gateway(link, tmp_path):
    update(link, OURS)
    update(link, {"/lib/pkg/new.mpy": b"M2"}, scope="/lib/pkg")
    assert set(contents(tmp_path)) == {RECORD, "main.py", "config.json", "lib/pkg/new.mpy"}
    update(link, {**OURS, "/main.py": b"ours = 2"})
    assert set(contents(tmp_path)) == {RECORD, "main.py", "config.json", "lib/pkg/mod.mpy"}


def test_whatever_would_be_imported_first_is_moved_aside(link, tmp_path):
    shadows = ["lib/pkg/mod.py", "lib/one.py", "one.py", "one.mpy", "pkg/mod.py", "lib/one/x.py"]
    put(tmp_path, dict.fromkeys([*shadows, "lib/other.py"], b"old"))
    update(link, {"/lib/pkg/mod.mpy": b"M", "/lib/one.mpy": b"M"})
    backups = {f"backup/{name}.1" for name in shadows}
    assert set(contents(tmp_path)) == {
        *backups,
        *(RECORD, "lib/pkg/mod.mpy", "lib/one.mpy", "lib/other.py"),
    }
    assert not (tmp_path / "pkg").exists()


@pytest.mark.parametrize("damage", [b"", b'{"/main.py": "', b"7", b"\xff\xff"])
def test_without_its_record_everything_counts_as_somebody_elses(link, tmp_path, damage):
    put(tmp_path, {RECORD: damage, "main.py": b"mine = 1"})
    update(link, {"/main.py": b"ours = 1"})
    assert contents(tmp_path / "backup") == {"main.py.1": b"mine = 1"}


def test_names_and_bytes_arrive_as_they_are(link, tmp_path):
    name, content = "profiles/W\u00e4rme 'pumpe\".json", bytes(range(256)) * 9
    update(link, {f"/{name}": content})
    assert contents(tmp_path)[name] == content


def test_a_full_board_is_left_as_it_was(tmp_path):
    put(tmp_path, {"main.py": b"mine = 1"})
    with SimulatedBoard(tmp_path, free_blocks=3) as board:
        with pytest.raises(LinkError, match="needs 32 KB .* 12 KB is free"):
            with connect(board.port) as link:
                update(link, OURS)
    assert contents(tmp_path) == {"main.py": b"mine = 1"}


def test_what_an_upgrade_removes_counts_as_room(tmp_path):
    with SimulatedBoard(tmp_path) as board, connect(board.port) as link:
        update(link, {"/pkg/mod.mpy": bytes(9000), "/pkg/other.mpy": bytes(4000)})
    with SimulatedBoard(tmp_path, free_blocks=3) as board, connect(board.port) as link:
        update(link, {"/pkg/mod/part.mpy": bytes(4000), "/pkg/other.mpy": bytes(9000)})
    assert set(contents(tmp_path)) == {RECORD, "pkg/mod/part.mpy", "pkg/other.mpy"}


def test_a_plan_that_the_board_wrote_is_not_kept(link, tmp_path):
    update(link, {**OURS, "/htmlparse.plan": b"flashed"})
    put(tmp_path, {"htmlparse.plan": b"rewritten", "htmlparse.restarting": b""})
    update(link, {**OURS, "/htmlparse.plan": b"flashed"})
    files = contents(tmp_path)
    assert set(files) == {RECORD, "htmlparse.plan", *(path[1:] for path in OURS)}
    assert files["htmlparse.plan"] == b"flashed"


def test_a_pulled_cable_starts_no_half_gateway_and_loses_nothing(tmp_path):
    put(tmp_path, {"main.py": b"mine = 1", "config.json": b"first"})
    with SimulatedBoard(tmp_path) as board:
        board.unplug_at = b"M1"
        with pytest.raises(LinkError, match="again to finish"), connect(board.port) as link:
            update(link, OURS)
    assert not (tmp_path / "main.py").exists()
    with SimulatedBoard(tmp_path) as board, connect(board.port) as link:
        update(link, OURS)
    files = contents(tmp_path)
    del files[RECORD]
    assert files == {
        **{path[1:]: content for path, content in OURS.items()},
        "backup/main.py.1": b"mine = 1",
        "backup/config.json.1": b"first",
    }


WATCHED = b"""
import machine, time
watchdog = machine.WDT(timeout=3000)
while True:
    watchdog.feed()
    time.sleep(0.05)
"""


def test_a_running_watchdog_is_fed_for_as_long_as_copying_takes(tmp_path):
    put(tmp_path, {"main.py": WATCHED})
    with SimulatedBoard(tmp_path, watchdog_seconds=3) as board:
        wait_until(lambda: board.watchdog_runs, "the watchdog")
        with connect(board.port) as link:
            until = time.monotonic() + 4
            while time.monotonic() < until:
                link.write("/main.py", b"pass\n" * 1000)
        wait_until(lambda: board.resets, "the restart")
        assert (board.bites, board.watchdog_runs) == (0, False)


def test_the_simulated_watchdog_bites(tmp_path):
    with SimulatedBoard(tmp_path, watchdog_seconds=0.2) as board:
        with pytest.raises(LinkError), connect(board.port) as link:
            wait_until(lambda: board.bites, "the watchdog")
            link.firmware()


@pytest.mark.slow
def test_the_watchdog_is_fed_while_the_computer_compiles(tmp_path):
    with SimulatedBoard(tmp_path, watchdog_seconds=3) as board, connect(board.port) as link:
        with link.kept_awake():
            time.sleep(4)
        update(link, OURS)
    assert board.bites == 0
