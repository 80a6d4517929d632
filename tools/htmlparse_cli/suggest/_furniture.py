"""Tell what a page has for its reader's comfort from what it says about the device."""

import re
from functools import cache, cached_property
from itertools import islice

from ._document import Document, Node
from ._wording import MEASURE, doubt, is_state, words_of

_TAGS = ("nav", "footer", "noscript", "dialog", "menu")
_NAMES = re.compile(
    r"\b(?:\w*menu|nav|navi|navbar|navigation|toolbar|tablist|tabs|footer|help|hint|tooltip|modal"
    r"|dialog|popup|skip|breadcrumbs?|copyright|dropdown|btn|button|logo|noscript)\b"
)
_WRITTEN_TO = re.compile(
    rb"""["']\#?([\w-]+)["']\s*\)\s*\.(?:(?:inner\w+|textContent|value)\s*=[^=]|(?:html|text|val)\([^)])"""
)
_HELP = re.compile(
    r"(?:note|hint|tip|help|example|e g|copyright|caution|attention|important|hinweis|hilfe|achtung"
    r"|beispiel|remarque|aide|exemple|nota|ayuda|ejemplo|opmerking|注意|提示|说明)s?(?: \d+)?"
)
_ASIDE = re.compile(r"(?:left|side)[-_]?(?:bar|panel|nav)", re.IGNORECASE)
_OPERATED = ("a", "button", "select")


def is_help(label: str) -> bool:
    """Whether what follows this label is advice, as after "Note:"."""
    return bool(_HELP.fullmatch(words_of(label)))


def is_prose(text: str) -> bool:
    words = sum(word.strip(".,!?'").isalpha() for word in text.split())
    return words > 7 or words > 3 and text[-1] in ".!?"


def has_unit(text: str) -> bool:
    found = MEASURE.fullmatch(text)
    return bool(found and found["unit"])


def is_reading(text: str) -> bool:
    """Whether it is a number, a state, a time or the like, and so no caption."""
    is_phrase = re.match(r"(?:[^\W\d]{2,} ){3}", text)
    return is_state(text) or doubt(text) is None and not is_phrase and not text.isalpha()


class Furniture:
    """Menus, help, dialogs, footers, and the places that a script has yet to fill."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._is_marked = cache(self._marked)

    def holds(self, node: Node, text: str) -> bool:
        """A number with a unit is a reading even in a menu."""
        if text and self._is_unfilled(node, text):
            return True
        return not has_unit(text) and (is_prose(text) or any(map(self._is_marked, node.lineage())))

    def is_aside(self, node: Node) -> bool:
        """Whether it is in a side bar, which may hold readings but mostly holds a menu."""
        names = (
            it.attrs.get(key, "")
            for it in node.lineage()
            if it.tag != "body"
            for key in ("id", "class")
        )
        return bool(node.closest("aside")) or any(map(_ASIDE.match, names))

    def _is_unfilled(self, node: Node, text: str) -> bool:
        """Whether it holds only zeros, until a script writes the value there."""
        is_written = any(
            it.attrs.get("id") in self._written
            for it in (*islice(node.lineage(), 3), *node.children)
        )
        return is_written and not re.search("[1-9]", text) and not text[:1].isalpha()

    @cached_property
    def _written(self) -> set[str]:
        document = self._document
        scripts = (document.data[it.inner : it.end] for it in document.by_tag["script"])
        return {document.decode(name) for code in scripts for name in _WRITTEN_TO.findall(code)}

    def is_command(self, node: Node) -> bool:
        """Whether all of its text is that of links and buttons, as "Switch ON" is."""
        operated = [it for it in node.descendants() if it.tag in _OPERATED]
        text = self._document.text_of(node)
        shown = "".join(map(self._document.text_of, operated))
        controls = [it for it in node.descendants() if it.tag in ("input", "label")]
        if any(it.tag == "select" for it in operated) or len(controls) > 2:
            return True
        return len(shown) >= len(text.replace(" ", "")) > 0 and not is_reading(text)

    def _marked(self, node: Node) -> bool:
        names = " ".join(node.attrs.get(key, "") for key in ("id", "class", "role"))
        # What holds most of the page is named for how it is laid out, as "with-menu" is.
        is_small = 2 * (node.text_end - node.text_start) < len(self._document.text)
        return node.tag in _TAGS or is_small and bool(_NAMES.search(words_of(names)))
