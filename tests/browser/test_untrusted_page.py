"""A device's page can do nothing in `htmlparse pick`, and no other page can use its server.

Whatever these pages try to reach is a stand-in on loopback, which lists its requests.
"""

import json

import pytest
from standin_devices import STATUS, Device

MARKUP = "<img src=/from-text onerror=alert(1)>"
RESTLESS = """<meta http-equiv=refresh content="600; url=HOME/refresh"><base href="HOME/">
<title>&lt;img src=/title onerror=alert(1)></title>
<link rel=stylesheet href=HOME/link.css><link rel=prefetch href=HOME/prefetch>
<style>
  @import "HOME/import.css";
  @font-face { font-family: f; src: url(HOME/font) }
  body { font-family: f; background: u\\72l(HOME/escaped) }
  td { background: image-set("HOME/image-set" 1x) }
</style>
<script src=HOME/script.js></script>
<script>fetch("HOME/inline"); var note = "<img src=/from-text onerror=alert(1)>";</script>
<body onload="fetch('HOME/onload')" background=HOME/background>
<img src=HOME/img srcset="HOME/srcset 1x" onerror="fetch('HOME/onerror')">
<iframe src=HOME/iframe></iframe><object data=HOME/object></object>
<video poster=HOME/poster></video>
<svg><image href="HOME/svg"/><script>fetch("HOME/svg-script")</script></svg>
<table><tr><td>Power:<td onclick="fetch('HOME/onclick')">219 W
<tr><td>Name:<td>&lt;img src=/from-text onerror=alert(1)></table>
<p><a href=HOME/link>Away</a> <a href="javascript:fetch('HOME/javascript')">Run</a>
<form action=HOME/form method=post><input name=limit id=setAttribute value=5>
<input type=submit value=Apply><button formaction=HOME/button>Send</button></form>"""


@pytest.fixture
def device():
    with Device() as started:
        started.pages["/"] = RESTLESS.replace("HOME", started.url)
        yield started


def paths(device):
    return {request.path for request in device.requests}


def test_opened_in_the_usual_way_the_page_does_run_and_fetch(browser, device):
    """So the next test can fail."""
    with browser.new_context() as context:
        context.new_page().goto(device.url, wait_until="networkidle")
    assert {"/inline", "/onload", "/srcset", "/escaped", "/image-set", "/link.css"} <= paths(device)


def test_it_runs_fetches_and_submits_nothing_and_its_text_stays_text(picking, device):
    user = picking(device.url)
    user.page.on("dialog", lambda dialog: user.faults.append(dialog.message))
    for view in "Page", "Unstyled":
        user.press(view)
        for text in "219 W", "Away", "Run":
            user.click(text)
        for control in user.device_page.locator("input, button").all():
            user.click(control)
            control.press("Enter")
            user.settle()
    assert user.value(user.click(MARKUP)) == MARKUP
    user.press("Scripts and hidden values")
    assert user.value(user.click(MARKUP)) == MARKUP
    user.save()
    assert user.page.locator("img").count() == 0
    assert user.page.frames[1].url.startswith(user.url + "frame.html")
    assert [request.path for request in device.requests] == ["/"]


@pytest.mark.parametrize("as_in_webkit", [False, True])
def test_the_frame_would_hold_even_markup_that_got_through(picking, device, as_in_webkit):
    user = picking(device.url)
    if as_in_webkit:  # where the policy alone stops scripts
        user.page.locator("#frame").evaluate("frame => frame.sandbox.add('allow-scripts')")
        user.press("Unstyled")
    user.page.evaluate(
        """markup => {
            const page = document.getElementById("frame").contentDocument;
            page.body.replaceChildren(page.createRange().createContextualFragment(markup));
            page.forms[0].submit();
        }""",
        device.pages["/"],
    )
    user.press("Scripts and hidden values")
    user.click(MARKUP)
    assert [request.path for request in device.requests] == ["/"]


def test_another_page_gets_nothing_even_with_the_address(picking, tmp_path):
    (tmp_path / "page.html").write_text(STATUS)
    user = picking("page.html")
    with Device({"/": f"<iframe src='{user.url}'></iframe>"}) as site:
        other = user.page.context.new_page()
        other.goto(site.url)
        outcomes = other.evaluate(
            """url => Promise.allSettled([
                fetch(url + "api/state"),
                fetch(url + "api/draft", {method: "POST", mode: "no-cors", body: "{}"}),
                import(url + "main.js"),
            ]).then(all => all.map(it => it.status))""",
            user.url,
        )
        assert outcomes == ["rejected"] * 3
        assert other.frames[1].locator("#save").count() == 0
        other.goto(user.url + "api/state")
        assert json.loads(other.locator("pre").inner_text())["fields"] == []
    assert all(url.startswith(user.url) for url in user.requests)  # so it works offline
