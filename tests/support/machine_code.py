"""How much machine code a .mpy file holds. The unix port leaves it out of gc.mem_alloc()."""

from pathlib import Path

from htmlparse_cli._mpy import take_stock


def machine_code_size(path):
    return sum(take_stock(Path(path).read_bytes()).machine_code)
