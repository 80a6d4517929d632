"""Prepare all that a board may turn out to need, and give it what it does need."""

from dataclasses import dataclass, field
from pathlib import Path

from .._boards import Board
from .._build import Code
from .._errors import UserError
from .._plan import Prepared, prepare
from .._terminal import warn
from .board_files import BoardFiles
from .contents import GATEWAY, LIBRARY, gateway_files, library_files
from .link import Link, digest
from .packs import packed

_STAMPED = "/lib/htmlparse_core/__init__.mpy"  # differs between any two versions
_LITTLE_FLASH = 1024 * 1024  # Below this, modules are packed. A Pico W has 848 KB.


@dataclass(frozen=True)
class Delivery:
    stamp: str
    files: dict[str, bytes]
    packed_files: dict[str, bytes]
    plans: dict[bool, Prepared] = field(default_factory=dict)  # by whether the gateway is frozen


def prepare_delivery(code: Code, board: Board, config: Path | None) -> Delivery:
    """Without a config, of the library alone."""
    files = gateway_files(code, board, config) if config else library_files(code, board)
    plans = {it: prepare(config, board, files, it) for it in (False, True)} if config else {}
    if config and plans[False].refusal and plans[True].refusal:
        raise UserError(plans[False].refusal)
    return Delivery(code.stamp(), files, packed(files, code, board.architecture), plans)


def _without(files: dict[str, bytes], prefix: str) -> dict[str, bytes]:
    return {path: content for path, content in files.items() if not path.startswith(prefix)}


def install(link: Link, delivery: Delivery) -> None:
    on_board = BoardFiles(link)
    flash = link.flash()
    wanted = delivery.packed_files if flash.blocks * flash.block < _LITTLE_FLASH else delivery.files
    frozen = _frozen_packages(link, delivery.stamp)
    for prefix, packages in frozen.items():
        print(f"The firmware has {packages[0]} frozen in, so that copy is used.")
        wanted = _without(wanted, prefix)
    if delivery.plans:
        wanted = {**wanted, **_plan(delivery, is_frozen=GATEWAY in frozen)}
    elif _STAMPED in wanted and on_board.has_unchanged("/main.py"):
        if link.digests(_STAMPED) != {_STAMPED: digest(wanted[_STAMPED])}:
            raise UserError(
                "The board runs a gateway of another version, which cannot use this library."
                " Run htmlparse flash, which updates both. Nothing was changed."
            )
    in_use = [*frozen.get(LIBRARY, ()), *(frozen.get(GATEWAY, ()) if delivery.plans else ())]
    on_board.update(wanted, "/" if delivery.plans else LIBRARY, in_use)


def _frozen_packages(link: Link, stamp: str) -> dict[str, tuple[str, ...]]:
    """Those of ours that the firmware has, by how their paths would start as files."""
    frozen_stamp = link.frozen_stamp()
    if frozen_stamp is None:
        return {}
    if frozen_stamp != stamp:
        raise UserError(
            "The board's firmware has another version of htmlparse frozen in. Install an image that"
            " make firmware builds from this version, or plain MicroPython, and run this again."
            " Nothing was changed."
        )
    library = ("htmlparse_mp", "htmlparse_core", "htmlparse_fields", "htmlparse_http")
    return {LIBRARY: library, **({GATEWAY: ("gateway",)} if link.is_frozen("gateway") else {})}


def _plan(delivery: Delivery, is_frozen: bool) -> dict[str, bytes]:
    plan = delivery.plans[is_frozen]
    if plan.refusal:
        cure = "" if is_frozen else "It fits with the code frozen in: see make firmware. "
        raise UserError(f"{plan.refusal}. {cure}Nothing was changed.")
    if plan.warning:
        warn(plan.warning)
    return plan.files
