"""Bytes to tokens, resumable at any byte. The states are in tools/tables/tokens.py.

In every kernel `m` and `w` are the same arena (see _buffers.py), as bytes and as words.
"""

from ._attributes import add_attribute
from ._nesting import nest
from ._text import emit_text, keep
from ._viper import const, micropython, ptr8, ptr16, ptr32

if False:
    from typing import Any as object  # viper accepts no other name for a Python object

# Shared constants, written by `make generate` from tools/tables/.
_MODE_SHIFT = const(24)
_HASHED_KEY = const(0x8000000)
_BUCKET_MASK = const(63)
_UNKNOWN_MASK = const(15)  # an unknown name's entry goes by its length plus its last byte
_LONGEST_REFERENCE = const(32)
_OVERRUN = const(16)  # what decoding may write past its limit
_UNFINISHED = const(2)  # from nest(): call it again
_SPACE_GAPS = const(3)
_CHUNK = const(0)  # where new bytes go; bytes carried over from the last chunk lie just below
_NAME_LIMIT = const(1)
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_STATE = const(7)
_MARK = const(8)  # where the open span starts
_RESUME = const(9)  # where scanning goes on
_ORIGIN = const(10)  # the page offset of the chunk's first byte
_LAST_CHUNK = const(11)
_TOKEN = const(12)
_TOKEN_START = const(13)
_TOKEN_END = const(14)
_TAG = const(15)  # the tag's entry in the table of names
_KEY = const(16)  # the entry, or a hash of a name that has none
_TAG_INTEREST = const(17)
_OUT = const(19)  # the end of what the area holds
_TRUNCATED = const(21)
_WANTS = const(23)  # what the listener asks for
_GAP = const(24)  # white space or a block's edge has gone by; a bit for each reader of text
_TOP = const(25)  # the current element's frame
_OWED = const(27)  # the last of the formatting elements to reopen, which lie above a zero byte
_SELF_CLOSING = const(28)
_BOM = const(33)  # the keyword that matched at the page's start
_END_TAGS = const(40)  # the page has had one
_OUTER_TAG = const(41)  # whether the latest html or body tag was a START_NAME or an END_NAME
_LARGEST = const(44)  # holds SMALL, which is too wide to write in a kernel; never zeroed
_INTEREST = const(1)
_LENGTH = const(2)
_LETTERS = const(3)
_MORE_TO_COME = const(4)
_NO_SPAN = const(0)  # bytes that nobody needs
_SPACE = const(1)  # text that is all white space
_START_NAME = const(7)
_ATTRIBUTE_NAME = const(9)
_VALUE = const(10)
_COMMENT = const(11)
_CUT = const(1)  # the span ends here, and the next one starts
_DELIMITER = const(2)  # this byte is in neither span
_EMIT = const(4)  # the token is complete
_SLASHED = const(8)  # the tag ends in />
_NEW_ATTRIBUTE = const(16)
_LOOK = const(32)  # go one way if a keyword follows, else another
_PAUSE = const(64)  # the bytes have run out
_WANT_CONTENTS = const(32)  # the elements inside a value, with their attributes
_WANT_COMMENTS = const(0x4000)
_FOREIGN = const(4096)  # in SVG or MathML
_LETTER = const(4)
_ATTRIBUTE_NAME_STATE = const(74)
_SKIPPED = const(6)
_FIRST_STEP = const(86)  # a smaller entry is just the next state, or 0 to stay
_SPANS = const(1360)
_HELD = const(1430)
_LISTENERS = const(1516)
_OPEN_NAME = const(0)
_TWO_HYPHENS = const(11)
_CDATA_KEYWORD = const(22)
_XML_KEYWORD = const(30)
_KEYWORDS = const(1523)
_ACTIONS = const(1471)
_FOLLOWING = const(1532)
_OTHERWISE = const(1547)
_SOUGHT = const(1562)
_LETTER_BITS = const(1709)
_IN_BODY = const(8)
_UNKNOWN_TAG = const(3147)
_HTML_TAG = const(3259)
_BODY_TAG = const(3353)
_BUCKETS = const(2048)
_NAME = const(5964)  # the tag's length, then its name

_FNV_SHIFT = const(24)  # the FNV prime is 2**24 + 403
_FNV_REST = const(403)
_UNDECIDED = const(-1)
_ABSENT = const(-2)


