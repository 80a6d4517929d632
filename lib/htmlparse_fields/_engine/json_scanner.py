"""The kernel that reads JSON, by the rules in tools/tables/json_rules.py.

It checks all of the syntax, but stops only in one container, the *watched* one: at a child that is
asked for, and at the end. Its `memory` holds the latest key or value, with escapes decoded as
_values/text.py describes; and then, for each open container, the state that follows a comma.
"""

from htmlparse_core._viper import const, micropython, ptr8, ptr32

from .json_table import COLUMN_SIZE, MOVES

if False:
    from typing import Any as object  # viper accepts no other name for a Python object

# Shared constants, written by `make generate` from tools/tables/.
_JSON_STATE = const(0)
_JSON_EVENT = const(1)  # why the scanner has stopped, or 0
_JSON_USED = const(2)  # how long its text is; past JSON_TEXT, the text may be incomplete
_JSON_OPENER = const(3)  # the text's quote or first byte; a backslash after a wrong escape
_JSON_READING = const(4)  # the next value is wanted
_JSON_DEPTH = const(5)
_JSON_WATCHED = const(6)  # the depth of the watched container
_JSON_ITEMS = const(7)  # how many it has had
_JSON_UNWANTED = const(8)  # how many of its first items to pass over
_JSON_LEFT = const(9)  # the state to come back to
_JSON_DIGITS = const(10)  # those still due of an escape
_JSON_CODE = const(11)  # what that escape's digits have given
_JSON_SURROGATE = const(12)  # the latest escape, if it was the first half of a pair
_JSON_DEEPEST = const(13)  # limits.depth
_JSON_MEMBER = const(1)  # its name is the text, and its value comes next
_JSON_ITEM = const(2)
_JSON_OPENED = const(3)  # a container that is wanted, or too deep
_JSON_CLOSED = const(4)  # the watched container
_JSON_FULL = const(5)  # the text must be taken
_JSON_VALUE = const(6)  # a wanted value that is no container has ended
_JSON_BROKEN = const(7)
_JSON_TEXT = const(200)  # the room for a key, or a part of a value
_JSON_STACK = const(208)  # after that, and one more character

# Actions.
_KEEP = const(1)
_START_WORD = const(3)
_CLOSE_CONTAINER = const(5)
_ITEM = const(6)
_OPEN_CONTAINER = const(8)
_LEAVE = const(9)
_RETURN = const(10)
_AGAIN = const(11)
_ESCAPE = const(12)

# States.
_AFTER_VALUE = const(2)
_IN_ESCAPE = const(3)
_BEFORE_KEY = const(8)  # the states of keys come after this, and those of values before

_BYTE_CLASSES = const(256)
_REPLACEMENT = const(0xFFFD)
_HIGH_SURROGATES = const(0xD800 >> 10)
_LOW_SURROGATES = const(0xDC00 >> 10)
_ZERO = const(48)
_EQUALS = const(61)
_BACKSLASH = const(92)
_LETTER_A = const(97)
_LETTER_U = const(117)
_LETTER_X = const(120)

# Each letter that may follow a backslash, and what the two stand for.
_ESCAPES = b"\"\"''\\\\//b\bf\fn\nr\rt\tv\v\0"


@micropython.viper
def _is_named(names: ptr8, text: ptr8, size: int) -> int:
    """Whether the text is one of `names`: steps as in _locators/path.py, and then a NUL."""
    entry = 0
    while names[entry]:
        whole = names[entry] == _EQUALS
        entry += 1
        at = 0
        while at < size and names[entry] and (names[entry] == text[at] or not text[at]):
            if text[at]:
                entry += 1
            at += 1
        if not names[entry] and (at == size or not whole):
            return 1
        while names[entry]:
            entry += 1
        entry += 1
    return 0


@micropython.viper
def _keep_character(code: int, text: ptr8, r: ptr32) -> int:
    """Half of a surrogate pair is kept as U+FFFD, which the other half then replaces."""
    at = r[_JSON_USED]
    high = r[_JSON_SURROGATE]
    r[_JSON_SURROGATE] = 0
    if code >> 10 == _LOW_SURROGATES and high and at >= 4 and not text[at - 4]:
        at -= 4
        code = ((high & 1023) + 64 << 10) + (code & 1023)
    elif code >> 10 == _HIGH_SURROGATES:
        r[_JSON_SURROGATE] = code
        code = _REPLACEMENT
    elif code >> 10 == _LOW_SURROGATES or not code:
        code = _REPLACEMENT
    last = at
    if code >= 128:
        text[at] = 0
        at += 1
        last = at + 1 + int(code >> 11 > 0) + int(code >> 16 > 0)
        lead = 0xFF80 >> last - at & 255
        tail = last
        while tail > at:
            text[tail] = code & 63 | 128
            code >>= 6
            tail -= 1
        code |= lead
    text[at] = code
    r[_JSON_USED] = last + 1
    return 0


