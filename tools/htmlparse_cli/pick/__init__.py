"""`htmlparse pick`: click values in a browser, and get a profile. See docs/pick.md."""

import argparse
import re
import threading
import webbrowser
from contextlib import suppress

from .._errors import UserError
from .._source import is_url
from .._terminal import printable, printable_code, warn
from ..har import is_recording
from ..suggest._ready import announce
from ._api import Api
from ._device import Device
from ._file import ProfileFile, laid_out, new_name
from ._recording import Recorded
from ._server import Server
from ._source import SavedPage, Source
from ._state import state
from ._workbench import Workbench


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--profile", metavar="FILE", help="the profile to open or create, or a ready one's name"
    )
    parser.add_argument("--page", type=int, metavar="N", help="which of its pages a saved one is")
    parser.add_argument("--board", default="RPI_PICO_W", help="the board to fit (RPI_PICO_W)")
    parser.add_argument("--port", type=_port, default=0, help="on this computer (any free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(arguments: argparse.Namespace) -> int:
    bench = workbench(arguments)
    if not bench.file.keys:
        announce(bench.source.ready, "recording" if isinstance(bench.source, Recorded) else "page")
    api = Api(bench, lambda steps: _tell_of_saving(bench, steps))
    try:
        server = Server(arguments.port, api.routes())
    except OSError as error:
        raise UserError(f"cannot listen on port {arguments.port}: {error.strerror}") from error
    try:
        with server, suppress(KeyboardInterrupt):
            print(f"Pick values at {server.url}", flush=True)
            print(printable(f"Save writes {bench.file.path}. Ctrl+C here ends it."), flush=True)
            if not arguments.no_browser:  # a browser in a terminal does not return until it ends
                threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
            server.serve_forever()
    finally:
        if bench.is_unsaved:
            warn(f"htmlparse: {bench.file.path} was not saved. This is what it would hold:")
            print(laid_out(bench.profile.keys))
    return 0


def workbench(arguments: argparse.Namespace) -> Workbench:
    source: Source
    if is_url(arguments.source):
        source = Device(arguments)
    else:
        source = (Recorded if is_recording(arguments.source) else SavedPage)(arguments)
    file = ProfileFile(arguments.profile or new_name(source.name), arguments.source)
    source.folder = file.folder
    bench = Workbench(source, file, arguments.board)
    state(bench)  # so that a page which cannot be shown is refused here
    return bench


def _tell_of_saving(bench: Workbench, steps: list[dict[str, str]]) -> None:
    with suppress(OSError):  # the file is saved all the same
        print(printable(f"\nSaved {bench.file.path}."))
        for step in steps:
            print(printable(step["text"]))
            print(printable_code(re.sub("(?m)^", "  ", step.get("code", ""))), flush=True)


def _port(text: str) -> int:
    if not re.fullmatch("[0-9]{1,5}", text) or int(text) > 65535:
        raise argparse.ArgumentTypeError("give a number from 0 to 65535")
    return int(text)