@micropython.viper
def scan(m: ptr8, at: int, w: ptr32, reader: object) -> int:
    """Tokenize the chunk's first `at` bytes. None at all end the page.

    What cannot be handed over yet is carried to the next call. The count arrives in `at` because
    only the first two arguments get registers.
    """
    w[_LAST_CHUNK] = 0 if at else 1
    end = w[_CHUNK] + at
    at = w[_RESUME]
    data = reader.bytes
    words = reader.words
    read_name, nest_token = _read_name, nest  # a global would be looked up at every tag
    state = w[_STATE]
    mark = w[_MARK]
    origin = w[_ORIGIN] - w[_CHUNK]
    m[end] = 0
    while True:
        row = state << 4
        while not m[m[m[at]] + row]:  # most bytes leave the state as it is
            at += 1
        step = m[m[m[at]] + row]
        if step < _FIRST_STEP:
            state = step
            at += 1
            continue
        action = m[_ACTIONS + step]
        following = m[_FOLLOWING + step]

        if at == end:
            action = _CUT | _PAUSE
        elif action == _LOOK:
            length = int(_look(data, words, m[_SOUGHT + step], at, end))
            if length == _UNDECIDED:
                action = _CUT | _PAUSE
            else:
                state = m[_OTHERWISE + step] if length == _ABSENT else following
                if length > 0:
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
                elif span < _START_NAME:
                    stop = at

            if span == _NO_SPAN:
                mark = stop
            elif span < _START_NAME:
                if mark < stop:
                    if span == _SPACE:
                        w[_GAP] = w[_GAP] | _SPACE_GAPS
                    if (
                        w[_WANTS] & m[_LISTENERS + span]
                        or w[w[_TOP]] < _IN_BODY << _MODE_SHIFT
                        or m[w[_OWED]]
                    ):
                        mark = int(emit_text(data, words, reader, mark, stop, span, more))
                    else:
                        mark = stop
                w[_TOKEN_START] = (origin + stop) & w[_LARGEST]
                w[_OUT] = w[_AREA]
                w[_TRUNCATED] = 0
            elif span >= _VALUE:
                mark = int(keep(data, words, reader, mark, stop, span, more))
            elif not more:
                # A name is carried whole from chunk to chunk, so it is read in one go.
                if stop - mark > w[_NAME_LIMIT]:
                    stop = mark + w[_NAME_LIMIT]
                    w[_TRUNCATED] = 1
                if span == _ATTRIBUTE_NAME:
                    kept = int(add_attribute(data, words, reader.attribute_names, mark, stop))
                    if not kept and following >= _ATTRIBUTE_NAME_STATE:
                        following += _SKIPPED
                else:
                    w[_TOKEN] = span
                    w[_MARK] = mark
                    w[_RESUME] = stop
                    read_name(data, words)

            if action & _EMIT:
                w[_TOKEN_END] = (origin + at + 1) & w[_LARGEST]
                w[_SELF_CLOSING] = action & _SLASHED
                w[_STATE] = following
                if span >= _COMMENT:
                    _declare(words, reader, span)
                else:
                    while int(nest_token(words, data, reader)) == _UNFINISHED:
                        pass
                following = w[_STATE]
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

    if w[_LAST_CHUNK] and m[_SPANS + state] >= _COMMENT:
        w[_TOKEN_END] = (origin + at) & w[_LARGEST]
        _declare(words, reader, m[_SPANS + state])
        w[_OUT] = w[_AREA]

    # Only an over-long name or number can exceed this, and its first bytes say all that matters.
    length = end - mark
    if length > w[_NAME_LIMIT] + _LONGEST_REFERENCE + _OVERRUN:
        length = w[_NAME_LIMIT] + _LONGEST_REFERENCE + _OVERRUN
    out = w[_CHUNK]
    w[_STATE] = state
    w[_MARK] = out - length
    w[_ORIGIN] = (origin + end) & w[_LARGEST]
    w[_RESUME] = out - (end - at)
    out -= length
    while length:
        m[out] = m[mark]
        out += 1
        mark += 1
        length -= 1
    return 0


@micropython.viper
def _declare(w: ptr32, reader: object, span: int) -> int:
    if span > _COMMENT or w[_WANTS] & _WANT_COMMENTS:
        reader.declared(span)
    return 0


@micropython.viper
def _read_name(m: ptr8, w: ptr32) -> int:
    """Put the tag's name, which lies from MARK to RESUME, at NAME in lower case, and look it up.

    The place is in registers, since a call turns each argument into an object and back.
    """
    at = w[_MARK]
    stop = w[_RESUME]
    length = stop - at
    out = _NAME
    m[out] = length
    key = 0
    while at < stop:
        byte = m[at]
        if m[byte] == _LETTER:
            byte |= 32
        at += 1
        out += 1
        m[out] = byte
        key ^= byte
        key = (key << _FNV_SHIFT) + key * _FNV_REST
        key -= key & -_HASHED_KEY
    bucket = _BUCKETS + (key & _BUCKET_MASK)
    at = ptr16(m)[bucket]
    stop = ptr16(m)[bucket + 1]
    while at < stop:
        if m[at + _LENGTH] == length:
            left = length
            while left and m[at + _LENGTH + left] == m[_NAME + left]:
                left -= 1
            if not left:
                key = at
                break
        at += _LETTERS + m[at + _LENGTH]
    else:
        at = _UNKNOWN_TAG + _LETTERS * (length + m[out] & _UNKNOWN_MASK)
        key |= _HASHED_KEY
    w[_TAG] = at
    w[_KEY] = key
    if w[_TOKEN] == _START_NAME:
        w[_TAG_INTEREST] = 0xFF if w[_WANTS] & _WANT_CONTENTS else m[at + _INTEREST]
    else:
        w[_TAG_INTEREST] = 0
        w[_END_TAGS] = 1
    if at == _BODY_TAG or at == _HTML_TAG:
        w[_OUTER_TAG] = w[_TOKEN]
    return 0


@micropython.viper
def _look(m: ptr8, w: ptr32, keyword: int, at: int, end: int) -> int:
    """How many bytes to consume if the keyword comes next, or else _ABSENT or _UNDECIDED."""
    if keyword == _CDATA_KEYWORD and not w[w[_TOP]] & _FOREIGN:
        return _ABSENT
    sought = _NAME if keyword == _OPEN_NAME else _KEYWORDS + keyword
    length = m[sought]
    stop = at + length
    while at < stop and at < end:
        sought += 1
        if (m[at] | 32 if m[m[sought]] == _LETTER and m[sought] & 32 else m[at]) != m[sought]:
            return _ABSENT
        at += 1
    must_end = keyword == _OPEN_NAME or keyword == _XML_KEYWORD
    if at < stop or (at == end and must_end):
        return _ABSENT if w[_LAST_CHUNK] else _UNDECIDED
    if must_end:
        return 0 if m[m[at]] < _LETTER else _ABSENT
    if keyword < _TWO_HYPHENS:
        w[_BOM] = keyword
    return length
