"""Parse CSS selectors, and compile them into the program that _select.py runs."""

import re
from array import array

from htmlparse_core import SpecError
from htmlparse_core._viper import const

if False:
    from collections.abc import Iterable
    from typing import Any, NoReturn, TypeAlias

    from ._engine import Engine

    Test: TypeAlias = "tuple[Any, ...]"  # kind and flags, then operands
    Step: TypeAlias = "tuple[int, list[Test]]"  # its link to the next, and its tests
    Selector: TypeAlias = "tuple[int, list[Step]]"  # its last mode, and its steps

# Shared constants, written by `make generate` from tools/tables/.
_ALWAYS = const(1)  # the bit of interest in a tag itself; the others are for its attributes
_TEST_KIND_MASK = const(15)
_NTH_BIAS = const(0x8000)  # added to a and b of an+b
_META_OWNER = const(3)  # the selectors' flag for <meta>; the one before it is always set
_LENGTH = const(2)
_LETTERS = const(3)
_MEMORY = const(3)
_SUBJECT = const(0)
_DESCENDANT = const(1)
_CHILD = const(2)
_ADJACENT = const(3)
_SIBLING = const(4)
_IS_TAG = const(0)
_IS_NAMED = const(1)
_NTH_CHILD = const(2)
_NTH_OF_TYPE = const(3)
_ASK = const(4)  # a comparison that needs the page's charset
_PRESENT = const(5)
_EQUAL = const(6)
_PREFIX = const(7)
_DASH_PREFIX = const(8)
_SUFFIX = const(9)
_SUBSTRING = const(10)
_WORD = const(11)
_NEGATED = const(16)
_OR_NEXT = const(32)
_ANY_CASE = const(64)
_LAST_OF_TYPE = const(1)
_LAST_CHILD = const(2)
_NOT_LAST = const(4)
_LETTER_BITS = const(1616)
_UNKNOWN_TAG = const(1963)
_ENTRIES_END = const(2867)

_ALWAYS_OWNER = const(_META_OWNER - 1)
_LINKS = {">": _CHILD, "+": _ADJACENT, "~": _SIBLING}
_OPERATORS = {
    "=": _EQUAL,
    "~=": _WORD,
    "|=": _DASH_PREFIX,
    "^=": _PREFIX,
    "$=": _SUFFIX,
    "*=": _SUBSTRING,
}
_NEED_TEXT = (_PREFIX, _SUFFIX, _SUBSTRING)
_LAST_MODES = {"last-child": _LAST_CHILD, "last-of-type": _LAST_OF_TYPE}
_BLANKS = " \t\n\r\f"
# HTML compares the values of these attributes in any case.
_CASELESS = (
    "accept accept-charset align alink axis bgcolor charset checked clear codetype color compact"
    " declare defer dir direction disabled enctype face frame hreflang http-equiv lang language"
    " link media method multiple nohref noresize noshade nowrap readonly rel rev rules scope"
    " scrolling selected shape target text type valign valuetype vlink"
)


