set(PICO_BOARD "pico")
set(PICO_PLATFORM "rp2040")
set(MICROPY_PY_LWIP ON)
set(MICROPY_SOURCE_BOARD ${MICROPY_BOARD_DIR}/emu_wlan.c)

# Withholds the RAM that a Pico W's Wi-Fi and Bluetooth drivers take, leaving 188,304 bytes free.
set(MICROPY_C_HEAP_SIZE 21620)

set(MICROPY_FROZEN_MANIFEST ${MICROPY_BOARD_DIR}/manifest.py)

# The SDK would download picotool to make firmware.uf2. The emulator takes firmware.bin.
set(PICO_NO_PICOTOOL 1)
