"""Read inverter.html under MicroPython: read_inverter.py URL"""

import gc
import sys

import requests

FIELDS = {
    "model": "title",
    "watts": {"label": "Power", "si_unit": "W", "type": "int"},
    "celsius": {"label": "Heat sink", "decimal": ",", "type": "float"},
    "uptime": {"label": "Running for", "type": "seconds"},
    "mode": {"input": "mode"},
    "west_volts": {"column": "Voltage", "row": "West", "type": "int"},
    "total_kwh": {"js": "total_kwh", "type": "float"},
}

heap_in_use: "list[int]" = []


def note_heap(*_: object) -> None:
    gc.collect()
    heap_in_use.append(gc.mem_alloc())


note_heap()
from htmlparse_mp import extract  # noqa: E402  (only now, so that its code is counted)

response = requests.get(sys.argv[1])  # type: ignore[no-untyped-call]
values = extract(response, FIELDS, on_field=note_heap)

for name in sorted(values):
    print("  %-12s%r" % (name, values[name]))
kilobytes = (max(heap_in_use) - heap_in_use[0]) // 1024
print("Heap used: %d KB, with the library's bytecode." % kilobytes, end=" ")
print("That is on 64 bits; a board needs less." if sys.maxsize >> 32 else "")
