"""From captured bytes to values: text, numbers, units, durations and patterns."""
