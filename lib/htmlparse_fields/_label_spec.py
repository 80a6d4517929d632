"""Compile labels, headings and row keys into the trie that _labels.py walks."""

from array import array

from htmlparse_core import SpecError
from htmlparse_core._viper import const

from ._labels import match_labels

if False:
    from typing import Any

    from ._engine import Engine

# Shared constants, written by `make generate` from tools/tables/.
_BRANCH = const(0xFFFF)  # in the trie: another way goes on from the offset that follows
_LABEL_END = const(0xFFFE)  # in the trie: the label's number follows
_LABEL_STATE = const(0x7FFF)  # where its text has led in the trie; all ones for nowhere


def normal_form(text: str) -> str:
    """With white space folded, ASCII in lower case, and no trailing colon."""
    folded = b" ".join(text.replace("\xa0", " ").encode().lower().split())
    return (folded[:-1].rstrip() if folded.endswith(b":") else folded).decode()


def install(engine: "Engine", hooks: "dict[str, list[Any]]") -> None:
    """`hooks` maps each label's normal form to those who are to hear of it."""
    engine.label_hooks = []
    ends = {}
    for label in hooks:
        for spelling in (label + " :", label + ":", label):
            if spelling == label or spelling not in hooks:
                ends[spelling] = len(engine.label_hooks)
        engine.label_hooks.append(tuple(hooks[label]))

    trie: list[int] = []
    # Each job is the spellings that share `depth` characters, and the branch that leads to them.
    jobs = [(sorted(list(spelling) for spelling in ends), 0, 0)]
    while jobs:
        group, depth, branch = jobs.pop()
        if branch:
            trie[branch] = len(trie)
        if len(group[0]) == depth:
            trie += [_LABEL_END, ends["".join(group.pop(0))]]
        if not group:
            trie.append(0)
            continue
        char = group[0][depth]
        others = [spelling for spelling in group if spelling[depth] != char]
        if others:
            trie += [_BRANCH, 0]
            jobs.append((others, depth, len(trie) - 1))
        trie.append(ord(char) if ord(char) <= 0xFFFD else 0xD800 | ord(char) & 0x7FF)
        jobs.append((group[: len(group) - len(others)], depth + 1, 0))
    if len(trie) >= _LABEL_STATE:
        raise SpecError("the labels are too long in all: use two Extractors")

    engine.trie = array("H", trie)
    engine.match_labels = match_labels
    if any(len(label.encode()) > len(label) for label in hooks):
        from ._unusual import LabelTranscoder

        transcoder = LabelTranscoder(engine, match_labels)
        engine.page_hooks += (transcoder,)
        engine.charset_hooks += (transcoder.begin,)
