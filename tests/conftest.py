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

RUNTIMES = os.environ.get("RUNTIMES", "cpython micropython").split()


@pytest.fixture(scope="session", params=RUNTIMES)
def runtime(request):
    """Each interpreter in turn."""
    with runtimes.start(request.param) as started:
        yield started


@pytest.fixture(scope="session", params=[name for name in RUNTIMES if name != "cpython"])
def micropython(request):
    """Each MicroPython in turn, for what only it can show, such as the heap."""
    with runtimes.start(request.param) as started:
        yield started


@pytest.fixture(scope="session")
def shared():
    if not runtimes.SHARED.is_dir():
        pytest.skip("needs the saved device pages and html5lib's tests in ../shared")
    return runtimes.SHARED
