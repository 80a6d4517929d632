"""Spans of text: newlines, NUL and character references.

The page's bytes stay as they are. So that a decoded character can be told from them on a page that
is not UTF-8, it is *marked*: written as a zero byte and then its UTF-8. ASCII needs no mark.
"""

from ._nesting import nest
from ._references import uncommon_reference
from ._viper import const, micropython, ptr8, ptr32

if False:
    from typing import Any as object  # viper accepts no other name for a Python object

# Shared constants, written by `make generate` from tools/tables/.
_MODE_SHIFT = const(24)
_LONGEST_REFERENCE = const(32)
_UNFINISHED = const(2)  # from nest(): call it again
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_CHUNK = const(0)  # where new bytes go; bytes carried over from the last chunk lie just below
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_AREA_END = const(4)
_ORIGIN = const(10)  # the page offset of the chunk's first byte
_TOKEN = const(12)
_TOKEN_START = const(13)
_TOKEN_END = const(14)
_ATTRIBUTE = const(18)  # the word that says where the latest attribute ends
_OUT = const(19)  # the end of what the area holds
_OUT_LIMIT = const(20)
_TRUNCATED = const(21)
_MARKED = const(22)  # decoded text holds a marked character
_WANTS = const(23)  # what the listener asks for
_TOP = const(25)  # the current element's frame
_OWED = const(27)  # the last of the formatting elements to reopen, which lie above a zero byte
_NEWLINE_AT = const(32)  # the page offset at which a newline is dropped
_LARGEST = const(44)  # holds SMALL, which is too wide to write in a kernel; never zeroed
_SPACE_TOKEN = const(0)
_TEXT_TOKEN = const(1)
_REFERENCES = const(1)
_IN_ATTRIBUTE = const(2)
_MORE_TO_COME = const(4)
_DROP_NUL = const(8)
_KEEP_NUL = const(16)
_UNCHANGED = const(32)
_PLAIN = const(2)  # text with nothing to decode
_CODED = const(3)  # text that may hold references, CR or NUL
_RCDATA = const(4)
_CDATA = const(6)
_VALUE = const(10)
_COMMENT = const(11)
_WANT_FOLDED = const(1)
_WANT_PRE = const(2)
_WANT_CODE = const(4)
_WANT_SCRIPT = const(16)  # the source of the script that is open
_WANT_LABELS = const(64)
_WANT_SPILL = const(512)  # what does not fit of an attribute's value
_WANT_COMMENTS = const(0x4000)
_WANT_RAW_VALUES = const(0x8000)  # every attribute, undecoded
_WANT_TOKENS = const(0x10000)  # tags and text as written
_CODE = const(4)  # its text is no part of other elements' text
_HOLDS_FOREIGN = const(0x2000)
_LETTER = const(4)
_CR_CLASS = const(1)  # this class and the one below it are white space
_LISTENERS = const(1516)
_IN_BODY = const(8)
_LEGACY_REFERENCES = const(5072)

_LF = const(10)
_CR = const(13)
_NUMBER_SIGN = const(35)
_AMPERSAND = const(38)
_ZERO = const(48)
_SEMICOLON = const(59)
_EQUALS = const(61)


@micropython.viper
def emit_text(m: ptr8, w: ptr32, reader: object, mark: int, stop: int, span: int, more: int) -> int:
    """Nest the text in m[mark:stop], and pass it to the reader. Returns how far it got."""
    origin = w[_ORIGIN] - w[_CHUNK]
    while mark < stop:
        end = stop
        rules = more
        wants = w[_WANTS]
        w[_TOKEN_START] = (origin + mark) & w[_LARGEST]
        w[_TRUNCATED] = 0
        if w[w[_TOP]] < _IN_BODY << _MODE_SHIFT or m[w[_OWED]]:
            # Leading white space may belong elsewhere than the text after it.
            end = mark
            while end < stop and m[m[end]] <= _CR_CLASS:
                end += 1
            token = _SPACE_TOKEN
            if end == mark:
                token = _TEXT_TOKEN
                end = stop
            elif end < stop:
                rules = 0
            w[_TOKEN_END] = (origin + end) & w[_LARGEST]
            w[_TOKEN] = token
            nested = _UNFINISHED
            while nested == _UNFINISHED:
                nested = int(nest(reader.words, reader.bytes, reader))
            wants = w[_WANTS]
            if not nested and not wants & _WANT_TOKENS:
                wants = 0

        first = start = mark
        mark = end
        w[_MARKED] = 0
        listeners = wants & m[_LISTENERS + span]
        if w[w[_TOP]] & _CODE:
            listeners &= _WANT_CODE | _WANT_SCRIPT
        # Plain text may hold a CR, which matters only where white space is kept.
        if listeners & (~_WANT_SCRIPT if span > _PLAIN else _WANT_PRE | _WANT_CODE):
            if span <= _RCDATA:
                rules |= _REFERENCES
            if span == _CODED or span == _CDATA:
                if wants & _WANT_TOKENS:
                    rules |= _KEEP_NUL
                elif not w[w[_TOP]] & _HOLDS_FOREIGN:
                    rules |= _DROP_NUL
            start = w[_AREA]
            w[_OUT] = start
            w[_OUT_LIMIT] = w[_AREA_END]
            mark = int(decode(reader.bytes, reader.words, reader, first, end, rules))
            if mark == first:
                break
            end = w[_OUT]

        if listeners & _WANT_SCRIPT:
            reader.script(reader.bytes, first, mark)
        if w[_TOKEN_START] == w[_NEWLINE_AT] and m[start] == _LF and not wants & _WANT_TOKENS:
            start += 1 if w[_NEWLINE_AT] else 0
        if start < end:
            if listeners & _WANT_LABELS:
                reader.match_labels(reader.words, reader.bytes, reader.trie, start, end)
            if listeners & _WANT_FOLDED:
                reader.fold(reader.bytes, reader.words, reader.lanes, start, end)
            if listeners & (_WANT_PRE | _WANT_CODE):
                w[_TOKEN_END] = (origin + mark) & w[_LARGEST]
                reader.text(start, end)
    return mark


