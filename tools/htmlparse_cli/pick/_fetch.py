"""Fetch a device's pages as the gateway would: with the profile's login, headers and logout."""

import argparse
import copy
import io
from typing import Any

from gateway.build import DeviceError, build_device
from gateway.config import check_device
from htmlparse_mp import LimitError

from .._errors import UserError
from .._page_stream import Page
from .._parsing import is_read_as_xml
from .._profile import apply_options
from .._project import PROFILES
from .._transcode import byte_order_mark
from ._profile import Json
from ._sheet import LARGEST_PAGE

_MARKER = "htmlparse pick %d"  # a field that tells which of a poll's replies is which page
_NOTHING = {"css": "html > none", "default": None}


class _Copy(io.BytesIO):
    """All of a reply, to be read once more."""

    def __init__(self, reply: Any) -> None:
        super().__init__()
        buffer = bytearray(1 << 16)
        while count := reply.readinto(buffer):
            self.write(buffer[:count])
            if self.tell() > LARGEST_PAGE:
                raise UserError(f"pick shows pages of up to {LARGEST_PAGE // 10**6} MB")
        self._whole = self.getvalue()  # the library closes what it has read
        self.seek(0)
        # Headers that fields read come as a page too, with none of these.
        self.charset, self.url = getattr(reply, "charset", None), getattr(reply, "url", None)
        self.content_type = getattr(reply, "content_type", None) or ""
        self.sized = getattr(reply, "sized", True)

    def page(self, options: Json) -> Page:
        marked, chunks = byte_order_mark([self._whole])
        data, kind = b"".join(chunks), self.content_type
        xml = options.get("xml", not options.get("script") and is_read_as_xml(data, kind))
        script = not xml and bool(options.get("script") or "script" in kind or "json" in kind)
        return Page(data, options.get("charset") or marked or self.charset, script, self.url, xml)


def fetch(entry: Json, folder: str, arguments: argparse.Namespace) -> list[Page | str]:
    """For each of the entry's `pages` its reply, or why there was none.

    Raises DeviceError if the device gave no page at all.
    """
    entry = copy.deepcopy(entry)
    markers = [_MARKER % number for number in range(len(entry["pages"]))]
    for marker, request in zip(markers, entry["pages"], strict=True):
        request["fields"] = request.get("fields", {}) | {marker: _NOTHING}
    if entry.get("logout"):  # some devices allow one session
        entry["keep_session"] = False
    settings = check_device(entry, folder, [PROFILES.as_posix()], "the profile")
    apply_options(settings, argparse.Namespace(**vars(arguments) | {"page": None}))

    replies: dict[str, _Copy] = {}
    errors: dict[str, str] = {}
    try:
        for task in build_device(settings).tasks({}, errors):
            try:
                reply = _Copy(task[1])
                task[0] = task[0](reply)
                replies |= dict.fromkeys(task[0], reply)
            except LimitError as error:
                replies |= dict.fromkeys(error.values or (), reply)
                task[0] = error
            except Exception as error:
                task[0] = error
    except DeviceError as error:
        # Fields that find nothing, or a hook that trips over that, are for the user to mend here.
        is_mendable = error.kind in ("missing", "hook") or not settings["login"]
        if not is_mendable or not replies.keys() >= set(markers):
            # To a refused login the gateway adds when it would try again.
            first = error.__context__
            raise (first if isinstance(first, DeviceError) else error) from None
    return [
        replies[marker].page(settings | request) if marker in replies else errors[marker]
        for marker, request in zip(markers, settings["pages"], strict=True)
    ]
