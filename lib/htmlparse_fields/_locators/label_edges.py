"""Where a label's value ends and the next label begins, in the rarer layouts that load this."""

from htmlparse_core._viper import const

from .. import Failure

if False:
    from typing import Any

    from .label import Label

# Shared constants, written by `make generate` from tools/tables/.
_NAME_KEY = const(1)
_CHILDREN = const(2)  # how many elements it holds so far
_BLOCK = const(1)  # its edges count as a space
_CAPTION = const(2048)  # it can head a section
_A_TAG = const(3892)
_BUTTON_TAG = const(3905)


def stands_apart(line: "Any", kind: int, key: int) -> bool:
    """Whether a phrase such as "Fan 2" is too far from the label to hold its number."""
    if kind & _BLOCK and not line.is_block:
        return True
    return bool(line.has_break or kind & _CAPTION or key in (_A_TAG, _BUTTON_TAG))


def is_next_record(w: "Any", line: "Any", element: int, is_phrase: bool) -> bool:
    """XML may leave a value's element out. `is_phrase`: it has a word where a number is wanted."""
    has_parts = len(line.keys) > 1 and w[element + _CHILDREN] > 1
    return bool(w[element + _NAME_KEY] == line.key and (has_parts or is_phrase))


def less_label(field: "Label", raw: "Any", label: bytes) -> "Any":
    """Labels may share a line, as in <b>Rx:</b> 5 <b>Tx:</b> 6."""
    if field.attr or type(raw) is Failure:
        return raw
    if field.pieces or not raw.endswith(label):
        return Failure("structure", "the next label follows on its line: use `between`")
    return raw[: -len(label)].rstrip()


def with_rest(field: "Label", raw: "Any", text: bytes, rest: bytes) -> "Any":
    """A number may go on past its element, as in <span>21</span><small>.5</small>."""
    joint = text[-2:] + rest[:2]
    at = len(text[-2:])
    if not text.strip(b"+-.,") or not text.rstrip(b".,")[-1:].isdigit():
        return raw
    if joint[at - 1 : at + 1].isdigit() or (field.pieces and rest.lstrip(b".,:")[:1].isdigit()):
        return Failure("structure", "more digits follow its element at once: use `css`")
    has_mark = joint[at - 1] in b".," or rest[0] in b".,:"
    goes_on = has_mark and (rest[1:2] if rest[0] in b".,:" else rest[:1]).isdigit()
    return raw + rest if goes_on and type(raw) is bytes else raw