def ascii_lower(text: str) -> str:
    return text.encode().lower().decode()


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source
        self.chars = list(source)  # indexing a str takes MicroPython time in its length
        self.at = 0

    def refuse(self, why: str) -> "NoReturn":
        raise SpecError(f"selector {self.source!r}: {why}")

    def unsupported(self, what: str) -> "NoReturn":
        self.refuse(f"{what}; to find a value by the text near it, use `label` or `section`")

    def peek(self) -> str:
        return self.chars[self.at] if self.at < len(self.chars) else ""

    def take(self, options: str) -> str:
        """The next character if it is one of these, or else the empty string."""
        char = self.peek()
        if char and char in options:
            self.at += 1
            return char
        return ""

    def expect(self, char: str) -> None:
        self.blanks()
        if not self.take(char):
            self.unsupported(f"expected {char!r} at character {self.at + 1}")

    def blanks(self) -> bool:
        start = self.at
        while self.take(_BLANKS):
            pass
        return self.at > start

    def escape(self) -> str:
        digits = ""
        while len(digits) < 6 and self.take("0123456789abcdefABCDEF"):
            digits += self.chars[self.at - 1]
        if not digits:
            return self.take(self.peek()) or self.refuse("it ends in a backslash")
        self.take(_BLANKS)
        code = int(digits, 16)
        return chr(code if 0 < code < 0x110000 and not 0xD800 <= code <= 0xDFFF else 0xFFFD)

    def word(self, also: str = "") -> str:
        word = ""
        while True:
            char = self.peek()
            if self.take("\\"):
                word += self.escape()
            elif char and (
                char.isalpha() or char.isdigit() or char in "-_" + also or ord(char) > 127
            ):
                word += self.take(char)
            else:
                return word

    def name(self, also: str = "") -> str:
        return self.word(also) or self.unsupported(f"expected a name at character {self.at + 1}")

    def selectors(self) -> "list[Selector]":
        selectors = [self.selector()]
        while self.take(","):
            selectors.append(self.selector())
        if self.peek():
            self.unsupported(f"cannot read {self.peek()!r} at character {self.at + 1}")
        modes = {mode for mode, _ in selectors if mode}
        if len(modes) > 1 and max(modes) & _NOT_LAST:
            self.refuse("a list cannot mix :not(:last-...) with another :last-...; use two fields")
        # An element counts once, by the first that it matches, so the least demanding go first.
        return sorted(selectors, key=lambda selector: selector[0])

    def selector(self) -> "Selector":
        steps = []
        self.blanks()
        while True:
            self.last_mode = 0
            tests = self.compound(False)
            spaced = self.blanks()
            link = _LINKS.get(self.take(">+~"), _SUBJECT)
            if not link and spaced and self.peek() not in ("", ","):
                link = _DESCENDANT
            steps.append((link, tests))
            if not link:
                return self.last_mode, steps
            if self.last_mode:
                self.unsupported(":last-child and :last-of-type work only on the last compound")
            self.blanks()

    def compound(self, negated: bool) -> "list[Test]":
        start = self.at
        tests: list[Test] = []
        name = "" if self.take("*") else self.word()
        if name:
            tests.append((_IS_TAG, ascii_lower(name)))
        while True:
            mark = self.take("#.[:")
            if mark == "#":
                tests.append((_EQUAL, "id", self.name()))
            elif mark == ".":
                tests.append((_WORD, "class", self.name()))
            elif mark == "[":
                tests.append(self.attribute())
            elif mark == ":":
                tests += self.pseudo_class(negated)
            elif self.at > start:
                return tests
            else:
                self.unsupported(f"expected an element, #id or .class at character {start + 1}")

    def attribute(self) -> "Test":
        self.blanks()
        name = ascii_lower(self.name("@:."))
        self.blanks()
        if self.take("]"):
            return _PRESENT, name, ""
        kind = _OPERATORS[self.take("~|^$*") + "="]
        self.expect("=")
        self.blanks()
        quote = self.take("\"'")
        value = "" if quote else self.name("./:#%")
        while quote and not self.take(quote):
            if not self.peek():
                self.refuse("a quote is not closed")
            value += self.escape() if self.take("\\") else self.take(self.peek())
        self.blanks()
        flag = self.take("iIsS").lower()
        if flag == "i" or (not flag and name in _CASELESS.split()):
            kind |= _ANY_CASE
        self.expect("]")
        return kind, name, value

    def pseudo_class(self, negated: bool) -> "list[Test]":
        name = ascii_lower(self.word(":"))
        if name in _LAST_MODES:
            if self.last_mode:
                self.refuse("a compound can have only one :last-child or :last-of-type")
            self.last_mode = _LAST_MODES[name] | _NOT_LAST * negated
            return []
        kind = _NTH_CHILD if name.endswith("child") else _NTH_OF_TYPE
        if name in ("first-child", "first-of-type"):
            return [(kind, 0, 1)]
        if name in ("nth-child", "nth-of-type"):
            return [(kind,) + self.formula()]
        if name != "not" or negated:
            self.unsupported(f":{name} is not supported here")
        self.expect("(")
        self.blanks()
        mode = self.last_mode
        tests = self.compound(True)
        self.expect(")")
        if self.last_mode != mode:
            if tests:
                self.refuse("inside :not(), :last-child and :last-of-type must stand alone")
            return []
        # Not (a and b) is (not a) or (not b).
        return any_of([(test[0] | _NEGATED,) + test[1:] for test in tests]) or [(_NTH_CHILD, 0, 0)]

    def formula(self) -> "tuple[int, int]":
        self.expect("(")
        text = ""
        while self.peek() not in ("", ")"):
            text += self.take(self.peek()).strip().lower()
        self.expect(")")
        text = {"odd": "2n+1", "even": "2n"}.get(text, text)
        if not re.match(r"([-+]?[0-9]*n([-+][0-9]+)?|[-+]?[0-9]+)$", text[:40]):
            self.unsupported(f"{text!r} is not of the form an+b")
        a, b = text.split("n") if "n" in text else ("0", text)
        numbers = int(a + "1" if a in ("", "+", "-") else a), int(b or "0")
        if max(abs(numbers[0]), abs(numbers[1])) >= _NTH_BIAS:
            self.refuse(f"its numbers must be below {_NTH_BIAS}; use `index`")
        return numbers