@micropython.viper
def _escape(byte: int, r: ptr32, registers: object, memory: object) -> int:
    """Take a byte of an escape: _KEEP if more follow, _RETURN if none, _AGAIN if it is no part."""
    code = -1
    if r[_JSON_DIGITS]:
        r[_JSON_DIGITS] = r[_JSON_DIGITS] - 1
        if byte >= _ZERO and byte < _ZERO + 10:
            code = (r[_JSON_CODE] << 4) + byte - _ZERO
        elif byte | 32 >= _LETTER_A and byte | 32 < _LETTER_A + 6:
            code = (r[_JSON_CODE] << 4) + (byte | 32) - _LETTER_A + 10
        if code >= 0 and r[_JSON_DIGITS]:
            r[_JSON_CODE] = code
            return _KEEP
    elif byte == _LETTER_U or byte == _LETTER_X:
        r[_JSON_DIGITS] = 4 if byte == _LETTER_U else 2
        r[_JSON_CODE] = 0
        return _KEEP
    elif byte:
        escapes = ptr8(_ESCAPES)
        at = 0
        while escapes[at] and escapes[at] != byte:
            at += 2
        if escapes[at]:
            code = escapes[at + 1]
    else:
        code = 0
    if code < 0:
        r[_JSON_DIGITS] = 0
        r[_JSON_OPENER] = _BACKSLASH
        _keep_character(_BACKSLASH, memory, registers)
        return _AGAIN
    _keep_character(code, memory, registers)
    return _RETURN


@micropython.viper
def _rare_move(action: int, r: ptr32, byte: int, state: int, scanner: object) -> int:
    """The moves of comments, escapes and errors. Returns 1 if the byte is to be read again."""
    if action == _LEAVE:
        r[_JSON_LEFT] = state
    elif action == _ESCAPE:
        if state != _IN_ESCAPE:  # a NUL
            r[_JSON_LEFT] = state
        # Other escapes need no decoding, and their digits may pass for text.
        if r[_JSON_READING] or (
            r[_JSON_LEFT] >= _BEFORE_KEY and r[_JSON_DEPTH] == r[_JSON_WATCHED]
        ):
            registers = scanner.registers
            action = int(_escape(byte, registers, registers, scanner.memory))
        if action != _KEEP:
            r[_JSON_STATE] = r[_JSON_LEFT]
    elif action == _RETURN:
        r[_JSON_STATE] = r[_JSON_LEFT]
    elif action != _AGAIN:
        r[_JSON_EVENT] = _JSON_BROKEN
    return int(action == _AGAIN)


@micropython.viper
def scan(at: int, r: ptr32, source: ptr8, end: int, scanner: object) -> int:
    """Read up to an event, or `end`. `scanner` has `registers`, `memory` and `names`."""
    moves = ptr8(MOVES)
    column_size = int(COLUMN_SIZE)
    registers = scanner.registers
    names = scanner.names
    text = scanner.memory  # other kernels get the object: a pointer might be allocated
    memory = ptr8(text)
    r[_JSON_EVENT] = 0
    while at < end and not r[_JSON_EVENT]:
        byte = source[at]
        at += 1
        state = r[_JSON_STATE]
        move = _BYTE_CLASSES + moves[byte] * column_size + state + state
        action = moves[move]
        r[_JSON_STATE] = moves[move + 1]
        if action == _KEEP:
            memory[r[_JSON_USED]] = byte
            r[_JSON_USED] = r[_JSON_USED] + 1
        elif action > _OPEN_CONTAINER:
            at -= int(_rare_move(action, registers, byte, state, scanner))
        elif action > _START_WORD:
            depth = r[_JSON_DEPTH]
            if action <= _CLOSE_CONTAINER:
                if action == _CLOSE_CONTAINER and r[_JSON_STATE] != memory[_JSON_STACK + depth]:
                    r[_JSON_EVENT] = _JSON_BROKEN
                elif r[_JSON_READING]:
                    at -= 1
                    r[_JSON_STATE] = _AFTER_VALUE
                    r[_JSON_EVENT] = _JSON_VALUE
                elif action == _CLOSE_CONTAINER:
                    r[_JSON_STATE] = _AFTER_VALUE
                    r[_JSON_DEPTH] = depth - 1
                    if depth == r[_JSON_WATCHED]:
                        r[_JSON_EVENT] = _JSON_CLOSED
                else:
                    r[_JSON_STATE] = memory[_JSON_STACK + depth]
            elif action == _OPEN_CONTAINER:
                r[_JSON_DEPTH] = depth + 1
                memory[_JSON_STACK + 1 + depth] = r[_JSON_STATE]
                if r[_JSON_READING] or depth == r[_JSON_DEEPEST]:
                    r[_JSON_EVENT] = _JSON_OPENED
            elif action == _ITEM:
                at -= 1
                if depth == r[_JSON_WATCHED]:
                    r[_JSON_ITEMS] = r[_JSON_ITEMS] + 1
                    if r[_JSON_ITEMS] > r[_JSON_UNWANTED]:
                        r[_JSON_EVENT] = _JSON_ITEM
            elif depth == r[_JSON_WATCHED]:
                if int(_is_named(names, text, r[_JSON_USED])):
                    r[_JSON_EVENT] = _JSON_MEMBER
            continue
        elif action:
            memory[0] = byte
            r[_JSON_USED] = int(action == _START_WORD)
            r[_JSON_OPENER] = byte
        if r[_JSON_USED] > _JSON_TEXT:
            if r[_JSON_READING]:
                r[_JSON_EVENT] = _JSON_FULL
            else:
                r[_JSON_USED] = _JSON_TEXT + 1
    return at
