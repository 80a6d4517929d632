"""The kernel that cuts JavaScript into tokens, by the rules in tools/tables/script.py.

It keeps the latest tokens in a ring, the trail, each followed by LF. White space and comments are
left out, and a string has no quotes but ends in CR, so `t [ 'k' ]` leaves `t LF [ LF k CR LF ] LF`.
No token holds a CR or LF of its own. Names are not followed as they go by: at each `=` and `:` the
end of the trail is compared with them.
"""

from htmlparse_core._viper import const, micropython, ptr8, ptr32

# Shared constants, written by `make generate` from tools/tables/.
_LEXER_STATE = const(0)
_TRAIL_HEAD = const(1)  # where the trail's next byte goes
_OPEN_BRACES = const(2)  # a bit for each brace open within templates: 1 for "${"
_STOP_FROM = const(3)  # the lowest move to stop at
_LEXER_TOKEN = const(4)  # what the kernel stopped at: the byte, or a token from the table
_TRAIL_NAME_END = const(5)  # with NAME_HIT, where in the trail the name's last byte is
_TRAIL_MASK = const(127)
_SCRIPT_BUCKET_MASK = const(7)
_NO_TOKEN = const(256)
_NAME_HIT = const(512)  # added to the "=" or ":" after a wanted name

# Places in `names`.
_MOVES = const(8)
_SLASH_EXCEPTIONS = const(9)

# The layout of MOVES.
_STATE_COUNT = const(31)
_TOKENS = const(256)
_COLUMNS = const(_TOKENS + _STATE_COUNT)
_WORD_CLASSES = const(5)

# A move is an action plus the next state.
_STATE_MASK = const(31)
_KEEP_SHIFT = const(5)
_CLOSE_ACTION = const(4 << 5)
_MARK_ACTION = const(5 << 5)
_END_ACTION = const(6 << 5)
_SPECIAL_ACTION = const(7 << 5)

_AFTER_SLASH = const(1)
_IN_REGEX = const(2)
_IN_TEMPLATE = const(3)
_AFTER_DOLLAR = const(4)

_OLDEST_BRACE = const(1 << 29)
_LF = const(10)
_CR = const(13)
_COLON = const(58)
_OPEN_BRACE = const(123)
_CLOSE_BRACE = const(125)


@micropython.viper
def find(entry: int, endings: ptr8, trail: ptr8, last: int) -> int:
    """The next of `endings`, from offset `entry`, that the trail has up to its byte `last`.

    An entry is a length, that many bytes, and a value; a zero ends the list. Returns the offset of
    the entry's bytes, or 0.
    """
    while endings[entry]:
        left = endings[entry]
        at = last
        while endings[entry + left] == trail[at & _TRAIL_MASK]:
            at -= 1
            left -= 1
            if not left:
                return entry + 1
        entry += endings[entry] + 2
    return 0


@micropython.viper
def scan(at: int, source: ptr8, end: int, registers: ptr32, ring: object, names: object) -> int:
    """Read up to a wanted name's `=` or `:`, a move from _STOP_FROM up, or `end`. Returns where.

    `names` holds lists for `find`, chosen by the low bits of a name's last byte. The tables
    follow them, so that they can be unloaded, as this module cannot.
    """
    trail = ptr8(ring)  # `find` gets the object: a pointer from 2**30 up would be allocated
    moves = ptr8(names[_MOVES])  # type: ignore[index]
    state = registers[_LEXER_STATE]
    head = registers[_TRAIL_HEAD]
    stop_from = registers[_STOP_FROM]
    while at < end:
        token = source[at]
        at += 1
        move = moves[moves[token] * _STATE_COUNT + _COLUMNS + state]
        trail[head] = token
        head = (head + (move >> _KEEP_SHIFT & 1)) & _TRAIL_MASK
        if move >= _CLOSE_ACTION:
            if move >= _SPECIAL_ACTION:
                braces = registers[_OPEN_BRACES]
                braces -= braces & _OLDEST_BRACE
                if token == _OPEN_BRACE:
                    registers[_OPEN_BRACES] = braces + braces + int(state == _AFTER_DOLLAR)
                elif token == _CLOSE_BRACE:
                    registers[_OPEN_BRACES] = braces >> 1
                    if braces & 1:
                        move = _MARK_ACTION + _IN_TEMPLATE
                else:
                    last = (head - 3) & _TRAIL_MASK
                    if token == _COLON and trail[last] == _CR:
                        last = (last - 1) & _TRAIL_MASK
                    bucket = names[trail[last] & _SCRIPT_BUCKET_MASK]  # type: ignore[index]
                    if find(0, bucket, ring, last):
                        registers[_TRAIL_NAME_END] = last
                        token += _NAME_HIT
                        stop_from = 0
            elif move >= _END_ACTION:
                at -= 1
                token = moves[_TOKENS + state]
                if state == _AFTER_SLASH:
                    last = (head - 2) & _TRAIL_MASK
                    after_word = int(moves[trail[last]] < _WORD_CLASSES)
                    exceptions = names[_SLASH_EXCEPTIONS]  # type: ignore[index]
                    if after_word == int(bool(find(0, exceptions, ring, last))):
                        move = _END_ACTION + _IN_REGEX
            elif move < _MARK_ACTION:
                trail[head] = _CR
                head = (head + 1) & _TRAIL_MASK
            trail[head] = _LF
            head = (head + 1) & _TRAIL_MASK
        state = move & _STATE_MASK
        if move >= stop_from:
            break
    else:
        token = _NO_TOKEN
    registers[_LEXER_STATE] = state
    registers[_TRAIL_HEAD] = head
    registers[_LEXER_TOKEN] = token
    return at
