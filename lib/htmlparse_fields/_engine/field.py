"""What all locators share: which match counts, and how it becomes the field's value.

A locator calls claim() where it finds something, in page order, and fill() once it has read it.
What it reads is *raw*: bytes as _values/shape.py has them, a bool, a Failure, or a list of these.
"""

from builtins import bytes, dict, len, list, type

from htmlparse_core._attributes import attribute
from htmlparse_core._viper import const

from .. import Failure
from .. import _late as late
from .._values.shape import convert
from .._values.text import past_ascii
from .capture import end_clip, start_clip, text_source, value_of
from .tasks import run

if False:
    from collections.abc import Callable
    from typing import Any

    from .engine import Engine
    from .tasks import Task

# Shared constants, written by `make generate` from tools/tables/.
_FRAME_SIZE = const(4)
_NEXT_CHILD = const(1)  # added to a frame that a task waits on
_META_OWNER = const(3)  # the selectors' flag for <meta>; the one before it is always set
_VALUE_OVERHEAD = const(8)  # what a value counts against limits.results besides its bytes
_AREA = const(3)  # where the tag's attributes, a comment or decoded text go
_STACK = const(5)  # the document's frame
_OUT = const(19)  # the end of what the area holds
_WANTS = const(23)  # what the listener asks for
_TOP = const(25)  # the current element's frame
_OPENED = const(26)  # the entry of the element just opened
_NAME_KEY = const(1)
_FOLDED_TEXT = const(0)
_WANT_CONTENTS = const(32)  # the elements inside a value, with their attributes
_UNSETTLED = const(0)
_FOUND = const(1)
_FAILED = const(2)
_KNOWN_TAGS = const(3195)
_S_TAG = const(3317)
_SUP_TAG = const(3347)
_SMALL_TAG = const(3474)
_SUB_TAG = const(3629)
_HEAD_TAG = const(3635)
_INPUT_TAG = const(3659)
_SELECT_TAG = const(3732)
_TEXTAREA_TAG = const(3762)
_A_TAG = const(3892)


class Match:
    raw: "Any" = None
    due = 1  # how many reports it still waits for
    sure = True  # none of them can show it to be no match
    folded = False
    shaped = False  # `raw` is the value itself, built by the locator
    error: "Failure | None" = None  # the first failure, of the whole or of an item
    size = 0  # as counted against limits.results
    secret = False  # it is a password, which no message may show
    clip: "Any" = None  # of the text being read; _engine/contents.py may replace it meanwhile
    start: int  # where a text that is being split began in its lane
    label: "Any" = None  # see _locators/label_siblings.py


class Field:
    # What few fields have stays in the class, so that a plain field takes little heap.
    default: "Any" = None
    optional = False
    gates = 0  # `within`, `section`, `after` and a record each keep it shut until they open
    marks: "tuple[Any, ...]" = ()  # those of its gates that are no record
    floor = 0  # the frame that its matches must be inside
    resets: "tuple[Callable[[], None], ...]" = ()
    reads_source = False  # and not elements, so it can find its value in a bare script
    awaits_charset = True  # unless its record ends before a <meta> could come
    attr: "bytes | None" = None
    hides_passwords = False
    watches = 0  # what it looks out for inside a value: CONTROLS and ASIDES
    above: "Match | None" = None  # a cell that spans rows, while it is read for the later ones
    unsure: "Any" = ()  # with an `index` other than 0: the matches that may yet prove none
    in_scripts = False  # it is a `js` field
    choices: "Any" = ()  # those of an `any`

    def __init__(self, engine: "Engine", name: str, owner: int, parent: "Any") -> None:
        self.engine = engine
        self.name = name
        self.owner = owner  # the index of its flag among the selectors
        self.parent = parent  # the field whose record, or `any`, this one is part of
        self.sought = ""  # for messages
        self.index: int | None = 0  # None for all
        self.shape: Any = None
        self.pieces: Any = None  # for `split`, `part` and `stride`
        self.records: Any = None

    def reset(self) -> None:
        self.shut = self.gates
        self.outcome = _UNSETTLED
        self.count = self.size = 0
        self.queue: list[Match] = []
        self.value: Any = [] if self.index is None else None
        self.error: Failure | None = None
        if self.unsure:
            self.unsure = ()
        for reset in self.resets:
            reset()

    def enter(self, frame: int) -> None:
        """This field's record has opened."""
        self.shut -= 1
        self.floor = frame

    def finish(self) -> None:
        """The page, or this field's record, has ended."""
        read = self.queue and [match for match in self.queue if match.raw is not None]
        if self.index is not None and self.index < 0:
            if len(read) >= -self.index:
                self.queue.remove(read[self.index])
                _take(self, read[self.index])
        else:
            for match in read:
                match.due = 0
            flush(self)
        if self.outcome:
            return
        if self.count and self.index is None:
            self.settle(_FOUND)
        else:
            self.fail(late.sentences.not_found(self))

    def fail(self, failure: Failure) -> None:
        if not self.outcome:
            self.error = failure
            self.value = fresh(self.default)
            self.settle(_FAILED)

    def settle(self, outcome: int) -> None:
        self.outcome = outcome
        self.shut += 1
        while self.queue:
            drop(self, self.queue[-1])
        if self.error and self.optional and self.error.kind != "not_found":
            self.error = Failure(self.error.kind, self.error.sentence)  # it has its default
        (self.parent or self.engine).part_settled(self)

    def part_settled(self, part: "Field") -> None:
        pass


