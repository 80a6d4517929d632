import pytest


@pytest.fixture(params=["blocking", "asyncio"])
def driver(request):
    return request.param


@pytest.fixture
def client(runtime, driver):
    """Each interpreter, with its probes set to use each Session in turn."""
    runtime.call("http_probe.use_driver", driver)
    yield runtime
    runtime.call("http_probe.use_driver", "blocking")
