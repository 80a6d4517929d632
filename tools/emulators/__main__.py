"""Try this checkout on an emulated board: make emulate EMULATE="gateway --css-fields 92" """

import argparse
import json
import shutil
import sys
from pathlib import Path

import runtimes
from installing import ROOT, InstallError

from . import cases, sites
from .pico import firmware, gateway, processor
from .pico.board import Crash
from .qemu import interpreter


def _install(_: argparse.Namespace) -> bool:
    if missing := [it for it in ("gcc", "g++", "xz") if not shutil.which(it)]:
        raise InstallError(f"This needs {', '.join(missing)}: apt install g++ xz-utils")
    for architecture in interpreter.ARCHITECTURES:
        interpreter.command(architecture)
    processor.library()
    firmware.plain()
    return True


def _gateway(options: argparse.Namespace) -> bool:
    if options.css_fields:
        devices = sites.css_devices(options.css_fields)
    else:
        devices = sites.profile_devices(options.profiles.split(","))
    image = firmware.frozen() if options.frozen else firmware.plain()
    storage, _ = gateway.flash(image, sites.config_for(devices), project=options.project)
    report = gateway.watch(image, storage, devices, options.rounds, not options.no_watchdog)
    print(report.console)
    if options.messages:
        for message in report.messages:
            print(message.topic, message.payload[:200])
    online = [it.name for it in devices if report.latest(f"{it.name}/availability") == "online"]
    figures = {
        "problem": report.problem,
        "online": online,
        "start-up, s": report.startup and round(report.startup, 2),
        **{f"polls of {n}, s": [round(it, 2) for it in polls] for n, polls in report.polls.items()},
        "longest unfed, s": round(report.longest_unfed, 2),
        "peak stack, bytes": report.peak_stack,
        "free flash blocks": report.storage.free_blocks,
        "health": json.loads(report.latest("health") or "null"),
    }
    for name, figure in figures.items():
        print(f"{name}: {figure}")
    return not report.problem and len(online) == len(devices)


def _cases(options: argparse.Namespace) -> bool:
    chosen = [it for path in options.files for it in _cases_in(path) if options.k in it.name]
    if not chosen:
        raise LookupError(f"There is no case with {options.k!r} in its name.")
    all_right = True
    for target in options.on:
        right = 0
        for case, outcome in zip(chosen, cases.read_all(target, chosen), strict=True):
            wrong = case.wrong_fields(outcome)
            right += len(case.fields) - len(wrong)
            if wrong:
                all_right = False
                print(f"{target}: {case.name}: {', '.join(wrong)}: {outcome!r:.500}")
        print(f"{target}: {right} of {sum(len(it.fields) for it in chosen)} fields are right")
    return all_right


def _cases_in(path: Path) -> list[cases.Case]:
    try:
        return cases.load(path)
    except (OSError, ValueError, KeyError, AttributeError, TypeError) as error:
        problem = f"{path} is no file of cases like tests/boards/cases.json: {error}"
        raise LookupError(problem) from None


def _targets(text: str) -> list[str]:
    targets = text.split(",")
    if unknown := set(targets) - {*cases.TARGETS, *runtimes.NAMES}:
        raise argparse.ArgumentTypeError(f"{min(unknown)} is none of {', '.join(cases.TARGETS)}")
    return targets


def _main() -> bool:
    parser = argparse.ArgumentParser(prog="emulators", description=__doc__)
    commands = parser.add_subparsers(required=True)
    commands.add_parser("install", help="fetch and build every emulator").set_defaults(run=_install)

    command = commands.add_parser("gateway", help="flash a Pico W, and time its polls")
    command.set_defaults(run=_gateway)
    devices = command.add_mutually_exclusive_group()
    devices.add_argument("--profiles", default=",".join(sites.THREE_PROFILES), metavar="A,B")
    devices.add_argument("--css-fields", type=int, metavar="N")
    command.add_argument("--rounds", type=int, default=3, help="polls of each device")
    command.add_argument("--no-watchdog", action="store_true", help="to time a gap of over 8 s")
    command.add_argument("--messages", action="store_true", help="show what Mosquitto heard")
    code = command.add_mutually_exclusive_group()
    code.add_argument("--frozen", action="store_true", help="freeze the project in")
    code.add_argument("--project", type=Path, default=ROOT, help="another checkout to flash")

    command = commands.add_parser("cases", help="read pages with the files that are flashed")
    command.set_defaults(run=_cases)
    command.add_argument("files", nargs="+", type=Path, metavar="CASES.json")
    targets = f"any of {','.join(cases.TARGETS)}"
    command.add_argument("--on", type=_targets, default="xtensawin", metavar="A,B", help=targets)
    command.add_argument("-k", default="", metavar="TEXT", help="only cases with this in the name")

    options = parser.parse_args()
    return bool(options.run(options))


if __name__ == "__main__":
    try:
        sys.exit(0 if _main() else 1)
    except (InstallError, Crash, LookupError, gateway.NotFlashed) as error:
        sys.exit(str(error))
