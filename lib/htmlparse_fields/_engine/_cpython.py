"""Labels in the charsets that only CPython knows. No board loads this."""

from collections.abc import Callable
from typing import Any

from htmlparse_core._viper import const

from .._values.shape import as_text

# Shared constants, written by `make generate` from tools/tables/.
_UPPER_HALF = const(42)  # where the page's charset lies in the trie; 0 for windows-1252

_LONGEST_CHARACTER = 4


def transcoding(engine: Any, kernel: Callable[..., int]) -> Callable[..., int]:
    """The label kernel knows UTF-8 and the single-byte charsets. This gives it others in UTF-8."""
    pending = b""  # the start of a character that a chunk's end has cut

    def forget() -> None:
        nonlocal pending
        pending = b""

    def match_labels(words: Any, source: memoryview, trie: Any, start: int, stop: int) -> int:
        nonlocal pending
        charset = engine.page_charset()
        if charset in (None, "windows-1252") or words[_UPPER_HALF]:
            return kernel(words, source, trie, start, stop)
        raw, pending = pending + bytes(source[start:stop]), b""
        text = as_text(raw, charset, False)
        for cut in range(1, _LONGEST_CHARACTER):
            if text.endswith("\0"):
                head = as_text(raw[:-cut], charset, False)
                if not head.endswith("\0"):
                    text, pending = head, raw[-cut:]
        chars = text.replace("\0", "\ufffd")
        marked = "".join(char if char.isascii() else "\0" + char for char in chars).encode()
        return kernel(words, marked, trie, 0, len(marked))

    engine.on_reset += (forget,)
    return match_labels
