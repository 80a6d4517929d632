"""Compile all labels, headings and row keys into the trie that _engine/labels.py walks."""

from array import array

from htmlparse_core import SpecError
from htmlparse_core._viper import const

if False:
    from collections.abc import Callable

# Shared constants, written by `make generate` from tools/tables/.
_BRANCH = const(0xFFFF)  # in the trie: another way goes on from the offset that follows
_LABEL_END = const(0xFFFE)  # in the trie: the label's number follows
_LABEL_STATE = const(0x7FFF)  # where its text has led in the trie; all ones for nowhere


class Labels:
    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def add(self, text: str) -> int:
        """The number that the trie gives for each element whose whole text this is."""
        folded = b" ".join(text.replace("\xa0", " ").encode().lower().split())
        label = (folded[:-1].rstrip() if folded.endswith(b":") else folded).decode()
        if not label:
            raise SpecError(f"{text!r} has no text to look for")
        return self.numbers.setdefault(label, len(self.numbers))

    def trie(self, on_step: "Callable[[], object]") -> "array[int]":
        ends = {label + colon: n for label, n in self.numbers.items() for colon in (" :", ":")}
        ends.update(self.numbers)
        return _trie(ends, on_step)


def _trie(ends: "dict[str, int]", on_step: "Callable[[], object]") -> "array[int]":
    trie = array("H")  # a list would need a block four times as large
    # Each job is the spellings that share `depth` characters, and the branch that leads to them.
    jobs = [(sorted(ends), 0, 0)]
    while jobs:
        on_step()
        if len(trie) + 3 >= _LABEL_STATE:
            raise SpecError("the labels are too long in all: use two Extractors")
        group, depth, branch = jobs.pop()
        if branch:
            trie[branch] = len(trie)
        if len(group[0]) == depth:
            trie.append(_LABEL_END)
            trie.append(ends[group.pop(0)])
        if not group:
            trie.append(0)
            continue
        char = group[0][depth]
        others = [spelling for spelling in group if spelling[depth] != char]
        if others:
            trie.append(_BRANCH)
            trie.append(0)
            jobs.append((others, depth, len(trie) - 1))
        trie.append(ord(char) if ord(char) <= 0xFFFD else 0xD800 | ord(char) & 0x7FF)
        jobs.append((group[: len(group) - len(others)], depth + 1, 0))
    return trie
