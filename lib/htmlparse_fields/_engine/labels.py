"""Find the elements whose whole text is a label, heading or row key, without keeping any text.

Each open element's NOTES hold the place that its text so far has reached in a trie of all the
labels. The trie, built by _compile/labels.py, is an array of halfwords. A place holds, in order:

    _LABEL_END and a label's number, if a label ends here
    _BRANCH and the offset of the next alternative, if there is one
    a character, and then the place that it leads to; or 0 if nothing follows
"""

from htmlparse_core._viper import const, micropython, ptr8, ptr16, ptr32

if False:
    from collections.abc import Callable
    from typing import Any

    from .engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_BRANCH = const(0xFFFF)  # in the trie: another way goes on from the offset that follows
_LABEL_END = const(0xFFFE)  # in the trie: the label's number follows
_LABEL_GAP = const(2)
_LABEL_STATE = const(0x7FFF)  # where its text has led in the trie; all ones for nowhere
_WATCH_CLOSE = const(0x10000)
_STACK = const(5)  # the document's frame
_GAP = const(24)  # white space or a block's edge has gone by; a bit for each reader of text
_TOP = const(25)  # the current element's frame
_CODE_POINT = const(31)  # a UTF-8 sequence in progress, for labels
_BOM = const(33)  # the keyword that matched at the page's start
_NOT_UTF_8 = const(35)  # how firmly another charset was declared; it counts if greater than BOM
_UPPER_HALF = const(42)  # where the page's charset lies in the trie; 0 for windows-1252
_BYTES_AT = const(45)  # the word at which m[0] lies
_NOTES = const(3)  # the listener's, zero at first
_TABLE = const(128)
_CELL = const(1024)
_INERT = const(0x10000)  # it is in a template; inherited
_LETTER = const(4)
_CR_CLASS = const(1)  # this class and the one below it are white space
_WINDOWS_1252 = const(2950)

_BLANK = const(32)
_NBSP = const(0xA0)
_NOWHERE = const(_LABEL_STATE)
_MORE_BYTES = const(1 << 24)  # CODE_POINT counts in these the bytes that its sequence still lacks


def charset_follower(engine: "Engine", ascii_labels: bool, late: "Any") -> "Callable[[], None]":
    """Puts the page's single-byte charset after the trie, where the labels need it.

    `late` is handed in, since this module is never unloaded.
    """
    size = len(engine.trie)

    def follow() -> None:
        # The declaration is looked at first, so that the usual pages allocate nothing.
        declared = engine.declaration
        if ascii_labels:  # These need only the no-break space, which is 0xA0 in all others.
            if not (b"koi" in declared or b"866" in declared or b"mac" in declared):
                return
        elif b"1252" in declared or b"latin1" in declared or b"8859-1 " in declared:
            return
        charset = not engine.is_double_byte() and engine.page_charset()
        if charset and (codes := late.charsets.upper_half(charset)):
            engine.trie = engine.trie[:size] + codes
            for at in range(size, size + 128):
                engine.trie[at] = engine.trie[at] or 0xFFFD  # 0 would end a label
            engine.words[_UPPER_HALF] = size

    return follow


@micropython.viper
def match_labels(w: ptr32, text: ptr8, trie: ptr16, at: int, stop: int) -> int:
    top = w[_TOP]
    if w[top] & _INERT:
        return 0
    lowest = w[_STACK] + _FRAME_SIZE
    marked = 0
    while at < stop:
        char = text[at]
        at += 1
        if char > 127:
            if w[_NOT_UTF_8] > w[_BOM] and not marked:
                if w[_UPPER_HALF]:
                    char = trie[w[_UPPER_HALF] + char - 128]
                elif char < _NBSP:
                    char = ptr16(w)[2 * _BYTES_AT + _WINDOWS_1252 + char - 128]
            elif char >= 0xC0:
                lacking = 1 if char < 0xE0 else 2 if char < 0xF0 else 3
                w[_CODE_POINT] = lacking * _MORE_BYTES | char & 0x3F >> lacking
                continue
            elif w[_CODE_POINT] >= _MORE_BYTES:
                char = (w[_CODE_POINT] & 0xFFFF) << 6 | char & 0x3F
                w[_CODE_POINT] = (w[_CODE_POINT] & 3 * _MORE_BYTES) - _MORE_BYTES | char
                if w[_CODE_POINT] >= _MORE_BYTES:
                    continue
                char = 0xD800 | char & 0x7FF if char > 0xFFFD else char
            marked = 0
        elif char == 0:
            marked = 1
            continue
        elif ptr8(w)[4 * _BYTES_AT + char] == _LETTER:
            char |= 32
        elif ptr8(w)[4 * _BYTES_AT + char] <= _CR_CLASS:
            char = _NBSP
        if char == _NBSP:
            w[_GAP] |= _LABEL_GAP
            continue

        gap = w[_GAP] & _LABEL_GAP
        w[_GAP] -= gap
        alive = 0
        in_table = 0
        frame = top
        while frame >= lowest:
            place = w[frame + _NOTES] & _LABEL_STATE
            # A table nested in a cell is no part of the cell's text.
            if place != _NOWHERE and not (in_table and w[frame] & _CELL):
                sought = _BLANK if gap and place else char
                while True:
                    if trie[place] == _LABEL_END:
                        place += 2
                    other = _NOWHERE
                    if trie[place] == _BRANCH:
                        other = trie[place + 1]
                        place += 2
                    if trie[place] != sought:
                        place = other
                        if place == _NOWHERE:
                            break
                    else:
                        place += 1
                        if sought == char:
                            alive = frame
                            if trie[place] == _LABEL_END:
                                w[frame + _NOTES] |= _WATCH_CLOSE
                            break
                        sought = char
                w[frame + _NOTES] = w[frame + _NOTES] & ~_LABEL_STATE | place
            in_table |= w[frame] & _TABLE
            frame -= _FRAME_SIZE
        if not alive:
            break
        lowest = alive
    return 0
