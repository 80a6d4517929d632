"""Match every selector against each element that may matter, as it opens.

The selectors are one array of halfwords, compiled by _compile/selectors.py:

    size of the head, whether to count by type, a flag for each unsettled field
    selector: size, owner, target, last mode, steps from right to left
      step: size, link to the step on its right, offset of its tests, memory, tests
        test: size, kind and flags, operands
    a zero, then triples of owner, tag and interest bits, then a zero

There is no tree to walk up, so each step remembers where it matched: the depth of the outermost
match if its link is a descendant one, or else a bit for each depth. What it remembers of a frame
counts only while that frame is marked _SELECTED, so elements that no step wants cost nothing.
"""

from htmlparse_core._viper import const, micropython, ptr8, ptr16, ptr32

if False:
    from typing import Any as object  # viper accepts no other name for a Python object

# Shared constants, written by `make generate` from tools/tables/.
_RECORD_NAME = const(4)
_VALUE_CUT = const(0x20000000)  # in the word that says where a value ends
_TEST_KIND_MASK = const(15)
_NTH_BIAS = const(0x8000)  # added to a and b of an+b
_SELECTED = const(0x40000)  # the selectors have looked at it
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_STACK = const(5)  # the document's frame
_OUT = const(19)  # the end of what the area holds
_TRUNCATED = const(21)
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_IMPLIED = const(29)  # the element just opened was not in the page
_PARENT = const(30)  # its parent's frame, which is not the one below for a misfit in a table
_BYTES_AT = const(45)  # the word at which m[0] lies
_CHILDREN = const(2)  # how many elements it holds so far
_NOTES = const(3)  # the listener's, zero at first
_OWNER = const(1)  # the flag that says whether its field is still unsettled
_TARGET = const(2)
_LAST_MODE = const(3)  # what it asks of later siblings
_STEPS = const(4)
_LINK = const(1)  # to the step on its right
_TESTS = const(2)  # their offset
_MEMORY = const(3)
_SUBJECT = const(0)
_DESCENDANT = const(1)
_CHILD = const(2)
_SIBLING = const(4)
_TEST_KIND = const(1)
_OPERAND = const(2)
_IS_TAG = const(0)
_IS_NAMED = const(1)
_NTH_CHILD = const(2)
_NTH_OF_TYPE = const(3)
_ASK = const(4)  # a comparison that needs the page's charset
_PRESENT = const(5)
_PREFIX = const(7)
_DASH_PREFIX = const(8)
_SUFFIX = const(9)
_SUBSTRING = const(10)
_WORD = const(11)
_NEGATED = const(16)
_OR_NEXT = const(32)
_ANY_CASE = const(64)
_LETTER = const(4)
_CR_CLASS = const(1)  # this class and the one below it are white space
_KNOWN_TAGS = const(3195)
_NAME = const(5964)  # the tag's length, then its name

_COUNTS_TYPES = const(1)
_UNKNOWABLE = const(2)
_HYPHEN = const(45)


