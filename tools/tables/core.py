"""Pack the tokenizer's and nesting's rules into tables.bin, and number the names they share.

The file starts with the image of the arena's tables, which Buffers reads in as it is. The
rare character references follow, and stay in flash. Last is XML's copy of the image's first part.
"""

import struct
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

from tables import charsets, elements, layout, references, tokens, xml

_Item = TypeVar("_Item", bound=Hashable)


def _number(items: Iterable[_Item], first: int = 0) -> dict[_Item, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items), first)}


def _constant_name(words: str) -> str:
    return words.upper().replace(" ", "_").replace("#", "").replace("-", "_")


def _hash(name: str) -> int:
    """The tokenizer's FNV hash, of which it keeps the low bits."""
    value = 0
    for byte in name.encode():
        value = (value ^ byte) * 16777619
    return value


def _bucket(name: str) -> int:
    return _hash(name) & layout.OTHER["BUCKET_MASK"][0]


def _move(states: dict[str, tokens.State], name: str, kind: str) -> str | tokens.Step | tokens.Look:
    move = states[name].on.get(kind, states[name].otherwise)
    if isinstance(move, tokens.Reconsume):
        return _move(states, move.state, kind)
    if isinstance(move, tokens.Step) and not move.actions:
        move = move.then
    # NUL is also the sentinel after the chunk, so it must leave the kernel's inner loop.
    return tokens.Step(move) if kind == "nul" and isinstance(move, str) else move


def _rule(mode: elements.Mode, token: str) -> tuple[elements.Op, ...]:
    return tuple(mode.get(token) or mode["</" if token.startswith("</") else "<"])


def _rules_for(token: str) -> tuple[tuple[elements.Op, ...], ...]:
    """A column of the rule table: what each mode does with this token."""
    return tuple(_rule(mode, token) for mode in elements.MODES.values())


