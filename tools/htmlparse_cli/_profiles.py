"""`htmlparse profiles`: list the ready profiles."""

import argparse
import json
import re

from ._project import PROFILES, names_in
from ._terminal import to_json, warn

_NEEDS_AUTH = "Needs auth"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", metavar="WORD", nargs="*", help="only those that mention it")
    parser.add_argument(
        "--json", action="store_true", help="print a JSON list, with each one's file"
    )


def run(arguments: argparse.Namespace) -> int:
    wanted = [_squeezed(word) for word in arguments.words]
    found = [
        summary
        for summary in map(_summary, names_in(PROFILES))
        if all(word in _squeezed(_about(summary)) for word in wanted)
    ]
    if arguments.json:
        print(to_json(found, 2))
    elif found:
        width = max(len(str(summary["name"])) for summary in found)
        for summary in found:
            print(f"{summary['name']:{width}}  {_line(summary)}")
    else:
        warn("htmlparse: no ready profile mentions that; htmlparse suggest drafts one.")
    return 0 if found else 1


def _line(summary: dict[str, object]) -> str:
    """The devices, which a description's first sentence names, and what it says of a login."""
    devices, *more = re.split(r"\.(?: |$)", str(summary["description"]))
    said = [sentence for sentence in more if sentence.startswith(_NEEDS_AUTH)]
    needs = said or [_NEEDS_AUTH] * bool(summary["needs_auth"])
    return ". ".join([devices, *needs, *["Has actions"] * bool(summary["actions"])])


def _summary(name: str) -> dict[str, object]:
    path = PROFILES / f"{name}.json"
    text = path.read_text(encoding="utf-8")
    profile = json.loads(text)
    return {
        "name": name,
        "description": profile.get("description", ""),
        "manufacturer": profile.get("manufacturer"),
        "model": profile.get("model"),
        "needs_auth": "${password}" in text or _NEEDS_AUTH in profile.get("description", ""),
        "actions": list(profile.get("actions", ())),
        "file": str(path),
    }


def _about(summary: dict[str, object]) -> str:
    return " ".join(
        str(summary[key] or "") for key in ("name", "description", "manufacturer", "model")
    )


def _squeezed(text: str) -> str:
    """So that "tplink" finds TP-Link, and "fritzbox" FRITZ!Box."""
    return re.sub(r"[^\w ]", "", text.casefold())
