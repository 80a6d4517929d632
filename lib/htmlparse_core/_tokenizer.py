"""Bytes to tokens, resumable at any byte. The states are in tools/tables/tokens.py.

In every kernel `m` and `w` are the same arena (see _buffers.py), as bytes and as words.
"""

from ._nesting import nest
from ._text import decode, emit_text
from ._viper import const, micropython, ptr8, ptr16, ptr32

if False:
    from typing import Any as object  # viper accepts no other name for a Python object

# Shared constants, written by `make generate` from tools/tables/.
_MODE_SHIFT = const(24)
_SMALL = const(0x3fffffff)  # the largest word
_HASHED_KEY = const(0x8000000)
_BUCKET_MASK = const(63)
_LONGEST_REFERENCE = const(32)
_OVERRUN = const(16)  # what decoding may write past its limit
_RECORD_NAME = const(4)
_VALUE_CUT = const(0x20000000)
_SPACE_GAPS = const(3)
_INTEREST = const(1)
_LENGTH = const(2)
_LETTERS = const(3)
_REFERENCES = const(1)
_IN_ATTRIBUTE = const(2)
_MORE_TO_COME = const(4)
_UNCHANGED = const(32)
_NO_SPAN = const(0)  # bytes that nobody needs
_SPACE = const(1)  # text that is all white space
_START_NAME = const(7)
_ATTRIBUTE_NAME = const(9)
_VALUE = const(10)
_COMMENT = const(11)
_DOCTYPE = const(12)
_CUT = const(1)  # the span ends here, and the next one starts
_DELIMITER = const(2)  # this byte is in neither span
_EMIT = const(4)  # the token is complete
_SLASHED = const(8)  # the tag ends in />
_NEW_ATTRIBUTE = const(16)
_LOOK = const(32)  # go one way if a keyword follows, else another
_PAUSE = const(64)  # the bytes have run out
_WANT_COMMENTS = const(128)
_WANT_RAW_VALUES = const(256)  # every attribute, undecoded
_WANT_SCRIPT = const(2048)  # the source of the script that is open
_WANT_SPILL = const(0x10000)  # attribute values that outgrow their room
_FOREIGN = const(4096)  # in SVG or MathML
_LETTER = const(4)
_ATTRIBUTE_NAME_STATE = const(71)
_SKIPPED = const(6)
_FIRST_STEP = const(83)  # a smaller entry is just the next state
_SPANS = const(1312)
_HELD = const(1379)
_OPEN_NAME = const(0)
_TWO_HYPHENS = const(11)
_CDATA_KEYWORD = const(22)
_KEYWORDS = const(1462)
_ACTIONS = const(1409)
_FOLLOWING = const(1458)
_OTHERWISE = const(1471)
_SOUGHT = const(1484)
_LETTER_BITS = const(1616)
_IN_BODY = const(8)
_UNKNOWN_TAG = const(1963)
_BUCKETS = const(1434)
_CHUNK = const(1419)  # where new bytes go; bytes carried over from the last chunk lie just below
_NAME_LIMIT = const(1420)
_VALUE_LIMIT = const(1421)
_AREA = const(1422)  # where the tag's attributes, a comment or decoded text go
_AREA_END = const(1423)
_STATE = const(1427)
_MARK = const(1428)  # where the open span starts
_ORIGIN = const(1429)  # the page offset of the chunk's first byte
_LAST_CHUNK = const(1430)
_BOM = const(1431)  # the keyword that matched at the page's start
_TOKEN = const(1432)
_TOKEN_START = const(1433)
_TOKEN_END = const(1434)
_TAG = const(1435)  # the tag's entry in the table of names
_KEY = const(1436)  # the entry, or a hash of a name that has none
_TAG_INTEREST = const(1437)
_SELF_CLOSING = const(1438)
_ATTRIBUTE = const(1439)  # the record being filled
_OUT = const(1440)  # the end of what the area holds
_OUT_LIMIT = const(1441)
_TRUNCATED = const(1442)
_WANTS = const(1444)  # what the listener asks for
_GAP = const(1445)  # white space or a block's edge has gone by; a bit for each reader of text
_TOP = const(1447)  # the current element's frame
_OWED = const(1451)  # the last of the formatting elements to reopen, which lie above a zero byte
_NAME = const(5832)  # the tag's length, then its name

_FNV_PRIME = const(16777619)
_UNDECIDED = const(-1)


