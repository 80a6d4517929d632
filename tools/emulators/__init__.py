"""The boards' processors, emulated, for the tests and the benchmark. See docs/boards.md."""
