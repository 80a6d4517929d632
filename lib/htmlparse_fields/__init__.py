"""Nesting to values. All of this package is private: programs import from htmlparse_mp.

_extractor -> _compile -> _values
_extractor -> _link -> _locators -> _engine -> _values -> htmlparse_core
"""


class Failure(Exception):
    """Why one value cannot be given. It is defined here, since a package is never unloaded.

    Code tests `kind`, which docs/library.md lists. People read `sentence`, which says what was
    seen but names no field, and then `advice`, which is left out where it cannot help.
    """

    def __init__(self, kind: str, sentence: str, advice: str = "") -> None:
        self.kind = kind
        self.sentence = sentence
        self.advice = advice

    def __str__(self) -> str:
        return self.sentence + self.advice

    def about(self, subject: str) -> "Failure":
        return Failure(self.kind, subject + ": " + self.sentence, self.advice)
