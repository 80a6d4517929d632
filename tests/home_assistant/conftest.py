import functools
import sys

import pytest
from broker import Broker
from house import HERE, PYTHON, HomeAssistant, running_gateway
from prerequisites import lacking

sys.path.append(str(HERE.parent / "gateway"))  # for the cases in test_profiles.py


@pytest.fixture(scope="session", autouse=True)
def installed():
    if not PYTHON.exists():
        lacking("Home Assistant: make test-ha")


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    with Broker(tmp_path_factory.mktemp("broker")) as started:
        yield started


@pytest.fixture(scope="session")
def started_home(tmp_path_factory, broker):
    home = HomeAssistant(tmp_path_factory.mktemp("home"), broker)
    try:
        home.start()
        yield home
    finally:
        home.stop()


@pytest.fixture
def home(started_home):
    """One for all tests, so each has names of its own. A warning that it does not take fails it."""
    yield started_home
    assert started_home.warnings() == []


@pytest.fixture
def gateway(tmp_path, broker, home):
    """`with gateway(name, *devices):`"""
    return functools.partial(running_gateway, tmp_path, broker)
