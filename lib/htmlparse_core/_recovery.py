"""The rules of nesting that only broken markup needs. Bytecode is smaller, and fast enough here.

None of this allocates. The methods in `recover`'s table are given the frame that their rule has
looked for, or 0. They return the frame above which everything is to be closed, or 0 to ignore the
tag.
"""

from ._attributes import attribute
from ._modules import load
from ._viper import const

if False:
    import builtins
    from array import array
    from collections.abc import Callable

    from ._buffers import Buffers

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_MODE_SHIFT = const(24)
_GROUP_SHIFT = const(18)
_GROUP_MASK = const(63)
_GHOST_KEY = const(0x10000000)  # so that no end tag matches it
_MOST_OWED = const(32)
_STACK = const(5)  # the document's frame
_STACK_END = const(6)  # the deepest frame
_KEY = const(16)  # the entry, or a hash of a name that has none
_ATTRIBUTE = const(18)  # the word that says where the latest attribute ends
_TOP = const(25)  # the current element's frame
_OWED = const(27)  # the last of the formatting elements to reopen, which lie above a zero byte
_BYTES_AT = const(45)  # the word at which m[0] lies
_NAME_KEY = const(1)
_CHILDREN = const(2)  # how many elements it holds so far
_BLOCK = const(1)  # its edges count as a space
_FORMATTING = const(16)  # reopened if anything but its end tag closes it
_WRITTEN = const(0x8000)  # its end tag was in the page
_INERT = const(0x10000)  # it is in a template; inherited
_UNDER_P = const(0x20000)  # it is in a paragraph; inherited
_GHOST_KIND = const(0xC4000)
_INPUT_TAG = const(3659)
_FORMATTING_TAGS = const(1101)
_SETS = const(4284)
_SPECIAL_SET = const(33)
_IMPLIED_END_SET = const(121)
_TABLE_SET = const(89)

_HIDDEN = b"hidden"


class Recovery:
    bytes: memoryview
    words: "array[int]"
    buffers: "Buffers"
    form: int  # the frame of the form that owns new controls, even if it has been closed
    forms: int  # how many have started

    def recover(self, method: int, found: int) -> int:
        if method < len(_METHODS):
            return _METHODS[method](self, found)
        floor: int = load("htmlparse_core._xml").RECOVERIES[method - len(_METHODS)](self, found)
        return floor

    def spells(self, at: int, word: "builtins.bytes", fold: int) -> bool:
        left = len(word)
        while left and self.bytes[at + left - 1] | fold == word[left - 1]:
            left -= 1
        return not left

    def foster_parent(self, tag: int) -> int:
        """The frame that a browser makes the parent of an element written directly in a table."""
        w = self.words
        if tag == _INPUT_TAG:
            value = attribute(self, b"type")
            if value and w[w[_ATTRIBUTE]] == value + 6 and self.spells(value, _HIDDEN, 32):
                return w[_TOP]
        return max(self._nearest(_TABLE_SET) - _FRAME_SIZE, w[_STACK])

    def owe(self, tag: int) -> None:
        """Note formatting to reopen. A browser keeps three alike; this keeps three of a name."""
        m, w = self.bytes, self.words
        number = 1
        while w[_FORMATTING_TAGS + number] != tag:
            number += 1
        alike = 0
        at = w[_OWED]
        while m[at]:
            alike += m[at] == number
            at -= 1
        if alike < 3 and w[_OWED] < 4 * (w[_STACK_END] - _BYTES_AT) + _MOST_OWED:
            w[_OWED] += 1
            m[w[_OWED]] = number

    def _nearest(self, members: int) -> int:
        frame = self.words[_TOP]
        while not self._is_in(frame, members):
            frame -= _FRAME_SIZE
        return frame

    def _is_in(self, frame: int, members: int) -> int:
        group = self.words[frame] >> _GROUP_SHIFT & _GROUP_MASK
        return self.bytes[_SETS + members + (group >> 3)] >> (group & 7) & 1

    def _make_ghost(self, frame: int, written: int) -> None:
        w = self.words
        inherited = -1 << _MODE_SHIFT | _INERT | _UNDER_P | _BLOCK
        w[frame] = w[frame] & inherited | _GHOST_KIND | written
        w[frame + _NAME_KEY] |= _GHOST_KEY

    def _adopt(self, element: int, written: int = _WRITTEN) -> int:
        """The adoption agency algorithm, as far as it concerns what is still to come."""
        m, w = self.bytes, self.words
        innermost = 0
        at = w[_OWED]
        while m[at]:
            if w[_FORMATTING_TAGS + m[at]] == w[_KEY]:
                innermost = at
            at -= 1
        if innermost:
            for at in range(innermost, w[_OWED]):
                m[at] = m[at + 1]
            w[_OWED] -= 1
            return w[_TOP]

        if not element:
            return 0
        self._make_ghost(element, written)
        block = self._nearest(_SPECIAL_SET)
        if block < element:
            return element
        # A browser moves the blocks out of the element, so they count among its siblings.
        w[element - _FRAME_SIZE + _CHILDREN] += 1
        for frame in range(element + _FRAME_SIZE, block, _FRAME_SIZE):
            if not (w[frame] & _FORMATTING or self._is_in(frame, _SPECIAL_SET)):
                self._make_ghost(frame, 0)
        return block

    def _adopt_for_start(self, element: int) -> int:
        return self._adopt(element, 0) or self.words[_TOP]

    def _start_form(self, paragraph: int) -> int:
        if self.form:
            return 0
        w = self.words
        top = w[_TOP]
        floor = paragraph - _FRAME_SIZE if paragraph else top
        if not w[top] & _INERT:
            self.form = floor + _FRAME_SIZE
            self.forms += 1
        return floor

    def _end_form(self, form: int) -> int:
        w = self.words
        top = w[_TOP]
        if not w[top] & _INERT:
            owner, self.form = self.form, 0
            if form != owner:
                return top if owner else 0
        if not form:
            return 0
        self._make_ghost(form, _WRITTEN)
        while self._is_in(top, _IMPLIED_END_SET):
            top -= _FRAME_SIZE
        return top

    def _close_p_for_table(self, paragraph: int) -> int:
        """In quirks mode, which an old doctype or none selects, a paragraph can hold a table."""
        doctype = self.buffers._doctype
        if not (paragraph and doctype[0]):
            return self.words[_TOP]
        quirks = b"html" not in doctype
        for owner in b"html 3", b"//ietf/", b"4.0 tran", b"4.0 fram", b"//netscape", b"//softq":
            quirks = quirks or owner in doctype
        if b"4.01 tran" in doctype or b"4.01 fram" in doctype:
            quirks = doctype.count(b'"') + doctype.count(b"'") < 3  # no system identifier
        return self.words[_TOP] if quirks else paragraph - _FRAME_SIZE


# In the order of RECOVERIES in tools/tables/elements.py.
_METHODS: "tuple[Callable[[Recovery, int], int], ...]" = (
    Recovery._adopt,
    Recovery._adopt_for_start,
    Recovery._start_form,
    Recovery._end_form,
    Recovery._close_p_for_table,
)