def claim(field: Field, sure: bool = True) -> "Match | None":
    """A place in the order of matches, or None if this match cannot be the one wanted."""
    if field.shut:
        return None
    index = field.index
    if index is not None and index >= 0:
        if field.queue:
            if field.count + _count_sure(field) > index:
                return None
        elif sure and field.count < index:
            field.count += 1
            return None
    match = Match()
    if not sure:
        match.sure = False
        if index:
            field.unsure = [it for it in field.unsure if it.due and not it.sure] + [match]
    field.queue.append(match)
    return match


def start_value(field: Field, match: Match, source: int, trim: "Any" = None) -> "Any":
    """Gives `match.clip`, for end_clip(). `trim` is for the start of a text that is split."""
    if source == _FOLDED_TEXT:
        match.folded = True
        if field.watches:
            field.engine.words[_WANTS] |= _WANT_CONTENTS
    if field.attr:
        late.contents.await_attribute(field, match)
    elif field.pieces:
        match.clip = field.pieces.clip(field, match, source, trim)
    else:
        match.clip = start_clip(field.engine, source)
    return match.clip


def in_value(engine: "Engine") -> None:
    """An element has opened inside a value. Few are more than their text."""
    w = engine.words
    tag = w[_OPENED]
    if tag in (_INPUT_TAG, _SELECT_TAG, _TEXTAREA_TAG, _SUP_TAG) or attribute(engine, b"hidden"):
        return late.contents.opened(engine)
    for name in (b"style", b"class") if w[_OUT] != w[_AREA] else ():
        if type(look := value_of(engine, name)) is bytes:
            if b"none" in look.lower() or b"hid" in look.lower():
                return late.contents.opened(engine)
    if engine.is_xml or tag in (_A_TAG, _SMALL_TAG, _SUB_TAG):
        lane = engine.lanes[_FOLDED_TEXT]
        if lane and lane.cut(lane.used - 1, lane.used).isdigit():
            late.contents.opened(engine)
    elif tag == _S_TAG or tag < _KNOWN_TAGS:
        late.contents.opened(engine)


def read_text(field: Field, match: Match) -> "Task":
    """Read the element that has just opened."""
    start_value(field, match, text_source(field.engine))
    yield field.engine.words[_TOP]
    fill(field, match, end_clip(field.engine, match.clip))


def fill(field: Field, match: Match, raw: "Any") -> None:
    """Report what a match holds, or None if it was no match after all."""
    queue = field.queue
    if raw is None or not (queue and queue[-1] is match or match in queue):
        drop(field, match)
    else:
        match.raw = raw = field.engine.doubt or raw
        match.due -= 1
        if not match.size:
            spend(field.engine, match, raw)
        if field.engine.selectors[_META_OWNER] and type(raw) is bytes:
            if past_ascii(raw, 0, len(raw)):
                run(field.engine, _await_charset(field, match))
    flush(field)


