"""The heap that a plan needs on a board, worked out on the desktop.

The plan lists the code that each stage of a poll needs. Its devices and pages are linked here, with
no hardware and no network, to learn which objects they keep. Code and objects are then sized as
MicroPython lays them out. test_cli_heap.py holds the result against the 32-bit interpreter.
"""

import copy
import functools
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import htmlparse_http
from gateway._device.extractors import Extractors
from gateway._overlay import ROOM_FOR_POLL, STAGES
from gateway._plan import Parts
from gateway._start.assemble import assemble
from htmlparse_fields._engine import script_table
from htmlparse_mp import Buffers

from .._boards import Board
from .._mpy import compile_module, take_stock
from ._code import Code, imports_of_hook, with_imports
from ._hardware import without_hardware as without_hardware
from ._layout import Layout

Settings = dict[str, Any]

_RESIDENT = (
    "gateway._app",
    "gateway._board",
    "gateway._device.extractors",
    "gateway._device.job",
    "gateway._plan",
    "htmlparse_core._buffers",
    "htmlparse_http._session",
)
_BOOT = ("gateway._start.boot",)
_ASSEMBLING = (*_BOOT, "gateway._start.assemble", "gateway._start.stored", "gateway._start.mqtt")
_WITH_VALUES = ("gateway._mqtt.controls", "gateway._mqtt.discovery")  # the upkeep that a poll does
_LINKER = {"htmlparse_fields._link", "htmlparse_fields._values.shape_builder"}
# Loaded when a value is absent or oddly written, and then kept with the rest of the fields' code.
_SOON_NEEDED = ("htmlparse_fields._engine.sentences", "htmlparse_fields._values.digits")
_OPEN_PAGE = [f"htmlparse_http.{name}" for name in htmlparse_http._FOR_PAGE]
# For a login, a cookie, a redirect or the words of an error, and the objects of a request.
_OCCASIONAL_WORDS = 768
_WORDS_FREE_AT_START = ROOM_FOR_POLL // struct.calcsize("P") + 768  # with what the start holds
_TABLES_IN_CODE = script_table.MOVES, script_table.SLASH_EXCEPTIONS  # which objects point to
_VALUE_WORDS = 13
_COMMAND_WORDS = 384  # the message, its result, and the gaps that these leave
_KEYS_OF_LISTS = ("fields", "table", "form", "each", "all", "stride")
_VALUES_IN_LISTS = 144  # such as a modem's 32 and 8 channels, in four and two columns
# Objects never move, so the least heap that works is larger than their sum.
_ROOM_FOR_GAPS = 0.06
_COLLECTOR_TABLES = 3 / 128  # three bits for each block of 16 bytes
_PACKS = 2000  # bytes, for the packs that `make flash` makes if flash is short, as on a Pico W


@dataclass(frozen=True)
class Estimate:
    """Bytes. The first three stay in use; `starting` and `polling` come on top, by turns."""

    machine_code: int
    code: int
    data: int
    starting: int
    polling: int
    tls: int  # which is the firmware's, and only roughly known
    swapped: tuple[str, ...]  # the stages that are on the heap only while they are at work
    deferred: tuple[int, ...]  # the readings whose rare code is not loaded beforehand
    heap_grows: bool

    @property
    def peak(self) -> int:
        return max(self.starting, self.polling)

    @property
    def gaps(self) -> int:
        return round((self.code + self.data + self.peak) * _ROOM_FOR_GAPS)

    @property
    def own(self) -> int:
        """What the gateway itself takes."""
        return self.machine_code + self.code + self.data + self.peak + self.gaps

    @property
    def essential(self) -> int:
        """What a budget limits. A heap that can grow does not fail for its gaps."""
        return self.own - self.gaps * self.heap_grows

    @property
    def collector(self) -> int:
        """A growing heap's safe figure is its whole size, and not what is free in it."""
        return round(self.own * _COLLECTOR_TABLES) * self.heap_grows

    @property
    def total(self) -> int:
        return self.own + self.collector + self.tls


@dataclass(frozen=True)
class _Page:
    number: int
    modules: set[str]  # with the linker
    rare: set[str]  # the code that its values may need, where that must be loaded beforehand
    callers: set[str]  # the code that waits for the page, and so cannot be freed
    reading: int  # the bytes of its part of the plan, once that is parsed
    objects: int
    lanes: int
    values: int  # of its whole device
    command: int  # the largest that its device takes


