import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
import runtimes
from htmlparse_cli._build import stamp
from htmlparse_cli._errors import UserError

import build

ROOT = runtimes.ROOT
BOARDS = [name for name in build.board_names() if name != "unix"]
# From MicroPython's py/persistentcode.h.
ARCHITECTURE_NUMBERS = {"armv6m": 4, "armv7emsp": 7, "xtensawin": 10, "rv32imc": 11}
VIPER = "import micropython\n@micropython.viper\ndef twice(n: int) -> int:\n    return n + n\n"


def board_file(name):
    return json.loads((ROOT / "boards" / f"{name}.json").read_text())


def names_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def project(tmp_path):
    """A small project with the real one's layout."""
    shutil.copytree(ROOT / "boards", tmp_path / "boards")
    for name, text in {
        "lib/htmlparse_kernel.py": VIPER,
        "lib/htmlparse_core/__init__.py": "",
        "lib/htmlparse_core/_standin.py": "",
        "lib/htmlparse_core/_inner/_cpython.py": "",
        "lib/htmlparse_core/tables.bin": "table",
        "lib/htmlparse_core/__pycache__/x.cpython-311.pyc": "",
        "lib/htmlparse_core/._resource_fork.py": "\0",
        "firmware/main.py": "import gateway\n",
        "firmware/manifest.py": "",
        "firmware/gateway/__init__.py": "",
        "firmware/profiles/modem.json": "{}",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def build_in(project, name="unix"):
    return build.build(build.load_board(name, project / "boards"), project)


@pytest.mark.parametrize("name", build.board_names())
def test_a_board_file_gives_the_library_its_limits(name):
    from htmlparse_mp import Limits

    limits = Limits.load(str(ROOT / "boards" / f"{name}.json"))
    pinned = board_file(name)["limits"]
    assert {key: getattr(limits, key) for key in pinned} == pinned


@pytest.mark.parametrize("name", ["RPI_PICO_W", "RPI_PICO2_W"])
def test_the_watchdog_is_one_that_every_firmware_allows(name):
    assert board_file(name)["watchdog_ms"] <= 8388


@pytest.mark.parametrize(
    "name, changes, safe_heap, heap_grows",
    [
        ("ESP32_GENERIC", {}, 112_000, True),
        ("ESP32_GENERIC_S3", {}, 128_000, True),
        ("ESP32_GENERIC_S3", {"heap_budget": 2_000_000}, 2_000_000, True),
        ("RPI_PICO2_W", {"watchdog_ms": 16000, "oldest_firmware": "1.23"}, 393_216, False),
    ],
)
def test_a_stored_copy_without_the_later_keys_opens(tmp_path, name, changes, safe_heap, heap_grows):
    stored = {**board_file(name), **changes}
    del stored["safe_heap"], stored["heap_grows"]
    (tmp_path / "ATTIC.json").write_text(json.dumps(stored))
    board = build.load_board("ATTIC", tmp_path)
    assert (board.safe_heap, board.heap_grows) == (safe_heap, heap_grows)
    assert stored.items() < json.loads(board.as_installed()).items()


@pytest.mark.parametrize("name", BOARDS)
def test_such_a_copy_is_planned_for_as_its_original_is(tmp_path, name):
    stored = board_file(name)
    del stored["safe_heap"], stored["heap_grows"]
    (tmp_path / "ATTIC.json").write_text(json.dumps(stored))
    assert build.load_board("ATTIC", tmp_path).keys == board_file(name)


@pytest.mark.parametrize("name", build.board_names())
def test_the_manual_agrees_with_the_board_file(name):
    keys = board_file(name)
    watchdog = f"{keys['watchdog_ms'] // 1000} s" if keys["watchdog_ms"] else "none"
    manual = (ROOT / "docs/boards.md").read_text()
    assert (
        f"| `{name}` | {keys['architecture']} | {keys['oldest_firmware']}"
        f" | {keys['heap_budget'] // 1024} KB | {watchdog} |"
    ) in manual
    for key in keys:
        assert f"| `{key}` |" in manual
    for budget, ceiling in keys["budgets"].items():
        assert f"| `{budget}` | {ceiling // 1024} KB |" in manual


@pytest.mark.parametrize("name", BOARDS)
def test_machine_code_is_for_the_board_and_in_the_format_of_1_23(project, name):
    header = (build_in(project, name) / "lib/htmlparse_kernel.mpy").read_bytes()
    architecture = ARCHITECTURE_NUMBERS[board_file(name)["architecture"]]
    assert header[:3] == bytes([ord("M"), 6, architecture << 2 | 3])


def test_a_build_holds_what_a_board_needs_and_no_more(project):
    output = build_in(project)
    assert names_in(output) == {
        "package.json",
        "lib/htmlparse_kernel.mpy",
        "lib/htmlparse_core/__init__.mpy",
        "lib/htmlparse_core/tables.bin",
        "firmware/main.py",
        "firmware/gateway/__init__.mpy",
        "firmware/profiles/modem.json",
    }
    urls = json.loads((output / "package.json").read_text())["urls"]
    assert dict(urls) == {name: f"lib/{name}" for name in names_in(output / "lib")}


def test_mip_before_1_25_can_be_given_whole_urls(project):
    board = build.load_board("unix")
    package = build.build(board, project, "http://192.0.2.1/unix/") / "package.json"
    urls = dict(json.loads(package.read_text())["urls"])
    assert urls["htmlparse_kernel.mpy"] == "http://192.0.2.1/unix/lib/htmlparse_kernel.mpy"


def test_a_build_follows_the_source_whatever_its_timestamps(project):
    build_in(project)
    source = project / "lib/htmlparse_kernel.py"
    source.write_text(VIPER.replace("n + n", "n * 3"))
    os.utime(source, (0, 0))
    shutil.rmtree(project / "firmware/profiles")
    library = build_in(project) / "lib"
    assert "profiles" not in os.listdir(library.parent / "firmware")
    command = [
        runtimes.start("micropython").command[0],
        "-c",
        "import htmlparse_kernel as kernel; print(kernel.twice(2))",
    ]
    assert subprocess.check_output(command, cwd=library) == b"6\n"


def test_builds_may_run_at_the_same_time(project):
    with ThreadPoolExecutor(8) as pool:
        outputs = list(pool.map(lambda _: names_in(build_in(project)), range(8)))
    assert outputs == [names_in(build_in(project))] * 8


def test_a_syntax_error_names_its_place_and_leaves_the_last_build(project):
    output = build_in(project)
    before = names_in(output)
    (project / "lib/htmlparse_broken.py").write_text("\n\ndef (")
    with pytest.raises(UserError, match=r'broken\.py", line 3'):
        build_in(project)
    assert names_in(output) == before


@pytest.mark.parametrize(
    "text, complaint",
    [
        ('{"oldest_firmware": "1.23"}', '"architecture" is missing'),
        ('{\n"architecture": "armv6m",\n}', "line [23]"),
        ("[]", "is no board file"),
        ('{"architecture": "z80", "oldest_firmware": "1.23"}', "for z80"),
    ],
)
def test_a_bad_board_file_is_explained(project, text, complaint):
    (project / "boards/MINE.json").write_text(text)
    with pytest.raises(UserError, match=complaint):
        build_in(project, "MINE")


def test_a_board_file_from_a_windows_editor_opens(project):
    text = (project / "boards/RPI_PICO_W.json").read_text()
    (project / "boards/MINE.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert build.load_board("MINE", project / "boards").architecture == "armv6m"


def test_an_unknown_board_lists_the_known_ones():
    with pytest.raises(UserError, match="no board pico.*RPI_PICO_W"):
        build.load_board("pico")


def freeze(folder, monkeypatch, gateway=True):
    """Run the manifest on a copy of the source, and gather its modules in folder/frozen."""
    for name in ("lib", "firmware"):
        shutil.copytree(ROOT / name, folder / name)

    def module(name, base_path=".", opt=None):
        (folder / "frozen" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(base_path, name), folder / "frozen" / name)

    options = SimpleNamespace(gateway=gateway, defaults=dict)
    monkeypatch.chdir(folder / "firmware")
    monkeypatch.setattr(sys, "path", sys.path[:])
    manifest = Path("manifest.py").read_text()
    exec(manifest, {"module": module, "options": options})
    return folder / "frozen"


@pytest.mark.parametrize("gateway", [True, False])
def test_the_manifest_freezes_the_modules_of_a_build(tmp_path, monkeypatch, gateway):
    output = runtimes.built("unix")
    wanted = names_in(output / "lib") - {"htmlparse_core/tables.bin"}
    wanted.add("htmlparse_core/_frozen_tables.mpy")
    if gateway:
        wanted |= {name for name in names_in(output / "firmware") if name.startswith("gateway/")}
    frozen = freeze(tmp_path, monkeypatch, gateway)
    assert {name.replace(".py", ".mpy") for name in names_in(frozen)} == wanted
    assert f'BUILD = "{stamp()}"' in (frozen / "htmlparse_core/__init__.py").read_text()


def test_frozen_modules_need_no_file_of_tables(tmp_path, monkeypatch):
    interpreter = runtimes.start("micropython").command
    frozen = freeze(tmp_path, monkeypatch)
    program = """
from htmlparse_mp import Parser
Parser(on_text=lambda text: print(str(text, "utf-8"))).read(b"<p>&zigrarr;")
"""
    printed = subprocess.check_output([*interpreter, "-c", program], cwd=frozen)
    assert printed.decode() == "\u21dd\n"