def any_of(tests: "list[Test]") -> "list[Test]":
    return [(test[0] | _OR_NEXT,) + test[1:] for test in tests[:-1]] + tests[-1:]


def parse(source: str) -> "list[Selector]":
    return _Parser(source).selectors()


def control_named(name: str) -> "list[Selector]":
    tags = any_of([(_IS_TAG, tag) for tag in ("input", "select", "textarea", "button")])
    return [(0, [(_SUBJECT, tags + any_of([(_EQUAL, "name", name), (_EQUAL, "id", name)]))])]


class Program:
    """The selectors of all fields. An owner is the index of the flag that keeps them running."""

    def __init__(self, engine: "Engine", fields: int) -> None:
        self.engine = engine
        self.limits = engine.buffers.limits
        head = _META_OWNER + 1 + fields
        self.code = array("H", [head, 0] + [1] * (head - 2))
        self.interests: dict[tuple[int, int], int] = {}
        self.attributes: list[bytes] = []
        self.counts_types = False
        engine.targets = []
        engine.target_fields = []
        self.entries = {}
        m = engine.bytes
        entry = _UNKNOWN_TAG
        while entry < _ENTRIES_END:
            end = entry + _LETTERS + m[entry + _LENGTH]
            self.entries[bytes(m[entry + _LETTERS : end])] = entry
            entry = end
        self.want(_ALWAYS_OWNER, ["input"], ["type"])  # for nesting

    def encoded(self, name: str) -> bytes:
        data = name.encode()
        if not 0 < len(data) < self.limits.name:
            raise SpecError(f"the name {name!r} must be shorter than limits.name, and not empty")
        return data

    def entry(self, tag: "str | None") -> int:
        return self.entries.get(self.encoded(tag), _UNKNOWN_TAG) if tag else 0

    def want(
        self, owner: int, tags: "Iterable[str | None]", attributes: "Iterable[str]", always: int = 0
    ) -> None:
        """Have the tokenizer keep these attributes of these tags. None stands for every tag."""
        bits = _ALWAYS if always else 0
        for attribute in attributes:
            name = self.encoded(attribute)
            bits |= self.engine.bytes[_LETTER_BITS + (name[0] & 31)]
            if name not in self.attributes:
                self.attributes.append(name)
        for tag in tags:
            key = owner, self.entry(tag)
            self.interests[key] = self.interests.get(key, 0) | bits

    def target(self, callback: "Any", field: "Any" = None) -> int:
        self.engine.targets.append(callback)
        self.engine.target_fields.append(field)
        return len(self.engine.targets) - 1

    def add(
        self,
        selectors: "list[Selector]",
        owner: int,
        callback: "Any",
        field: "Any" = None,
        attributes: "Iterable[str]" = (),
    ) -> None:
        """Call back, with the last mode, for each element that matches; and keep its `attributes`."""
        target = self.target(callback, field)
        for last_mode, steps in selectors:
            if len(steps) > self.limits.depth:
                raise SpecError(
                    f"a selector has more steps than limits.depth = {self.limits.depth}"
                )
            start = len(self.code)
            self.emit([0, owner, target, last_mode])
            for link, tests in reversed(steps):
                self.step(owner, link, tests, () if link else attributes)
            self.code[start] = self.checked(len(self.code) - start)

    def step(self, owner: int, link: int, tests: "list[Test]", attributes: "Iterable[str]") -> None:
        start = len(self.code)
        memory = {_SUBJECT: 0, _DESCENDANT: 1}.get(link, (self.limits.depth >> 4) + 1)
        self.emit([0, link, _MEMORY + memory] + [0] * memory)
        tags: list[Any] = []
        names = list(attributes)
        needs_attribute = False
        for test in tests:
            kind = test[0] & _TEST_KIND_MASK
            if kind == _IS_TAG and not test[0] & _NEGATED:
                tags.append(test[1])
            elif kind >= _PRESENT:
                names.append(test[1])
                needs_attribute = needs_attribute or not test[0] & _NEGATED
            operands = self.operands(test)
            self.emit([len(operands) + 1] + operands)
        self.code[start] = self.checked(len(self.code) - start)

        counts_type = any(test[0] & _TEST_KIND_MASK == _NTH_OF_TYPE for test in tests)
        self.counts_types = self.counts_types or counts_type
        self.want(owner, tags or [None], names, counts_type or not needs_attribute)
        if link >= _ADJACENT:
            self.want(owner, [None], (), True)

    def operands(self, test: "Test") -> "list[int]":
        flags = test[0]
        kind = flags & _TEST_KIND_MASK
        if kind == _IS_TAG:
            name = self.encoded(test[1])
            if name in self.entries:
                return [flags, self.entries[name]]
            return [flags - kind + _IS_NAMED, len(name)] + list(name)
        if kind <= _NTH_OF_TYPE:
            return [flags, test[1] + _NTH_BIAS, test[2] + _NTH_BIAS]
        name = self.encoded(test[1])
        text = (ascii_lower(test[2]) if flags & _ANY_CASE else test[2]).encode()
        if text.split() != [text] if kind == _WORD else kind in _NEED_TEXT and not text:
            return [flags - kind + _NTH_CHILD, _NTH_BIAS, _NTH_BIAS]  # it can never match
        if len(text) > len(test[2]):
            from ._unusual import attribute_test

            operator = [key for key in _OPERATORS if _OPERATORS[key] == kind][0]
            ask = attribute_test(self.engine, operator, test[2], bool(flags & _ANY_CASE))
            return [flags - kind + _ASK, len(name)] + list(name) + [self.target(ask)]
        return [flags, len(name)] + list(name) + [len(text)] + list(text)

    def checked(self, number: int) -> int:
        if number > 0xFFFF:
            raise SpecError("a selector is too long")
        return number

    def emit(self, halfwords: "list[int]") -> None:
        self.code.extend(array("H", [self.checked(number) for number in halfwords]))

    def install(self) -> None:
        engine = self.engine
        self.emit([0])
        engine.interests_at = len(self.code)
        for (owner, tag), bits in self.interests.items():
            self.emit([owner, tag, bits])
        self.emit([0])
        if self.counts_types:
            from ._of_type import type_counter

            self.code[1] = 1
            engine.count_type = type_counter(engine, self.limits.depth)
        engine.selectors = array("H", self.code)  # with no room to spare
        engine.attribute_names = b"".join(bytes([len(n)]) + n for n in self.attributes) + b"\0"
