"""Text that is not ASCII, read by whole characters before it is split."""

from .._values.charsets import encode

if False:
    from .._engine.engine import Engine


class Tidier:
    """Respells text so that a separator is found where a browser would show one, and only there."""

    def __init__(self, engine: "Engine", separator: str, folded: bool) -> None:
        self.engine = engine
        self.charset = charset = engine.page_charset() or "utf-8"
        self.swaps = {encode(c, charset): ("\0" + c).encode() for c in separator if c > "\x7f"}
        if folded:
            self.swaps[b" "] = self.swaps[encode("\xa0", charset)] = b""
        # A character's second byte may be the separator. No text holds a NUL before 0x80.
        self.first = separator.encode()[:1] if separator < "\x80" else b"\0"
        self.char = self.gap = b""

    def tidy(self, data: "bytes | None") -> bytes:
        """None ends the text."""
        if data is None:
            return self.char
        tidied = bytearray()
        for at in range(len(data)):
            byte = data[at : at + 1]
            if self.char and self.charset == "utf-8" and byte < b"\x80":
                tidied += self.char  # ill-formed, and no reason to miss a separator
                self.char = b""
            char = self.char = self.char + byte
            if len(char) >= self.size(char):
                self.char = b""
                char = self.swaps.get(char, char)
                if len(char) == 2 and byte == self.first:
                    char = char[:1] + b"\0\x80"
                tidied += char and self.gap + char
                self.gap = b"" if char else b" "
        return bytes(tidied)

    def size(self, char: bytes) -> int:
        lead = char[0] or char[len(char) > 1]
        if not char[0] or self.charset == "utf-8":
            return (not char[0]) + 1 + (lead > 0xBF) + (lead > 0xDF) + (lead > 0xEF)
        return 1 + (self.engine.is_double_byte() and self.engine.is_lead(lead))

    def restore(self, piece: bytes) -> bytes:
        return piece.replace(b"\0\x80", self.first)