def estimates(
    config: Settings, header: Settings, parts: Parts, board: Board, frozen: bool
) -> list[Estimate]:
    """For each way of running the plan that was made of `config`, the quickest first."""
    deferred = tuple(header["overlay"]["deferred"])
    with without_hardware():
        sizes = _Sizes(config, header, parts, board, frozen)
        ways = [sizes.estimate(STAGES[:count], deferred) for count in range(len(STAGES) + 1)]
        return [sizes.estimate((), ()), *ways] if deferred else ways


def readings_of(device: Settings, parts: Parts) -> list[int]:
    """The numbers of the parts that hold the fields of one of a header's devices."""
    requests = [it for key in ("login", "pages", "logout") for it in device.get(key, ())]
    requests += (parts[at] for span in device["stored"].values() for at in range(*span))
    requests += (it for action in _actions_of(device, parts) for it, _ in action["requests"])
    of_headers = [more.get("headers") for request in requests for more in request[2:]]
    return [it for it in [request[1] for request in requests] + of_headers if it is not None]


def _actions_of(device: Settings, parts: Parts) -> list[Settings]:
    return [parts[it["steps"]] for it in parts[device["actions"]]] if "actions" in device else []


class _Sizes:
    def __init__(
        self, config: Settings, header: Settings, parts: Parts, board: Board, frozen: bool
    ) -> None:
        layout = self._layout = Layout(word=8 if board.architecture == "host" else 4)
        code = self._code = Code(board.architecture, layout, frozen)
        self._stages = {
            stage: with_imports(names) for stage, names in header["overlay"]["modules"].items()
        }
        self._connecting = with_imports(["gateway._mqtt.broker"] if header["mqtt"] else [])
        self._tls = header["overlay"]["tls_heap"]
        self._heap_grows = header["board"]["heap_grows"]
        self._interned = code.interned(with_imports([*_RESIDENT, *_ASSEMBLING, *_LINKER]))
        self._parsed = layout.objects((header, _as_written(config)), self._interned)
        self._entities = max(layout.objects(parts[it["entities"]]) for it in header["devices"])
        self._link(config, header, parts, board)
        self._stages["fields"] = set().union(*(page.modules for page in self._pages))

        files = {file for device in config["devices"] for file in device["files"].values()}
        hook_files = [Path(file) for file in sorted(files) if file.endswith(".py")]
        hooks = [take_stock(compile_module(it, it.name, board.architecture)) for it in hook_files]
        self._resident = with_imports(
            [
                *_RESIDENT,
                *_used_if_asked_for(header),
                *(name for file in hook_files for name in imports_of_hook(file)),
                *code.with_kernels(self._stages["fields"]),
            ]
        )
        # Neither names nor machine code are ever given back.
        everything = self._resident.union(with_imports(_ASSEMBLING), *self._stages.values())
        names = code.names(everything, hooks)
        packs = _PACKS * (board.machine_code_in_heap and not frozen)
        self._lasting = packs + names + sum(map(layout.code, hooks))
        in_hooks = sum(layout.blocks(size) for hook in hooks for size in hook.machine_code)
        self._machine_code = (code.machine_code(everything) + in_hooks) * board.machine_code_in_heap

    def _link(self, config: Settings, header: Settings, parts: Parts, board: Board) -> None:
        objects = functools.partial(self._layout.objects, interned=self._interned)
        # On a board the parts stay in their file.
        in_file = Parts([0] * (len(parts) + 1), "./htmlparse.plan")
        buffers = Buffers(board.limits)
        gateway = assemble(copy.deepcopy(header), in_file, Extractors(buffers, in_file), "0" * 16)
        extractors = Extractors(buffers, parts)
        linked = {number: extractors.take(number) for number in header["overlay"]["readings"]}
        if buffers._user:
            buffers._user.let_go()
        self._at_rest = objects(gateway)
        self._lanes = objects(buffers._lanes)
        known = gateway, _TABLES_IN_CODE
        without_pages = objects(known)
        self._all_objects = objects((known, linked)) - without_pages
        self._pages = []
        for settings, device in zip(config["devices"], header["devices"], strict=True):
            command = max(map(objects, _actions_of(device, parts)), default=0)
            command += _COMMAND_WORDS * self._layout.word * bool(command)
            callers = ["gateway._device.acting"] * bool(command)
            callers += ["gateway._device.login"] * bool(command or settings["login"])
            for number in readings_of(device, parts):
                spans = parts[number]["stored"].values()
                stored = [at for span in spans for at in range(*span)]
                needed = parts[number]["program"]["modules"]
                page = _Page(
                    number,
                    with_imports(["htmlparse_fields._link", *needed]),
                    with_imports(parts[number].get("rare", ())),
                    with_imports(callers),
                    reading=objects(parts[number]) + max(objects(parts[at]) for at in stored),
                    objects=objects((known, linked[number])) - without_pages,
                    lanes=objects(buffers._lanes[: linked[number].lanes_wanted]),
                    values=_count_values(settings) * _VALUE_WORDS * self._layout.word,
                    command=command,
                )
                self._pages.append(page)

    def estimate(self, swapped: tuple[str, ...], deferred: tuple[int, ...]) -> Estimate:
        rare = {it.number: set() if it.number in deferred else it.rare for it in self._pages}
        kept = self._resident.union(*(it for key, it in self._stages.items() if key not in swapped))
        if "fields" not in swapped:
            kept = kept.union(*rare.values())
            if not any(it.rare for it in self._pages):  # a Pico's plan lists that code itself
                kept |= with_imports(_SOON_NEEDED)
        relinks, drops_lanes = "extractors" in swapped, "fields" in swapped
        if not relinks:
            kept -= _LINKER

        def beyond(*stages: set[str]) -> int:
            return self._code.size(set().union(*stages) - kept)

        open_page = with_imports(_OPEN_PAGE)
        publishing = beyond(self._stages["publishing"], self._stages["upkeep"])
        announcing = max(
            beyond(self._stages["publishing"], self._stages["upkeep"] & with_imports([module]))
            for module in _WITH_VALUES
        )
        linking = [beyond(it.modules) + it.reading + it.objects * relinks for it in self._pages]
        reading = [
            beyond(it.modules - _LINKER, rare[it.number], open_page, it.callers)
            + it.objects * relinks
            + it.lanes * drops_lanes
            + it.values
            + it.command
            for it in self._pages
        ]
        relinking = [
            size + beyond(open_page, it.callers) + it.command
            for size, it in zip(linking, self._pages, strict=True)
        ]
        polling = [
            beyond(self._stages["requests"], self._connecting),
            max(relinking) * relinks,
            *reading,
            publishing,
            announcing + self._entities + max(it.values for it in self._pages),
        ]
        code = self._code.size(kept)
        data = self._all_objects * (not relinks) - self._lanes * drops_lanes
        # The gateway is assembled before any stage is loaded.
        assembling = self._code.size(self._resident | with_imports(_ASSEMBLING)) + self._parsed
        assembling -= self._lanes
        # A start that finds less than this free swaps one stage more.
        room = _WORDS_FREE_AT_START * self._layout.word * (swapped != STAGES)
        loading = max(*linking, publishing, room) + beyond(with_imports(_BOOT))
        return Estimate(
            machine_code=self._machine_code,
            code=code + self._lasting,
            data=self._at_rest + data,
            starting=max(loading, assembling - code - data),
            polling=max(polling) + _OCCASIONAL_WORDS * self._layout.word,
            tls=self._tls,
            swapped=swapped,
            deferred=deferred,
            heap_grows=self._heap_grows,
        )


