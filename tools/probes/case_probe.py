"""The MicroPython side of emulators/cases.py."""

import json

if False:
    from typing import Any


def read(folder: str, chunk_size: int) -> "tuple[Any, Any]":
    """The values and errors that the fields of case.json find in the file `page`."""
    from htmlparse_mp import Extractor, Limits

    with open(folder + "/case.json") as file:
        fields, options = json.loads(file.read())
    if "limits" in options:
        options["limits"] = Limits(**options["limits"])
    extractor = Extractor(fields, **options)
    with open(folder + "/page", "rb") as page:
        while chunk := page.read(chunk_size):
            extractor.feed(chunk)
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
    with open(folder + "/page", "rb") as page:
        while chunk := page.read(chunk_size):
            parser.feed(chunk)
    parser.close()
    return seen
