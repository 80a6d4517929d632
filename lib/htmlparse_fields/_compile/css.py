"""Parse CSS selectors, for selectors.py."""

import re

from htmlparse_core import SpecError
from htmlparse_core._viper import const

if False:
    from typing import NoReturn

    from .selectors import Selector, Test

# Shared constants, written by `make generate` from tools/tables/.
_NTH_BIAS = const(0x8000)  # added to a and b of an+b
_SUBJECT = const(0)
_DESCENDANT = const(1)
_CHILD = const(2)
_ADJACENT = const(3)
_SIBLING = const(4)
_IS_TAG = const(0)
_NTH_CHILD = const(2)
_NTH_OF_TYPE = const(3)
_PRESENT = const(5)
_EQUAL = const(6)
_WORD = const(11)
_NEGATED = const(16)
_OR_NEXT = const(32)
_ANY_CASE = const(64)
_LAST_OF_TYPE = const(1)
_LAST_CHILD = const(2)
_NOT_LAST = const(4)

_LINKS = {">": _CHILD, "+": _ADJACENT, "~": _SIBLING}
_OPERATORS = "=^|$*~"  # their first characters, in the order of the kinds from _EQUAL on
_LAST_MODES = {"last-child": _LAST_CHILD, "last-of-type": _LAST_OF_TYPE}
_BLANKS = " \t\n\r\f"
# HTML compares the values of these attributes in any case.
_CASELESS = (
    "accept accept-charset align alink axis bgcolor charset checked clear codetype color compact"
    " declare defer dir direction disabled enctype face frame hreflang http-equiv lang language"
    " link media method multiple nohref noresize noshade nowrap readonly rel rev rules scope"
    " scrolling selected shape target text type valign valuetype vlink"
)


def _lower(text: str) -> str:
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
            tests.append((_IS_TAG, _lower(name)))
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
        name = _lower(self.name("@:."))
        self.blanks()
        if self.take("]"):
            return _PRESENT, name, ""
        kind = _EQUAL + _OPERATORS.index(self.take("^|$*~") or "=")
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
        name = _lower(self.take(":") + self.word())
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
        return [
            (test[0] | _NEGATED | _OR_NEXT * (test is not tests[-1]),) + test[1:] for test in tests
        ] or [(_NTH_CHILD, 0, 0)]

    def formula(self) -> "tuple[int, int]":
        self.expect("(")
        text = ""
        while self.peek() not in ("", ")"):
            text += self.take(self.peek()).lower()
        self.expect(")")
        text = " ".join(text.split())
        for sign in "+-":
            text = text.replace(" " + sign, sign).replace("n" + sign + " ", "n" + sign)
        text = {"odd": "2n+1", "even": "2n"}.get(text, text)
        if len(text) > 40 or not re.match(r"([-+]?[0-9]*n([-+][0-9]+)?|[-+]?[0-9]+)$", text):
            self.unsupported(f"{text!r} is not of the form an+b")
        a, b = text.split("n") if "n" in text else ("0", text)
        numbers = int(a + "1" if a in ("", "+", "-") else a), int(b or "0")
        if max(abs(numbers[0]), abs(numbers[1])) >= _NTH_BIAS:
            self.refuse(f"its numbers must be below {_NTH_BIAS}; use `index`")
        return numbers


def parse(source: str) -> "list[Selector]":
    return _Parser(source).selectors()
