import os

import pytest
import runtimes
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

RUNTIMES = (os.environ.get("RUNTIMES") or "cpython micropython").split()
MICROPYTHONS = [name for name in RUNTIMES if name != "cpython"]
COMPILED = sorted({"mpy" if name == "micropython" else name for name in MICROPYTHONS})


def pytest_make_parametrize_id(val, argname):
    # Every xdist worker must arrive at the same names, though a gzip body holds the time. And a
    # child process inherits the name, so a page of a megabyte must not be part of it.
    is_binary = isinstance(val, bytes) and not val.isascii()
    if is_binary or isinstance(val, (str, bytes)) and len(val) > 100:
        return argname
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"runtime", "micropython", "compiled", "arm"} & set(item.fixturenames):
            item.add_marker("runtimes")
        if item.get_closest_marker("not_emulated") and "arm" in item.callspec.params.values():
            item.add_marker(pytest.mark.skip(reason="too slow under qemu, and run on unix"))


@pytest.fixture(scope="session", params=RUNTIMES)
def runtime(request):
    """Each interpreter in turn."""
    with runtimes.start(request.param) as started:
        yield started


@pytest.fixture(scope="session", params=MICROPYTHONS)
def micropython(request):
    """Each MicroPython in turn, for what only it can show, such as the heap."""
    with runtimes.start(request.param) as started:
        yield started


@pytest.fixture(scope="session", params=COMPILED)
def compiled(request):
    """Each MicroPython in turn, always on .mpy files, as on a board."""
    with runtimes.start(request.param) as started:
        yield started


@pytest.fixture(scope="session")
def arm():
    """The MicroPython whose objects are as large as a board's, for the heap budgets."""
    if "arm" not in RUNTIMES:
        pytest.skip("needs 32-bit ARM MicroPython: make test-arm")
    with runtimes.start("arm") as started:
        yield started


@pytest.fixture(scope="session")
def shared():
    if not runtimes.SHARED.is_dir():
        pytest.skip("needs the saved device pages and html5lib's tests in ../shared")
    return runtimes.SHARED