def _as_written(config: Settings) -> list[Settings]:
    """About what a start parses to find the passwords. It reads no profile."""
    return [
        {key: device.get(key) for key in ("name", "url", "auth", "profile")}
        if "profile" in device
        else device
        for device in config["devices"]
    ]


def _used_if_asked_for(header: Settings) -> list[str]:
    modules = ["gateway._mqtt.publisher" if header["mqtt"] else "gateway._console"]
    if header["mqtt"] and any("actions" in device for device in header["devices"]):
        modules.append("gateway._mqtt.inbox")
    if header["overlay"]["tls_heap"]:
        modules.append("htmlparse_http._tls")
    for key in ("hook", "dialogue"):
        if any(key in device or key in device["needs"] for device in header["devices"]):
            modules.append(f"gateway._device.{key}")
    return modules


def _count_values(device: Settings) -> int:
    """How long a list is, only the page can say."""
    fields = [field for page in device["pages"] for field in page["fields"].values()]
    return len(fields) + _VALUES_IN_LISTS * any(map(_gives_many, fields))


def _gives_many(field: object) -> bool:
    if not isinstance(field, dict):
        return False
    if "any" in field:
        return any(map(_gives_many, field["any"]))
    is_cut_up = "split" in field and "part" not in field
    return is_cut_up or field.get("offset") == "all" or any(map(field.get, _KEYS_OF_LISTS))
