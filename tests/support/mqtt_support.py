"""What a broker holds of a gateway named "attic"."""

import json

from runtimes import ROOT

ROOT_TOPIC = "htmlparse/attic"


def roomy_board(folder):
    """For `booted`: a Pico W that swaps no code. Each swap takes time."""
    keys = json.loads((ROOT / "boards/RPI_PICO_W.json").read_text())
    (folder / "roomy.json").write_text(json.dumps({**keys, "safe_heap": 2**22}))
    return {"board": str(folder / "roomy"), "heap": 2**22}


def retained(broker):
    """The payload that it keeps for each topic."""
    broker.settle()
    last = {it.topic: it.payload for it in broker.messages if it.retained}
    return {topic: payload for topic, payload in last.items() if payload}


def announced(broker, gateway="attic"):
    """Each entity's options, by "COMPONENT OBJECT_ID"."""
    found = {}
    for topic, payload in retained(broker).items():
        levels = topic.split("/")
        if levels[2:3] == [f"htmlparse_{gateway}"] and not levels[3].startswith("--"):
            found[f"{levels[1]} {levels[3]}"] = json.loads(payload)
    return found


def results(broker, device):
    broker.settle()
    return [json.loads(it.payload) for it in broker.on(f"{ROOT_TOPIC}/{device}/result")]