@micropython.viper
def select(p: ptr16, w: ptr32, reader: object) -> int:
    top = w[_TOP]
    parent = w[_PARENT]
    type_position = int(reader.count_type()) if p[_COUNTS_TYPES] else 0
    w[top + _NOTES] |= _SELECTED

    name = _NAME  # as a constant index, it would be miscompiled for Xtensa
    name_length = ptr8(reader.bytes)[name] if w[_OPENED] < _KNOWN_TAGS else -1
    has_attributes = 0 if w[_IMPLIED] else w[_OUT] - w[_AREA]
    document = w[_STACK]
    depth = (top - document) >> 2
    word = (parent - document) >> 6
    bit = 1 << ((parent - document) >> 2 & 15)
    position = w[parent + _CHILDREN]
    found = -1
    selector = p[0]
    while p[selector]:
        end = selector + p[selector]
        step = selector + _STEPS if p[p[selector + _OWNER]] else end
        while step < end:
            left = step + p[step]
            matched = 1
            if left < end:
                if p[left + _LINK] == _DESCENDANT:
                    outer = p[left + _MEMORY]
                    if outer >= depth or not w[document + (outer << 2) + _NOTES] & _SELECTED:
                        matched = 0
                elif not p[left + _MEMORY + word] & bit:
                    matched = 0
                elif p[left + _LINK] == _CHILD:
                    matched = int(w[parent + _NOTES] & _SELECTED != 0)
                elif position == 1:
                    matched = 0

            test = step + p[step + _TESTS]
            passed = 0
            while matched and test < left:
                flags = p[test + _TEST_KIND]
                kind = flags & _TEST_KIND_MASK
                if not passed:
                    if kind == _IS_TAG:
                        passed = int(p[test + _OPERAND] == w[_OPENED])
                    elif kind == _IS_NAMED:
                        if name_length == p[test + _OPERAND]:
                            passed = int(_is_named(reader.bytes, reader.selectors, test))
                    elif kind <= _NTH_OF_TYPE:
                        passed = int(_is_nth(reader.selectors, test, position, type_position))
                    elif has_attributes:
                        passed = int(
                            _compare(reader.bytes, reader.selectors, reader.words, reader, test)
                        )
                        if passed == _UNKNOWABLE:
                            reader.too_long_to_test(p[selector + _TARGET])
                            matched = 0
                    if flags & _NEGATED:
                        passed ^= 1
                if not flags & _OR_NEXT:
                    matched &= passed
                    passed = 0
                test += p[test]

            link = p[step + _LINK]
            memory = step + _MEMORY
            if link == _SUBJECT:
                if matched and found != p[selector + _TARGET]:
                    found = p[selector + _TARGET]
                    reader.targets[found](p[selector + _LAST_MODE])
            elif link == _DESCENDANT:
                outer = p[memory]
                if outer >= depth or not w[document + (outer << 2) + _NOTES] & _SELECTED:
                    p[memory] = depth if matched else 0
            else:
                own = bit
                if link == _CHILD:
                    memory += depth >> 4
                    own = 1 << (depth & 15)
                else:
                    memory += word
                if matched:
                    p[memory] = p[memory] | own
                elif link != _SIBLING or position == 1:
                    p[memory] = p[memory] & ~own
            step = left
        selector = end
    return 0


@micropython.viper
def _is_named(m: ptr8, p: ptr16, test: int) -> int:
    left = m[_NAME]
    while left and m[_NAME + left] == p[test + _OPERAND + left]:
        left -= 1
    return int(left == 0)


@micropython.viper
def _is_nth(p: ptr16, test: int, position: int, type_position: int) -> int:
    if p[test + _TEST_KIND] & _TEST_KIND_MASK != _NTH_CHILD:
        position = type_position
    a = p[test + _OPERAND] - _NTH_BIAS
    an = position - (p[test + _OPERAND + 1] - _NTH_BIAS)
    if a < 0:
        a = 0 - a
        an = 0 - an
    return 1 if an == 0 or (a and an > 0 and an % a == 0) else 0


@micropython.viper
def _compare(m: ptr8, p: ptr16, w: ptr32, reader: object, test: int) -> int:
    """An attribute test. Its operands are the name and the text, each after its length."""
    name = test + _OPERAND
    record = w[_AREA]
    end = 0
    left = 0
    while left >= 0:
        if record >= w[_OUT]:
            return _UNKNOWABLE if w[_TRUNCATED] & _VALUE_CUT else 0
        start = record + _RECORD_NAME
        end = w[_BYTES_AT + (record >> 2)]
        record = (end - (end & _VALUE_CUT) + 3) & ~3
        left = p[name] if m[start] == p[name] else 0
        while left >= 0 and m[start + left] == p[name + left]:
            left -= 1
    kind = p[test + _TEST_KIND] & _TEST_KIND_MASK
    if kind == _PRESENT:
        return 1
    cut = end & _VALUE_CUT
    end -= cut
    start += 1 + p[name]
    text = name + 1 + p[name]
    length = p[text]
    if kind == _ASK:
        return _UNKNOWABLE if cut else int(reader.targets[length](start, end))
    if cut and (kind == _SUFFIX or end - start <= length):
        return _UNKNOWABLE

    fold = 32 if p[test + _TEST_KIND] & _ANY_CASE else 0
    at = end - length if kind == _SUFFIX else start
    while start <= at and at + length <= end:
        left = length
        while left:
            byte = m[at + left - 1]
            if (byte | fold if m[byte] == _LETTER else byte) != p[text + left]:
                break
            left -= 1
        after = at + length
        if not left:
            if kind == _WORD:
                if at == start or m[m[at - 1]] <= _CR_CLASS:
                    if m[m[after]] <= _CR_CLASS if after < end else cut == 0:
                        return 1
            elif after == end or kind == _PREFIX or kind == _SUBSTRING:
                return 1
            elif kind == _DASH_PREFIX and m[after] == _HYPHEN:
                return 1
        if kind < _SUBSTRING:
            return 0
        at += 1
    return _UNKNOWABLE if cut else 0
