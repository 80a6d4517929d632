"""Check configs and poll single devices, with no board and no broker."""

import json
import sys

from gateway import _system
from gateway._json_text import json_pieces
from gateway._values import Number
from gateway.build import DeviceError, build_device
from gateway.config import check_device, load

device = job = None


def as_json(value):
    return "".join(json_pieces([value]))[1:-1]


def check(path, board, profiles):
    config = load(path, board, [profiles])
    for entry in config["devices"]:
        build_device(entry)
    return as_json(config)


def warnings(path):
    """The places that reading a JSON file warns about."""
    # A build joins the reader of JSON into another module.
    reader = sys.modules.get("gateway._config.json_file") or sys.modules["gateway._config.settings"]
    log, places = reader.log, []
    reader.log = lambda place, _: places.append(place)
    try:
        reader.read_json(path)
    finally:
        reader.log = log
    return places


def reread(path):
    """As a start from a plan reads the config."""
    from gateway._config.files import load_json

    return as_json(load_json(path))


def lose_md5():
    """As on a Pico before 1.27."""
    import hashlib

    class WithoutMd5:
        sha256 = hashlib.sha256

    for name in ("gateway._start.link", "gateway._device.hook", "gateway._device.requests"):
        __import__(name)
        sys.modules[name].hashlib = WithoutMd5
    sys.modules["hashlib"] = WithoutMd5


def prepare(entry, folder, profiles):
    global device
    device = build_device(check_device(json.loads(entry), folder, [profiles], "device"))


def prepare_from_plan(path, board_path, profiles):
    """The config's first device, as a gateway builds it. Gives its actions."""
    global device, job
    from gateway._config import passwords, plan, settings
    from gateway._config.files import load_json
    from gateway._config.lines import as_line
    from gateway._device.extractors import Extractors
    from gateway._plan import Parts
    from gateway._start.assemble import assemble
    from htmlparse_mp import Buffers

    config, board, limits = settings.read_files(path, board_path, profiles)
    header, lines = plan.compile_plan(config, board, limits)
    parts = Parts(lines + [as_line(header)])
    header = parts[-1]
    passwords.put_back(header, load_json(path))
    job = assemble(header, parts, Extractors(Buffers(limits), parts), "id").jobs[0]
    device = job.device
    numbers = [] if job.actions is None else [it["steps"] for it in parts[job.actions]]
    return as_json([dict(parts[at], control=parts[at + 1]) for at in numbers])


def act(name, text, after_seconds=0):
    from gateway._device import commands

    _system._elapsed += after_seconds * 1000
    command, outcome = commands.check(job, name, text), None
    if not command["problem"]:
        try:
            outcome = device.poll(command)
        except DeviceError as error:
            outcome = error
    return as_json(commands.result_of(command, outcome))


def poll(after_seconds=0):
    _system._elapsed += after_seconds * 1000
    try:
        values, errors = device.poll()
    except DeviceError as error:
        return as_json({"kind": error.kind, "problem": str(error)})
    return as_json({"values": values, "errors": errors})


def waits_of_a_poll(seconds_each):
    """How often it lets the gateway feed its watchdog."""
    waits = []

    def wait():
        waits.append(None)
        _system._elapsed += seconds_each * 1000

    device.on_wait = wait
    device.poll()
    return len(waits)


def hold_back(readings, meter, hold_seconds, interval, gaps=()):
    """Pass readings of one total through totals.py. "away" is a failed poll.

    `gaps` are the seconds before each, where that is not the interval.
    """
    from gateway._device import totals

    kept = totals.watch(["total"], ["total"] if meter else [], hold_seconds * 1000, interval * 1000)
    published = []
    for at, reading in enumerate(readings):
        _system._elapsed += 1000 * (gaps[at] if at < len(gaps) else interval)
        if reading == "away":
            kept.zeros.clear()
            published.append(reading)
        else:
            values = {"total": Number(reading) if isinstance(reading, str) else reading}
            totals.hold_back(kept, values, {}, None)
            published.append(as_json(values["total"]))
    return published


def numbers(texts):
    """Each as it is published, and again after its text has been set anew."""
    made = [Number(text) for text in texts]
    first = [(as_json(number), str(number), number.text) for number in made]
    for number, text in zip(made, reversed(texts)):
        number.text = text
    return first, [str(number) for number in reversed(made)]


def total(numbers):
    from gateway import hooks

    return as_json(hooks.total(Number(n) if isinstance(n, str) else n for n in numbers))


def rates(readings):
    """`readings` are (millisecond, counter)."""
    from gateway import hooks

    clock, memory, found = hooks.now, {}, []
    try:
        for at, counter in readings:
            hooks.now = lambda at=at: at
            counter = Number(counter) if isinstance(counter, str) else counter
            found.append(as_json(hooks.rate(memory, "x", counter)))
    finally:
        hooks.now = clock
    return found


def loaded():
    return sorted(sys.modules)