def fill_whole(field: Field, match: Match, raw: "Any") -> None:
    """Report a value that did not come through a clip, and so has yet to be split."""
    fill(field, match, field.pieces.split(field, match, raw) if field.pieces else raw)


def flush(field: Field) -> None:
    """Take the matches at the head of the queue that nothing more can change."""
    queue, index = field.queue, field.index
    if index is not None and index < 0:
        while len(queue) > -index and _count_sure(field) - _is_sure(queue[0]) >= -index:
            drop(field, queue[0])
        return
    while queue and not queue[0].due:
        field.count += 1
        if index is None or field.count > index:
            _take(field, queue.pop(0))
        else:
            drop(field, queue[0])


def spend(engine: "Engine", match: Match, raw: "Any") -> None:
    """Count a value against limits.results."""
    size = _VALUE_OVERHEAD + len(raw) if type(raw) is bytes else _VALUE_OVERHEAD
    match.size += size
    engine.room -= size
    if engine.room < 0:
        cure = "" if engine.on_row else "take rows one at a time with on_row, or "
        engine.past_limit("results", "the values go", cure)


def drop(field: Field, match: Match) -> None:
    if field.queue and field.queue[-1] is match:
        field.queue.pop()
    elif match in field.queue:
        field.queue.remove(match)
    if not match.sure:
        match.sure = True  # of being no match
    field.engine.room += match.size
    match.size = 0


def shaped(field: Field, match: Match, raw: "Any") -> "Any":
    """The value. Where it or an item fails, the default; the match notes the first failure."""
    if type(raw) is list:
        at = 0
        while at < len(raw):  # a `for` would make this frame too large for the stack
            raw[at] = shaped(field, match, raw[at])
            at += 1
        return raw
    if type(raw) is not Failure:
        charset = None
        if type(raw) is bytes:
            if field.shape and field.shape[4]:
                if (value := field.shape[4](raw, field.shape[3])) is not None:
                    return value
            if past_ascii(raw, 0, len(raw)):
                # Load it now: inside convert(), the stack has no room for an import.
                late.charsets  # noqa: B018
                charset = field.engine.page_charset()
            elif not field.shape:
                return raw.decode()
        raw = convert(field.shape, raw, charset, match.folded)
        if type(raw) is not Failure:
            return fresh(raw) if type(raw) is list or type(raw) is dict else raw  # from `map`
        if match.secret:
            raw = Failure(raw.kind, "the password does not fit the shaping")
    match.error = match.error or raw
    return fresh(field.default)


def fresh(value: "Any") -> "Any":
    """A copy that shares no list or dict, since a program may change its results."""
    if type(value) is list:
        return [fresh(item) for item in value]
    if type(value) is dict:
        return {key: fresh(item) for key, item in value.items()}
    return value


def _await_charset(field: Field, match: Match) -> "Task":
    """Hold a value from the head, such as a title, for a <meta> that may follow it there."""
    w = field.engine.words
    html = w[_STACK] + _FRAME_SIZE
    if field.awaits_charset and w[_TOP] > html and w[html + _FRAME_SIZE + _NAME_KEY] == _HEAD_TAG:
        match.due += 1
        yield html + _NEXT_CHILD
        match.due -= 1
        flush(field)


def _take(field: Field, match: Match) -> None:
    value = match.raw
    # A list or record is a value even if some item in it has failed.
    has_items = type(value) is list or match.shaped and type(value) is not Failure
    if not (has_items and match.shaped):
        value = shaped(field, match, value)
    field.error = field.error or match.error
    if field.index is not None:
        field.size += match.size
        field.value = value
        field.settle(_FAILED if match.error and not has_items else _FOUND)
    elif field.records and field.records.one_a_match:
        field.records.add(field, match)
    else:
        field.size += match.size
        # Records.final() knows a failed list of records by its being the default itself.
        is_failed = field.records and match.error and not has_items
        field.value.append(field.default if is_failed else value)


def _count_sure(field: Field) -> int:
    count = len(field.queue)
    for match in field.unsure if field.index else field.queue:
        count -= not _is_sure(match)
    return count


def _is_sure(match: Match) -> bool:
    return match.sure or not match.due
