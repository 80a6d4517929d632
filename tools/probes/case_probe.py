"""The MicroPython side of emulators/cases.py. Measuring the heap needs a new interpreter."""

import gc
import json
import os
import sys

if False:
    from typing import Any


def read(folder: str, chunk_size: int) -> "tuple[Any, Any]":
    """The values and errors that the fields of case.json find in the file `page`."""
    extractor = _extractor(*_case(folder))
    _feed(extractor, folder, chunk_size)
    return extractor.close(), extractor.errors


def events(folder: str, chunk_size: int) -> "list[Any]":
    """What Parser reports of the file `page`, with each run of text in one piece."""
    from htmlparse_mp import Parser

    seen: list[Any] = []

    def on_text(text: "Any") -> None:
        earlier = seen.pop() if seen and isinstance(seen[-1], bytes) else b""
        seen.append(earlier + bytes(text))

    parser = Parser(
        on_start=lambda name, attrs: seen.append((bytes(name), attrs.get(b"id") is not None)),
        on_end=lambda name: seen.append((bytes(name),)),
        on_text=on_text,
    )
    _feed(parser, folder, chunk_size)
    parser.close()
    return seen


def parser_heap(folder: str, chunk_size: int) -> "tuple[int, list[str]]":
    """The bytes of heap that a Parser keeps, and the files that it has loaded."""
    _shorten_path()
    before = _heap_in_use()
    from htmlparse_mp import Parser

    _parser = Parser(on_start=slice, on_end=id, on_text=id)  # Callbacks that take no heap.
    return _heap_in_use() - before, _loaded()


def fields_heap(folder: str, chunk_size: int) -> "tuple[int, list[str]]":
    """The same for an Extractor that has read the page, and been reset."""
    fields, options = _case(folder)
    _shorten_path()
    before = _heap_in_use()
    extractor = _extractor(fields, options)
    _feed(extractor, folder, chunk_size)
    extractor.close()
    extractor.reset()
    return _heap_in_use() - before, _loaded()


def _case(folder: str) -> "Any":
    with open(folder + "/case.json") as file:
        return json.loads(file.read())


def _extractor(fields: "Any", options: "Any") -> "Any":
    from htmlparse_mp import Extractor, Limits

    if "limits" in options:
        options["limits"] = Limits(**options["limits"])
    return Extractor(fields, **options)


def _feed(reader: "Any", folder: str, chunk_size: int) -> None:
    with open(folder + "/page", "rb") as page:
        while chunk := page.read(chunk_size):
            reader.feed(chunk)


def _shorten_path() -> None:
    """Each module's path is interned. A board's start with /lib, wherever the project lies."""
    for at, folder in enumerate(sys.path):
        if folder.endswith("/lib") and folder != "/lib":
            os.chdir(folder + "/..")
            sys.path[at] = "./lib"
            return


def _heap_in_use() -> int:
    gc.collect()
    return int(gc.mem_alloc())


def _loaded() -> "list[str]":
    return [str(it.__file__) for name, it in sys.modules.items() if name.startswith("htmlparse")]
