"""Nesting to values. Programs import Extractor and extract from htmlparse_mp."""


class Unreadable(Exception):
    """Private: one value failed. The message says what was seen and the cure, but no field name."""
