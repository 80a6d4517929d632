"""Guess which word was meant, for a message."""

if False:
    from collections.abc import Iterable


def nearest(word: str, choices: "Iterable[str]") -> "str | None":
    """The choice that shares most of its letters with the word, if one is close.

    Counting letters forgives swaps, slips and doubled letters, and is cheap on a board.
    """
    word = word.strip().lower()

    def distance(choice: str) -> int:
        strangers = sum(abs(choice.count(c) - word.count(c)) for c in set(choice + word))
        return strangers + (choice[:1] != word[:1])

    ranked = sorted((distance(choice.lower()), choice) for choice in choices)
    return ranked[0][1] if ranked and ranked[0][0] <= min(2, len(word) - 1) else None
