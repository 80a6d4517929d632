"""What of an element may reach the browser: how it looks, and nothing that acts or loads."""

import re

from ..suggest._document import Node
from ._assets import Assets

_HTML = frozenset(
    """a abbr address article aside b bdi bdo big blockquote body br button caption center cite code
    col colgroup dd del details dfn dir div dl dt em fieldset figcaption figure font footer form h1
    h2 h3 h4 h5 h6 header hr html i img input ins kbd label legend li main mark menu meter nav nobr
    ol optgroup option output p pre progress q s samp section select small span strike strong style
    sub summary sup table tbody td textarea tfoot th thead time tr tt u ul var wbr""".split()
)
_SVG = frozenset("svg g circle ellipse line path polygon polyline rect text tspan".split())
_UNSEEN = frozenset(
    """area audio base datalist embed link meta noembed noframes noscript param script source
    template title track""".split()
)
_ATTRIBUTES = frozenset(
    """align alt bgcolor border cellpadding cellspacing checked class clear color cols colspan dir
    face height hidden high hspace id label lang low max min multiple noshade nowrap optimum
    placeholder rows rowspan selected size span start style text title type valign value vspace
    width cx cy d fill font-size opacity points r rx ry stroke stroke-width text-anchor transform
    viewbox x x1 x2 y y1 y2""".split()
)
_SHOWN_AS = {"password": "password", "image": "button", "file": "text"}
_LOADING = re.compile(r"""@import[^;]*;?|url\((?!\s*["']?data:)[^()]*\)""", re.IGNORECASE)
_NO_IMAGE = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='16' height='16'"
    " preserveAspectRatio='none' viewBox='0 0 1 1'%3E"
    "%3Cpath d='M0 0h1v1H0z' fill='%238894a4' opacity='.35'/%3E%3C/svg%3E"
)


def is_svg(node: Node) -> bool:
    return node.tag in _SVG and node.closest("svg") is not None


def tag_of(node: Node) -> str | None:
    """None if neither it nor its content is shown."""
    if node.tag in _UNSEEN:
        return None
    return node.tag if node.tag in _HTML or is_svg(node) else "x-other"


def attributes_of(node: Node, assets: Assets) -> dict[str, str]:
    kept = {name: value for name, value in node.attrs.items() if name in _ATTRIBUTES}
    if "style" in kept:
        kept["style"] = without_loading(kept["style"])
    if "viewbox" in kept:
        kept["viewBox"] = kept.pop("viewbox")
    if node.tag == "a" and "href" in node.attrs:
        kept["data-link"] = ""
    elif node.tag == "details":
        kept["open"] = ""
    elif node.tag == "img":
        source = node.attrs.get("src", "")
        is_inline = source.startswith("data:image/")
        image = source if is_inline else assets.image(source)
        kept["src"] = image or _NO_IMAGE
        kept["title"] = kept.get("alt", "") if is_inline else source
        if not image and ("width" in kept) != ("height" in kept):
            kept = {"width": "16", "height": "16"} | kept
    elif node.tag == "input":
        kind = kept.get("type", "text").lower()
        kept["type"] = _SHOWN_AS.get(kind, kind)
        if kind == "password":
            kept.pop("value", None)
    return kept


def without_loading(css: str) -> str:
    """It is the frame's policy that stops a load. This spares the browser from trying."""
    return _LOADING.sub(lambda found: "" if found[0][0] == "@" else "none", css)
