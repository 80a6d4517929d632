"""The heap that a config needs on a board, worked out on the desktop.

The gateway is started here, with no hardware and no network, to learn which modules it loads and
which objects it keeps. The modules are compiled for the board. Code and objects are then sized as
MicroPython lays them out. test_cli_heap.py holds the result against the 32-bit interpreter.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gateway._entities import is_one_value

from .._mpy import Compiled, compile_module, numbered, take_stock
from .._own_names import own_names
from .._settings import Board
from ._layout import Layout
from ._rehearsal import Reader, Rehearsal, rehearse
from ._rehearsal import without_hardware as without_hardware

# umqtt.simple belongs to the board, so is not here to be sized. These were measured.
_MQTT_CLIENT_WORDS = 888
_MQTT_CLIENT_NAMES = 51
_READING_THE_CONFIG = {"gateway.config", "gateway.build"}
_PUBLISHING = {"gateway._client", "gateway._link", "gateway._broker", "gateway._discovery"}
_OPEN_PAGE = {"htmlparse_http._connection", "htmlparse_http._page"}
# For a login, a cookie, a redirect or the words of an error, and the objects of a request.
_OCCASIONAL_WORDS = 768
_VALUE_WORDS = 15
_VALUES_IN_LISTS = 144  # such as a modem's 32 and 8 channels, in four and two columns
# Objects never move, so the least heap that works is larger than their sum. A few polls need
# up to 7% more. With 8%, the soak's 10,000 still had a fault.
_ROOM_FOR_GAPS = 0.13


@dataclass(frozen=True)
class Estimate:
    """Bytes. The first three stay in use; `starting` and `polling` come on top, by turns."""

    machine_code: int
    code: int
    data: int
    starting: int
    polling: int

    @property
    def peak(self) -> int:
        return max(self.starting, self.polling)

    @property
    def gaps(self) -> int:
        return round((self.code + self.data + self.peak) * _ROOM_FOR_GAPS)

    @property
    def total(self) -> int:
        return self.machine_code + self.code + self.data + self.peak + self.gaps


def estimate(path: Path, config: dict[str, Any], board: Board) -> Estimate:
    """`config` is what gateway.config.load made of `path`."""
    architecture = board.keys["architecture"]
    layout = Layout(word=8 if architecture == "host" else 4)
    seen = rehearse(path, board.path)
    compiled = _as_built(seen, architecture)
    hook_files = (Path(file) for file in config["files"].values() if file.endswith(".py"))
    hooks = [take_stock(compile_module(file, file.name, architecture)) for file in hook_files]
    everything = [*compiled.values(), *hooks]

    # Neither names nor machine code are ever given back.
    spelt = {name for module in everything for name in module.names}
    names = layout.names(spelt, seen.modules, more=_MQTT_CLIENT_NAMES * ("mqtt" in config))
    machine_code = sum(layout.blocks(it) for module in everything for it in module.machine_code)
    sizes = _Sizes(seen, compiled, layout)
    return Estimate(
        machine_code=machine_code if board.keys["machine_code_in_heap"] else 0,
        code=sizes.code(seen.resident) + sum(map(layout.code, hooks)) + names,
        data=sizes.at_rest,
        starting=sizes.starting(config),
        polling=max(sizes.polling(reader, config) for reader in seen.readers),
    )


def _as_built(seen: Rehearsal, architecture: str) -> dict[str, Compiled]:
    sources = {name: Path(str(module.__file__)) for name, module in seen.modules.items()}
    own = own_names(sources.values())
    return {
        name: take_stock(numbered(compile_module(source, name, architecture), own))
        for name, source in sources.items()
    }


class _Sizes:
    def __init__(self, seen: Rehearsal, compiled: dict[str, Compiled], layout: Layout) -> None:
        self._seen = seen
        self._layout = layout
        self._code = {
            name: layout.code(compiled[name]) + layout.namespace(module)
            for name, module in seen.modules.items()
        }
        self.at_rest = layout.objects(seen.gateway)

    def code(self, modules: set[str]) -> int:
        return sum(self._code.get(name, 0) for name in modules)

    def starting(self, config: dict[str, Any]) -> int:
        """Beside a stage's code lies the config, or later one page's compiled fields."""
        parsed = self._layout.objects(config)
        compiled = max(map(self._objects, self._seen.readers))
        fullest = max(
            self.code(stage) + (parsed if stage & _READING_THE_CONFIG else compiled)
            for stage in self._seen.stages
        )
        return max(fullest - self.code(self._seen.resident), 0)

    def polling(self, reader: Reader, config: dict[str, Any]) -> int:
        """The most that any stage of reading this page takes."""
        word = self._layout.word
        values = max(map(_count_values, config["devices"])) * _VALUE_WORDS * word
        requesting = {name for name in self._code if name.startswith("htmlparse_http")}
        stages = [
            *(self._beyond(it) + self._layout.objects(reader.fields) for it in reader.stages),
            self._beyond(reader.modules | requesting),
            self._beyond(reader.modules | _OPEN_PAGE) + values,
        ]
        publishing = self._beyond(_PUBLISHING) + _MQTT_CLIENT_WORDS * word + values
        return _OCCASIONAL_WORDS * word + max(
            max(stages) + self._objects(reader), publishing * ("mqtt" in config)
        )

    def _beyond(self, modules: set[str]) -> int:
        return self.code(modules - self._seen.resident)

    def _objects(self, reader: Reader) -> int:
        return self._layout.objects((self._seen.gateway, reader.extractor)) - self.at_rest


def _count_values(device: dict[str, Any]) -> int:
    """How long a list is, only the page can say."""
    fields = [field for page in device["pages"] for field in page["fields"].values()]
    has_lists = any(isinstance(field, dict) and not is_one_value(field) for field in fields)
    return len(fields) + _VALUES_IN_LISTS * has_lists
