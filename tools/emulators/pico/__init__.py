"""A Pico W in rp2040py, running real MicroPython firmware."""
