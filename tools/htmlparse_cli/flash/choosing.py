"""Which board file suits the firmware that is found, and whether that can run its build."""

import platform

from .._boards import Board, load_board
from .._errors import UserError
from .._project import BOARDS, names_in
from .link import Firmware

_MPY_VERSION = (6, 3)
# A board's heap goes by its chip, whoever made the board.
_BY_CHIP = {
    "RP2040": "RPI_PICO_W",
    "RP2350": "RPI_PICO2_W",
    "ESP32": "ESP32_GENERIC",
    "ESP32S3": "ESP32_GENERIC_S3",
    "ESP32C3": "ESP32_GENERIC_C3",
}
_UNIX_PLATFORMS = ("linux", "darwin")


def recognise(firmware: Firmware, needs_wifi: bool) -> Board:
    """By the end of its name, as in "Raspberry Pi Pico W with RP2040"."""
    chip = firmware.machine.rpartition(" with ")[2].replace("-", "").upper()
    if name := _BY_CHIP.get(chip):
        if needs_wifi and not firmware.has_wifi:
            raise UserError(
                f"The board's firmware, {firmware.machine}, has no Wi-Fi. If the board has a"
                f" radio, install MicroPython for {name} on it."
            )
        return load_board(name)
    if firmware.platform in _UNIX_PLATFORMS and " with " not in firmware.machine:
        return load_board("unix")
    _check_age(firmware, _all_boards())  # Before 1.19, firmware does not give its name.
    fitting = _names_for(firmware)
    cure = f"Give the nearest, --board {fitting}, or" if fitting else "Give --board with"
    raise UserError(
        f"The board is not recognised: it has {firmware}. {cure} a board file of your own:"
        " see docs/boards.md."
    )


def choose(boards: list[Board], firmware: Firmware) -> Board:
    """One of `boards` whose build this firmware can run."""
    fitting = [board for board in boards if _architecture(board) == firmware.architecture]
    # Firmware that is too old may not know its architecture, so its age is judged first.
    _check_age(firmware, fitting or boards)
    if not fitting:
        others = _names_for(firmware)
        cure = f"Use --board {others}" if others else "See docs/boards.md to add a board"
        wanted = f", but {boards[0].name} is {boards[0].architecture}" if len(boards) == 1 else ""
        raise UserError(f"The board's architecture is {firmware.architecture}{wanted}. {cure}.")
    if firmware.mpy_version != _MPY_VERSION:
        raise UserError(
            f"MicroPython {firmware.release} on the board cannot load what mpy-cross 1.29 builds."
            " Install MicroPython 1.29."
        )
    return min(fitting, key=lambda board: board.oldest_firmware)


def _check_age(firmware: Firmware, boards: list[Board]) -> None:
    major, minor = min(board.oldest_firmware for board in boards)
    if firmware.version < (major, minor):
        raise UserError(
            f"The board has MicroPython {firmware.release}. Update it to {major}.{minor} or later."
        )


def _all_boards() -> list[Board]:
    return [load_board(name) for name in names_in(BOARDS)]


def _names_for(firmware: Firmware) -> str:
    return " or ".join(
        it.name for it in _all_boards() if _architecture(it) == firmware.architecture
    )


def _architecture(board: Board) -> str:
    if board.architecture == "host":
        return platform.machine().replace("x86_64", "x64")
    return board.architecture