@micropython.viper
def scan(m: ptr8, at: int, w: ptr32, end: int, reader: object) -> int:
    """Tokenize m[at:end]. Bytes that cannot be handed over yet are carried to the next call."""
    data = reader.bytes
    words = reader.words
    buckets = ptr16(m)
    state = w[_STATE]
    mark = w[_MARK]
    origin = w[_ORIGIN] - w[_CHUNK]
    m[end] = 0
    while True:
        step = m[(state << 4) + m[m[at]]]
        while step < _FIRST_STEP:
            state = step
            at += 1
            step = m[(step << 4) + m[m[at]]]
        action = m[_ACTIONS + step]
        following = m[_FOLLOWING + step]

        if at == end:
            action = _CUT | _PAUSE
        elif action == _LOOK:
            length = int(_look(data, words, m[_SOUGHT + step], at, end))
            if length == _UNDECIDED:
                action = _CUT | _PAUSE
            else:
                state = following if length else m[_OTHERWISE + step]
                if length and m[_SOUGHT + step] != _OPEN_NAME:
                    at += length
                    mark = at
                continue

        if action & _CUT:
            span = m[_SPANS + state]
            stop = at - m[_HELD + state]
            more = 0
            if action & _PAUSE:
                if not w[_LAST_CHUNK]:
                    more = _MORE_TO_COME
                elif span >= _COMMENT:
                    action |= _EMIT
                elif span < _START_NAME:
                    stop = at

            if span == _NO_SPAN:
                mark = stop
            elif span < _START_NAME:
                if mark < stop:
                    if (
                        w[_WANTS] & (1 << span | _WANT_SCRIPT)
                        or w[w[_TOP]] < _IN_BODY << _MODE_SHIFT
                        or m[w[_OWED]]
                    ):
                        mark = int(emit_text(data, words, reader, mark, stop, span, more))
                    else:
                        if span == _SPACE:
                            w[_GAP] |= _SPACE_GAPS
                        mark = stop
                w[_TOKEN_START] = (origin + stop) & _SMALL
                w[_OUT] = w[_AREA]
                w[_TRUNCATED] = 0
            elif span >= _VALUE:
                mark = int(_keep(data, words, reader, mark, stop, span, more))
            elif not more:
                # A name is carried whole from chunk to chunk, so it is read in one go.
                if stop - mark > w[_NAME_LIMIT]:
                    stop = mark + w[_NAME_LIMIT]
                    w[_TRUNCATED] = 1
                if span == _ATTRIBUTE_NAME:
                    kept = int(_add_attribute(data, words, reader.attribute_names, mark, stop))
                    if not kept and following >= _ATTRIBUTE_NAME_STATE:
                        following += _SKIPPED
                else:
                    length = stop - mark
                    m[_NAME] = length
                    key = 0
                    out = _NAME
                    while mark < stop:
                        byte = m[mark]
                        if m[byte] == _LETTER:
                            byte |= 32
                        mark += 1
                        out += 1
                        m[out] = byte
                        key = (key ^ byte) * _FNV_PRIME & _HASHED_KEY - 1
                    bucket = _BUCKETS + (key & _BUCKET_MASK)
                    tag = buckets[bucket]
                    while tag < buckets[bucket + 1]:
                        if m[tag + _LENGTH] == length:
                            left = length
                            while left and m[tag + _LENGTH + left] == m[_NAME + left]:
                                left -= 1
                            if not left:
                                key = tag
                                break
                        tag += _LETTERS + m[tag + _LENGTH]
                    else:
                        tag = _UNKNOWN_TAG
                        key |= _HASHED_KEY
                    w[_TOKEN] = span
                    w[_TAG] = tag
                    w[_KEY] = key
                    w[_TAG_INTEREST] = m[tag + _INTEREST] if span == _START_NAME else 0

            if action & _EMIT:
                w[_TOKEN_END] = (origin + at + (0 if action & _PAUSE else 1)) & _SMALL
                if span < _COMMENT:
                    w[_SELF_CLOSING] = action & _SLASHED
                    w[_STATE] = following
                    nest(words, data, reader, w[_TOKEN])
                    following = w[_STATE]
                elif span == _DOCTYPE or w[_WANTS] & _WANT_COMMENTS:
                    reader.declared(span)
                w[_OUT] = w[_AREA]

            if action & _PAUSE:
                break
            mark = at + 1 if action & _DELIMITER else at

        elif action & _NEW_ATTRIBUTE:
            mark = at
            if not w[_TAG_INTEREST] & m[_LETTER_BITS + (m[at] & 31)]:
                following += _SKIPPED

        state = following
        at += 1

    # Only an over-long name or number can exceed this, and its first bytes say all that matters.
    length = end - mark
    if length > w[_NAME_LIMIT] + _LONGEST_REFERENCE + _OVERRUN:
        length = w[_NAME_LIMIT] + _LONGEST_REFERENCE + _OVERRUN
    out = w[_CHUNK]
    w[_STATE] = state
    w[_MARK] = out - length
    w[_ORIGIN] = (origin + end) & _SMALL
    resume = out - (end - at)
    out -= length
    while length:
        m[out] = m[mark]
        out += 1
        mark += 1
        length -= 1
    return resume


