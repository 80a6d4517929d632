"""What a Pico's sockets do, firmware by firmware, on a model of them."""

import pytest


@pytest.fixture
def visit(micropython, driver):
    def visit(*arguments):
        with micropython.fresh() as fresh:
            return fresh.call("http_lwip_probe.visit", driver, *arguments)

    return visit


@pytest.mark.parametrize("version", [(1, 23), (1, 25)], ids=str)
@pytest.mark.parametrize(
    ("device", "kind", "words", "requests"),
    [
        ("answers", "page", "ok", 1),
        ("refuses", "connect", "refused", 0),
        ("is absent", "connect", "unreachable (no answer in 0.2 s)", 0),
        ("is given up", "connect", "unreachable", 0),
        ("hangs up", "truncated", "closed the connection", 1),
        ("resets during the request", "truncated", "the connection", 1),
        ("answers and resets", "truncated", "update MicroPython to 1.28", 1),
    ],
)
def test_each_outcome_has_its_cause(visit, version, device, kind, words, requests):
    result, sent, _ = visit(version, device)
    assert (result[0], sent) == (kind, requests) and words in result[1]


def test_from_1_28_a_reset_loses_nothing(visit):
    assert visit((1, 28), "answers and resets")[0] == ("page", "ok")


def test_the_watchdog_is_fed_while_dns_is_silent(visit):
    result, _, unfed_ms = visit((1, 25), "has no DNS", "http://device.invalid/")
    assert result == ("connect", "Cannot find the address of device.invalid")
    assert unfed_ms == 100
