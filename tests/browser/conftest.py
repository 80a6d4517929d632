from contextlib import ExitStack

import pick_browser
import pytest


@pytest.fixture(scope="session")
def browser():
    with pick_browser.chromium() as started:
        yield started


@pytest.fixture
def picking(browser, tmp_path):
    """Call it with the words that follow `pick`. It runs in tmp_path, unless given a `cwd`."""
    with ExitStack() as stack:
        yield lambda *words, **options: stack.enter_context(
            pick_browser.picking(browser, *words, **{"cwd": tmp_path} | options)
        )
