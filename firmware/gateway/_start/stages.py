"""Load the overlay's stages before the first poll."""

from .. import _overlay

if False:
    from collections.abc import Iterator

    from .._config.settings import Settings
    from .._device.extractors import Extractors


def load_all(header: "Settings", extractors: "Extractors") -> None:
    """Load every stage, if only for a moment.

    An ESP32 needs all machine code loaded before Wi-Fi takes its share. And every name in a module
    stays on the heap, in a table that grows by ever larger blocks, for which there is room now.
    """
    for swapped in (tuple(header["swapped"]), _overlay.STAGES):
        _overlay.swapped = swapped
        extractors.tidy()
        try:
            for stage in _overlay.STAGES:
                for _ in load_stage(stage, header, extractors):
                    pass
                _overlay.release()
            return
        except MemoryError:  # boot.py may have taken what the plan counted on
            if swapped == _overlay.STAGES:
                raise


def load_stage(stage: str, header: "Settings", extractors: "Extractors") -> "Iterator[None]":
    """Yields after each step."""
    for module in header["modules"].get(stage, ()):
        _overlay.load(module)
        yield
    for number in header["readings"] if stage in ("extractors", "fields") else ():
        extractors.take(number)
        yield
        extractors.tidy()
