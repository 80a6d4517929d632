"""How much machine code a .mpy file holds. The unix port leaves it out of gc.mem_alloc()."""

import io
from pathlib import Path

_STR, _BYTES, _TUPLE = 5, 6, 10
_NUMBERS_AFTER_CODE = (0, 1, 1, 3)  # for bytecode, native Python, viper and assembler


def machine_code_size(path):
    file = io.BytesIO(Path(path).read_bytes())

    def number():
        value = 0
        while True:
            byte = file.read(1)[0]
            value = value << 7 | byte & 0x7F
            if byte < 0x80:
                return value

    def skip_constant():
        kind = file.read(1)[0]
        if kind == _TUPLE:
            for _ in range(number()):
                skip_constant()
        elif kind >= _STR:
            file.read(number() + (kind in (_STR, _BYTES)))

    def function():
        header = number()
        kind, has_children, size = header & 3, header & 4, header >> 3
        file.read(size)
        for _ in range(_NUMBERS_AFTER_CODE[kind]):
            number()
        return (size if kind else 0) + sum(
            function() for _ in range(number() if has_children else 0)
        )

    assert file.read(4)[:2] == b"M\x06"
    names, constants = number(), number()
    for _ in range(names):
        length = number()
        if not length & 1:  # or else it is one of the firmware's own names
            file.read((length >> 1) + 1)
    for _ in range(constants):
        skip_constant()
    size = function()
    assert not file.read(), f"{path} has more in it than was understood"
    return size
