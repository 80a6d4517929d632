"""Put a JSON text's commas right. MicroPython takes them for blanks, so such a config has run."""

if False:
    from collections.abc import Iterator


def mend(data: bytes) -> "tuple[bytes, int, int]":
    """The text with its lines in place, and the lines of two mistakes, or 0.

    The first was mended: a comma or colon too many or too few. The second is a key with no value,
    or a value with no key.
    """
    mended = bytearray()
    slip = end = 0
    counts = [0]  # of the items in each list or object that is open; a key is one too
    in_object = [False]
    for start, stop in _tokens(data):
        token, gap = data[start:stop], data[end:start]
        closes = token in (b"]", b"}", b"")
        after_key = in_object[-1] and counts[-1] % 2
        wanted = b":" if after_key else b"," if counts[-1] and counts[1:] and not closes else b""
        is_bad_key = in_object[-1] and not (after_key or closes or token.startswith(b'"'))
        if is_bad_key or (after_key and closes) or (b":" in gap and not after_key):
            return data, 0, data[: start if is_bad_key else end].count(b"\n") + 1
        if gap.strip() != wanted:
            slip = slip or data[:end].count(b"\n") + 1
            gap = wanted + b" " + gap.replace(b",", b"").replace(b":", b"")
        mended += gap + token
        end = stop
        if not closes:
            counts[-1] += 1
        if token in (b"[", b"{"):
            counts.append(0)
            in_object.append(token == b"{")
        elif closes and counts[1:]:
            del counts[-1], in_object[-1]
    return bytes(mended), slip, 0


def _tokens(data: bytes) -> "Iterator[tuple[int, int]]":
    """Where each string, word and bracket starts and stops. The last is empty."""
    at = 0
    while at < len(data):
        start, byte = at, data[at : at + 1]
        at += 1
        if byte == b'"':
            while data[at : at + 1] not in b'"':  # which the text's end is in too
                at += 1 + (data[at : at + 1] == b"\\")
            at += 1
        elif byte in b" \t\r\n,:":
            continue
        elif byte not in b"[]{}":
            while data[at : at + 1] not in b' \t\r\n,:"[]{}':
                at += 1
        yield start, at
    yield len(data), len(data)
