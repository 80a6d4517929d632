"""`match` for the patterns and texts on which `re` could run for hours.

This finds what `re` would. But it never tries a choice twice at one place in the text, so its time
is linear in the text, and it takes none of the machine's stack. _compile/pattern_code.py writes the
code: three bytes for each operation, and then a bitmap for each set of bytes.
"""

from binascii import a2b_base64

from htmlparse_core._viper import const

# Shared constants, written by `make generate` from tools/tables/.
_TAKE_BYTE = const(0)  # the operations of a pattern's code
_TAKE_SET = const(1)
_CHOOSE = const(2)  # go one way, and the other if that fails
_JUMP = const(3)
_MARK_GROUP = const(4)  # the start of group 1, or its end
_AT_EDGE = const(5)  # the start of the text, or its end

# Bounds for each character of a text, which counts as no shorter than a value's usual limit.
_STEPS_EACH = const(24)
_CHOICES_EACH = const(2)
_LEAST_SIZE = const(1024)


def search(text_of_code: str, data: bytes) -> "tuple[int, bytes | None] | None":
    """Where group 1 starts, and its bytes if it matched. None if the search was given up."""
    code = a2b_base64(text_of_code)
    size = len(data)
    steps = _STEPS_EACH * max(size, _LEAST_SIZE)
    most_choices = _CHOICES_EACH * max(size, _LEAST_SIZE)
    tried: dict[int, bytearray] = {}  # for each choice, a bit for each place
    group = [-1, -1]
    for start in range(size + 1):
        # Each is a place << 12 | an operation: one to go on from, or a mark of the group to undo.
        choices = [start << 12]
        while choices:
            choice = choices.pop()
            at, step = choice >> 12, choice & 0x7FF
            if choice & 0x800:
                group[step] = at
                continue
            while True:
                steps -= 1
                operation, operand = code[step], code[step + 1]
                if operation == _TAKE_BYTE:
                    if at == size or data[at] != operand:
                        break
                    at += 1
                elif operation == _TAKE_SET:
                    if at == size or not code[(data[at] >> 3) - 32 * operand] >> (data[at] & 7) & 1:
                        break
                    at += 1
                elif operation == _CHOOSE:
                    if steps < 0 or len(choices) > most_choices:
                        return None
                    if step not in tried:
                        tried[step] = bytearray((size >> 3) + 1)
                    if tried[step][at >> 3] & 1 << (at & 7):
                        break
                    tried[step][at >> 3] |= 1 << (at & 7)
                    choices.append(at << 12 | step + 3 * (code[step + 2] - 128))
                    step += 3 * (operand - 129)
                elif operation == _JUMP:
                    step += 3 * (operand - 129)
                elif operation == _MARK_GROUP:
                    choices.append(group[operand] << 12 | 0x800 | operand)
                    group[operand] = at
                elif operation == _AT_EDGE:
                    if at != operand * size:
                        break
                else:
                    return group[0], None if group[1] < 0 else data[group[0] : group[1]]
                step += 3
            if steps < 0:
                return None
    return 0, None
