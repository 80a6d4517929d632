"""The charset that a page's headers or <meta> element name."""

from ._charset import charset_name


def declared_charset(label: "str | None", meta: bytearray) -> "str | None":
    """`meta` holds a charset or content attribute's value, in lower case."""
    if label:
        return charset_name(label)
    text = "".join(chr(byte) for byte in meta)
    if "charset" in text:
        text = text[text.find("charset") + 7 :].lstrip()
        if not text.startswith("="):
            return None
        text = text[1:]
    for separator in "\"';":
        text = text.replace(separator, " ")
    words = text.split()
    # A <meta> that could be read as ASCII is not in UTF-16, whatever it says.
    if not words or words[0].startswith("utf-16"):
        return None
    return charset_name(words[0])
