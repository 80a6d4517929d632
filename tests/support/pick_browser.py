"""`htmlparse pick` in a process of its own, and a user in front of it in Chromium."""

import json
import os
import re
import subprocess
from contextlib import contextmanager

from cli_support import COMMAND, ENV, Watched
from playwright.sync_api import expect, sync_playwright
from runtimes import ROOT

PATIENCE_MS = 60_000


@contextmanager
def chromium():
    """The one that `make test-browser` unpacks, or that CHROMIUM names."""
    path = os.environ.get("CHROMIUM") or ROOT / ".tools" / "chromium" / "chromium"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@contextmanager
def picking(browser, *words, cwd, command=COMMAND, env=ENV, **window):
    """`words` follow `pick`. A fault in the page's scripts, or in the server, fails the test."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen(
        [*map(str, [*command, "pick", *words]), "--no-browser"], cwd=cwd, env=env, **pipes
    )
    window = {"viewport": {"width": 1280, "height": 800}} | window
    with Watched(process) as terminal, browser.new_context(**window) as context:
        context.set_default_timeout(PATIENCE_MS)
        terminal.wait_for("Ctrl+C")
        user = Picker(context.new_page(), terminal)
        yield user
        assert user.faults == []
        assert "Traceback" not in terminal.err, terminal.err


class Picker:
    """Each method returns once the window shows what came of it."""

    def __init__(self, page, terminal):
        self.page = page
        self.terminal = terminal
        self.url = re.search(r"Pick values at (\S+)", terminal.out)[1]
        self.device_page = page.frame_locator("#frame")
        self.faults = []
        self.requests = []  # every address that the window or its frame asked for
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(self.url)
        self.settle()

    def settle(self):
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    @property
    def status(self):
        return self.page.locator("#status").inner_text()

    @property
    def names(self):
        return self.page.locator(".card[data-name]").evaluate_all(
            "cards => cards.map(card => card.dataset.name)"
        )

    def spot(self, text, number=0):
        """On the page or in the tree, whichever is shown."""
        tree = self.page.locator("#tree")
        view = tree if tree.is_visible() else self.device_page
        words = r"\s+".join(map(re.escape, text.split()))
        return view.locator("[data-spot]", has_text=re.compile(rf"^\s*{words}\s*$")).nth(number)

    def click(self, what, number=0):
        """A value or a heading by its text, or a locator. Gives the name of the current card."""
        (self.spot(what, number) if isinstance(what, str) else what).click()
        self.settle()
        current = self.page.locator(".card.current")
        return current.get_attribute("data-name") if current.count() else None

    def press(self, caption):
        self.click(self.page.get_by_role("button", name=caption).first)

    def card(self, name, kind="field"):
        return self.page.locator(f".card[data-kind={kind}][data-name={json.dumps(name)}]")

    def value(self, name):
        return self.card(name).locator("output").inner_text()

    def setting(self, name, key, kind="field"):
        """`key` is name, type, unit, device_class, state_class or json; or min, max or step."""
        return self.card(name, kind).locator(f"[data-key={key}]").first

    def edit(self, name, key, text, kind="field"):
        control = self.setting(name, key, kind)
        if control.evaluate("control => control.localName") == "select":
            control.select_option(text)
        else:
            control.fill(text)
            self.page.keyboard.press("Tab")
        self.settle()

    def save(self):
        """Gives the config, or the entry for one, that it shows."""
        self.click(self.page.locator("#save"))
        assert self.status == "Saved."
        config = self.page.locator("#config").inner_text()
        self.press("Done")
        return config