class Tables:
    def __init__(self) -> None:
        self.constants: dict[str, tuple[int, str]] = dict(layout.OTHER)
        self.image = bytearray()
        self.for_xml: dict[int, bytes] = {}  # what differs, by its place in the image
        self._name_layout()
        self._pack_tokenizer()
        self._pack_elements()
        self._pack_rules()
        self._add("LEGACY_REFERENCES", references.legacy())
        self._add("FAMILIAR_REFERENCES", references.familiar())
        self._add("WINDOWS_1252", references.windows_1252(), width=2)
        self._define("NAME", len(self.image), "the tag's length, then its name")
        self._define("TABLES_SIZE", len(self.image))
        self.file = bytes(self.image) + references.rare(len(self.image))
        self._define("XML_TABLES", len(self.file), "where tables.bin has them")
        xml_image = self.image[: self._value("SYNTAX_SIZE")]
        for at, data in self.for_xml.items():
            xml_image[at : at + len(data)] = data
        self.file += xml_image
        self._define("CHARSETS_AT", len(self.file), "where tables.bin has them")
        self.file += charsets.packed(len(self.file))

    def _value(self, name: str) -> int:
        return self.constants[name][0]

    def _define(self, name: str, value: int, comment: str = "") -> None:
        if name in self.constants:
            raise ValueError(f"{name} is defined twice")
        self.constants[name] = value, comment

    def _count(self, names: Mapping[str, str], first: int = 0, bits: bool = False) -> None:
        for name, number in _number(names, first).items():
            self._define(name, 1 << number if bits else number, names[name])

    def _add(self, name: str, data: bytes, width: int = 1, first_index: int = 0) -> None:
        """Append a table. `name` becomes the index of its item 0, in units of `width` bytes."""
        self.image += bytes(-len(self.image) % width)
        base = 4 * self._value("BYTES_AT") if width == 4 else 0  # words are reached through `w`
        self._define(name, (base + len(self.image)) // width - first_index)
        self.image += data

    def _or_in_xml(self, data: bytes) -> None:
        """Give XML's form of the table that was just added."""
        self.for_xml[len(self.image) - len(data)] = data

    def _name_layout(self) -> None:
        registers = {**layout.FIXED_REGISTERS, **layout.REGISTERS}
        self._count(registers)
        self._define("BYTES_AT", len(registers), "the word at which m[0] lies")
        self._count(layout.FRAME)
        self._count(layout.ENTRY)
        self._count(layout.CELL_RECORD)
        for names in (layout.TOKENS, layout.SOURCES, layout.SELECTOR, layout.STEP, layout.LINKS):
            self._count(names)
        self._count(layout.PHASES)
        self._count(layout.PLACES)
        self._count(layout.TEST)
        self._count(layout.TEST_KINDS)
        self._count(layout.TEST_FLAGS, first=4, bits=True)
        self._count(layout.LAST_MODES, bits=True)
        self._count(layout.DECODING, bits=True)
        self._count(tokens.SPANS)
        self._count(tokens.ACTIONS, bits=True)
        self._count(layout.WANTS, bits=True)
        self._count(layout.OUTCOMES)
        self._count(layout.LITERAL_EVENTS)
        self._count(layout.READER_REQUESTS, first=2)
        self._count(layout.LEXER_REGISTERS)
        for name, (value, comment) in layout.LEXER_NUMBERS.items():
            self._define(name, value, comment)
        self._count(layout.JSON_REGISTERS)
        self._count(layout.JSON_EVENTS, first=1)
        self._define("JSON_TEXT", layout.JSON_TEXT, "the room for a key, or a part of a value")
        self._define("JSON_STACK", layout.JSON_TEXT + 8, "after that, and one more character")
        self._count(elements.OPERATIONS)
        self._count({name: flag[1] for name, flag in elements.FLAGS.items()}, bits=True)

    def _pack_tokenizer(self) -> None:
        classes = _number(tokens.CLASSES)
        self._define("LETTER", classes["letter"])
        self._define("CR_CLASS", classes["cr"], "this class and the one below it are white space")
        self.image += bytes(classes[tokens.class_of(byte)] for byte in range(256))
        self._or_in_xml(bytes(classes[xml.class_of(byte)] for byte in range(256)))

        # A state's number is that of its 16-byte row in the arena, so the kernel adds no offset.
        first_state = len(self.image) // len(classes)
        self.states = states = _number(tokens.STATES, first_state)
        for name in ("page start", "script start", "attribute name"):
            self._define(_constant_name(name + " state"), states[name])
        self._define("SKIPPED", states["skipped attribute name"] - states["attribute name"])

        first_step = first_state + len(states)
        html_rows, xml_rows = list(states), list(states)
        xml_states = {**tokens.STATES, **xml.STATES}
        lenders = iter(xml.UNUSED_STATES)
        for name in xml.STATES:
            if name not in states:
                states[name] = states[next(lenders)]
                xml_rows[states[name] - first_state] = name

        html_moves = [_move(tokens.STATES, name, kind) for name in html_rows for kind in classes]
        xml_moves = [_move(xml_states, name, kind) for name in xml_rows for kind in classes]
        acting = [move for move in html_moves + xml_moves if not isinstance(move, str)]
        acting.sort(key=lambda move: isinstance(move, tokens.Look))
        steps = _number(acting, first_step)
        self._define(
            "FIRST_STEP", first_step, "a smaller entry is just the next state, or 0 to stay"
        )

        def packed(moves: list[str | tokens.Step | tokens.Look]) -> bytes:
            entries = (states[move] if isinstance(move, str) else steps[move] for move in moves)
            rows = (row for row in range(first_state, first_step) for _ in classes)
            return bytes(0 if e == row else e for e, row in zip(entries, rows, strict=True))

        self.image += packed(html_moves)
        self._or_in_xml(packed(xml_moves))

        table, xml_table = tokens.STATES.values(), [xml_states[name] for name in xml_rows]
        self._add("SPANS", bytes(self._value(state.span) for state in table), 1, first_state)
        self._or_in_xml(bytes(self._value(state.span) for state in xml_table))
        self._add("HELD", bytes(state.held for state in table), 1, first_state)
        self._or_in_xml(bytes(state.held for state in xml_table))

        texts = list(tokens.SPANS)[: self._value("START_NAME")]
        wants = (sum(map(self._value, layout.LISTENERS.get(span, ()))) for span in texts)
        self._add("LISTENERS", bytes(wants))

        self._define("OPEN_NAME", 0)
        keywords = b"\0"
        for name, keyword in tokens.KEYWORDS.items():
            self._define(name, len(keywords))
            keywords += bytes([len(keyword)]) + keyword
        self._add("KEYWORDS", keywords)

        plain = [step for step in steps if isinstance(step, tokens.Step)]
        looks = [step for step in steps if isinstance(step, tokens.Look)]
        actions = [sum(map(self._value, step.actions)) for step in plain]
        self._add("ACTIONS", bytes(actions + [self._value("LOOK")] * len(looks)), 1, first_step)
        following = [step.then for step in plain] + [look.found for look in looks]
        self._add("FOLLOWING", bytes(states[name] for name in following), 1, first_step)
        first_look = first_step + len(plain)
        self._add("OTHERWISE", bytes(states[look.otherwise] for look in looks), 1, first_look)
        self._add("SOUGHT", bytes(self._value(look.keyword) for look in looks), 1, first_look)

        letters = layout.ATTRIBUTE_LETTERS
        bits = {ord(c) & 31: 2 << bit for bit, group in enumerate(letters) for c in group}
        self._add("LETTER_BITS", bytes(bits.get(low, 128) for low in range(32)))

    def _foreign_kind(self, name: str) -> str:
        kinds = elements.FOREIGN_KINDS.items()
        return next((kind for kind, names in kinds if name in names), elements.FOREIGN)

    def _pack_elements(self) -> None:
        """Elements that no rule tells apart form a group, and the tables are indexed by group."""
        ops = [op for mode in elements.MODES.values() for rule in mode.values() for op in rule]
        used = [a for op in ops for a in op.arguments if isinstance(a, frozenset)]
        named = list(elements.NAMED_SETS.values())
        self.sets = sorted(set(used + named), key=sorted)
        self.modes = _number(elements.MODES)
        for mode in (
            "before head",
            "in body",
            "in table",
            "in row",
            "in cell",
            "in foreign content",
        ):
            self._define(_constant_name(mode), self.modes[mode])
        self._define("TEXT_MODE", self.modes["text"], "in an element that only its end tag ends")

        def traits(name: str) -> Hashable:
            return (
                self._kind(name),
                self._foreign_kind(name),
                tuple(name in members for members in self.sets),
                _rules_for("<" + name),
                _rules_for("</" + name),
            )

        everything = sorted(elements.EVERYTHING)
        groups = _number(map(traits, everything))
        if len(groups) > self._value("GROUP_MASK") + 1:
            raise ValueError(f"{len(groups)} groups are too many")
        self.group = {name: groups[traits(name)] for name in everything}
        self.examples = list({self.group[name]: name for name in everything}.items())
        self.examples.sort()

        def kind(name: str) -> int:
            return self._kind(name) | self.group[name] << self._value("GROUP_SHIFT")

        for name in (elements.DOCUMENT, elements.GHOST):
            self._define(_constant_name(name + " kind"), kind(name))
        kinds = [kind(name) for _, name in self.examples]
        self._add("KINDS", struct.pack(f"<{len(kinds)}I", *kinds), width=4)
        xml_kind = sum(map(self._value, xml.FLAGS))
        xml_kind |= self.modes[xml.MODE_INSIDE] << self._value("MODE_SHIFT")
        xml_kind |= self.group[elements.UNKNOWN] << self._value("GROUP_SHIFT")
        self._or_in_xml(struct.pack("<I", xml_kind) * len(kinds))
        foreign = (self.group[self._foreign_kind(name)] for _, name in self.examples)
        self._add("FOREIGN_GROUPS", bytes(foreign))

        # A token of each column of the rule table. The rules are filled in once names have places.
        tags = [opener + name for opener in ("<", "</") for _, name in self.examples]
        self.columns: dict[tuple[tuple[elements.Op, ...], ...], str] = {}
        for token in ["space", "text", "end of page", *tags]:
            self.columns.setdefault(_rules_for(token), token)
        self._add("RULES", bytes(len(self.modes) * len(self.columns)))
        self._define("SYNTAX_SIZE", len(self.image), "the tables up to here differ for XML")
        self._pack_names()

    def _kind(self, name: str) -> int:
        flags = sum(self._value(f) for f, (members, _) in elements.FLAGS.items() if name in members)
        mode = self.modes[elements.MODE_INSIDE.get(name, "before html")]
        return flags | mode << self._value("MODE_SHIFT")

    def _pack_names(self) -> None:
        """Entries lie bucket by bucket, short names first, as those are the common ones."""
        # Most names in XML are unknown. With several entries, few share a wanted one's interest.
        unknown = bytes([self.group[elements.UNKNOWN], 0, 0])
        self._add("UNKNOWN_TAG", unknown * (self._value("UNKNOWN_MASK") + 1))
        self._define("KNOWN_TAGS", len(self.image))
        shared = len("label") + ord("l") & self._value("UNKNOWN_MASK")
        entry = self._value("UNKNOWN_TAG") + len(unknown) * shared
        self._define("LABEL_ENTRY", entry, "which some other unknown names share")
        hashed = self._value("HASHED_KEY")
        self._define("LABEL_KEY", _hash("label") % hashed | hashed)
        self.entries = {}
        starts = []
        for bucket in range(self._value("BUCKET_MASK") + 1):
            starts.append(len(self.image))
            for name in sorted(elements.NAMED, key=lambda name: (len(name), name)):
                if _bucket(name) == bucket:
                    self.entries[name] = len(self.image)
                    self._define(_constant_name(name + " tag"), len(self.image))
                    self.image += bytes([self.group[name], 0, len(name)]) + name.encode()
        self._define("ENTRIES_END", len(self.image))
        starts.append(len(self.image))
        self._add("BUCKETS", struct.pack(f"<{len(starts)}H", *starts), width=2)
        formatting = [self.entries[name] for name in sorted(elements.FORMATTING)]
        self._add("FORMATTING_TAGS", struct.pack(f"<{len(formatting)}I", *formatting), 4, 1)

    def _pack_rules(self) -> None:
        width = (len(self.examples) + 7) // 8
        bitmaps = b"\0"  # so that 0 can stand for SAME_NAME
        self.set_at: dict[frozenset[str] | None, int] = {None: 0}
        for members in self.sets:
            bitmap = sum({1 << self.group[name] for name in members}).to_bytes(width, "little")
            if bitmap not in bitmaps[1:]:
                bitmaps += bitmap
            self.set_at[members] = bitmaps.index(bitmap, 1)
        self._add("SETS", bitmaps)
        for name, members in elements.NAMED_SETS.items():
            self._define(name, self.set_at[members])

        starts = [_rules_for("<" + name) for _, name in self.examples]
        ends = [_rules_for("</" + name) for _, name in self.examples]
        columns = _number(self.columns)
        self._add("START_COLUMNS", bytes(columns[column] for column in starts))
        self._add("END_COLUMNS", bytes(columns[column] for column in ends))
        self._define("COLUMN_COUNT", len(columns))

        html_rules = [column[mode] for mode in self.modes.values() for column in columns]
        xml_rules = [
            _rule(xml.MODES.get(name, mode), token)
            for name, mode in elements.MODES.items()
            for token in self.columns.values()
        ]

        # Operations take three bytes, and a rule that is the tail of a longer one shares it.
        program: list[tuple[int, ...]] = []
        rule_at = {}
        for rule in sorted(_number(html_rules + xml_rules), key=len, reverse=True):
            code = [self._encode(op, last=at == len(rule)) for at, op in enumerate(rule, 1)]
            places = (at for at in range(len(program)) if program[at : at + len(code)] == code)
            rule_at[rule] = next(places, len(program))
            if rule_at[rule] == len(program):
                program += code
        self._add("PROGRAM", bytes(byte for op in program for byte in op))
        at = self._value("RULES")
        self.image[at : at + len(html_rules)] = (rule_at[rule] for rule in html_rules)
        self.for_xml[at] = bytes(rule_at[rule] for rule in xml_rules)

    def _encode(self, op: elements.Op, last: bool) -> tuple[int, ...]:
        first, second = (*op.arguments, None, None)[:2]
        arguments: tuple[int, int]
        if not isinstance(first, str) and not isinstance(second, str):
            arguments = self.set_at[first], self.set_at[second]
        elif op.name == "IMPLY":
            arguments = divmod(self.entries[str(first)], 256)
        else:
            numbers = {"SWITCH": self.modes, "TOKENIZE_AS": self.states}
            recoveries = _number(elements.RECOVERIES + xml.RECOVERIES)
            arguments = numbers.get(op.name, recoveries)[str(first)], 0
        return (self._value(op.name) | self._value("LAST_OPERATION") * last, *arguments)