@micropython.viper
def _look(m: ptr8, w: ptr32, keyword: int, at: int, end: int) -> int:
    """The keyword's length if it comes next, else 0, or _UNDECIDED if the bytes run out first."""
    if keyword == _CDATA_KEYWORD and not w[w[_TOP]] & _FOREIGN:
        return 0
    sought = _NAME if keyword == _OPEN_NAME else _KEYWORDS + keyword
    length = m[sought]
    stop = at + length
    while at < stop and at < end:
        sought += 1
        if (m[at] | 32 if m[m[sought]] == _LETTER and m[sought] & 32 else m[at]) != m[sought]:
            return 0
        at += 1
    if at < stop or (at == end and keyword == _OPEN_NAME):
        return 0 if w[_LAST_CHUNK] else _UNDECIDED
    if keyword == _OPEN_NAME:
        return length if m[m[at]] < _LETTER else 0
    if keyword < _TWO_HYPHENS:
        w[_BOM] = keyword
    return length


@micropython.viper
def _add_attribute(m: ptr8, w: ptr32, wanted: ptr8, mark: int, stop: int) -> int:
    """Start a record for the name in m[mark:stop], unless it is unwanted or a duplicate."""
    record = (w[_OUT] + 3) & ~3
    name = record + _RECORD_NAME
    length = stop - mark
    value = name + 1 + length
    if value > w[_AREA_END]:
        w[_TRUNCATED] = _VALUE_CUT
        return 0
    m[name] = length
    out = name
    while mark < stop:
        out += 1
        m[out] = m[mark] | 32 if m[m[mark]] == _LETTER else m[mark]
        mark += 1

    if not w[_WANTS] & _WANT_RAW_VALUES:
        other = 0
        left = length
        while left:
            if not wanted[other]:
                return 0
            left = length
            if wanted[other] == length:
                while left and wanted[other + left] == m[name + left]:
                    left -= 1
            other += wanted[other] + 1

    other = w[_AREA]
    while other < record:
        left = length
        while left >= 0 and m[other + _RECORD_NAME + left] == m[name + left]:
            left -= 1
        if left < 0:
            return 0
        other = ((w[other >> 2] & ~_VALUE_CUT) + 3) & ~3

    # A long value leaves a quarter of the room to the attributes after it.
    room = w[_AREA_END] - value
    room -= room >> 2
    w[_OUT_LIMIT] = value + (room if room < w[_VALUE_LIMIT] else w[_VALUE_LIMIT])
    w[_ATTRIBUTE] = record >> 2
    w[record >> 2] = value
    w[_OUT] = value
    return 1


@micropython.viper
def _keep(m: ptr8, w: ptr32, reader: object, mark: int, stop: int, span: int, rules: int) -> int:
    """Append m[mark:stop] to the value, comment or doctype. Returns how far it got."""
    record = w[_ATTRIBUTE]
    if span != _VALUE:
        if span == _COMMENT and not w[_WANTS] & _WANT_COMMENTS:
            return stop
        w[_OUT_LIMIT] = w[_AREA_END]
    elif w[record] & _VALUE_CUT:
        return stop
    else:
        rules |= _UNCHANGED if w[_WANTS] & _WANT_RAW_VALUES else _REFERENCES | _IN_ATTRIBUTE
    cut = 0
    while True:
        mark = int(decode(reader.bytes, reader.words, reader, mark, stop, rules))
        if w[_OUT] <= w[_OUT_LIMIT]:
            break
        if not (span == _VALUE and w[_WANTS] & _WANT_SPILL and bool(reader.spill())):
            w[_OUT] = w[_OUT_LIMIT]
            w[_TRUNCATED] |= 1
            cut = _VALUE_CUT
            mark = stop
            break
    if span == _VALUE:
        w[record] = w[_OUT] | cut
    return mark
