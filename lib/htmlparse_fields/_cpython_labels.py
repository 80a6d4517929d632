"""Labels on pages in any charset. This file does not go on a board."""

from collections.abc import Callable
from typing import Any

from ._shape import as_text

_LONGEST_CHARACTER = 4


def transcoding(kernel: Callable[..., int], charset: str) -> Callable[..., int]:
    pending = b""  # the start of a character that a chunk's end has cut

    def match_labels(words: Any, source: memoryview, trie: Any, start: int, stop: int) -> int:
        nonlocal pending
        raw, pending = pending + bytes(source[start:stop]), b""
        text = as_text(raw, charset, False)
        for cut in range(1, _LONGEST_CHARACTER):
            if text.endswith("\0") and not (head := as_text(raw[:-cut], charset, False)).endswith(
                "\0"
            ):
                text, pending = head, raw[-cut:]
        data = text.replace("\0", "\ufffd").encode()
        return kernel(words, data, trie, 0, len(data))

    return match_labels
