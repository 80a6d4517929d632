"""Measure speed, heap and size, and give each figure beside its target."""

import argparse

import runtimes
from installing import InstallError

from . import esp32, flash_space, floods, formats, heap, pico, report, speed

_SECTIONS = {
    "speed": speed.measure,
    "formats": formats.measure,
    "floods": floods.measure,
    "pico": pico.measure,
    "heap": heap.measure,
    "esp32": esp32.measure,
    "flash": flash_space.measure,
}


def _options() -> argparse.Namespace:
    command = argparse.ArgumentParser(prog="bench", description=__doc__)
    command.add_argument("sections", nargs="*", help=f"of {', '.join(_SECTIONS)}; by default all")
    command.add_argument("--rounds", type=int, default=9, help="how many to take the best of")
    command.add_argument("--pages", action="store_true", help="give figures for each page")
    command.add_argument("--no-peer", action="store_true", help="skip html.parser, which is slow")
    command.add_argument("--soak-polls", type=int, default=300, help="`make soak` does 10,000")
    options = command.parse_args()
    if not set(options.sections) <= set(_SECTIONS):
        command.error(f"the sections are {', '.join(_SECTIONS)}")
    if options.rounds < 1:
        command.error("--rounds must be 1 or more")
    return options


def _main() -> None:
    options = _options()
    with runtimes.start("micropython") as unix:
        clock = unix.call("bench_probe.clock_name")
    print(f"Times on the unix port are the best of {options.rounds} rounds, by {clock}.")
    print("Nothing runs on a physical board.")
    if not runtimes.SHARED.is_dir():
        print("There is no ../shared, so the pages are our own, and smaller than the targets'.")
    figures = []
    for name in options.sections or _SECTIONS:
        try:
            figures += _SECTIONS[name](options)
        except InstallError as error:
            print(f"\nThe section {name} is left out. {error}")
    report.targets(figures)


_main()
