"""A lint for what MicroPython 1.23 lacks on a Pico W or an ESP32.

The tests run on 1.25 and later, mostly on the unix port, which has more than any board.
"""
