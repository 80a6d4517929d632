"""`htmlparse pick` with no browser: the requests that its page would make, in this process."""

import argparse
import json

from htmlparse_cli import pick
from htmlparse_cli._source import add_source_arguments
from htmlparse_cli.pick._api import Api

SETTINGS = """<title>Heater</title>
<table><tr><td>Power:<td>219 W<tr><td>Water:<td>54.5 &deg;C</table>
<form action=/apply method=post><input type=hidden name=token value=t0k3n>
<p>Limit: <input name=limit type=number min=0 max=800 step=10 value={limit}>
<p>Mode: <select name=mode><option value=1 {eco}>Eco<option value=2 {boost}>Boost</select>
<p>Pump: <input type=checkbox name=pump {pump}>
<p><input type=password name=key value=wifi-key>
<input type=submit name=do value=Apply> <input type=submit name=do value="Factory reset"></form>"""


def settings_page(limit="100", mode="1", pump=None, **_):
    chosen = {"eco": "selected" * (mode == "1"), "boost": "selected" * (mode == "2")}
    return SETTINGS.format(limit=limit, pump="checked" * bool(pump), **chosen)


class Session:
    """Call it with a request's name and body. `state` is the latest."""

    def __init__(self, *words):
        parser = argparse.ArgumentParser()
        add_source_arguments(parser)
        pick.add_arguments(parser)
        self.bench = pick.workbench(parser.parse_args(list(map(str, words))))
        self.routes = Api(self.bench, lambda steps: None).routes()
        self.state = self.get("state")

    def get(self, name):
        return json.loads(json.dumps(self.routes["GET", name]({})))

    def __call__(self, request, **body):
        answer = json.loads(json.dumps(self.routes["POST", request](body)))
        self.state = answer["state"]
        return answer

    def spots(self):
        """Each one's text and number. An element with no text goes by its tag."""
        view = self.get("view")
        return [
            (" ".join(_text(part).split()) or f"<{part.get('tag')}>", part["spot"])
            for part in _within([*(view["nodes"] or ()), *view["tree"]])
            if "spot" in part
        ]

    def click(self, text, number=0):
        """Gives the card that is then current."""
        spot = [spot for its, spot in self.spots() if its == text][number]
        self.said = self("pick", spot=spot, version=self.state["version"])["said"]
        current = self.state["current"]
        return current and self.card(current["name"], current["kind"])

    def card(self, name, kind="field"):
        return next(card for card in self.state[f"{kind}s"] if card["name"] == name)

    def edit(self, name, key, value, kind="field", column=""):
        self("edit", kind=kind, name=name, key=key, value=value, column=column)
        return self.card(self.state["current"]["name"], kind)

    def save(self):
        """Gives the profile as it is on disk, and the config that goes with it."""
        step = self("save")["next"]["steps"][0]
        return json.loads(self.bench.file.path.read_bytes()), json.loads(step["code"])


def _within(parts):
    for part in parts:
        if isinstance(part, dict):
            yield part
            yield from _within(part.get("children", ()))


def _text(part):
    if isinstance(part, str):
        return part
    return part.get("text") or "".join(map(_text, part.get("children", ())))
