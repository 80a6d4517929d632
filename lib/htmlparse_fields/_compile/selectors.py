"""Compile selectors into the code that _engine/selectors.py runs."""

from array import array

from htmlparse_core import SpecError
from htmlparse_core._buffers import read_tables
from htmlparse_core._viper import const

if False:
    from collections.abc import Iterable
    from typing import Any, TypeAlias

    from htmlparse_core._limits import Limits

    Test: TypeAlias = "tuple[Any, ...]"  # kind and flags, then operands
    Step: TypeAlias = "tuple[int, list[Test]]"  # its link to the next, and its tests
    Selector: TypeAlias = "tuple[int, list[Step]]"  # its last mode, and its steps

# Shared constants, written by `make generate` from tools/tables/.
_UNKNOWN_MASK = const(15)  # an unknown name's entry goes by its length plus its last byte
_ALWAYS = const(1)  # the bit of interest in a tag itself; the others are for its attributes
_TEST_KIND_MASK = const(15)
_NTH_BIAS = const(0x8000)  # added to a and b of an+b
_ANY_TAG = const(0)
_NO_TAG = const(1)  # stands for WANTS among the selectors' interests
_LONGEST_KNOWN_NAME = const(16)  # a name of this length is kept whatever limits.name is
_META_OWNER = const(3)  # the selectors' flag for <meta>; the one before it is always set
_LENGTH = const(2)
_LETTERS = const(3)
_MEMORY = const(3)
_SUBJECT = const(0)
_DESCENDANT = const(1)
_ADJACENT = const(3)
_IS_TAG = const(0)
_IS_NAMED = const(1)
_NTH_CHILD = const(2)
_NTH_OF_TYPE = const(3)
_ASK = const(4)  # a comparison that needs the page's charset
_PRESENT = const(5)
_PREFIX = const(7)
_SUFFIX = const(9)
_SUBSTRING = const(10)
_WORD = const(11)
_NEGATED = const(16)
_OR_NEXT = const(32)
_ANY_CASE = const(64)
_WANT_SELECTORS = const(1024)  # they run on the elements that have a wanted attribute
_WANT_BARE = const(2048)  # the selectors also run on elements with no wanted attribute
_LETTER_BITS = const(1709)
_UNKNOWN_TAG = const(3147)
_KNOWN_TAGS = const(3195)
_ENTRIES_END = const(4096)

_ALWAYS_OWNER = const(_META_OWNER - 1)


def _any_of(tests: "list[Test]") -> "list[Test]":
    return [(test[0] | _OR_NEXT,) + test[1:] for test in tests[:-1]] + tests[-1:]


def element(tags: str, *tests: "Test") -> "list[Selector]":
    """A selector for any of the tags that passes any of the tests, with no need of the parser."""
    names: list[Test] = [(_IS_TAG, tag) for tag in tags.split()]
    return [(0, [(_SUBJECT, _any_of(names) + _any_of(list(tests)))])]