@micropython.viper
def keep(m: ptr8, w: ptr32, reader: object, mark: int, stop: int, span: int, rules: int) -> int:
    """Append m[mark:stop] to the value, comment or doctype. Returns how far it got."""
    record = w[_ATTRIBUTE]
    cut = 0
    if span == _VALUE:
        cut = w[record] & _VALUE_CUT
        rules |= _UNCHANGED if w[_WANTS] & _WANT_RAW_VALUES else _REFERENCES | _IN_ATTRIBUTE
    elif span > _COMMENT or w[_WANTS] & _WANT_COMMENTS:
        w[_OUT_LIMIT] = w[_AREA_END]
    else:
        return stop
    if not cut:
        mark = int(decode(reader.bytes, reader.words, reader, mark, stop, rules))
    end = w[_OUT]
    if cut or end > w[_OUT_LIMIT]:
        if w[_WANTS] & _WANT_SPILL and span == _VALUE:
            stop = int(reader.spill(mark, stop, rules))
        w[_OUT] = w[_OUT_LIMIT]
        w[_TRUNCATED] = w[_TRUNCATED] | 1
        end = w[_OUT] | _VALUE_CUT
        mark = stop
    if span == _VALUE:
        w[record] = end
    return mark


@micropython.viper
def decode(m: ptr8, w: ptr32, reader: object, at: int, stop: int, rules: int) -> int:
    """Append m[at:stop] at OUT, until OUT is past OUT_LIMIT. Returns how far it got.

    With _MORE_TO_COME it stops before a CR or reference that the next bytes could change.
    """
    out = w[_OUT]
    limit = w[_OUT_LIMIT]
    while at < stop and out <= limit:
        byte = m[at]
        after = at + 1
        if byte > _AMPERSAND or rules & _UNCHANGED:
            pass
        elif byte == _CR:
            if after < stop:
                after += 1 if m[after] == _LF else 0
            elif rules & _MORE_TO_COME:
                break
            byte = _LF
        elif byte == 0:
            if rules & _DROP_NUL:
                at = after
                continue
            w[_MARKED] = 1
            m[out] = 0
            out += 1
            if not rules & _KEEP_NUL:
                m[out] = 0xEF
                m[out + 1] = 0xBF
                byte = 0xBD
                out += 2
        elif byte == _AMPERSAND and rules & _REFERENCES:
            end = after
            while end < stop and end - after < _LONGEST_REFERENCE:
                if m[m[end]] != _LETTER and (m[end] < _ZERO or m[end] > _ZERO + 9):
                    break
                end += 1
            if end == stop and rules & _MORE_TO_COME:
                break
            follower = m[end] if end < stop else 0

            # No name that needs no semicolon starts another, so the first match is the longest.
            entry = _LEGACY_REFERENCES
            length = m[entry] if end - after > 1 else 0
            while length:
                if length <= end - after:
                    left = length
                    while left and m[entry + 1 + left] == m[at + left]:
                        left -= 1
                    if not left:
                        break
                entry += 2 + length
                length = m[entry]
            whole = length > 0 and length == end - after

            if not whole and follower == (_NUMBER_SIGN if end == after else _SEMICOLON):
                w[_OUT] = out
                end = int(uncommon_reference(reader, at, end, stop, rules))
                if end < 0:
                    at = 0 - end
                    break
                if end:
                    at = end
                    out = w[_OUT]
                    continue
            if length and not (rules & _IN_ATTRIBUTE and (not whole or follower == _EQUALS)):
                after += length + (1 if whole and follower == _SEMICOLON else 0)
                byte = m[entry + 1]
                if byte > 127:
                    w[_MARKED] = 1
                    m[out] = 0
                    m[out + 1] = 0xC0 | byte >> 6
                    byte &= 0xBF
                    out += 2
        m[out] = byte
        out += 1
        at = after
    w[_OUT] = out
    return at


def decoded(reader: object, source: bytes, rules: int) -> bytes:
    """The source with its references decoded and marked."""
    # The kernel works in the arena, so borrow the area, and then put back what it held.
    m, w = reader.bytes, reader.words
    area, out, limit = w[_AREA], w[_OUT], w[_OUT_LIMIT]
    held = bytes(m[area:out])
    at, stop = area, area + len(source)
    m[at:stop] = source
    pieces = []
    w[_OUT_LIMIT] = w[_AREA_END]
    while at < stop:
        w[_OUT] = stop
        at = decode(m, w, reader, at, stop, rules)
        pieces.append(bytes(m[stop : w[_OUT]]))
    m[area:out] = held
    w[_OUT], w[_OUT_LIMIT] = out, limit
    return b"".join(pieces)
