"""MicroPython, set up as on an ESP32, for the boards' processors under qemu's user mode."""
