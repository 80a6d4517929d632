"""Measure speed, heap and size, from .mpy files: make bench [BENCH_ARGS="speed --pages"]

Each module with a `measure` is a section: it prints its tables, and gives its figures that have a
target.
"""