class Selectors:
    """The selectors of all fields. An owner is the index of the flag that keeps them running."""

    def __init__(self, limits: "Limits", fields: int) -> None:
        self.limits = limits
        self.letter_bits = read_tables(_LETTER_BITS, bytearray(32))
        self.tags = bytes(read_tables(_UNKNOWN_TAG, bytearray(_ENTRIES_END - _UNKNOWN_TAG)))
        head = _META_OWNER + 1 + fields
        self.code = array("H", [head, 0] + [1] * (head - 2))
        self.interests: dict[int, int] = {}  # by owner and tag
        self.attributes: list[bytes] = []
        self.counts_types = False
        self.targets = 0
        self.text_tests: list[list[Any]] = []  # for attribute_test() in _locators/non_ascii.py
        self.want(_ALWAYS_OWNER, ["input"], ["type"])  # for nesting
        self.want(_META_OWNER, ["meta"], ["charset", "http-equiv", "content"])

    def encoded(self, name: str) -> bytes:
        data = name.encode()
        # The names that the library itself asks for are always kept whole.
        if not 0 < len(data) < max(self.limits.name, _LONGEST_KNOWN_NAME):
            raise SpecError(f"the name {name!r} must be shorter than limits.name, and not empty")
        return data

    def entry(self, tag: str) -> int:
        """Where the tables describe this tag."""
        name = self.encoded(tag)
        # In the table, only a name's length is followed by a letter.
        at = self.tags.find(bytes((len(name),)) + name) if name[:1].isalpha() else -1
        if at < 0:
            return _UNKNOWN_TAG + _LETTERS * (len(name) + name[-1] & _UNKNOWN_MASK)
        return _UNKNOWN_TAG + at - _LENGTH

    def need(self, owner: int, bits: int, tag: int = _NO_TAG) -> None:
        """Set bits of WANTS, or of a tag's interest, for as long as the owner is unsettled."""
        key = owner << 16 | tag
        self.interests[key] = self.interests.get(key, 0) | bits

    def want(
        self, owner: int, tags: "Iterable[str | None]", attributes: "Iterable[str]", always: int = 0
    ) -> None:
        """Have the tokenizer keep these attributes of these tags. None stands for every tag."""
        bits = _ALWAYS if always else 0
        for attribute in attributes:
            name = self.encoded(attribute)
            bits |= self.letter_bits[name[0] & 31]
            if name not in self.attributes:
                self.attributes.append(name)
        for tag in tags:
            self.need(owner, bits, self.entry(tag) if tag else _ANY_TAG)

    def target(self) -> int:
        """A place in the engine's `targets`, for a hook and then its field."""
        self.targets += 2
        return self.targets - 2

    def add(self, selectors: "list[Selector]", owner: int, attributes: "Iterable[str]" = ()) -> int:
        """The target that is called for each element that matches. Its `attributes` are kept."""
        target = self.target()
        for last_mode, steps in selectors:
            self.need(owner, _WANT_SELECTORS)
            if len(steps) > self.limits.depth:
                raise SpecError(
                    f"a selector has more steps than limits.depth = {self.limits.depth}"
                )
            start = len(self.code)
            self.emit([0, owner, target, last_mode])
            for link, tests in reversed(steps):
                self.step(owner, link, tests, () if link else attributes)
            self.code[start] = self.checked(len(self.code) - start)
        return target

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
        if counts_type or not needs_attribute or link >= _ADJACENT:
            self.need(owner, _WANT_BARE)

    def operands(self, test: "Test") -> "list[int]":
        flags = test[0]
        kind = flags & _TEST_KIND_MASK
        if kind == _IS_TAG:
            name = self.encoded(test[1])
            if (entry := self.entry(test[1])) >= _KNOWN_TAGS:
                return [flags, entry]
            return [flags - kind + _IS_NAMED, len(name)] + list(name)
        if kind <= _NTH_OF_TYPE:
            return [flags, test[1] + _NTH_BIAS, test[2] + _NTH_BIAS]
        name = self.encoded(test[1])
        text = test[2].encode().lower() if flags & _ANY_CASE else test[2].encode()
        if (
            text.split() != [text]
            if kind == _WORD
            else kind in (_PREFIX, _SUFFIX, _SUBSTRING) and not text
        ):
            return [flags - kind + _NTH_CHILD, _NTH_BIAS, _NTH_BIAS]  # it can never match
        if len(text) > len(test[2]):
            self.text_tests.append([self.target(), kind, test[2], bool(flags & _ANY_CASE)])
            return [flags - kind + _ASK, len(name)] + list(name) + [self.text_tests[-1][0]]
        return [flags, len(name)] + list(name) + [len(text)] + list(text)

    def checked(self, number: int) -> int:
        if number > 0xFFFF:
            raise SpecError("a selector is too long")
        return number

    def emit(self, halfwords: "list[int]") -> None:
        self.code.extend(array("H", [self.checked(number) for number in halfwords]))

    def finish(self) -> int:
        """Add the interests, and say where they start."""
        self.code[1] = self.counts_types
        self.emit([0])
        interests_at = len(self.code)
        for key in sorted(self.interests):
            self.emit([key >> 16, key & 0xFFFF, self.interests[key]])
        self.emit([0])
        return interests_at

    def attribute_names(self) -> bytes:
        return b"".join(bytes((len(name),)) + name for name in self.attributes) + b"\0"
