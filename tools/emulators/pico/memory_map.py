"""Where things lie in an RP2040 with a Pico W's flash."""

ROM_END = 0x4000
FLASH, FLASH_END = 0x10000000, 0x10200000
RAM, RAM_END = 0x20000000, 0x20042000  # The stack grows down from the end.
